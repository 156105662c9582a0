//! What one supplier is owed, and why its other bills are not. It is read once for a whole file.

use std::collections::BTreeMap;

use countersign_domain::{
    id::{CaseId, CompanyId, RunId, SupplierId},
    invoice::{Kind, PastInvoice},
    number::{number_index, same_number},
    supplier::{PaymentMethod, Supplier},
};
use countersign_store::{Reader, records::Listing};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::naming::Numbers;
use crate::{
    cases::{Casework, Decision, Review, Terms},
    ledger::Ledger,
    payables::Payable,
    refusal::{Refusal, Result},
};

/// An invoice that may be paid, or a credit note that may be taken off one.
#[derive(Clone)]
pub(super) struct Bill {
    pub(super) supplier_id: SupplierId,
    /// Its place in its book.
    pub(super) place: usize,
    pub(super) number: String,
    /// Below zero for a credit note.
    pub(super) amount: Decimal,
    pub(super) currency: Option<String>,
    pub(super) issued: Option<Date>,
    pub(super) ground: Ground,
    /// The position of the line of this file that pays it.
    pub(super) paid_by: Option<String>,
}

/// Whose word we have for a bill.
#[derive(Clone)]
pub(super) enum Ground {
    Signed(Box<Signed>),
    /// The ERP's history lists it as unpaid, and it never came here.
    UnpaidInErp,
    /// What comes off the signed invoice of this number, since it is paid early.
    Discount {
        on: String,
    },
    Credit {
        case_id: Option<CaseId>,
        /// The ERP has set it against some bill, which may be this one.
        is_allocated: bool,
    },
}

#[derive(Clone)]
pub(super) struct Signed {
    pub(super) terms: Terms,
    pub(super) signers: Vec<String>,
    pub(super) company: Option<CompanyId>,
    discount: Option<Decimal>,
}

pub(super) struct Book {
    supplier: Supplier,
    pub(super) bills: Vec<Bill>,
    pub(super) numbers: Numbers,
    /// All that the ERP has booked and we have received, by [`number_index`].
    past: BTreeMap<String, Vec<PastInvoice>>,
    released: Vec<(String, RunId)>,
}

impl Book {
    pub(super) async fn of(
        reader: &mut Reader,
        ledger: &Ledger,
        supplier: &Supplier,
    ) -> Result<Self> {
        let (bills, numbers, past, released) = Default::default();
        let mut book = Self { supplier: supplier.clone(), bills, numbers, past, released };
        let mut open_elsewhere = Vec::new();
        for bill in reader.all_bills(supplier).await? {
            let Some(number) = bill.number.clone() else { continue };
            if bill.unpaid || bill.kind == Kind::CreditNote {
                open_elsewhere.push(bill.clone());
            }
            book.numbers.add(&number);
            book.past.entry(number_index(&number)).or_default().push(bill);
        }
        book.add_signed(reader, ledger).await?;
        for bill in open_elsewhere {
            match bill.kind {
                Kind::CreditNote => book.add_credit(reader, ledger, bill).await?,
                _ => book.add_unpaid(&bill),
            }
        }
        Ok(book)
    }

    async fn add_signed(&mut self, reader: &mut Reader, ledger: &Ledger) -> Result<()> {
        let mut copies = Vec::new();
        for casework in reader.list::<Casework>(Listing::about(&self.supplier.id)).await? {
            let Some(terms) = casework.signatures.first().map(|it| &it.terms) else { continue };
            let number = &terms.invoice_number;
            self.numbers.add(number);
            terms.payment_reference.iter().for_each(|it| self.numbers.add_reference(it, number));
            if let Some(run_id) = &casework.run_id {
                self.released.push((number.clone(), run_id.clone()));
            } else if let Some(review) = readable(reader, ledger, &casework.case_id).await?
                && let Ok(terms) = review.releasable_terms()
            {
                let payable = Payable::stated_by(reader, &terms.case_id).await?;
                let discount = review.dues.discount.filter(|it| ledger.clock().today() <= it.until);
                let signed = Signed {
                    terms: terms.clone(),
                    signers: review.signatures.iter().map(|it| it.signer.clone()).collect(),
                    company: payable.map(|payable| payable.company),
                    discount: discount.map(|discount| discount.saving),
                };
                copies.push((
                    signed,
                    PastInvoice { total: Some(terms.money.amount), ..review.bill() },
                ));
            }
        }
        // Two copies of an invoice may both be signed. It is owed once, as the payable states it.
        copies.sort_by_key(|(signed, _)| signed.company.is_none());
        for (signed, bill) in copies {
            if signed.company.is_some() || !self.has(&bill) {
                let (on, total) =
                    (signed.terms.invoice_number.clone(), signed.discount.map(|it| -it));
                self.add(&bill, Ground::Signed(signed.into()));
                let number = Some(format!("the discount on {on}"));
                self.add(&PastInvoice { number, total, ..bill }, Ground::Discount { on });
            }
        }
        Ok(())
    }

