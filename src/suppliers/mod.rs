//! How the supplier file comes to say what it says: a trusted baseline, then verified changes.

mod change;
mod edit;
mod import;

pub use self::{
    change::{Callback, CallbackOutcome, Change, ChangeState, NumberSource, Seconding},
    edit::{Detail, Edit},
    import::{ImportReport, import},
};
