//! A case as the ledger sees it: its own reading of the original, what people have done, the holds
//! that today's records give, and the one state machine that follows from those.

mod assessment;
mod casework;
mod checks;
mod correction;
mod credit;
mod credited;
mod dues;
mod facts;
mod hold;
mod letter;
mod line;
mod mention;
mod muted;
mod particulars;
mod payable;
mod reading;
mod records;
mod review;
mod signature;
mod step;
mod survey;
mod terms;
mod withdrawals;

pub use self::{
    assessment::Assessment,
    casework::{Answer, Casework, Decision, Enquiry, Entered},
    checks::Check,
    correction::{Correctable, Correction},
    credit::{Credit, Obstacle},
    dues::{Due, DueSource, Dues},
    hold::{Hold, Standing},
    letter::Letter,
    muted::Muted,
    particulars::Particulars,
    payable::payable_as_reported,
    review::Review,
    signature::{Signable, Signature},
    step::Step,
    terms::Terms,
};
pub(crate) use self::{
    checks::{check, require_all, rule_checks},
    credit::making_up,
    facts::{day_total, recent_amounts, usual_amount},
    mention::{Mention, Says},
    reading::{Raised, Reading},
    review::standing_answers,
    signature::{require_signatures, signatures_needed},
    survey::survey_for,
    withdrawals::{Cancellation, in_full},
};
