//! What one supplier is owed, and why its other bills are not. It is read once for a whole file.

use std::collections::BTreeMap;

use countersign_domain::{
    id::{CaseId, RunId},
    invoice::{Kind, PastInvoice},
    number::{number_index, same_number},
    supplier::{PaymentMethod, Supplier},
};
use countersign_store::{Reader, records::Listing};
use rust_decimal::Decimal;

use super::{
    bill::{Bill, Ground, Signed},
    naming::Numbers,
};
use crate::{
    cases::{Casework, Decision, Mention, Obstacle, Review},
    ledger::Ledger,
    payables::Payable,
    refusal::{Refusal, Result},
};

/// Things by invoice number, however that is spelt.
struct ByNumber<T>(BTreeMap<String, Vec<(String, T)>>);

impl<T> Default for ByNumber<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> ByNumber<T> {
    fn add(&mut self, number: &str, value: T) {
        self.0.entry(number_index(number)).or_default().push((number.to_owned(), value));
    }

    fn get(&self, number: &str) -> impl DoubleEndedIterator<Item = &T> {
        let alike = self.0.get(&number_index(number)).into_iter().flatten();
        alike.filter(move |(filed, _)| same_number(filed, number)).map(|(_, value)| value)
    }

    fn has(&self, number: &str) -> bool {
        self.get(number).next().is_some()
    }
}

pub(super) struct Book {
    supplier: Supplier,
    pub(super) bills: Vec<Bill>,
    pub(super) numbers: Numbers,
    /// The places of `bills`.
    places: ByNumber<usize>,
    /// All that the ERP has booked and we have received.
    past: ByNumber<PastInvoice>,
    released: ByNumber<RunId>,
}

impl Book {
    pub(super) async fn of(
        reader: &mut Reader,
        ledger: &Ledger,
        supplier: &Supplier,
    ) -> Result<Self> {
        let (bills, numbers, places, past, released) = Default::default();
        let mut book = Self { supplier: supplier.clone(), bills, numbers, places, past, released };
        let balances = Payable::credits(reader, Some(&supplier.id)).await?;
        let mut credits = Vec::from_iter(balances.into_iter().map(|(it, _)| it.debt.case_id));
        let mut imported = Vec::new();
        for bill in reader.all_bills(supplier).await? {
            let Some(number) = bill.number.clone() else { continue };
            let is_credit = bill.kind == Kind::CreditNote;
            match &bill.case {
                Some(id) if is_credit && !credits.contains(id) => credits.push(id.clone()),
                None if is_credit || bill.unpaid => imported.push((number.clone(), bill.clone())),
                _ => {}
            }
            book.numbers.add(&number);
            book.past.add(&number, bill);
        }

        book.add_signed(reader, ledger).await?;
        for case_id in credits {
            readable(reader, ledger, &case_id).await?.iter().for_each(|it| book.add_credit(it));
        }
        for (number, bill) in imported {
            if bill.kind == Kind::CreditNote
                || !Mention::takes_back(reader, supplier, &number).await?
            {
                book.add_imported(&number, &bill);
            }
        }
        Ok(book)
    }

    async fn add_signed(&mut self, reader: &mut Reader, ledger: &Ledger) -> Result<()> {
        let (mut signed, mut reviews) = (Vec::new(), Vec::new());
        for id in self.supplier.ids() {
            signed.extend(reader.list::<Casework>(Listing::about(id)).await?);
        }
        for casework in signed {
            let Some(terms) = casework.signatures.first().map(|it| &it.terms) else { continue };
            let number = &terms.invoice_number;
            self.numbers.add(number);
            terms.payment_reference.iter().for_each(|it| self.numbers.add_reference(it, number));
            if let Some(run_id) = &casework.run_id {
                self.released.add(number, run_id.clone());
            } else if let Some(review) = readable(reader, ledger, &casework.case_id).await? {
                let is_copy = Payable::stated_by(reader, &casework.case_id).await?.is_none();
                reviews.push((is_copy, review));
            }
        }
        // Two copies of an invoice may both be signed. It is owed once, as the payable states it.
        reviews.sort_by_key(|(is_copy, _)| *is_copy);
        for (is_copy, review) in reviews {
            let Ok(terms) = review.releasable_terms() else { continue };
            let (number, bill) = (&terms.invoice_number, review.bill());
            if is_copy && self.places.has(number) {
                continue;
            }
            let signers = review.signatures.iter().map(|it| it.signer.clone()).collect();
            let signed = Ground::Signed(Signed { terms: terms.clone(), signers }.into());
            self.add(number, terms.money.amount, &bill, signed);
            if let Some(discount) = review.dues.discount.filter(|it| ledger.today() <= it.until) {
                let ground = Ground::Discount { on: number.clone() };
                self.add(&format!("the discount on {number}"), -discount.saving, &bill, ground);
            }
        }
        Ok(())
    }

    /// What is left of a credit note or a credit balance that came here.
    fn add_credit(&mut self, review: &Review) {
        let (bill, obstacle) = (review.bill(), review.credit_obstacle());
        let decision = review.casework.decision.as_ref().map(|it| it.what);
        let stands = review.dues.is_credit()
            && !decision.is_some_and(Decision::is_rejection)
            && obstacle != Some(Obstacle::Copy);
        if let (Some(number), Some(left)) = (&bill.number, review.dues.open)
            && stands
            && left > Decimal::ZERO
            && !self.places.has(number)
        {
            let only_if_named =
                obstacle.is_some() || decision.is_some() || self.is_paid_in_erp(number);
            let ground = Ground::Credit { case_id: Some(review.case_id().clone()), only_if_named };
            self.add(number, -left, &bill, ground);
        }
    }

