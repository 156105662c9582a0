//! What an ERP last said of one of its suppliers. An account that was verified here and never keyed
//! there has not left the export, and must not be retired as if it had.

use countersign_domain::{account::Account, id::SupplierId};
use countersign_store::{Reader, Result, records::Attested};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Listed {
    pub(super) erp_id: SupplierId,
    /// With those that it has dropped for an account that is not verified yet.
    pub(super) accounts: Vec<Account>,
    pub(super) blocked: bool,
}

impl Listed {
    pub(super) async fn under(reader: &mut Reader, erp_id: &SupplierId) -> Result<Self> {
        if let Some(listed) = reader.get(erp_id).await? {
            return Ok(listed);
        }
        // The baseline's records are the export's own words.
        let first = reader.supplier_versions(erp_id).await?.into_iter().next().unwrap_or_default();
        Ok(Self { erp_id: erp_id.clone(), accounts: first.accounts, blocked: first.blocked })
    }

    pub(super) fn has(&self, account: &Account) -> bool {
        self.accounts.iter().any(|listed| listed.same_as(account))
    }
}

impl Attested for Listed {
    const KIND: &'static str = "listed";

    fn id(&self) -> String {
        self.erp_id.to_string()
    }

    /// These are read by id alone.
    fn at(&self) -> Timestamp {
        Timestamp::UNIX_EPOCH
    }
}
