//! Reads supplier files, invoice histories and purchase orders as ERPs export them, and writes what
//! they import.
//!
//! `table` turns bytes into rows, `layout` says which header means what (from `data/`), and
//! `suppliers`, `history`, `orders` and `payments` build the records. A damaged value is never repaired by a
//! guess: it is left out and reported as a [`Problem`].
//!
//! Internal to Countersign: nothing here is a stable API.

pub mod bookings;
pub mod spreadsheet;

mod accounts;
mod contacts;
mod datev;
mod extract;
mod history;
mod layout;
mod notation;
mod orders;
mod payments;
mod suppliers;
mod table;
#[cfg(test)]
mod tests;
mod words;

use countersign_domain::{invoice::PastInvoice, order::Order, supplier::Supplier};

pub use crate::{
    extract::{Extract, ExtractKind},
    payments::PaymentRow,
    table::decode,
};
use crate::{
    layout::{Column, FileKind},
    table::Table,
};

/// Begins the part of a message that is about `--map`, which a web page replaces with its own.
pub const MAP_ADVICE: &str = "Name the column with";

/// What the user can say about a file that we cannot tell from it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What messages call each file, in place of "file 2".
    pub file_names: Vec<String>,
    /// Our column's name, and the header that it has in this file: `--map iban="Bank a/c"`.
    pub mapping: Vec<(String, String)>,
    /// For dates such as 01/02/2026, in a file where no other row settles it.
    pub day_first: Option<bool>,
    /// For amounts such as 1.234, in a file where no other row settles it.
    pub decimal_comma: Option<bool>,
}

impl Options {
    /// For rows that a program wrote, whose amounts have a decimal point.
    pub fn from_a_program() -> Self {
        Self { decimal_comma: Some(false), ..Self::default() }
    }
}

#[derive(Debug)]
pub struct Export<T> {
    /// Whose headers these are, such as "Xero".
    pub system: &'static str,
    pub records: Vec<T>,
    /// Cells and rows that were left out, each with the reason.
    pub problems: Vec<Problem>,
    /// The headers of columns that hold something and mean nothing to us, quoted for a message.
    pub unknown_columns: Vec<String>,
    /// Whether a column says which suppliers are blocked. Without one, none is said to be free.
    pub states_blocks: bool,
    /// The header that each of our columns was found under.
    found: Vec<(Column, String)>,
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
pub fn read_suppliers(files: &[&[u8]], options: &Options) -> Result<Export<Supplier>, Unreadable> {
    let mut problems = Problems::default();
    let mut tables = Table::read_all(files, &layout::SUPPLIERS, options, &mut problems)?;
    if !tables.iter().any(|table| table.heading.has(Column::Name)) {
        let why = "no column holds the suppliers' names; import bank details together with the \
                   list of suppliers, or name the column with --map name=HEADER";
        return Err(Unreadable(why.into()));
    }
    let records = suppliers::gather(&mut tables, &mut problems);
    Ok(Export::new(&tables, records, problems))
}

/// Invoices have totals above zero, and credit notes below. Where the file has no supplier ids,
/// a record has the supplier's name alone.
pub fn read_history(file: &[u8], options: &Options) -> Result<Export<PastInvoice>, Unreadable> {
    read_tables(file, &layout::HISTORY, options, history::read)
}

/// One record for each order that is not cancelled.
pub fn read_orders(file: &[u8], options: &Options) -> Result<Export<Order>, Unreadable> {
    read_tables(file, &layout::ORDERS, options, orders::read)
}

/// A payment run saved as CSV or xlsx. Every row but a total gives a record or a problem.
pub fn read_payments(file: &[u8], options: &Options) -> Result<Export<PaymentRow>, Unreadable> {
    read_tables(file, &layout::PAYMENTS, options, payments::read)
}

fn read_tables<T>(
    file: &[u8],
    kind: &'static FileKind,
    options: &Options,
    read: impl Fn(&Table, &Options, &mut Problems) -> Result<Vec<T>, Unreadable>,
) -> Result<Export<T>, Unreadable> {
    let (mut records, mut problems) = (Vec::new(), Problems::default());
    let tables = Table::read_all(&[file], kind, options, &mut problems)?;
    for table in &tables {
        records.extend(read(table, options, &mut problems)?);
    }
    Ok(Export::new(&tables, records, problems))
}

impl<T> Export<T> {
    fn new(tables: &[Table], records: Vec<T>, problems: Problems) -> Self {
        let system = tables.first().map_or("", |table| &table.heading.layout.system);
        let unknown_columns = tables.iter().flat_map(Table::unknown_columns).collect();
        let states_blocks = tables.iter().any(|table| {
            table.heading.has(Column::Blocked) || table.heading.has(Column::BlockedUntil)
        });
        let found = tables.iter().flat_map(Table::columns).collect();
        Self { system, records, problems: problems.0, unknown_columns, states_blocks, found }
    }
}

#[derive(Default)]
struct Problems(Vec<Problem>);

impl Problems {
    fn add(&mut self, problem: Problem) {
        self.0.push(problem);
    }

    /// The value, if there is one; its problem is noted if not.
    fn keep<T>(&mut self, read: Result<T, Problem>) -> Option<T> {
        read.map_err(|problem| self.add(problem)).ok()
    }
}
