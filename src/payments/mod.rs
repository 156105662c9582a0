//! From a sealed dossier to a payment: the terms, the checks on them, and the rails. The acts
//! themselves, signing and releasing, are the human handle's.

pub mod case_file;
pub mod check_run;

mod casework;
mod checks;
mod freeze;
mod rails;
mod review;
mod run;
mod settle;
mod terms;

pub use self::{
    casework::{Casework, Correction, Decision, Entered, Particulars},
    checks::Check,
    freeze::Freeze,
    rails::{Rail, Rails},
    review::Review,
    run::{Payment, PaymentState, Run, RunFile},
    settle::settle_open,
    terms::{Signature, Terms},
};
pub(crate) use self::{
    checks::recent_amounts,
    settle::{restate, settle_new},
};