    /// Once a bill has a case here, the case decides: the ERP books a forgery as unpaid too.
    fn add_imported(&mut self, number: &str, bill: &PastInvoice) {
        let has_case = self.past.get(number).any(|it| it.case.is_some() && it.kind == bill.kind);
        let Some(total) = bill.total.filter(|_| !has_case && !self.places.has(number)) else {
            return;
        };
        // A supplier may use a number again, so a paid row must be of this very bill.
        let is_paid = self
            .past
            .get(number)
            .filter(|it| is_paid_row(it))
            .any(|paid| paid.total == bill.total || paid.issue_date == bill.issue_date);
        if bill.kind == Kind::CreditNote {
            self.add(
                number,
                -total.abs(),
                bill,
                Ground::Credit { case_id: None, only_if_named: is_paid },
            );
        } else if !is_paid && !self.is_collected() && !self.released.has(number) {
            self.add(number, total, bill, Ground::UnpaidInErp(bill.clone().into()));
        }
    }

    fn add(&mut self, number: &str, amount: Decimal, bill: &PastInvoice, ground: Ground) {
        self.places.add(number, self.bills.len());
        self.bills.push(Bill {
            supplier_id: self.supplier.id.clone(),
            place: self.bills.len(),
            number: number.to_owned(),
            amount,
            currency: bill.currency.clone(),
            issued: bill.issue_date,
            ground,
            paid_by: None,
        });
    }

    /// The position of the line that pays this row of the ERP's history.
    pub(super) fn line_paying(&self, row: &PastInvoice) -> Option<&str> {
        let mut bills = self.places.get(row.number.as_ref()?).map(|at| &self.bills[*at]);
        let bill = bills.find(|it| matches!(&it.ground, Ground::UnpaidInErp(its) if **its == *row));
        bill?.paid_by.as_deref()
    }

    fn is_paid_in_erp(&self, number: &str) -> bool {
        self.past.get(number).any(is_paid_row)
    }

    fn is_collected(&self) -> bool {
        matches!(
            self.supplier.payment_method,
            Some(PaymentMethod::DirectDebit | PaymentMethod::Card)
        )
    }

    /// Why no line may pay this number. `None` if it is not one of this supplier's.
    pub(super) async fn why_not(
        &self,
        reader: &mut Reader,
        ledger: &Ledger,
        number: &str,
    ) -> Result<Option<String>> {
        if let Some(line) = self.places.get(number).find_map(|at| self.bills[*at].paid_by.as_ref())
        {
            return Ok(Some(format!("{number} is in {line} of this file already.")));
        } else if let Some(run) = self.released.get(number).next() {
            return Ok(Some(format!("Invoice {number} was released already, in run {run}.")));
        } else if self.past.get(number).any(|it| it.kind == Kind::CreditNote) {
            return Ok(Some(format!("Credit note {number} was rejected, or is used up.")));
        }
        let invoices = self.past.get(number).filter(|it| it.kind == Kind::Invoice);
        let latest_case = invoices.filter_map(|it| it.case.clone()).next_back();
        let why = if self.is_paid_in_erp(number) {
            "is paid already, according to the ERP’s history.".to_owned()
        } else if let Some(case_id) = latest_case {
            let review = readable(reader, ledger, &case_id).await?;
            let refusal = review.and_then(|review| review.releasable_terms().err());
            let refusal = refusal.map_or("Open its case to see why.".into(), |it| it.to_string());
            format!("is not approved for payment: {refusal}")
        } else if !self.past.has(number) {
            return Ok(None);
        } else if Mention::takes_back(reader, &self.supplier, number).await? {
            "is cancelled or replaced, the supplier has written. If it is owed after all, send it to Countersign’s inbox and have it signed.".to_owned()
        } else if self.is_collected() {
            "is collected by the supplier, so a transfer would pay it twice.".to_owned()
        } else {
            "has not been signed here, and the ERP’s history gives no open amount for it."
                .to_owned()
        };
        Ok(Some(format!("Invoice {number} {why}")))
    }

    /// The number of an invoice of this amount that came here, and is neither signed nor paid.
    pub(super) async fn unapproved_of(
        &self,
        reader: &mut Reader,
        amount: Decimal,
    ) -> Result<Option<&str>> {
        for (number, bill) in self.past.0.values().flatten() {
            if let Some(case_id) = &bill.case
                && (bill.kind, bill.total) == (Kind::Invoice, Some(amount))
                && !(self.places.has(number)
                    || self.released.has(number)
                    || self.is_paid_in_erp(number))
            {
                let decision = Casework::decision_on(reader, case_id).await?;
                if decision.is_none_or(|it| it != Decision::PaidOutside) {
                    return Ok(Some(number));
                }
            }
        }
        Ok(None)
    }
}

fn is_paid_row(bill: &PastInvoice) -> bool {
    bill.case.is_none() && !bill.unpaid
}

/// `None` for a case that is not admitted yet, or rests on a forged row.
async fn readable(
    reader: &mut Reader,
    ledger: &Ledger,
    case_id: &CaseId,
) -> Result<Option<Review>> {
    match Review::of(reader, ledger, case_id).await {
        Err(Refusal::Tampered | Refusal::NotFound(_) | Refusal::Removed(_)) => Ok(None),
        review => review.map(Some),
    }
}
