//! `payment.release`. Everything is checked again in the transaction that records the payment, and
//! nothing leaves before that transaction is durable.

use std::collections::BTreeSet;

use countersign_domain::{
    account::Account,
    id::{CaseId, CompanyId, SupplierId},
    money::Money,
};
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::json;

use super::{Human, Seen};
use crate::{
    cases::Review,
    erp::Connection,
    ledger::{Affected, Writer},
    payables::{Allocation, Payable},
    payments,
    payments::{Approval, Deduction, Freeze, Payment, Run},
    people::{Act, LiveSession, Role},
    policy::Policy,
    refusal::{Refusal, Result, require, stated},
    settings::Rail,
    suppliers,
};

const MOST_IN_A_RUN: usize = 500;

#[derive(Clone, Debug, Deserialize, utoipa::ToSchema)]
pub struct Release {
    pub rail: Rail,
    /// The day on which the bank should pay. For a file, the next banking day if it is left out.
    #[schema(value_type = Option<String>, format = Date)]
    pub execution_date: Option<Date>,
    /// Takes each discount for early payment that still holds on that day.
    #[serde(default)]
    pub take_discounts: bool,
    /// Leaves the suppliers' credits for a later payment.
    #[serde(default)]
    pub leave_credits: bool,
    /// Pays the invoices to one account by one transfer.
    #[serde(default)]
    pub combine: bool,
    /// The person has looked in the connected ERP themselves, should it not answer.
    #[serde(default)]
    pub checked_erp: bool,
}

impl Release {
    pub fn by(rail: Rail) -> Self {
        Self {
            rail,
            execution_date: None,
            take_discounts: false,
            leave_credits: false,
            combine: false,
            checked_erp: false,
        }
    }

    /// What it takes off a case's payment on that day, after what is `promised` to earlier ones.
    pub fn deductions(&self, review: &Review, day: Date, promised: &[Deduction]) -> Vec<Deduction> {
        let mut deductions = review.deductions(self.take_discounts.then_some(day), promised);
        deductions.retain(|it| !self.leave_credits || it.credit.is_none() || it.is_on_invoice);
        deductions
    }
}

impl Human {
    /// Releases all of these cases in one run, or none. Asking again returns the first run.
    pub async fn release(&self, cases: &[Seen], release: &Release) -> Result<Run> {
        if !(1..=MOST_IN_A_RUN).contains(&cases.len()) {
            return Err(Refusal::Invalid(format!("Choose 1 to {MOST_IN_A_RUN} invoices.")));
        }
        let case_ids: Vec<_> = cases.iter().map(|seen| seen.case_id.clone()).collect();
        self.require(Role::Approver)?;
        let asked_at = self.ledger.clock().now();
        self.read_erp_of(&case_ids[0]).await?;
        let mut writer = self.begin_on(&case_ids, Role::Approver).await?;
        if let Some(run) = Run::repeated(&mut writer, &case_ids, release.rail).await? {
            return Ok(run);
        }
        Freeze::require_off(&mut writer).await?;

        // Before any is paid, since a payment can change how the next stands.
        let mut companies = BTreeSet::new();
        for seen in cases {
            let review = self.review_in(&mut writer, &seen.case_id).await?;
            review
                .require_unchanged(seen.digest.as_deref())
                .map_err(|it| it.about(&review.name()))?;
            companies.extend(review.dues.company);
        }
        let why = "These invoices are to several of our companies. Release each company’s in a run of its own.";
        require(companies.len() <= 1, why)?;
        let company = companies.pop_first().unwrap_or_else(CompanyId::main);
        let is_unread =
            Connection::require_current(&mut writer, &company, asked_at, release.checked_erp)
                .await?;

        let day = release.rail.execution_date(release.execution_date, self.ledger.today())?;
        let mut run = Run::begin(company, release.rail, day, &self.user.name, writer.now());
        if is_unread {
            writer.audit(self.event("run.without_erp", &run.id, json!({})));
        }
        let mut paid = Vec::new();
        for case_id in &case_ids {
            let review = writer.review(case_id).await?;
            let (name, deductions) = (review.name(), release.deductions(&review, day, &[]));
            let payment = self.pay(&mut writer, review, deductions, &run).await;
            let payment = payment.map_err(|it| it.about(&name))?;
            run.include(&payment);
            paid.push(payment);
        }
        if release.combine {
            payments::combine(&mut paid, release.rail);
        }
        for payment in &paid {
            writer.put(payment).await?;
        }
        let digests = paid.iter().map(Payment::substance).collect();
        let proof = self.proof(&mut writer, Act::Release, digests).await?;
        run.passkey = proof.given();
        run.record(&mut writer, self.ledger.settings.rails_of(&run.company), &paid).await?;
        if !Policy::in_force(&mut writer).await?.rules.is_empty() {
            // The day's total has grown.
            writer.affects(Affected::Signed(None));
        }
        proof.require()?;
        writer.commit().await?;

        // If this is cut short, the next round of upkeep takes it up under the same keys.
        for payment in paid {
            self.ledger.settle_new(payment).await;
        }
        Ok(run)
    }

