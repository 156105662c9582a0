//! The only kind of account that money can be sent to.

use countersign_agents::{account::Account, supplier::Supplier};

use crate::store::{Reader, Result};

/// An account on a supplier's current record, as read under the console's key.
#[derive(Clone, Debug)]
pub struct VerifiedAccount(Account);

impl VerifiedAccount {
    /// The supplier's record and its accounts. A worker has no key, and so gets an error.
    pub(crate) async fn all_of(
        reader: &mut Reader,
        id: &str,
    ) -> Result<Option<(Supplier, Vec<Self>)>> {
        reader.keys()?;
        Ok(reader.supplier(id).await?.map(|supplier| {
            let accounts = supplier.accounts.iter().cloned().map(Self).collect();
            (supplier, accounts)
        }))
    }

    pub fn account(&self) -> &Account {
        &self.0
    }
}
