//! A value that a person enters in place of the one that was read.

use std::fmt;

use countersign_domain::{
    account::Account,
    id::{CompanyId, SupplierId},
    money::{Currency, typed_amount},
    owing::Owing,
};
use jiff::civil::Date;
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
    Company(CompanyId),
    /// Saying that it is a credit also accepts it, to be taken off a payment.
    State(Owing),
    IssueDate(Date),
    DueDate(Date),
    /// The rest stays open. It holds while `after` is all that has been paid.
    PayNext {
        amount: Decimal,
        after: Decimal,
    },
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
    Company,
    State,
    IssueDate,
    DueDate,
    PayNext,
}

impl Correctable {
    /// Whether it is still the same debt after such a correction.
    pub(crate) fn keeps_the_debt(self) -> bool {
        matches!(self, Self::Account | Self::PaymentReference | Self::DueDate | Self::PayNext)
    }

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
            Self::Company => "company",
            Self::State => "state",
            Self::IssueDate => "issue_date",
            Self::DueDate => "due_date",
            Self::PayNext => "pay_next",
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
            Self::Company => "company that is billed",
            Self::State => "way that it is settled",
            Self::IssueDate => "invoice date",
            Self::DueDate => "due date",
            Self::PayNext => "amount of the next payment",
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
        let date = || {
            value
                .parse()
                .or_else(|_| Date::strptime("%d %b %Y", value))
                .map_err(|_| invalid("Write the date as 31 Jan 2027, or as 2027-01-31."))
        };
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
            Correctable::PayNext => (typed_amount(value).map_err(invalid))
                .map(|amount| Self::PayNext { amount, after: Decimal::ZERO }),
            Correctable::Currency => value.parse().map(Self::Currency).map_err(invalid),
            Correctable::PaymentReference => {
                stated_if_any(value, "the reference").map(Self::PaymentReference)
            }
            Correctable::Company => stated(value, "the company").map(|id| Self::Company(id.into())),
            Correctable::State => (Owing::ALL.into_iter().find(|it| it.name() == value))
                .map(Self::State)
                .ok_or_else(|| invalid("Write owed, collected, settled or credit.")),
            Correctable::IssueDate => date().map(Self::IssueDate),
            Correctable::DueDate => date().map(Self::DueDate),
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
            Self::Company(_) => Correctable::Company,
            Self::State(_) => Correctable::State,
            Self::IssueDate(_) => Correctable::IssueDate,
            Self::DueDate(_) => Correctable::DueDate,
            Self::PayNext { .. } => Correctable::PayNext,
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
            Self::Company(id) => write!(f, "the company that is billed is {id}"),
            Self::State(owing) => write!(f, "it is {}", owing.phrase()),
            Self::PayNext { amount, .. } => write!(f, "the next payment is of {amount}"),
            Self::IssueDate(date) => write!(f, "it was issued on {date}"),
            Self::DueDate(date) => write!(f, "it is due on {date}"),
        }
    }
}
