//! Dates and amounts, whose notation is settled once for a whole table.

use std::ops::Range;

use jiff::{ToSpan, civil::Date};
use rust_decimal::Decimal;

use crate::{
    Problem, Unreadable,
    table::{Cell, quoted},
    words::{WORDS, fold},
};

/// Two-digit years from this one on are of the last century.
const CENTURY_PIVOT: i16 = 70;
/// A spreadsheet counts days from here, and shows the count when a date loses its format.
const SERIAL_EPOCH: Date = Date::constant(1899, 12, 30);
/// From 1982 to 2064.
const SERIALS: Range<i32> = 30_000..60_000;

/// A value that some places write one way and some another, such as 01/02/2026 or 1.234.
pub(crate) trait Ambiguous: Sized + PartialEq {
    const NOUN: &str;
    const FLAGS: &str;

    /// With `continental`, the day comes first and the comma is the decimal mark.
    fn parse(cell: Cell, continental: bool) -> Option<Self>;

    /// Whether the value is surely continental, unless another row shows otherwise.
    fn looks_continental(_: Cell) -> bool {
        false
    }
}

/// How one table writes its dates, or its amounts.
#[derive(Clone, Copy)]
pub(crate) struct Notation {
    continental: bool,
}

impl Notation {
    /// The user's word, or else that of the cells which can be read one way only.
    pub(crate) fn settle<'a, T: Ambiguous>(
        stated: Option<bool>,
        cells: impl Iterator<Item = Cell<'a>>,
    ) -> Result<Self, Unreadable> {
        if let Some(continental) = stated {
            return Ok(Self { continental });
        }
        let (mut continental, mut other, mut open) = (None, None, None);
        for cell in cells {
            match (T::parse(cell, true), T::parse(cell, false)) {
                (Some(_), None) => continental = continental.or(Some(cell)),
                (None, Some(_)) => other = other.or(Some(cell)),
                (one, two) if one != two && !T::looks_continental(cell) => {
                    open = open.or(Some(cell))
                }
                _ => {}
            }
        }
        let shown =
            |cell: Cell| format!("row {}: the {} {}", cell.row(), T::NOUN, quoted(cell.text));
        let why = match (continental, other, open) {
            (Some(one), Some(two), _) => {
                format!("{} is written one way and {} another", shown(one), shown(two))
            }
            (None, None, Some(cell)) => {
                format!("{} can be read in two ways, and no other row settles it", shown(cell))
            }
            _ => return Ok(Self { continental: other.is_none() }),
        };
        Err(Unreadable(format!("{why}; say which is meant with {}", T::FLAGS)))
    }

    pub(crate) fn read<T: Ambiguous>(self, cell: Cell) -> Result<T, Problem> {
        T::parse(cell, self.continental)
            .ok_or_else(|| cell.problem(&format!("is not a readable {}", T::NOUN)))
    }
}

impl Ambiguous for Date {
    const NOUN: &str = "date";
    const FLAGS: &str = "--dates day-first or --dates month-first";

    fn parse(cell: Cell, day_first: bool) -> Option<Self> {
        match cell.text.parse() {
            Ok(serial) if SERIALS.contains(&serial) => SERIAL_EPOCH.checked_add(serial.days()).ok(),
            _ => date(cell.text, day_first),
        }
    }

    fn looks_continental(cell: Cell) -> bool {
        cell.text.split(' ').next().is_some_and(|date| date.contains('.'))
    }
}

/// Whatever follows the date, such as a time, is ignored.
pub(crate) fn date(text: &str, day_first: bool) -> Option<Date> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
    let (first, second, third) = (numbers.next()?, numbers.next(), numbers.next());
    let named_month = text.split(|c: char| !c.is_alphabetic()).find_map(month);
    let (year, month, day) = match (named_month, first.len()) {
        (Some(month), 4) => (first, month, second?),
        (Some(month), _) => (second?, month, first),
        (None, 8) => (&first[..4], first[4..6].parse().ok()?, &first[6..]),
        (None, 4) => (first, second?.parse().ok()?, third?),
        (None, _) if day_first => (third?, second?.parse().ok()?, first),
        (None, _) => (third?, first.parse().ok()?, second?),
    };
    let year = match (year.len(), year.parse().ok()?) {
        (2, year @ ..CENTURY_PIVOT) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year) => year,
        _ => return None,
    };
    Date::new(year, month, day.parse().ok()?).ok()
}

fn month(word: &str) -> Option<i8> {
    let word = Some(word).filter(|word| word.len() >= 3)?.to_lowercase();
    let mut months = (1..).zip(&WORDS.months);
    months.find(|(_, starts)| starts.iter().any(|it| word.starts_with(it))).map(|(month, _)| month)
}

impl Ambiguous for Decimal {
    const NOUN: &str = "amount";
    const FLAGS: &str = "--decimal point or --decimal comma";

    fn parse(cell: Cell, decimal_comma: bool) -> Option<Self> {
        if cell.is_numeric() {
            return Self::from_str_exact(cell.text).ok();
        }
        amount(cell.text, decimal_comma)
    }
}

/// Takes `-1.234,50 €`, `(1,234.50)`, `1'234.50-` and `CHF 1 234.50`.
fn amount(text: &str, decimal_comma: bool) -> Option<Decimal> {
    let (mark, grouping) = if decimal_comma { (',', '.') } else { ('.', ',') };
    let figure = text.trim_matches(|c: char| !c.is_ascii_digit());
    let (before, after) = text.split_once(figure)?;
    if !is_sign(before) || !is_sign(after) {
        return None;
    }
    // In `.50` the mark belongs to the figure; in `Fr.50` it does not.
    let bare_mark = before.ends_with(['.', ',']) && !before.contains(char::is_alphabetic);
    let (whole, fraction) = match figure.split_once(mark) {
        _ if bare_mark => before.ends_with(mark).then_some(("0", figure))?,
        Some(parts) => parts,
        None => (figure, ""),
    };
    let groups: Vec<_> =
        whole.split(|c: char| c == grouping || c.is_whitespace() || "'’".contains(c)).collect();
    let digits = groups.concat();
    if !is_grouped_well(&groups)
        || !digits.bytes().chain(fraction.bytes()).all(|it| it.is_ascii_digit())
    {
        return None;
    }
    let scale = fraction.len().try_into().ok()?;
    let value = Decimal::try_new(format!("{digits}{fraction}").parse().ok()?, scale).ok()?;
    let negative = before.contains(['-', '−', '(']) || after.trim_start().starts_with('-');
    Some(if negative { -value } else { value })
}

/// What may stand beside a figure. Anything else changes its meaning, as in `12k` or `#DIV/0!`.
fn is_sign(text: &str) -> bool {
    fold(text).is_empty() || WORDS.currency_signs.has(text) || WORDS.currency(text).is_some()
}

/// In thousands, or in India's lakhs.
fn is_grouped_well(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && middle.iter().all(|group| matches!(group.len(), 2 | 3))
        && last.len() == 3
}

/// From the currency column, or else from a sign or code beside the amount.
pub(crate) fn currency(
    column: Option<Cell>,
    amount: Option<Cell>,
) -> Result<Option<String>, Problem> {
    let Some(cell) = column else {
        let mut signs =
            amount.into_iter().flat_map(|it| it.text.split(|c: char| c.is_ascii_digit()));
        return Ok(signs.find_map(|sign| WORDS.currency(sign)));
    };
    WORDS.currency(cell.text).map(Some).ok_or_else(|| cell.problem("is not a currency code"))
}
