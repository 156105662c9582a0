//! How the supplier file comes to say what it says: a trusted baseline, then verified changes.
//! What only restricts acts at once. What opens a way for money is a [`Change`].

mod account_state;
mod apply;
mod baseline;
mod caution;
mod change;
mod edit;
mod file;
mod import;
mod lapse;
mod listed;
mod merger;
mod namesakes;
mod notice;
mod phone;
mod restriction;
mod verified;

pub use self::{
    account_state::{AccountLine, AccountState},
    baseline::Baseline,
    change::{Callback, CallbackOutcome, Change, ChangeState, NumberSource, Seconding},
    edit::{Detail, Edit},
    import::{ImportReport, Imported},
    merger::Merger,
    namesakes::namesakes,
    notice::{AccountNotice, NoticeAnswer, NoticeKind},
    restriction::Restriction,
    verified::{VerifiedAccount, holders_of},
};
pub(crate) use self::{
    apply::{apply_due_changes, revise},
    caution::account_was,
    edit::unverified_record,
    import::import,
    lapse::lapse_open_changes,
    namesakes::have_other_tax_ids,
    phone::{require_phone, same_phone},
    verified::who_added,
};
