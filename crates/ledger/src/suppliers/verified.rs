//! The only kind of account that money can be sent to.

use countersign_domain::{
    account::Account,
    id::SupplierId,
    supplier::{Supplier, SupplierKey},
};
use countersign_store::{Reader, Result, records::Listing};

use super::{Change, ChangeState, Detail};
use crate::{people::User, refusal};

/// An account on a supplier's current record, as read under the ledger's key.
#[derive(Clone, Debug)]
pub struct VerifiedAccount(Account);

impl VerifiedAccount {
    /// The supplier's record and its accounts.
    pub(crate) async fn all_of(
        reader: &mut Reader,
        id: &SupplierId,
    ) -> Result<Option<(Supplier, Vec<Self>)>> {
        Ok(reader.supplier(id).await?.map(|supplier| {
            let accounts = supplier.accounts.iter().cloned().map(Self).collect();
            (supplier, accounts)
        }))
    }

    pub fn account(&self) -> &Account {
        &self.0
    }
}

/// The suppliers for whom this account is verified. A factor's may be several suppliers'.
pub async fn holders_of(reader: &mut Reader, account: &Account) -> Result<Vec<Supplier>> {
    let mut holders = reader.suppliers_under(&[SupplierKey::account(account)]).await?;
    holders.retain(|supplier| supplier.holds(account));
    Ok(holders)
}

/// Whoever asked for a verified account or for the merge that brought it, or confirmed either by
/// telephone. Nobody, for the baseline's.
pub(crate) async fn who_added(
    reader: &mut Reader,
    supplier_id: &SupplierId,
    account: &Account,
) -> refusal::Result<Vec<User>> {
    let mut changes: Vec<Change> = reader.list(Listing::about(supplier_id)).await?;
    let detail = Detail::Account(account.clone());
    changes.retain(|change| {
        let mut merged_in = change.merger().into_iter().flat_map(|merger| &merger.brings);
        change.state == ChangeState::Applied
            && (change.adds(account) || merged_in.any(|it| it.same_as(&detail)))
    });
    let authors: Vec<_> = changes.iter().flat_map(Change::authors).collect();
    User::all_named(reader, &authors).await
}
