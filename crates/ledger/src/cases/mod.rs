//! A case as the ledger sees it: its own reading of the original, what people have done, the holds
//! that today's records give, and the one state machine that follows from those.

mod assessment;
mod casework;
mod checks;
mod correction;
mod facts;
mod hold;
mod particulars;
mod reading;
mod records;
mod review;
mod step;
mod terms;

pub use self::{
    assessment::Assessment,
    casework::{Answer, Casework, Decision, Entered},
    checks::Check,
    correction::{Correctable, Correction},
    hold::{Hold, Standing},
    particulars::Particulars,
    review::Review,
    step::Step,
    terms::{Signature, Terms},
};
pub(crate) use self::{
    facts::recent_amounts,
    reading::{Raised, Reading},
};
