//! Released payments: the proof that one may be made, the runs that carry them, and what becomes of
//! each. Releasing itself is an act of the human handle.

mod approval;
mod deduction;
mod freeze;
mod outgoing;
mod payment;
mod run;
mod sending;
mod settle;
mod transfers;

pub(crate) use self::{
    approval::Approval, payment::Payment, sending::Occasion, settle::restate, transfers::combine,
};
pub use self::{
    deduction::Deduction,
    freeze::Freeze,
    outgoing::{Outgoing, Progress},
    payment::{PaymentLine, PaymentState},
    run::{Run, RunFile},
};
