//! What a document asks for, and what was asked for before.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{
    account::Account,
    evidence::Cited,
    id::{CaseId, CompanyId, SupplierId},
    prelude::*,
};

/// The fields that were read. One that cannot be anchored to a span is left out, never guessed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invoice {
    pub kind: Option<Cited<Kind>>,
    pub supplier_name: Option<Cited<String>>,
    pub supplier_address: Option<Cited<String>>,
    pub tax_id: Option<Cited<String>>,
    pub invoice_number: Option<Cited<String>>,
    pub issue_date: Option<Cited<Date>>,
    pub due_date: Option<Cited<Date>>,
    /// ISO 4217.
    pub currency: Option<Cited<String>>,
    pub net: Option<Cited<Decimal>>,
    pub tax: Option<Cited<Decimal>>,
    /// Tax included, and signed as the document states it.
    pub total: Option<Cited<Decimal>>,
    pub amount_due: Option<Cited<Decimal>>,
    pub order_number: Option<Cited<String>>,
    pub payment_reference: Option<Cited<String>>,
    /// The buyer's name, as it is printed.
    pub billed_to: Option<Cited<String>>,
    /// Which of our companies that is.
    pub company: Option<Cited<CompanyId>>,
    /// Why the document asks for no transfer, if it says so.
    pub settlement: Option<Cited<Settlement>>,
    /// It asks for money ahead of the invoice proper.
    pub advance: Option<Cited<Advance>>,
    /// The number of the earlier bill that this one credits, or that was paid ahead of it.
    pub refers_to: Option<Cited<String>>,
    pub discount: Option<Cited<Discount>>,
    /// In order of date. They add up to what is left to pay.
    pub instalments: Option<Cited<Vec<Instalment>>>,
    /// The payee's accounts, each once, citing every place where it is shown.
    pub accounts: Vec<Cited<Account>>,
}

impl Invoice {
    /// The tax id, unless it is a placeholder.
    pub fn telling_tax_id(&self) -> Option<&Cited<String>> {
        self.tax_id.as_ref().filter(|id| crate::supplier::identifies(&id.value))
    }

    pub fn kind(&self) -> Kind {
        self.kind.as_ref().map_or(Kind::Other, |kind| kind.value)
    }

    /// What is left to pay.
    pub fn payable(&self) -> Option<&Cited<Decimal>> {
        self.amount_due.as_ref().or(self.total.as_ref())
    }
}

/// Only an invoice makes a new payable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Invoice,
    CreditNote,
    Reminder,
    Statement,
    BankChange,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Settlement {
    /// The supplier will take the money, by direct debit or from a card.
    Collected,
    /// The supplier has it already.
    Paid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Advance {
    ProForma,
    Deposit,
}

/// What comes off the amount if it is paid early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Discount {
    pub saving: Decimal,
    /// The last day on which it can be taken.
    pub until: Date,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instalment {
    pub amount: Decimal,
    pub due_date: Date,
}

/// An invoice that is in the ERP, or was received before the one in hand.
///
/// The later keys are left out when empty, since ids and digests cover the JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastInvoice {
    /// The case that received it; `None` for one from the history imported from the ERP.
    pub case: Option<CaseId>,
    pub kind: Kind,
    pub supplier_id: Option<SupplierId>,
    pub supplier_name: Option<String>,
    pub number: Option<String>,
    pub issue_date: Option<Date>,
    pub currency: Option<String>,
    pub total: Option<Decimal>,
    pub accounts: Vec<Account>,
    /// The ERP lists it as still open.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub unpaid: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amount_due: Option<Decimal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order_number: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advance: Option<Advance>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refers_to: Option<String>,
}
