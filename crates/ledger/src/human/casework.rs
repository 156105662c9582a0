//! What a reviewer does to a case short of signing it: correcting it, and turning it down.

use countersign_domain::{
    habits::Lesson, id::SupplierId, money::Money, signal::Level, supplier::Supplier,
};
use countersign_store::Reader;
use countersign_store::cases::Stage;
use serde_json::json;

use super::{Human, Seen};
use crate::{
    cases::{Correctable, Correction, Decision, Entered, Mention, Reading, Review, Says},
    ledger::{Affected, Writer},
    people::Role,
    refusal::{Refusal, Result, require, stated},
    suppliers::revise,
};

impl Human {
    /// The dossier stays as it was sealed. The correction goes beside it, the case is assessed
    /// anew, and any answer or signature is void.
    pub async fn correct(&self, seen: &Seen, correction: Correction, reason: &str) -> Result<()> {
        let (mut writer, review) = self.begin_as_seen(seen, Role::Reviewer).await?;
        let correction = self.vetted(&mut writer, &review, correction).await?;
        self.amend(&mut writer, review, correction, &stated(reason, "a reason")?).await?;
        writer.commit().await
    }

    pub(super) async fn vetted(
        &self,
        writer: &mut Writer,
        review: &Review,
        mut correction: Correction,
    ) -> Result<Correction> {
        match &mut correction {
            Correction::Supplier(id) => *id = supplier_called(writer, id).await?,
            Correction::Account(account) => {
                let verified = review.supplier.as_ref().is_some_and(|it| it.holds(account));
                require(
                    verified,
                    "Only an account that is verified for this supplier can be chosen.",
                )?;
            }
            Correction::Company(id) => {
                self.ledger.settings.company(id)?;
                let why =
                    "Your login does not work for that company. Ask someone whose login does.";
                require(self.user.acts_for(Some(id)), why)?;
            }
            Correction::PayNext { amount, after } => {
                review.require_part_of_it(*amount)?;
                *after = review.dues.allocated;
            }
            Correction::State(_) => {
                require(review.dues.owing.is_some(), "First say that the document is an invoice.")?;
            }
            Correction::Amount(amount) => {
                let currency = review.particulars.currency.as_ref().and_then(|it| it.parse().ok());
                let money = currency.map(|currency| Money::payable(*amount, currency)).transpose();
                money.map_err(|why| Refusal::Invalid(why.to_string()))?;
            }
            _ => {}
        }
        Ok(correction)
    }

    /// Turns the case down, closes it with nothing to pay, or records it as paid outside.
    pub async fn decide_case(&self, seen: &Seen, decision: Decision, reason: &str) -> Result<()> {
        if decision == Decision::PaidOutside {
            return self.record_paid_outside(seen, None, reason).await;
        }
        let (mut writer, review) = self.begin_as_seen(seen, Role::Reviewer).await?;
        review.require_undecided()?;
        let reason = stated(reason, "a reason")?;
        if decision.is_rejection() {
            self.reject_changes_of(&mut writer, &review, &reason).await?;
        }
        if decision == Decision::Fraud
            || decision == Decision::Rejected && review.assessment.level == Level::High
        {
            self.watch_after_fraud(&mut writer, &review).await?;
        }
        self.record_decision(&mut writer, review, Some(decision), reason).await?;
        writer.commit().await
    }

    /// Reopening needs an approver. It also undoes a payment that was last recorded as made outside.
    pub async fn reopen_case(&self, seen: &Seen, reason: &str) -> Result<()> {
        let (mut writer, review) = self.begin_as_seen(seen, Role::Approver).await?;
        let is_shut = matches!(review.stage(), Stage::Rejected | Stage::Closed);
        let is_part_paid = review.paid_outside.is_some() && review.casework.run_id.is_none();
        require(
            is_shut || is_part_paid,
            "This has changed: the case is neither rejected nor closed now.",
        )?;
        self.withdraw_watch(&mut writer, &review).await?;
        self.undo_outside(&mut writer, &review).await?;
        self.record_decision(&mut writer, review, None, stated(reason, "a reason")?).await?;
        writer.commit().await
    }

