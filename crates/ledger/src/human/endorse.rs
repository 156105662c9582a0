//! Making a signature. Terms of every kind come this way.

use countersign_domain::signal::Level;
use countersign_policy::Ruling;
use countersign_store::notary::Purpose;
use serde_json::json;

use super::{Assent, Human, proof::Proof};
use crate::{
    cases::{Answer, Assessment, Entered, Signable, Signature},
    ledger::Writer,
    people::User,
    refusal::{Refusal, Result, require, stated, stated_if_any},
};

/// Terms that have passed every check but a signer's reasons.
pub(super) struct ToSign<'a, T> {
    /// The id of their case or proposal.
    pub(super) subject: &'a str,
    pub(super) terms: &'a T,
    pub(super) assessment: &'a Assessment,
    pub(super) ruling: &'a Ruling,
    /// Those that count so far.
    pub(super) signatures: &'a [Signature<T>],
}

impl Human {
    pub(super) fn is_among<T>(&self, signatures: &[Signature<T>]) -> bool {
        signatures.iter().any(|it| it.signer == self.user.name)
    }

    /// Answers each open hold, and returns the signatures with this person's among them.
    pub(super) async fn endorse<T: Signable>(
        &self,
        writer: &mut Writer,
        to_sign: ToSign<'_, T>,
        (assent, proof): (&Assent, &Proof),
        answers: &mut Vec<Entered<Answer>>,
    ) -> Result<Vec<Signature<T>>> {
        if !to_sign.ruling.admits(&self.user.name) {
            return Err(Refusal::Forbidden(
                "Your policy says that other approvers must sign this payment.".into(),
            ));
        }
        // A double click signs once.
        let signature = if self.is_among(to_sign.signatures) {
            None
        } else {
            Some(self.signature(writer, &to_sign, assent, proof).await?)
        };
        for hold in to_sign.assessment.open_holds() {
            let given = assent.answers.get(&hold.id).filter(|reason| !reason.trim().is_empty());
            let reason = stated_if_any(given.unwrap_or(&assent.reason), "your reason")?;
            require(
                !reason.is_empty(),
                format!("{} Give your reason for signing all the same.", hold.text),
            )?;
            answers.push(self.enter_answer::<T>(writer, to_sign.subject, hold, reason));
        }
        if let Some(signature) = &signature {
            writer.audit(self.event(
                &format!("{}.signed", T::OF),
                to_sign.subject,
                json!(signature),
            ));
        }
        Ok(to_sign.signatures.iter().cloned().chain(signature).collect())
    }

    async fn signature<T: Signable>(
        &self,
        writer: &mut Writer,
        ToSign { terms, assessment, signatures, .. }: &ToSign<'_, T>,
        assent: &Assent,
        proof: &Proof,
    ) -> Result<Signature<T>> {
        let earlier: Vec<_> = signatures.iter().map(|it| it.signer.as_str()).collect();
        let why = "A further signature must be another person’s.";
        let related = self.stand_apart(&User::all_named(writer, &earlier).await?, why)?;
        let read_reason = if assessment.level == Level::High { stated } else { stated_if_any };
        let mut signature = Signature {
            terms: T::clone(terms),
            signer: self.user.name.clone(),
            at: writer.now(),
            reason: read_reason(&assent.reason, "your reason for signing")?,
            single_approver: related
                || (assessment.is_grave() && self.ledger.settings.people.single_approver),
            passkey: proof.given(),
            signature: String::new(),
        };
        signature.signature = writer.keys().sign(Purpose::Approval, &signature.digest());
        Ok(signature)
    }
}
