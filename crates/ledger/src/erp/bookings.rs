//! What was approved, paid and verified in a period, for the ERP to book.

use std::ops::RangeInclusive;

use countersign_domain::{
    id::{CaseId, CompanyId, SupplierId},
    money::Money,
};
use countersign_erp::bookings::{
    ApprovedBill, BookingKind, Bookings, Creditor, PaymentMade, VerifiedChange,
};
use countersign_store::{
    Reader,
    cases::Stage,
    clock::{day_of, start_of},
    records::Listing,
};
use jiff::civil::Date;

use crate::{
    cases::{Casework, Review, Signature},
    ledger::Ledger,
    payables::Payable,
    payments::{Outgoing, Payment, Run},
    refusal::{Refusal, Result},
    suppliers::{CallbackOutcome, Change, ChangeState},
};

type Period = RangeInclusive<Date>;

impl Ledger {
    /// Oldest first.
    pub async fn bookings(
        &self,
        kind: BookingKind,
        company: &CompanyId,
        period: &Period,
    ) -> Result<Bookings> {
        self.settings.company(company)?;
        if period.is_empty() {
            return Err(Refusal::Invalid("The period ends before it begins.".into()));
        }
        let reader = &mut self.read().await?;
        Ok(match kind {
            BookingKind::Bills => Bookings::Bills(self.approved(reader, company, period).await?),
            BookingKind::Payments => Bookings::Payments(self.paid(reader, company, period).await?),
            BookingKind::Changes => {
                Bookings::Changes(self.verified(reader, company, period).await?)
            }
        })
    }

    async fn approved(
        &self,
        reader: &mut Reader,
        company: &CompanyId,
        period: &Period,
    ) -> Result<Vec<ApprovedBill>> {
        let touched = Listing { since: Some(start_of(*period.start())), ..Listing::default() };
        let mut bills = Vec::new();
        for casework in reader.list::<Casework>(touched).await? {
            let first_paid = first_payment(reader, &casework.case_id).await?;
            if first_paid.is_none() && casework.signatures.is_empty() {
                continue;
            }
            let review = Review::of(reader, self, &casework.case_id).await?;
            let signatures: Vec<Signature> = match first_paid {
                Some(payment) => payment.signatures,
                None if review.stage() == Stage::Signed => review.signatures.clone(),
                None => continue,
            };
            let approved_at = signatures.iter().map(|signature| signature.at).max();
            let is_wanted = approved_at.is_some_and(|at| period.contains(&day_of(at)))
                && review.dues.company.as_ref() == Some(company);
            let Some(debt) = review.debt().filter(|_| is_wanted) else { continue };
            let (read, received) = (&review.reading, day_of(review.reading.received_at));
            let tax = read.bill.total.filter(|total| *total == debt.money.amount).zip(read.net);
            let bill = ApprovedBill {
                creditor: self.creditor(reader, &debt.supplier_id, company).await?,
                case_id: debt.case_id.to_string(),
                number: debt.number,
                issue_date: review.particulars.issue_date.unwrap_or(received),
                due_date: review.dues.due.map(|due| due.date),
                money: debt.money,
                tax: tax.map(|(total, net)| total - net),
                order_number: read.bill.order_number.clone(),
                signers: signatures.into_iter().map(|signature| signature.signer).collect(),
            };
            bills.push((approved_at, bill));
        }
        bills.sort_by_key(|(approved_at, _)| *approved_at);
        Ok(bills.into_iter().map(|(_, bill)| bill).collect())
    }

    async fn paid(
        &self,
        reader: &mut Reader,
        company: &CompanyId,
        period: &Period,
    ) -> Result<Vec<PaymentMade>> {
        let mut runs: Vec<Run> = reader.list(Listing::default()).await?;
        runs.retain(|run| run.company == *company && period.contains(&run.execution_date));
        let mut made = Vec::new();
        for run in runs.iter().rev() {
            for transfer in Outgoing::of_run(reader, &run.id).await? {
                for payment in transfer
                    .payments
                    .iter()
                    .filter(|it| !it.has_failed() && !it.transferred().is_zero())
                {
                    made.push(PaymentMade {
                        creditor: self
                            .creditor(reader, &payment.terms.supplier_id, company)
                            .await?,
                        invoice_number: payment.terms.invoice_number.clone(),
                        day: run.execution_date,
                        money: Money {
                            amount: payment.transferred(),
                            ..payment.terms.money.clone()
                        },
                        account: transfer.account.clone(),
                        transfer_id: transfer.id.clone(),
                    });
                }
            }
        }
        Ok(made)
    }

    /// A supplier that another company's ERP alone knows is left out.
    async fn verified(
        &self,
        reader: &mut Reader,
        company: &CompanyId,
        period: &Period,
    ) -> Result<Vec<VerifiedChange>> {
        let mut verified = Vec::new();
        for change in reader
            .list::<Change>(Listing::in_state(ChangeState::Applied.name()))
            .await?
            .iter()
            .rev()
        {
            let Some(approval) =
                change.seconding.as_ref().filter(|it| period.contains(&day_of(it.effective_at)))
            else {
                continue;
            };
            let call =
                change.callbacks.iter().rfind(|call| call.outcome == CallbackOutcome::Confirmed);
            for account in change.new_accounts() {
                let creditor = self.creditor(reader, &change.supplier_id, company).await?;
                if creditor.record.holds(account) && !creditor.erp_ids.is_empty() {
                    verified.push(VerifiedChange {
                        creditor,
                        account: account.clone(),
                        day: day_of(approval.effective_at),
                        called_by: call.map(|call| call.caller.clone()),
                        approved_by: approval.by.clone(),
                    });
                }
            }
        }
        Ok(verified)
    }

    async fn creditor(
        &self,
        reader: &mut Reader,
        id: &SupplierId,
        company: &CompanyId,
    ) -> Result<Creditor> {
        let record = reader.supplier(id).await?.ok_or(Refusal::NotFound("supplier"))?;
        let ids = record.ids_in(company, &self.settings.company_ids());
        Ok(Creditor { erp_ids: ids.into_iter().map(str::to_owned).collect(), record })
    }
}

/// A bill in instalments is signed for each, and is booked once.
async fn first_payment(reader: &mut Reader, case_id: &CaseId) -> Result<Option<Payment>> {
    let Some(payable) = Payable::stated_by(reader, case_id).await? else { return Ok(None) };
    let mut allocations = payable.allocations(reader).await?.into_iter();
    match allocations.find(|it| it.run_id.is_some() && !it.is_credit) {
        Some(first) => Ok(reader.get(&first.payment).await?),
        None => Ok(None),
    }
}
