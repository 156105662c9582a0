//! What outside agents propose. A proposal to pay is a note on a case. A refund, a purchase or an
//! invoice has terms of its own, which are assessed, signed and sent by the same code as a case's.

mod budget;
mod filing;
mod following;
mod payment;
mod proposed;
mod review;

use serde::Serialize;

pub(crate) use self::filing::unanswered;
pub use self::{
    budget::{Budget, BudgetState},
    filing::Draft,
    payment::Proposal,
    proposed::{Fate, Proposed, ProposedTerms, Released},
    review::ProposalReview,
};
use crate::ledger::Ledger;

/// The handle of outside agents. It can ask PayPal for its records, and write nothing but a proposal.
#[derive(Clone)]
pub struct Proposals(Ledger);

/// What people have made of a proposal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Refused,
    Held,
    Signed,
    Released,
    Rejected,
    /// Its budget ended first.
    Expired,
    /// It was released, and PayPal did not carry it out.
    Failed,
}

impl Ledger {
    pub fn proposals(&self) -> Proposals {
        Proposals(self.clone())
    }
}
