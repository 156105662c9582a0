//! The proof that a payment may be made.

use crate::{
    payments::{Review, Signature, Terms},
    refusal::Result,
    suppliers::VerifiedAccount,
};

/// Made only by a person's handle, inside the transaction that releases, from a review in which
/// every check passed. It cannot be cloned or stored, and making the payment consumes it.
pub(crate) struct Approval {
    terms: Terms,
    account: VerifiedAccount,
    signatures: Vec<Signature>,
}

impl Approval {
    pub(super) fn of(review: &Review) -> Result<Self> {
        Ok(Self {
            terms: review.releasable_terms()?.clone(),
            account: review.verified_account()?.clone(),
            signatures: review.signatures.clone(),
        })
    }

    pub(crate) fn spend(self) -> (Terms, VerifiedAccount, Vec<Signature>) {
        (self.terms, self.account, self.signatures)
    }
}
