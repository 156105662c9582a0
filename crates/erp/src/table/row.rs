//! A row's cells, and the ways that spreadsheets damage them.

use super::{Line, Table, located, quoted, unwrap_cell};
use crate::{Problem, layout::Column, words::WORDS};

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub table: &'a Table,
    pub(super) line: &'a Line,
}

/// A cell that holds something.
#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub text: &'a str,
    pub block: u8,
    row: Row<'a>,
    index: usize,
}

impl<'a> Row<'a> {
    pub(crate) fn number(self) -> usize {
        self.line.number
    }

    pub(crate) fn cells(self, column: Column) -> impl Iterator<Item = Cell<'a>> {
        let places = self.table.heading.places.iter().filter(move |place| place.column == column);
        places.filter_map(move |place| {
            let text = unwrap_cell(self.line.cells.get(place.index)?);
            let is_amount = Column::AMOUNTS.contains(&column);
            let text = if is_amount { text } else { without_zero_fraction(text) };
            let is_blank = WORDS.blanks.iter().any(|blank| blank.eq_ignore_ascii_case(text));
            let cell = Cell { text, block: place.block, row: self, index: place.index };
            (!text.is_empty() && !is_blank).then_some(cell)
        })
    }

    pub(crate) fn cell(self, column: Column) -> Option<Cell<'a>> {
        self.cells(column).next()
    }

    pub(crate) fn text(self, column: Column) -> Option<&'a str> {
        self.cell(column).map(|cell| cell.text)
    }

    pub(crate) fn filled(self) -> impl Iterator<Item = &'a str> {
        self.line.texts().filter(|text| !text.is_empty())
    }

    /// The row's only text, as in a heading or a footer.
    pub(crate) fn lone_text(self) -> Option<&'a str> {
        let mut filled = self.filled();
        filled.next().filter(|_| filled.next().is_none())
    }

    /// A report's total or date line. "Total Tools Ltd" is neither.
    pub(crate) fn is_summary(self) -> bool {
        let is_footer = |text: &str| {
            WORDS.footers.iter().any(|start| text.to_lowercase().starts_with(start))
                && text.contains(|c: char| c.is_ascii_digit())
        };
        let is_total = |text: &str| {
            let label = text.split([':', '(']).next().unwrap_or(text);
            WORDS.totals.has(label) || text.starts_with("Total for ")
        };
        let mut words = self.filled().filter(|text| text.chars().any(char::is_alphabetic));
        let is_label = words.next().is_some_and(is_total);
        is_label && words.all(|text| WORDS.currency(text).is_some())
            || self.lone_text().is_some_and(is_footer)
    }

    /// An unquoted separator moves every later cell under the wrong header.
    pub(crate) fn aligned(self) -> Result<Self, Problem> {
        let mut beyond = self.line.texts().skip(self.table.headers().cells.len());
        if beyond.all(str::is_empty) {
            return Ok(self);
        }
        Err(self.problem("has more cells than there are headers; quote any that hold a separator"))
    }

    pub(crate) fn problem(self, why: &str) -> Problem {
        Problem { row: self.number(), why: located(self.table.origin.as_deref(), why) }
    }
}

impl<'a> Cell<'a> {
    pub(crate) fn row(self) -> usize {
        self.row.number()
    }

    pub(crate) fn is_numeric(self) -> bool {
        self.row.line.numeric.contains(&self.index)
    }

    /// Each of the values that people put into one cell.
    pub(crate) fn values(self, separators: &'static [char]) -> impl Iterator<Item = Self> {
        // `1,23E+11` and `55,779,911` are each one damaged value.
        let is_one = is_scientific(self.text) || is_in_thousands(self.text);
        let separators = if is_one { &[] } else { separators };
        let parts = self.text.split(separators).map(str::trim).filter(|text| !text.is_empty());
        parts.map(move |text| Self { text, ..self })
    }

    /// An identifier, unless a spreadsheet or a privacy setting has taken digits from it.
    pub(crate) fn intact(self) -> Result<&'a str, Problem> {
        if is_scientific(self.text) {
            Err(self.problem("was rounded by a spreadsheet; export the column as text"))
        } else if is_in_thousands(self.text) {
            Err(self.problem("was formatted as a number; export the column as text"))
        } else if self.text.starts_with('#') && self.text.ends_with(['!', '?']) {
            Err(self.problem("is a spreadsheet's error"))
        } else if is_masked(self.text) {
            Err(self.problem("is masked; export it in full"))
        } else {
            Ok(self.text)
        }
    }

    pub(crate) fn problem(self, why: &str) -> Problem {
        let header = self.row.table.headers().texts().nth(self.index).unwrap_or_default();
        self.row.problem(&format!("{} under {} {why}", quoted(self.text), quoted(header)))
    }
}

fn is_scientific(text: &str) -> bool {
    let is_number = |part: &str| part.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','));
    let parts = text.split_once("E+").or_else(|| text.split_once("e+"));
    parts.is_some_and(|(digits, exponent)| is_number(digits) && is_number(exponent))
}

fn is_masked(text: &str) -> bool {
    ["**", "•", "●", "###", "xxx", "XXXX"].iter().any(|mask| text.contains(mask))
}

/// Such as `55,779,911`.
fn is_in_thousands(text: &str) -> bool {
    text.split_once(',').is_some_and(|(first, rest)| {
        let is_group = |group: &str| group.len() == 3 && is_digits(group);
        first.len() <= 3 && is_digits(first) && rest.split(',').all(is_group)
    })
}

/// Programs that take an id for a number write 4711 as `4711.0`.
fn without_zero_fraction(text: &str) -> &str {
    match text.split_once('.') {
        Some((whole, "0" | "00")) if is_digits(whole) => whole,
        _ => text,
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