    /// Once an invoice has a case here, the case decides: the ERP books a forgery as unpaid too.
    fn add_unpaid(&mut self, bill: &PastInvoice) {
        let number = bill.number.as_deref().unwrap_or_default();
        let outranks_it = |other: &PastInvoice| match other.case {
            Some(_) => other.kind == Kind::Invoice,
            None => {
                !other.unpaid && (other.total == bill.total || other.issue_date == bill.issue_date)
            }
        };
        let is_open = !self.is_collected()
            && self.run_of(number).is_none()
            && !self.numbered(number).any(outranks_it);
        if is_open && !self.has(bill) {
            self.add(bill, Ground::UnpaidInErp);
        }
    }

    async fn add_credit(
        &mut self,
        reader: &mut Reader,
        ledger: &Ledger,
        bill: PastInvoice,
    ) -> Result<()> {
        let (case_id, mut bill) = (bill.case.clone(), bill);
        if let Some(case_id) = &case_id {
            let Some(review) = readable(reader, ledger, case_id).await? else { return Ok(()) };
            let decision = review.casework.decision.as_ref().map(|it| it.what);
            bill = PastInvoice { total: review.dues.open, ..review.bill() };
            if decision.is_some_and(Decision::is_rejection) || bill.kind != Kind::CreditNote {
                return Ok(());
            }
        }
        let mut namesakes = self.numbered(bill.number.as_deref().unwrap_or_default());
        let is_allocated = namesakes.any(|it| it.case.is_none() && !it.unpaid);
        drop(namesakes);
        if !self.has(&bill) {
            self.add(&bill, Ground::Credit { case_id, is_allocated });
        }
        Ok(())
    }

    fn add(&mut self, bill: &PastInvoice, ground: Ground) {
        let (Some(number), Some(total)) = (bill.number.clone(), bill.total) else { return };
        self.bills.push(Bill {
            supplier_id: self.supplier.id.clone(),
            place: self.bills.len(),
            number,
            amount: if bill.kind == Kind::CreditNote { -total.abs() } else { total },
            currency: bill.currency.clone(),
            issued: bill.issue_date,
            ground,
            paid_by: None,
        });
    }

    fn has(&self, bill: &PastInvoice) -> bool {
        let number = bill.number.as_deref().unwrap_or_default();
        self.bills.iter().any(|it| same_number(&it.number, number))
    }

    fn numbered(&self, number: &str) -> impl Iterator<Item = &PastInvoice> {
        let alike = self.past.get(&number_index(number)).into_iter().flatten();
        alike.filter(move |it| it.number.as_ref().is_some_and(|it| same_number(it, number)))
    }

    fn run_of(&self, number: &str) -> Option<&RunId> {
        self.released.iter().find(|(paid, _)| same_number(paid, number)).map(|(_, run)| run)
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
        let namesakes = self.bills.iter().filter(|bill| same_number(&bill.number, number));
        if let Some(line) = namesakes.filter_map(|bill| bill.paid_by.as_ref()).next() {
            return Ok(Some(format!("{number} is in {line} of this file already.")));
        } else if let Some(run) = self.run_of(number) {
            return Ok(Some(format!("Invoice {number} was released already, in run {run}.")));
        }
        let past: Vec<_> = self.numbered(number).collect();
        let mut cases =
            past.iter().filter(|it| it.kind == Kind::Invoice).filter_map(|it| it.case.clone());
        let why = if past.iter().any(|it| it.case.is_none() && !it.unpaid) {
            "is paid already, according to the ERP’s history.".to_owned()
        } else if let Some(case_id) = cases.next_back() {
            let review = readable(reader, ledger, &case_id).await?;
            let refusal = review.and_then(|review| review.releasable_terms().err());
            let refusal = refusal.map_or("Open its case to see why.".into(), |it| it.to_string());
            format!("is not approved for payment: {refusal}")
        } else if past.is_empty() {
            return Ok(None);
        } else if self.is_collected() {
            "is collected by the supplier, so a transfer would pay it twice.".to_owned()
        } else {
            "has not been signed here, and the ERP’s history gives no open amount for it."
                .to_owned()
        };
        Ok(Some(format!("Invoice {number} {why}")))
    }

    /// The number of an invoice of this amount that came here, and is neither signed nor paid.
    pub(super) fn unapproved_of(&self, amount: Decimal) -> Option<&str> {
        let received = self.past.values().flatten().filter(|it| it.case.is_some());
        let alike = received.filter(|it| it.kind == Kind::Invoice && it.total == Some(amount));
        alike.filter(|it| !self.has(it)).filter_map(|it| it.number.as_deref()).find(|number| {
            let is_paid = self.numbered(number).any(|it| it.case.is_none() && !it.unpaid);
            !is_paid && self.run_of(number).is_none()
        })
    }
}

/// `None` for a case that is not admitted yet, or rests on a forged row.
async fn readable(
    reader: &mut Reader,
    ledger: &Ledger,
    case_id: &CaseId,
) -> Result<Option<Review>> {
    match Review::of(reader, ledger, case_id).await {
        Err(Refusal::Tampered | Refusal::NotFound(_)) => Ok(None),
        review => review.map(Some),
    }
}
