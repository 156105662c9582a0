//! `payment.release`. Everything is checked again in the transaction that records the payment, and
//! nothing leaves before that transaction is durable.

use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;

use super::{Approval, Human};
use crate::{
    clock::day_of,
    payments::{self, Freeze, Payment, Rail, Review, Run, Terms},
    people::Role,
    refusal::{Refusal, Result, require, stated},
    store::{Writer, cases::Stage},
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
    pub async fn release(&self, case_ids: &[String], release: &Release) -> Result<Run> {
        if !(1..=MOST_IN_A_RUN).contains(&case_ids.len()) {
            return Err(Refusal::Invalid(format!("Choose 1 to {MOST_IN_A_RUN} invoices.")));
        }
        let mut writer = self.begin(Role::Approver).await?;
        if let Some(run) = Run::repeated(&mut writer, case_ids, release.rail).await? {
            return Ok(run);
        }
        let why = "This store was restored from a backup. Reconcile it with the bank before releasing anything.";
        require(!Freeze::is_on(&mut writer).await?, why)?;

        let today = day_of(writer.now());
        let execution_date = release.execution_date.unwrap_or(today);
        require(execution_date >= today, "The execution date is in the past.")?;
        let mut run = Run::begin(release.rail, execution_date, &self.user.name, writer.now());
        let mut paid = Vec::new();
        for case_id in case_ids {
            let payment = self
                .pay(&mut writer, case_id, &run)
                .await
                .map_err(|refusal| about(case_id, refusal))?;
            run.include(&payment);
            paid.push(payment);
        }
        run.record(&mut writer, &self.app.config.payments, &paid).await?;
        writer.commit().await?;

        // If this is cut short, the next round of upkeep takes it up under the same keys.
        for payment in paid {
            payments::settle_new(&self.app, payment).await;
        }
        Ok(run)
    }

    /// Lifts the freeze on a restored store, once the bank's statement has been compared with it.
    pub async fn reconcile_restore(&self, statement: &str) -> Result<()> {
        let mut writer = self.begin(Role::Approver).await?;
        let detail = json!({ "statement": stated(statement, "an account of what you compared")? });
        require(Freeze::lift(&mut writer).await?, "This store is not frozen.")?;
        writer.audit(self.event("store.reconciled", "", detail));
        Ok(writer.commit().await?)
    }

    async fn pay(&self, writer: &mut Writer, case_id: &str, run: &Run) -> Result<Payment> {
        let mut review = Review::of(writer, &self.app.config, case_id).await?;
        let approval = Approval::of(&review)?;
        let Terms { supplier_id, account, .. } = review.signable_terms()?;
        let changers = suppliers::who_added(writer, supplier_id, account).await?;
        let why = "Whoever changed an account cannot release money to it.";
        let single_approver = self.stand_apart(&changers, why)?;
        let payment = Payment::new(approval, run, single_approver);
        // The unique key backs up the review, which has looked for the same payable.
        require(writer.add(&payment).await?, "This invoice has been released already.")?;

        review.casework.run_id = Some(run.id.clone());
        review.casework.save(writer, Stage::Released).await?;
        let detail = json!({
            "run": run.id,
            "rail": run.rail,
            "terms": payment.terms,
            "single_approver": single_approver,
        });
        writer.audit(self.event("payment.released", case_id, detail));
        Ok(payment)
    }
}

fn about(case_id: &str, refusal: Refusal) -> Refusal {
    match refusal {
        Refusal::Conflict(why) => Refusal::Conflict(format!("Case {case_id}: {why}")),
        Refusal::Forbidden(why) => Refusal::Forbidden(format!("Case {case_id}: {why}")),
        other => other,
    }
}
