//! How the supplier file comes to say what it says: a trusted baseline, then verified changes.

mod apply;
mod change;
mod edit;
mod file;
mod import;
mod lapse;
mod notice;
mod verified;

pub(crate) use self::{
    apply::apply_due_changes, import::import, lapse::lapse_open_changes, verified::who_added,
};
pub use self::{
    change::{Callback, CallbackOutcome, Change, ChangeState, NumberSource, Seconding},
    edit::{Detail, Edit},
    import::ImportReport,
    notice::{AccountNotice, NoticeAnswer, NoticeKind},
    verified::{VerifiedAccount, holders_of},
};
