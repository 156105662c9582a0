//! How the supplier file comes to say what it says: a trusted baseline, then verified changes.

mod apply;
mod change;
mod edit;
mod import;
mod verified;

pub(crate) use self::verified::who_added;
pub use self::{
    apply::apply_due_changes,
    change::{Callback, CallbackOutcome, Change, ChangeState, NumberSource, Seconding},
    edit::{Detail, Edit},
    import::{ImportReport, import},
    verified::VerifiedAccount,
};