    /// Mail from this case's sender then passes as the supplier's while it pays a verified account.
    /// With any other account it is judged as before.
    pub async fn confirm_sender(&self, seen: &Seen) -> Result<()> {
        let (mut writer, review) = self.begin_as_seen(seen, Role::Reviewer).await?;
        let (Some(sender), Some(supplier)) = (review.sender_to_confirm(), &review.supplier) else {
            let why = "A sender can be confirmed only for a supplier on file, in a case that is not high.";
            return Err(Refusal::Conflict(why.into()));
        };
        let confirmed_senders = [&supplier.confirmed_senders[..], &[sender.to_owned()]].concat();
        revise(&mut writer, &Supplier { confirmed_senders, ..supplier.clone() }).await?;
        let detail = json!({ "sender": sender, "case": seen.case_id });
        writer.audit(self.event("supplier.sender_confirmed", &supplier.id, detail));
        writer.commit().await
    }

    pub(super) async fn amend(
        &self,
        writer: &mut Writer,
        review: Review,
        correction: Correction,
        reason: &str,
    ) -> Result<()> {
        review.require_undecided()?;
        require(
            review.dues.allocated.is_zero() || correction.field().keeps_the_debt(),
            "Part of it has been settled, so that can no longer be corrected. You can still choose the amount of the next payment, or close the case.",
        )?;
        // What was pointed at before is withdrawn, or was shown on another supplier's invoice.
        if let Some(supplier) = &review.supplier {
            let field = correction.field();
            let is_void = |it: &Lesson| {
                it.case == *review.case_id()
                    && (field == Correctable::Supplier || it.field.name() == field.name())
            };
            writer.forget_lessons(&supplier.id, is_void).await?;
        }
        let mut casework = review.casework;
        let detail = json!({ "correction": correction, "reason": reason });
        writer.audit(self.event("case.corrected", &casework.case_id, detail));
        casework.corrections.push(self.entered(writer, correction, reason.to_owned()));
        casework.begin_round();
        casework.save(writer).await?;

        let corrected = writer.restage(&casework.case_id).await?;
        writer.restate_arrival(&casework.case_id, &corrected.bill()).await?;
        // Their later cases may be copies of this one now, or no longer.
        for supplier in review.supplier.into_iter().chain(corrected.supplier) {
            writer.affects(Affected::Undecided(Some(supplier.id)));
        }
        Ok(())
    }

    pub(super) async fn record_decision(
        &self,
        writer: &mut Writer,
        review: Review,
        decision: Option<Decision>,
        reason: String,
    ) -> Result<()> {
        let mut casework = review.casework;
        let detail = json!({ "decision": decision, "reason": reason });
        writer.audit(self.event("case.decided", &casework.case_id, detail));
        casework.decision = decision.map(|decision| self.entered(writer, decision, reason));
        casework.begin_round();
        casework.save(writer).await?;
        writer.restage(&casework.case_id).await?;
        if let Some(supplier) = review.supplier {
            affect_related(writer, &supplier, &review.reading).await?;
            if decision.is_some_and(Decision::is_rejection) {
                writer.forget_lessons(&supplier.id, |it| it.case == casework.case_id).await?;
            }
        }
        Ok(())
    }

    pub(super) fn entered<T>(&self, writer: &Writer, what: T, reason: String) -> Entered<T> {
        Entered { what, reason, by: self.user.name.clone(), at: writer.now() }
    }
}

/// The bills that it speaks of, those that speak of it, and those that share its order or may replace
/// what it cancels.
async fn affect_related(writer: &mut Writer, supplier: &Supplier, reading: &Reading) -> Result<()> {
    for (number, _) in &reading.mentions {
        writer.affects(Affected::Numbered(supplier.id.clone(), number.clone()));
    }
    if let Some(number) = &reading.bill.number {
        Mention::affect_speakers(writer, supplier, number).await?;
    }
    if reading.bill.order_number.is_some() || reading.calls(Says::Withdrawn).next().is_some() {
        writer.affects(Affected::Undecided(Some(supplier.id.clone())));
    }
    Ok(())
}

/// By its id, or by its whole name.
pub(super) async fn supplier_called(reader: &mut Reader, name: &str) -> Result<SupplierId> {
    const MOST_OFFERED: i64 = 6;
    if reader.supplier(&name.into()).await?.is_some() {
        return Ok(name.into());
    }
    let mut found = reader.suppliers(name, None, MOST_OFFERED).await?;
    let is_exact = |it: &Supplier| it.name.to_lowercase() == name.to_lowercase();
    if found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    let offered =
        Vec::from_iter(found.iter().map(|it| format!("{} ({})", it.name, it.id))).join(", ");
    match &found[..] {
        [only] if is_exact(only) => Ok(only.id.clone()),
        [] => Err(Refusal::Invalid(format!("No supplier on file has the name or id {name}."))),
        _ => Err(Refusal::Invalid(format!(
            "Type the whole name, or the id, of one of these: {offered}."
        ))),
    }
}
