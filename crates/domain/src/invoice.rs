//! What a document asks for, and what was asked for before.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{
    account::Account,
    evidence::Cited,
    id::{CaseId, SupplierId},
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
    /// The payee's accounts, each once, citing every place where it is shown.
    pub accounts: Vec<Cited<Account>>,
}

impl Invoice {
    pub fn kind(&self) -> Kind {
        self.kind.as_ref().map_or(Kind::Other, |kind| kind.value)
    }

    /// What is left to pay.
    pub fn payable(&self) -> Option<&Cited<Decimal>> {
        self.amount_due.as_ref().or(self.total.as_ref())
    }
}

/// Only an invoice makes a new payable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Invoice,
    CreditNote,
    Reminder,
    Statement,
    BankChange,
    Other,
}

/// An invoice that is in the ERP, or was received before the one in hand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The ERP lists it as still open. Left out when false, since ids and digests cover the JSON.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub unpaid: bool,
}
