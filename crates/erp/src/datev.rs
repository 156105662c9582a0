//! What is particular to DATEV's format, where customers and every kind of booking share a file.

use countersign_domain::invoice::Kind;
use jiff::{Timestamp, civil::Date, tz::TimeZone};

use crate::{
    Problem,
    layout::Column,
    notation,
    table::{Cell, Row, Table},
};

// Fields of the `EXTF` line above the headers, counted from 0.
const LEDGER_DIGITS_FIELD: usize = 13;
const PERIOD_END_FIELD: usize = 15;
const CURRENCY_FIELD: usize = 21;

const USUAL_LEDGER_DIGITS: usize = 4;

/// Personal accounts are a digit longer than the ledger's, and suppliers' begin with 7, 8 or 9.
pub(crate) fn is_supplier(account: &str, table: &Table) -> bool {
    let stated = table.preamble(LEDGER_DIGITS_FIELD).and_then(|digits| digits.parse().ok());
    account.len() > stated.unwrap_or(USUAL_LEDGER_DIGITS) && account.starts_with(['7', '8', '9'])
}

/// The supplier whose invoice or credit note this row books, if it books one.
pub(crate) fn booking(row: Row<'_>) -> Option<(&str, Kind)> {
    let (account, contra) = (row.text(Column::VendorId)?, row.text(Column::ContraAccount)?);
    // The side is that of `Konto`.
    let credits_account = row.text(Column::Side)?.eq_ignore_ascii_case("H");
    let (supplier, other, credited) = if is_supplier(account, row.table) {
        (account, contra, credits_account)
    } else {
        is_supplier(contra, row.table).then_some((contra, account, !credits_account))?
    };
    // Bank and cash accounts begin with 1 in both standard charts, so such a row is a payment.
    let is_payment = other.starts_with('1') && other.len() + 1 == supplier.len();
    (!is_payment).then_some((supplier, if credited { Kind::Invoice } else { Kind::CreditNote }))
}

/// `DDMM`, in the year that puts it last before the end of the file's period.
pub(crate) fn booking_date(cell: Cell, table: &Table) -> Result<Date, Problem> {
    let end = table.preamble(PERIOD_END_FIELD).and_then(|end| notation::date(end, true));
    let in_period = || {
        let (end, day_and_month) = (end?, format!("{:0>4}", cell.text));
        let dates =
            [end.year(), end.year() - 1].map(|year| full_date(&format!("{day_and_month}{year}")));
        dates.into_iter().flatten().find(|date| *date <= end)
    };
    in_period()
        .or_else(|| full_date(cell.text))
        .ok_or_else(|| cell.problem("is not a date in the period that the file's first line gives"))
}

pub(crate) fn currency(table: &Table) -> Option<&str> {
    table.preamble(CURRENCY_FIELD)
}

pub(crate) fn has_passed(date: &str) -> bool {
    full_date(date).is_some_and(|date| date < TimeZone::UTC.to_datetime(Timestamp::now()).date())
}

/// `DDMMYYYY`, which a spreadsheet may have shortened or reformatted.
fn full_date(text: &str) -> Option<Date> {
    let packed = Some(format!("{text:0>8}")).filter(|_| text.len() >= 7);
    let packed = packed.and_then(|digits| Date::strptime("%d%m%Y", digits).ok());
    packed.or_else(|| notation::date(text, true))
}
