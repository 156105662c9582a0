//! What people approved, paid and verified here, in the columns that an ERP imports.

mod columns;
mod datev;

use std::ops::RangeInclusive;

use countersign_domain::{account::Account, money::Money, supplier::Supplier};
use jiff::{Timestamp, civil::Date};
use rust_decimal::Decimal;
use serde::Deserialize;

/// A supplier, with its ids as the ERP in question writes them.
pub struct Creditor {
    pub record: Supplier,
    pub erp_ids: Vec<String>,
}

pub struct ApprovedBill {
    pub creditor: Creditor,
    pub case_id: String,
    pub number: String,
    pub issue_date: Date,
    pub due_date: Option<Date>,
    /// With tax.
    pub money: Money,
    pub tax: Option<Decimal>,
    pub order_number: Option<String>,
    pub signers: Vec<String>,
}

/// What one transfer paid of one invoice.
pub struct PaymentMade {
    pub creditor: Creditor,
    pub invoice_number: String,
    pub day: Date,
    pub money: Money,
    pub account: Account,
    pub transfer_id: String,
}

/// An account that became verified, and still is.
pub struct VerifiedChange {
    pub creditor: Creditor,
    pub account: Account,
    pub day: Date,
    pub called_by: Option<String>,
    pub approved_by: String,
}

pub enum Bookings {
    Bills(Vec<ApprovedBill>),
    Payments(Vec<PaymentMade>),
    Changes(Vec<VerifiedChange>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum BookingKind {
    /// Invoices that got their last signature
    #[default]
    Bills,
    /// Payments that were to leave in the period, and have not come back
    Payments,
    /// Accounts that became verified
    Changes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// Our own columns
    #[default]
    Csv,
    Xero,
    Quickbooks,
    Datev,
}

/// What an ERP wants to know, and only its users do.
#[derive(Clone, Debug, Default, Deserialize, clap::Args)]
#[serde(default)]
pub struct Choices {
    /// Whose columns to write
    #[arg(long = "for", value_name = "SYSTEM", default_value = "csv")]
    pub target: Target,
    /// The ledger account to book against: an expense account for bills, the bank for payments
    #[arg(long)]
    pub account: Option<String>,
    /// Write 12/31/2026, for Xero or QuickBooks in the United States
    #[arg(long)]
    pub month_first: bool,
    /// DATEV's Beraternummer
    #[arg(long, value_name = "NUMBER")]
    pub adviser: Option<u32>,
    /// DATEV's Mandantennummer
    #[arg(long, value_name = "NUMBER")]
    pub client: Option<u32>,
    /// For DATEV: the first day of the financial year to export [default: 1 January]
    #[arg(long, value_name = "DATE")]
    pub year_starts: Option<Date>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unwritable(String);

impl Bookings {
    /// The file's name and its bytes.
    pub fn write(
        &self,
        choices: &Choices,
        period: &RangeInclusive<Date>,
        now: Timestamp,
    ) -> Result<(String, Vec<u8>), Unwritable> {
        let kind = match self {
            Self::Bills(_) => "bills",
            Self::Payments(_) => "payments",
            Self::Changes(_) => "changes",
        };
        let name = format!("{kind}_{}_{}.csv", period.start(), period.end());
        Ok(match choices.target {
            Target::Csv => (name, columns::our_own(self)),
            Target::Xero => (format!("xero_{name}"), columns::xero(self, choices)),
            Target::Quickbooks => {
                (format!("quickbooks_{name}"), columns::quickbooks(self, choices))
            }
            // DATEV lists only files whose names begin so.
            Target::Datev => {
                (format!("EXTF_{name}"), datev::write(self, choices, *period.end(), now)?)
            }
        })
    }
}

impl VerifiedChange {
    fn holder(&self) -> &str {
        self.creditor.record.payee_of(&self.account)
    }
}