    /// The ERP may have paid a bill, or blocked its supplier, since it was last read.
    async fn read_erp_of(&self, case_id: &CaseId) -> Result<()> {
        let line = self.ledger.read().await?.summary(case_id).await?;
        if let Some(company) = line.and_then(|line| line.company) {
            self.ledger.read_erp_awhile(&company).await;
        }
        Ok(())
    }

    /// Lifts the freeze on a restored store, once the bank's statement has been compared with it.
    pub async fn reconcile_restore(&self, statement: &str) -> Result<()> {
        let mut writer = self.begin(Role::Approver).await?;
        let detail = json!({ "statement": stated(statement, "a note of what you compared")? });
        require(
            Freeze::lift(&mut writer).await?,
            "Payments are not frozen, so there is nothing to lift.",
        )?;
        writer.audit(self.event("store.reconciled", "", detail));
        writer.commit().await
    }

    async fn pay(
        &self,
        writer: &mut Writer,
        mut review: Review,
        deductions: Vec<Deduction>,
        run: &Run,
    ) -> Result<Payment> {
        let why = "This number is ticked twice, so nothing was released. Untick one of the two \
                   and release the rest. The case that is left will say what to do.";
        require(!review.is_paid_by(&run.id), why)?;
        let approval = Approval::of(&review, &LiveSession::of(writer, &self.session).await?)?;
        let terms = review.releasable_terms()?;
        for signature in &review.signatures {
            signature.require_borne_out(writer).await?;
        }
        let single_approver =
            self.stand_apart_from_changers(writer, &terms.supplier_id, &terms.account).await?;

        let payment = Payment::new(approval, deductions, run, single_approver);
        let payable = review.take_over_payable(writer).await?;
        if allocate(writer, &payable, payment.terms.money.amount, &payment).await?.is_zero() {
            (review.casework.run_id, review.casework.signatures) =
                (Some(run.id.clone()), review.signatures);
        } else {
            // The next instalment is signed on the facts of its own day.
            review.casework.begin_round();
        }
        review.casework.save(writer).await?;
        writer.restage(&payment.terms.case_id).await?;
        let detail = json!({
            "run": run.id,
            "rail": run.rail,
            "terms": payment.terms,
            "transferred": payment.transferred(),
            "note": payment.deductions_in_words().join(" "),
            "single_approver": single_approver,
        });
        writer.audit(self.event("payment.released", &payment.terms.case_id, detail));
        self.take_credits(writer, &payment).await.map(|()| payment)
    }

    /// Returns whether the act is to be marked as a single approver's.
    pub(super) async fn stand_apart_from_changers(
        &self,
        writer: &mut Writer,
        supplier_id: &SupplierId,
        account: &Account,
    ) -> Result<bool> {
        let why = "Whoever changed an account cannot release money to it. Ask another approver.";
        self.stand_apart(&suppliers::who_added(writer, supplier_id, account).await?, why)
    }

    async fn take_credits(&self, writer: &mut Writer, payment: &Payment) -> Result<()> {
        for Deduction { amount, credit, .. } in &payment.deductions {
            let Some((case_id, _)) = credit else { continue };
            let credit =
                Payable::stated_by(writer, case_id).await?.ok_or(Refusal::Changed("credit"))?;
            allocate(writer, &credit, *amount, payment).await?;
            writer.affects(Affected::Case(case_id.clone()));
            let detail = json!({
                "run": payment.run_id,
                "invoice_number": payment.terms.invoice_number,
                "money": Money { amount: *amount, ..credit.debt.money }.to_string(),
            });
            writer.audit(self.event("credit.taken", case_id, detail));
        }
        Ok(())
    }
}

/// Returns what is left open.
async fn allocate(
    writer: &mut Writer,
    payable: &Payable,
    amount: Decimal,
    payment: &Payment,
) -> Result<Decimal> {
    // This backs up the assessment, which has looked for the same payable.
    let left = payable.open(writer).await? - amount;
    require(left >= Decimal::ZERO, "This invoice has been released already.")?;
    let Payment { end_to_end_id, run_id, released_at, .. } = payment;
    Allocation::of(payable, amount, end_to_end_id, Some(run_id), *released_at).save(writer).await?;
    Ok(left)
}
