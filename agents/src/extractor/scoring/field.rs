//! The fields that are scored.

use countersign_domain::{
    name::name_key,
    number::{groups, same_number},
    supplier::same_tax_id,
};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// Each has a table in `weights.toml`, under its name in a dossier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    InvoiceNumber,
    IssueDate,
    DueDate,
    Total,
    AmountDue,
    SupplierName,
    TaxId,
}

impl Field {
    /// What a message calls it.
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::InvoiceNumber => "invoice number",
            Self::IssueDate => "invoice date",
            Self::DueDate => "due date",
            Self::Total => "total",
            Self::AmountDue => "amount to pay",
            Self::SupplierName => "supplier's name",
            Self::TaxId => "supplier's tax id",
        }
    }

    /// Whether two values are one, though a page may shorten it or write it in two ways.
    pub(super) fn agree(self, one: &str, other: &str) -> bool {
        match self {
            Self::InvoiceNumber => {
                let (these, those) = (groups(one), groups(other));
                same_number(one, other) || these.ends_with(&those) || those.ends_with(&these)
            }
            Self::IssueDate | Self::DueDate => one == other,
            Self::Total | Self::AmountDue => {
                let size = |text: &str| text.parse::<Decimal>().ok().map(|sum| sum.abs());
                size(one) == size(other)
            }
            Self::SupplierName => {
                let (one, other) = (name_key(one), name_key(other));
                one.contains(&other) || other.contains(&one)
            }
            Self::TaxId => same_tax_id(one, other),
        }
    }
}
