//! Reads supplier files and paid-invoice histories as ERPs export them.
//!
//! Internal to Countersign: nothing here is a stable API.

use countersign_agents::{invoice::PastInvoice, supplier::Supplier};

/// What the user can say about a file that we cannot tell from it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Our column's name, and the header that it has in this file: `--map iban="Bank a/c"`.
    pub mapping: Vec<(String, String)>,
    /// For dates such as 01/02/2026, in a file where no other row settles it.
    pub day_first: Option<bool>,
    /// For amounts such as 1.234, in a file where no other row settles it.
    pub decimal_comma: Option<bool>,
}

pub struct Export<T> {
    /// Whose headers these are, such as "Xero".
    pub system: &'static str,
    pub records: Vec<T>,
    /// Cells and rows that were left out, each with the reason.
    pub problems: Vec<Problem>,
}

#[derive(Debug, thiserror::Error)]
#[error("row {row}: {why}")]
pub struct Problem {
    pub row: usize,
    pub why: String,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(String);

/// One record for each supplier. Some systems export bank details as a second file.
pub fn read_suppliers(
    _files: &[&[u8]],
    _options: &Options,
) -> Result<Export<Supplier>, Unreadable> {
    Err(Unreadable("no known headers".into()))
}

pub fn read_history(_file: &[u8], _options: &Options) -> Result<Export<PastInvoice>, Unreadable> {
    Err(Unreadable("no known headers".into()))
}
