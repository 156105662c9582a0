//! `export`: what was approved, paid and verified, for an ERP to import.

use std::{io, io::Write, process::ExitCode};

use countersign_domain::id::CompanyId;
use countersign_erp::bookings::{BookingKind, Choices};
use jiff::civil::Date;

use super::{Outcome, Setting};

/// Write approved bills, payments or verified accounts as CSV, for an ERP to import
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign export bills --for xero --from 2027-01-01 --to 2027-01-31 > bills.csv
  countersign export payments --for datev --from 2027-01-01 --account 1200 --adviser 1001 --client 7 > EXTF_payments.csv")]
pub(super) struct Args {
    what: BookingKind,
    /// The first day
    #[arg(long, value_name = "DATE")]
    from: Date,
    /// The last day [default: today]
    #[arg(long, value_name = "DATE")]
    to: Option<Date>,
    /// Which of our companies' books it is for
    #[arg(long, value_name = "ID", default_value = "main")]
    company: CompanyId,
    #[command(flatten)]
    choices: Choices,
}

impl Args {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let operator = setting.existing_operator().await?;
        let (ledger, clock) = (operator.ledger(), operator.ledger().clock());
        let period = self.from..=self.to.unwrap_or(clock.today());
        let bookings = ledger.bookings(self.what, &self.company, &period).await?;
        io::stdout().write_all(&bookings.write(&self.choices, &period, clock.now())?.1)?;
        Ok(ExitCode::SUCCESS)
    }
}
