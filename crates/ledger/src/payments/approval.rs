//! The proof that a payment may be made.

use crate::{
    cases::{Review, Signature, Terms},
    people::LiveSession,
    refusal::{Refusal, Result},
    suppliers::VerifiedAccount,
};

/// Made only for a person who is logged in, inside the transaction that releases, from a review in
/// which every check passed. It cannot be cloned or stored, and making the payment consumes it.
pub(crate) struct Approval {
    terms: Terms,
    account: VerifiedAccount,
    signatures: Vec<Signature>,
}

impl Approval {
    pub(crate) fn of(review: &Review, _: &LiveSession) -> Result<Self> {
        let no_account = || Refusal::Conflict("No verified account is chosen.".into());
        Ok(Self {
            terms: review.releasable_terms()?.clone(),
            account: review.account.clone().ok_or_else(no_account)?,
            signatures: review.signatures.clone(),
        })
    }

    pub(super) fn spend(self) -> (Terms, VerifiedAccount, Vec<Signature>) {
        (self.terms, self.account, self.signatures)
    }
}
