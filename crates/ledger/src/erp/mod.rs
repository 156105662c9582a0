//! Keeping in step with the ERP. A file, an API token and a connected ERP all bring records under
//! the same rules.

mod bookings;
mod connection;
mod mapping;
mod notes;
mod reading;
mod records;

use countersign_domain::id::CompanyId;
use countersign_erp::Extract;
use countersign_store::tokens::ApiToken;

pub(crate) use self::records::{take, take_bills};
pub use self::{connection::Connection, mapping::Mapping, records::Taken};
use crate::{ledger::Ledger, refusal::Result};

/// The handle of other programs. All that it can do is import.
#[derive(Clone)]
pub struct Imports(Ledger);

impl Ledger {
    pub fn imports(&self) -> Imports {
        Imports(self.clone())
    }
}

impl Imports {
    pub async fn put(
        &self,
        extract: &Extract,
        company: &CompanyId,
        by: &ApiToken,
        dry_run: bool,
    ) -> Result<Taken> {
        let mut writer = self.0.write().await?;
        let taken = take(&mut writer, extract, company, &by.actor()).await?;
        if !dry_run {
            writer.commit().await?;
        }
        Ok(taken)
    }
}
