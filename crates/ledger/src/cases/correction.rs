//! A value that a person enters in place of the one that was read.

use std::fmt;

use countersign_domain::{
    account::Account,
    id::SupplierId,
    money::{Currency, typed_amount},
};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::refusal::{Refusal, Result, stated, stated_if_any};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Correction {
    /// The document is an invoice after all.
    IsInvoice,
    Supplier(SupplierId),
    /// One of the supplier's verified accounts.
    Account(Account),
    InvoiceNumber(String),
    Amount(Decimal),
    Currency(Currency),
    /// Empty for none.
    PaymentReference(String),
}

/// What a correction is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Correctable {
    Amount,
    Currency,
    InvoiceNumber,
    PaymentReference,
    Supplier,
    Account,
    IsInvoice,
}

impl Correctable {
    /// As forms and JSON write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Amount => "amount",
            Self::Currency => "currency",
            Self::InvoiceNumber => "invoice_number",
            Self::PaymentReference => "payment_reference",
            Self::Supplier => "supplier",
            Self::Account => "account",
            Self::IsInvoice => "is_invoice",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Amount => "amount to pay",
            Self::Currency => "currency",
            Self::InvoiceNumber => "invoice number",
            Self::PaymentReference => "payment reference",
            Self::Supplier => "supplier’s id",
            Self::Account => "account",
            Self::IsInvoice => "kind of document",
        }
    }
}

impl Correction {
    /// From what a person typed.
    pub fn parse(field: Correctable, value: &str) -> Result<Self> {
        fn invalid(why: impl ToString) -> Refusal {
            Refusal::Invalid(why.to_string())
        }
        let value = value.trim();
        match field {
            Correctable::IsInvoice => Ok(Self::IsInvoice),
            Correctable::Supplier => {
                stated(value, "the supplier's id").map(|id| Self::Supplier(id.into()))
            }
            Correctable::Account => value.parse().map(Self::Account).map_err(invalid),
            Correctable::InvoiceNumber => {
                stated(value, "the invoice number").map(Self::InvoiceNumber)
            }
            Correctable::Amount => typed_amount(value).map(Self::Amount).map_err(invalid),
            Correctable::Currency => value.parse().map(Self::Currency).map_err(invalid),
            Correctable::PaymentReference => {
                stated_if_any(value, "the reference").map(Self::PaymentReference)
            }
        }
    }

    pub fn field(&self) -> Correctable {
        match self {
            Self::IsInvoice => Correctable::IsInvoice,
            Self::Supplier(_) => Correctable::Supplier,
            Self::Account(_) => Correctable::Account,
            Self::InvoiceNumber(_) => Correctable::InvoiceNumber,
            Self::Amount(_) => Correctable::Amount,
            Self::Currency(_) => Correctable::Currency,
            Self::PaymentReference(_) => Correctable::PaymentReference,
        }
    }
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IsInvoice => f.write_str("the document is an invoice"),
            Self::Supplier(id) => write!(f, "the supplier is {id}"),
            Self::Account(account) => write!(f, "the account to pay is {account}"),
            Self::InvoiceNumber(number) => write!(f, "the invoice number is {number}"),
            Self::Amount(amount) => write!(f, "the amount is {amount}"),
            Self::Currency(currency) => write!(f, "the currency is {currency}"),
            Self::PaymentReference(reference) => write!(f, "the reference is \"{reference}\""),
        }
    }
}
