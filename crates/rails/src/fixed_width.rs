//! The records of a NACHA or Bacs file, whose fields are known by their positions.

use std::ops::RangeInclusive;

use rust_decimal::Decimal;

/// Positions in a record, counted from 1 as in the formats' own tables.
pub(crate) type Field = RangeInclusive<usize>;

pub(crate) struct Record(pub(crate) Vec<char>);

/// Some banks want no line ends at all, and editors trim the spaces at the end of a line.
pub(crate) fn records(text: &str, length: usize) -> Vec<Record> {
    let lines = text.trim_end_matches('\u{1a}').split(['\r', '\n']).map(str::trim_end);
    let records = lines.filter(|line| !line.is_empty()).flat_map(|line| {
        let characters: Vec<_> = line.chars().collect();
        characters.chunks(length).map(|chunk| Record(chunk.to_vec())).collect::<Vec<_>>()
    });
    records.collect()
}

impl Record {
    fn raw(&self, field: Field) -> String {
        self.0.iter().take(*field.end()).skip(field.start() - 1).collect()
    }

    pub(crate) fn text(&self, field: Field) -> String {
        self.raw(field).trim().to_owned()
    }

    pub(crate) fn filled(&self, field: Field) -> Option<String> {
        Some(self.text(field)).filter(|text| !text.is_empty())
    }

    pub(crate) fn number(&self, field: Field) -> Option<u64> {
        let digits = self.raw(field.clone());
        let whole = digits.len() == field.count() && digits.bytes().all(|it| it.is_ascii_digit());
        digits.parse().ok().filter(|_| whole)
    }
}

/// Cents as dollars, or pence as pounds.
pub(crate) fn hundredths(count: u64) -> Decimal {
    Decimal::from_i128_with_scale(count.into(), 2)
}
