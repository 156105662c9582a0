//! Reads the payments in a file that another system made, so that each can be checked before the
//! bank gets it.

mod bacs;
pub(crate) mod nacha;
mod pain001;
#[cfg(test)]
mod tests;

use std::fmt;

use countersign_domain::account::Account;
pub use countersign_erp::Options;
use rust_decimal::Decimal;

use crate::Unreadable;

/// A file is sound only if `problems` is empty, whatever its lines say.
#[derive(Debug, PartialEq, Eq)]
pub struct PaymentFile {
    /// `pain.001`, `NACHA`, `Bacs Standard 18` or `table`.
    pub format: &'static str,
    pub lines: Vec<Line>,
    /// The debits that pay for the lines: a balanced NACHA file's offset, or a Bacs contra. Whose
    /// accounts they take it from is for the caller to judge.
    pub offsets: Vec<Debit>,
    /// What could not be read, other debits, and control totals that do not add up.
    pub problems: Vec<Problem>,
}

/// One payment. Where the account or the amount is `None`, a problem at this position says why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub position: Position,
    pub payee: Option<String>,
    pub account: Option<Account>,
    pub amount: Option<Decimal>,
    pub currency: Option<String>,
    /// All that the payee is told, which usually holds the invoice number.
    pub reference: Option<String>,
    /// The payer's own id for the payment, which some systems fill with the invoice number.
    pub end_to_end_id: Option<String>,
    /// Of its block in a pain.001 file.
    pub block_id: Option<String>,
    /// The account that it is paid from.
    pub payer: Option<Account>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Debit {
    pub position: Position,
    pub account: Option<Account>,
    pub amount: Decimal,
    pub currency: &'static str,
    /// Whether the account is at the bank that the file is sent to.
    pub is_at_senders_bank: bool,
}

impl Line {
    fn at(position: Position) -> Self {
        Self {
            position,
            payee: None,
            account: None,
            amount: None,
            currency: None,
            reference: None,
            end_to_end_id: None,
            block_id: None,
            payer: None,
        }
    }
}

impl Debit {
    /// For one that turns out to be no offset.
    pub fn problem(&self) -> Problem {
        let why = format!("is a debit of {} {}, not a payment", self.amount, self.currency);
        Problem { position: self.position, why }
    }
}

/// Counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    File,
    /// Of a pain.001 file.
    Transfer(usize),
    /// Of a NACHA or Bacs file.
    Record(usize),
    /// Of a CSV file or a sheet.
    Row(usize),
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File => f.write_str("the file"),
            Self::Transfer(number) => write!(f, "transfer {number}"),
            Self::Record(number) => write!(f, "record {number}"),
            Self::Row(number) => write!(f, "row {number}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{position}: {why}")]
pub struct Problem {
    pub position: Position,
    pub why: String,
}

/// Reads a pain.001 of any version, a NACHA or Bacs Standard 18 file, or a table in CSV or xlsx.
/// `options` apply to a table alone.
pub fn read(file: &[u8], options: &Options) -> Result<PaymentFile, Unreadable> {
    let text = countersign_erp::decode(file);
    let mut read = if text.trim_start().starts_with('<') {
        pain001::read(text.trim_start())?
    } else if nacha::is_one(&text) {
        nacha::read(&text)
    } else if bacs::is_one(&text) {
        bacs::read(&text)
    } else {
        table(file, options)?
    };
    read.require_balance();
    let negative =
        read.lines.iter().filter(|line| line.amount.is_some_and(|it| it < Decimal::ZERO));
    let why = "the amount is below zero, so this is a debit and not a payment";
    read.problems.extend(negative.map(|line| Problem { position: line.position, why: why.into() }));
    if read.lines.is_empty() {
        read.report(Position::File, "holds no payments");
    }
    Ok(read)
}

fn table(file: &[u8], options: &Options) -> Result<PaymentFile, Unreadable> {
    let export =
        countersign_erp::read_payments(file, options).map_err(|why| Unreadable(why.to_string()))?;
    let lines = export.records.into_iter().map(|row| Line {
        payee: row.payee,
        account: row.account,
        amount: row.amount,
        currency: row.currency,
        reference: row.reference,
        ..Line::at(Position::Row(row.row))
    });
    let problems = export.problems.into_iter();
    let problems = problems.map(|it| Problem { position: Position::Row(it.row), why: it.why });
    Ok(PaymentFile {
        lines: lines.collect(),
        problems: problems.collect(),
        ..PaymentFile::new("table")
    })
}

impl PaymentFile {
    fn new(format: &'static str) -> Self {
        Self { format, lines: Vec::new(), offsets: Vec::new(), problems: Vec::new() }
    }

    /// Debits are an offset only if they come to the same as the payments.
    fn require_balance(&mut self) {
        let paid = self.lines.iter().filter_map(|line| line.amount);
        let debited = self.offsets.iter().map(|debit| debit.amount);
        if paid.reduce(Decimal::saturating_add) != debited.reduce(Decimal::saturating_add) {
            self.problems.splice(..0, self.offsets.drain(..).map(|debit| debit.problem()));
        }
    }

    fn report(&mut self, position: Position, why: impl Into<String>) {
        self.problems.push(Problem { position, why: why.into() });
    }

    /// The value, or else `None` and a problem.
    fn keep<T>(&mut self, position: Position, read: Result<T, &str>) -> Option<T> {
        read.map_err(|why| self.report(position, why)).ok()
    }

    /// A total that does not add up is the trace of a line added or changed after the export.
    fn compare<T: PartialEq + fmt::Display>(
        &mut self,
        at: Position,
        what: &str,
        stated: Option<T>,
        found: T,
    ) {
        match stated {
            Some(stated) if stated == found => {}
            Some(stated) => {
                self.report(at, format!("{what} is given as {stated}, but comes to {found}"))
            }
            None => self.report(at, format!("{what} is not a number")),
        }
    }
}
