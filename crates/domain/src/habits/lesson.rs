//! Where a reviewer showed that a value stands on a supplier's invoices.

use serde::{Deserialize, Serialize};

use super::Landmarks;
use crate::{id::CaseId, prelude::*};

/// An account is not among them: no click can teach where money goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Teachable {
    InvoiceNumber,
    IssueDate,
    DueDate,
    Amount,
    PaymentReference,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lesson {
    pub field: Teachable,
    /// It holds only for invoices that are laid out as this one was.
    pub layout: Landmarks,
    pub spot: Spot,
    pub case: CaseId,
    pub by: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    /// The words before it, to its left and above it.
    pub captions: Vec<Caption>,
    /// Its left, top and right edges, in points.
    pub edges: [i32; 3],
    pub is_on_first_page: bool,
    /// Which way the reviewer read a date such as 03/04/2026.
    pub is_month_first: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caption {
    Before(String),
    Left(String),
    Above(String),
}

impl Teachable {
    pub const ALL: [Self; 5] =
        [Self::Amount, Self::InvoiceNumber, Self::IssueDate, Self::DueDate, Self::PaymentReference];

    /// As forms and JSON write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::InvoiceNumber => "invoice_number",
            Self::IssueDate => "issue_date",
            Self::DueDate => "due_date",
            Self::Amount => "amount",
            Self::PaymentReference => "payment_reference",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::InvoiceNumber => "invoice number",
            Self::IssueDate => "invoice date",
            Self::DueDate => "due date",
            Self::Amount => "amount to pay",
            Self::PaymentReference => "payment reference",
        }
    }
}

impl Spot {
    /// Completes "It stands".
    pub fn place(&self) -> String {
        match self.captions.first() {
            Some(Caption::Before(words)) => format!("after “{words}”"),
            Some(Caption::Left(words)) => format!("beside “{words}”"),
            Some(Caption::Above(words)) => format!("under “{words}”"),
            None => "in the same place on the page".into(),
        }
    }
}
