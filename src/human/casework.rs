//! What a reviewer does to a case short of signing it: uploading, correcting and turning it down.

use countersign_agents::supplier::Supplier;
use serde_json::json;

use super::Human;
use crate::{
    payments::{Correction, Decision, Entered, Review},
    people::Role,
    refusal::{Refusal, Result, require, stated},
    store::{Writer, cases::Stage, messages::Channel},
    suppliers::Change,
};

impl Human {
    /// Returns the message's id.
    pub async fn upload(&self, original: Vec<u8>) -> Result<String> {
        self.require(Role::Reviewer)?;
        Ok(self.app.accept(original, Channel::Upload, &self.user.actor()).await?)
    }

    /// The dossier stays as it was sealed. The correction goes beside it, and voids any signature.
    pub async fn correct(&self, case_id: &str, correction: Correction, reason: &str) -> Result<()> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let review = Review::of(&mut writer, &self.app.config, case_id).await?;
        match &correction {
            Correction::Supplier(id) => {
                writer.supplier(id).await?.ok_or(Refusal::NotFound("supplier"))?;
            }
            Correction::Account(account) => {
                let verified = review.supplier.as_ref().is_some_and(|it| it.holds(account));
                require(
                    verified,
                    "Only an account that is verified for this supplier can be chosen.",
                )?;
            }
            _ => {}
        }
        self.amend(&mut writer, review, correction, &stated(reason, "a reason")?).await?;
        Ok(writer.commit().await?)
    }

    /// `Some` turns the case down or closes it, and `None` opens it again.
    pub async fn decide_case(
        &self,
        case_id: &str,
        decision: Option<Decision>,
        reason: &str,
    ) -> Result<()> {
        // Opening again undoes someone's no, which takes more than saying it.
        let mut writer =
            self.begin(if decision.is_some() { Role::Reviewer } else { Role::Approver }).await?;
        let mut review = Review::of(&mut writer, &self.app.config, case_id).await?;
        review.require_unreleased()?;
        let reason = stated(reason, "a reason")?;
        writer.audit(self.event(
            "case.decided",
            case_id,
            json!({ "decision": decision, "reason": reason }),
        ));
        if let (Some(Decision::Rejected), Some(supplier)) = (decision, &review.supplier) {
            // A fraud that is found while its account cools off must not end up verified.
            let came_with_it = |change: &Change| change.case_id.as_deref() == Some(case_id);
            self.stop_changes(&mut writer, &supplier.id, came_with_it, &reason).await?;
        }
        review.casework.decision = decision.map(|decision| self.entered(&writer, decision, reason));
        review.casework.signatures.clear();
        let stage = match decision {
            Some(Decision::Rejected) => Stage::Rejected,
            Some(Decision::NothingToPay) => Stage::Closed,
            None => Stage::Open,
        };
        review.casework.save(&mut writer, stage).await?;
        Ok(writer.commit().await?)
    }

    /// Mail from this case's sender then passes as the supplier's while it pays a verified account.
    /// With any other account it is judged as before.
    pub async fn confirm_sender(&self, case_id: &str) -> Result<()> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let review = Review::of(&mut writer, &self.app.config, case_id).await?;
        let (Some(sender), Some(supplier)) = (review.sender_to_confirm(), &review.supplier) else {
            let why = "A sender can be confirmed only for a supplier on file, in a case that is not high.";
            return Err(Refusal::Conflict(why.into()));
        };
        let confirmed_senders = [&supplier.confirmed_senders[..], &[sender.to_owned()]].concat();
        writer.save_suppliers(&[Supplier { confirmed_senders, ..supplier.clone() }]).await?;
        let detail = json!({ "sender": sender, "case": case_id });
        writer.audit(self.event("supplier.sender_confirmed", &supplier.id, detail));
        Ok(writer.commit().await?)
    }

    pub(super) async fn amend(
        &self,
        writer: &mut Writer,
        review: Review,
        correction: Correction,
        reason: &str,
    ) -> Result<()> {
        review.require_unreleased()?;
        let mut casework = review.casework;
        require(casework.decision.is_none(), "This case is decided. Open it again first.")?;
        let detail = json!({ "correction": correction, "reason": reason });
        writer.audit(self.event("case.corrected", &casework.case_id, detail));
        casework.corrections.push(self.entered(writer, correction, reason.to_owned()));
        casework.signatures.clear();
        casework.save(writer, Stage::Open).await?;
        let corrected = Review::of(writer, &self.app.config, &casework.case_id).await?;
        Ok(writer.relist_case(&casework.case_id, &corrected.listing()).await?)
    }

    fn entered<T>(&self, writer: &Writer, what: T, reason: String) -> Entered<T> {
        Entered { what, reason, by: self.user.name.clone(), at: writer.now() }
    }
}
