//! Accounts that the supplier's record has given up, or is about to.

use countersign_domain::signal::ledger::ACCOUNT_RETIRED;

use super::Grounds;
use crate::{
    cases::{Hold, Standing},
    suppliers::account_was,
};

pub(super) fn holds(grounds: &Grounds) -> Vec<Hold> {
    let is_due = grounds.dues.is_owed() && grounds.casework.run_id.is_none();
    let Some(supplier) = grounds.supplier.filter(|_| is_due) else { return Vec::new() };
    // Once another account is chosen, the hold on the one that is not on file says so.
    let shown = grounds.particulars.shown_accounts.iter().filter(|_| !grounds.has_account);
    let retired = shown.filter_map(|account| {
        supplier.retirement_of(account).map(|stamp| account_was("retired", account, stamp))
    });
    let pending = grounds.being_retired.map(|account| {
        format!("A change that would retire account {account} waits under Callbacks.")
    });
    let hold = |text: String| Hold::new(ACCOUNT_RETIRED.name, &text, Standing::NeedsSupplierFile);
    retired.chain(pending).map(hold).collect()
}
