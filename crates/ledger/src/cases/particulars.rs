//! The payment's values: those that the ledger read, with people's corrections laid over them.

use countersign_domain::{
    account::Account,
    dossier::Dossier,
    id::{CompanyId, SupplierId},
    invoice::{Kind, PastInvoice, Settlement},
    money::{Money, Unpayable},
    owing::Owing,
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{Casework, Correction, Reading};

/// A value that only a model picked is missing until a person enters it.
#[derive(Clone, Debug)]
pub struct Particulars {
    pub is_invoice: bool,
    pub supplier_id: Option<SupplierId>,
    /// Every account that the ledger or the agents found in the message.
    pub shown_accounts: Vec<Account>,
    pub chosen_account: Option<Account>,
    pub invoice_number: Option<String>,
    pub issue_date: Option<Date>,
    pub amount: Option<Decimal>,
    /// As it was read, which may be no currency at all.
    pub currency: Option<String>,
    pub payment_reference: Option<String>,
    pub(super) company: Option<CompanyId>,
    pub(super) settlement: Option<Settlement>,
    /// What a person chose to pay next, and how much had been paid by then.
    pub(super) part_payment: Option<(Decimal, Decimal)>,
    pub(super) is_amount_entered: bool,
    pub(super) entered_state: Option<Owing>,
    pub(super) entered_due_date: Option<Date>,
}

impl Particulars {
    pub(super) fn of(reading: &Reading, dossier: &Dossier, casework: &Casework) -> Self {
        let bill = reading.bill.clone();
        let reported = dossier.fields.accounts.iter().map(|account| account.value.clone());
        let more = reported.filter(|it| !bill.accounts.iter().any(|read| read.same_as(it)));
        let mut particulars = Self {
            is_invoice: bill.kind == Kind::Invoice,
            supplier_id: bill.supplier_id,
            shown_accounts: bill.accounts.iter().cloned().chain(more).collect(),
            chosen_account: None,
            invoice_number: bill.number,
            issue_date: bill.issue_date,
            amount: reading.to_pay,
            currency: bill.currency,
            payment_reference: reading.payment_reference.clone(),
            company: reading.company.clone(),
            settlement: reading.settlement,
            part_payment: None,
            is_amount_entered: false,
            entered_state: None,
            entered_due_date: None,
        };
        casework.corrections.iter().for_each(|it| particulars.correct(it.what.clone()));
        particulars
    }

    fn correct(&mut self, correction: Correction) {
        match correction {
            Correction::IsInvoice => (self.is_invoice, self.entered_state) = (true, None),
            Correction::PayNext { amount, after } => self.part_payment = Some((amount, after)),
            Correction::Company(id) => self.company = Some(id),
            Correction::State(owing) => self.entered_state = Some(owing),
            Correction::IssueDate(date) => self.issue_date = Some(date),
            Correction::DueDate(date) => self.entered_due_date = Some(date),
            Correction::Supplier(id) => (self.supplier_id, self.chosen_account) = (Some(id), None),
            Correction::Account(account) => self.chosen_account = Some(account),
            Correction::InvoiceNumber(number) => self.invoice_number = Some(number),
            Correction::Amount(amount) => {
                (self.amount, self.is_amount_entered) = (Some(amount), true)
            }
            Correction::Currency(currency) => self.currency = Some(currency.to_string()),
            Correction::PaymentReference(reference) => {
                self.payment_reference = Some(reference).filter(|it| !it.is_empty());
            }
        }
    }

    /// `None` until both the amount and the currency are known.
    pub fn money(&self) -> Option<Result<Money, Unpayable>> {
        let (amount, currency) = self.amount.zip(self.currency.as_ref())?;
        Some(currency.parse().and_then(|currency| Money::payable(amount, currency)))
    }

    /// The invoice as the history is to know it.
    pub(super) fn bill(&self, reading: &Reading) -> PastInvoice {
        let read = reading.bill.clone();
        PastInvoice {
            kind: if self.is_invoice { Kind::Invoice } else { read.kind },
            supplier_id: self.supplier_id.clone(),
            number: self.invoice_number.clone(),
            issue_date: self.issue_date,
            currency: self.currency.clone(),
            amount_due: read.amount_due.filter(|_| !self.is_amount_entered),
            total: if self.is_amount_entered { self.amount } else { read.total },
            ..read
        }
    }
}
