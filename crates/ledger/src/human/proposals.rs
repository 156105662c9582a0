//! Signing, releasing and turning down a proposed refund, purchase or invoice.

use serde_json::json;

use super::{Assent, Human, endorse::ToSign, proof::Proof};
use crate::{
    cases::Signable,
    ledger::{Affected, Writer},
    payables::Outlay,
    payments::{Freeze, Occasion, PaymentState},
    people::{Act, Role},
    proposals::{Fate, ProposalReview, Proposed, Released},
    refusal::{Result, require, stated},
};

impl Human {
    pub async fn sign_proposal(&self, id: &str, assent: &Assent) -> Result<()> {
        let (mut writer, review) = self.begin_on_proposal(id, Role::Approver).await?;
        let terms = review.signable_terms()?;
        require_as_seen(&review, &assent.digest)?;
        let ProposalReview { assessment, ruling, signatures, .. } = &review;
        let proof = if self.is_among(signatures) {
            Proof::NotNeeded
        } else {
            self.proof(&mut writer, Act::Sign, vec![terms.digest()]).await?
        };
        let (to_sign, mut proposed) = (
            ToSign { subject: id, terms, assessment, ruling, signatures },
            review.proposed.clone(),
        );
        proposed.signatures =
            self.endorse(&mut writer, to_sign, (assent, &proof), &mut proposed.answers).await?;
        writer.put(&proposed).await?;
        proof.require()?;
        writer.commit().await
    }

    /// `digest` is of the terms that the person saw. Asking again does nothing more.
    pub async fn release_proposal(&self, id: &str, digest: &str) -> Result<Released> {
        self.require(Role::Approver)?;
        // Two refunds that are each fine can together exceed a payment, wherever the other was made.
        self.ledger.read_paypal_again(id).await?;
        let (mut writer, review) = self.begin_on_proposal(id, Role::Approver).await?;
        if let Some(released) = review.proposed.released() {
            return Ok(released.clone());
        }
        Freeze::require_off(&mut writer).await?;
        review.signable_terms()?;
        require_as_seen(&review, digest)?;
        let terms = review.releasable_terms()?.clone();
        for signature in &review.signatures {
            signature.require_borne_out(&mut writer).await?;
        }
        let mut single_approver = false;
        if let Some(budget) = review.budget {
            single_approver = self
                .stand_apart_from_changers(&mut writer, &budget.supplier_id, &budget.account)
                .await?;
            budget.set_spent(&mut writer, true).await?;
        }

        let proof = self.proof(&mut writer, Act::Release, vec![terms.digest()]).await?;
        let (by, at, state) =
            (self.user.name.clone(), writer.now(), PaymentState::Sending { doubt: None });
        let released = Released { by, at, passkey: proof.given(), single_approver, state };
        let fate = Fate::Released(released.clone());
        let proposed = Proposed { fate, signatures: review.signatures, ..review.proposed };
        writer.put(&proposed).await?;
        writer.put(&Outlay { proposal_id: id.into(), money: terms.money.clone(), at }).await?;
        // The day's total has grown.
        writer.affects(Affected::Signed(None));
        let detail = json!({ "terms": terms, "single_approver": single_approver });
        writer.audit(self.event("proposal.released", id, detail));
        proof.require()?;
        writer.commit().await?;

        // If this is cut short, the next round of upkeep takes it up under the same key.
        if let Err(error) = self.ledger.advance_proposal(&proposed, Occasion::Release).await {
            tracing::warn!("could not send a proposal to PayPal: {error}");
        }
        Ok(released)
    }

    /// A purchase takes its budget with it, and PayPal frees the hold.
    pub async fn turn_down_proposal(&self, id: &str, reason: &str) -> Result<()> {
        let (mut writer, review) = self.begin_on_proposal(id, Role::Reviewer).await?;
        require(
            review.proposed.is_open(),
            "This proposal is decided already. Reload the page to see how.",
        )?;
        let reason = stated(reason, "a reason")?;
        writer.audit(self.event("proposal.turned_down", id, json!({ "reason": reason })));
        let fate = Fate::TurnedDown(self.entered(&writer, (), reason));
        writer.put(&Proposed { fate, ..review.proposed }).await?;
        let Some(budget) = review.budget.filter(|budget| budget.is_open()) else {
            return writer.commit().await;
        };
        budget.end(&mut writer, &self.user.actor(), "Its purchase was turned down.").await?;
        writer.commit().await?;
        self.ledger.free_budgets().await
    }

    async fn begin_on_proposal(&self, id: &str, role: Role) -> Result<(Writer, ProposalReview)> {
        let mut writer = self.begin(role).await?;
        let proposed = Proposed::numbered(&mut writer, id).await?;
        self.require_company(Some(&proposed.ask.company))?;
        let review = ProposalReview::of(&mut writer, &self.ledger, proposed).await?;
        Ok((writer, review))
    }
}

fn require_as_seen(review: &ProposalReview, digest: &str) -> Result<()> {
    let why = "This has changed since you saw it, so nothing was done. PayPal’s record may be newer, or another proposal may have come. Reload the page to see.";
    require(review.terms.digest() == digest, why)
}
