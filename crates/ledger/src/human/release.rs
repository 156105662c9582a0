//! `payment.release`. Everything is checked again in the transaction that records the payment, and
//! nothing leaves before that transaction is durable.

use countersign_store::clock::day_of;
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;

use super::{Human, Seen};
use crate::{
    cases::Review,
    ledger::{Affected, Writer},
    payables::{Allocation, Payable},
    payments::{Approval, Freeze, Payment, Run},
    people::{LiveSession, Role},
    policy::Policy,
    refusal::{Refusal, Result, require, stated},
    settings::Rail,
    suppliers,
};

const MOST_IN_A_RUN: usize = 500;

#[derive(Clone, Debug, Deserialize, utoipa::ToSchema)]
pub struct Release {
    pub rail: Rail,
    /// The day on which the bank should pay. Today, if it is left out.
    #[schema(value_type = Option<String>, format = Date)]
    pub execution_date: Option<Date>,
}

impl Human {
    /// Releases all of these cases in one run, or none. Asking again returns the first run.
    pub async fn release(&self, cases: &[Seen], release: &Release) -> Result<Run> {
        if !(1..=MOST_IN_A_RUN).contains(&cases.len()) {
            return Err(Refusal::Invalid(format!("Choose 1 to {MOST_IN_A_RUN} invoices.")));
        }
        let case_ids: Vec<_> = cases.iter().map(|seen| seen.case_id.clone()).collect();
        let mut writer = self.begin_on(&case_ids, Role::Approver).await?;
        if let Some(run) = Run::repeated(&mut writer, &case_ids, release.rail).await? {
            return Ok(run);
        }
        let why = "This store was restored from a backup. Reconcile it with the bank before releasing anything.";
        require(!Freeze::is_on(&mut writer).await?, why)?;

        let today = day_of(writer.now());
        let execution_date = release.execution_date.unwrap_or(today);
        require(execution_date >= today, "The execution date is in the past.")?;
        let mut run = Run::begin(release.rail, execution_date, &self.user.name, writer.now());
        let mut paid = Vec::new();
        // Before any is paid, since a payment can change how the next stands.
        for seen in cases {
            let review = writer.review(&seen.case_id).await?;
            review
                .require_unchanged(seen.digest.as_deref())
                .map_err(|it| it.about(&review.name()))?;
        }
        for case_id in &case_ids {
            let review = writer.review(case_id).await?;
            let name = review.name();
            let payment =
                self.pay(&mut writer, review, &run).await.map_err(|it| it.about(&name))?;
            run.include(&payment);
            paid.push(payment);
        }
        run.record(
            &mut writer,
            self.ledger.settings.rails_of(&countersign_domain::id::CompanyId::main()),
            &paid,
        )
        .await?;
        if !Policy::in_force(&mut writer).await?.rules.is_empty() {
            // The day's total has grown.
            writer.affects(Affected::Signed(None));
        }
        writer.commit().await?;

        // If this is cut short, the next round of upkeep takes it up under the same keys.
        for payment in paid {
            self.ledger.settle_new(payment).await;
        }
        Ok(run)
    }

    /// Lifts the freeze on a restored store, once the bank's statement has been compared with it.
    pub async fn reconcile_restore(&self, statement: &str) -> Result<()> {
        let mut writer = self.begin(Role::Approver).await?;
        let detail = json!({ "statement": stated(statement, "an account of what you compared")? });
        require(Freeze::lift(&mut writer).await?, "This store is not frozen.")?;
        writer.audit(self.event("store.reconciled", "", detail));
        writer.commit().await
    }

    async fn pay(&self, writer: &mut Writer, mut review: Review, run: &Run) -> Result<Payment> {
        let approval = Approval::of(&review, &LiveSession::of(writer, &self.session).await?)?;
        let terms = review.releasable_terms()?;
        let changers = suppliers::who_added(writer, &terms.supplier_id, &terms.account).await?;
        let why = "Whoever changed an account cannot release money to it.";
        let single_approver = self.stand_apart(&changers, why)?;

        let payment = Payment::new(approval, run, single_approver);
        writer.put(&payment).await?;
        allocate(writer, &review, &payment).await?;
        (review.casework.run_id, review.casework.signatures) =
            (Some(run.id.clone()), review.signatures);
        review.casework.save(writer).await?;
        writer.restage(&payment.terms.case_id).await?;
        let detail = json!({
                    "run": run.id,
                    "rail": run.rail,
                    "terms": payment.terms,
                    "single_approver": single_approver,
        });
        writer.audit(self.event("payment.released", &payment.terms.case_id, detail));
        Ok(payment)
    }
}

/// The case that pays a debt is the one that states it, in place of any copy.
async fn allocate(writer: &mut Writer, review: &Review, payment: &Payment) -> Result<()> {
    let debt = payment.terms.debt();
    for copy in &review.records.rivals {
        copy.withdraw(writer).await?;
    }
    writer.affects(Affected::Numbered(debt.supplier_id.clone(), debt.number.clone()));
    // It may have been paid in place of a case that it resembles.
    for other in review.assessment.holds.iter().filter_map(|hold| hold.other_case.clone()) {
        writer.affects(Affected::Case(other));
    }
    let payable = match Payable::stated_by(writer, &debt.case_id).await? {
        Some(stated) => Payable { debt, ..stated },
        None => Payable::of(debt, review.reading.received_at, review.reading.due_date),
    };
    // This backs up the assessment, which has looked for the same payable.
    let is_open = payable.open(writer).await? >= payment.terms.money.amount;
    require(is_open, "This invoice has been released already.")?;
    payable.save(writer).await?;
    let Payment { end_to_end_id, run_id, released_at, .. } = payment;
    Ok(Allocation::of(&payable, end_to_end_id, run_id, *released_at).save(writer).await?)
}
