//! Writing tables as CSV.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use rust_decimal::Decimal;

/// What goes in one cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// Anyone's words, which a spreadsheet must not take for a formula.
    Text(String),
    /// A number or a date, as we have written it.
    Figure(String),
}

impl Datum {
    pub fn written(&self) -> String {
        match self {
            Self::Text(text) => {
                let text = text.replace(char::is_control, " ");
                let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
                if is_formula { format!("'{text}") } else { text }
            }
            Self::Figure(figure) => figure.clone(),
        }
    }
}

impl From<&str> for Datum {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Datum {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Decimal> for Datum {
    fn from(amount: Decimal) -> Self {
        Self::Figure(amount.to_string())
    }
}

impl From<Date> for Datum {
    fn from(date: Date) -> Self {
        Self::Figure(date.to_string())
    }
}

impl<T: Into<Self>> From<Option<T>> for Datum {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Text(String::new()), Into::into)
    }
}

/// For another program to import.
pub fn csv(headers: &[&str], rows: impl IntoIterator<Item = Vec<Datum>>) -> Vec<u8> {
    let rows = rows.into_iter().map(|row| row.iter().map(Datum::written).collect());
    written([headers.iter().map(ToString::to_string).collect()].into_iter().chain(rows))
}

/// For a person to open. Without the byte order mark, Excel garbles accents.
pub fn csv_for_excel(headers: &[&str], rows: impl IntoIterator<Item = Vec<Datum>>) -> Vec<u8> {
    ["\u{feff}".into(), csv(headers, rows)].concat()
}

/// Records that a program gave us, as a table for our own readers. So one set of rules reads both.
pub fn tabulate(records: &[BTreeMap<String, String>]) -> Vec<u8> {
    let headers: BTreeSet<_> = records.iter().flat_map(BTreeMap::keys).cloned().collect();
    if headers.is_empty() {
        return Vec::new();
    }
    let rows = records.iter().map(|record| {
        headers.iter().map(|header| record.get(header).cloned().unwrap_or_default()).collect()
    });
    written([headers.iter().cloned().collect()].into_iter().chain(rows))
}

fn written(rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(vec![]);
    for row in rows {
        writer.write_record(row).expect("rows have one length, and memory takes them");
    }
    writer.into_inner().expect("memory takes them")
}
