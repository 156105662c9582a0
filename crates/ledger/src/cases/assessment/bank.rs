//! What a bank has said against the account that would be paid.

use countersign_domain::signal::ledger::{ACCOUNT_UNUSABLE, PAYEE_NAME_DIFFERS};

use super::Grounds;
use crate::{
    cases::{Hold, Standing},
    suppliers::{AccountNotice, NoticeKind},
};

/// The hold is on the account, so no reason given on one case ends it.
pub(super) fn holds(grounds: &Grounds) -> Vec<Hold> {
    let hold = |notice: &AccountNotice| {
        let is_of_name = notice.kind == NoticeKind::NameDiffers;
        let signal = if is_of_name { &PAYEE_NAME_DIFFERS } else { &ACCOUNT_UNUSABLE };
        Hold::new(signal.name, &notice.text, Standing::NeedsSupplierFile)
    };
    let is_due = grounds.dues.is_owed() && grounds.casework.run_id.is_none();
    grounds.bank_notices.iter().filter(|_| is_due).map(hold).collect()
}
