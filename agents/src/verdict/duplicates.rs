//! Has this invoice been paid or received before?

use alloc::collections::BTreeSet;

use countersign_domain::{
    invoice::{Advance, Kind, PastInvoice},
    number::{groups, is_digits, one_slip_apart, same_number, unpadded_groups},
    signal::{Signal, verdict::*},
    text::glyphs::outline,
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::Precedent;
use super::sum_in;
use crate::prelude::*;

/// Invoices this many days apart can be for different periods. Weekly billing is the shortest.
const SHORTEST_PERIOD: i32 = 6;
/// Some suppliers count from one again each year.
const NUMBERS_START_AGAIN: i32 = 300;
/// An ERP may date a bill by the day on which it was booked.
const DAYS_UNTIL_BOOKED: i32 = 31;
/// A number with fewer digits turns up inside others by chance.
const FEWEST_DIGITS: usize = 3;
/// A total within one part in this many of another is that total, slightly altered.
const NEAR_TOTAL: u8 = 50;

/// `earlier` holds this supplier's past invoices. Of those that fit, the first is named.
pub(super) fn judge<'a>(
    bill: &PastInvoice,
    is_copy: bool,
    earlier: &[&'a PastInvoice],
) -> Option<Precedent<'a>> {
    let mut pairs: Vec<_> = earlier.iter().map(|past| Pair { bill, past }).collect();
    // That a bill is paid is the stronger warning.
    pairs.sort_by_key(|pair| pair.past.unpaid);
    let is_booked_copy = is_copy && pairs.iter().any(Pair::repeats_booked);
    if only_refers(bill) && !is_booked_copy {
        let original = pairs.iter().find(|pair| pair.same_number())?;
        return Some(original.precedent(&REFERS_TO_EARLIER_INVOICE, "This refers to"));
    }
    // The invoice for a pro forma has its total, and may have its number. `advances` judges those.
    pairs.retain(|pair| !pair.follows_advance());
    let is_compared = |past: &&PastInvoice| !Pair { bill, past }.follows_advance();
    // Of several, this gives the last, which is the original.
    if let Some(past) = repeats(bill, earlier).filter(is_compared).max_by_key(|past| !past.unpaid) {
        let pair = Pair { bill, past };
        return Some(pair.precedent(&DUPLICATE_INVOICE, "This has the same number as"));
    }
    let renumbered = || pairs.iter().filter(|pair| !pair.same_number());
    if let Some(pair) = renumbered().find(|pair| pair.is_respelled()) {
        let lead = format!("Invoice {} has almost the same number as", pair.numbers()?.0);
        return Some(pair.precedent(&POSSIBLE_DUPLICATE, &lead));
    }
    if let Some(pair) = renumbered().find(|pair| pair.is_raised()) {
        let lead = format!(
            "Invoice {} asks for more than, and has almost the same number as,",
            pair.numbers()?.0
        );
        return Some(pair.precedent(&POSSIBLE_DUPLICATE, &lead));
    }
    let total_recurs = recurs(pairs.iter().filter(|pair| pair.same_total()));
    let mut same_total =
        pairs.iter().filter(|pair| pair.same_total() && !pair.is_for_another_order());
    if total_recurs && bill.number.is_some() {
        return Some(
            same_total.next()?.precedent(&RECURRING_CHARGE, "This is a regular charge, like"),
        );
    }
    let twin = same_total.find(|pair| pair.is_issued_again())?;
    Some(twin.precedent(&POSSIBLE_DUPLICATE, "This has the same total and about the same date as"))
}

/// The ERP may have this bill under another spelling of its supplier, or under a second record.
pub(super) fn booked_under_another<'a>(
    bill: &PastInvoice,
    is_copy: bool,
    others: &[&'a PastInvoice],
) -> Option<Precedent<'a>> {
    let pairs = others.iter().filter(|it| is_booked_as(bill, it)).map(|past| Pair { bill, past });
    let pair = pairs.min_by_key(|it| it.past.unpaid).filter(|_| is_copy || !only_refers(bill))?;
    let supplier = match &pair.past.supplier_name {
        Some(name) => format!("“{name}”"),
        None => format!("supplier number {}", pair.past.supplier_id.as_ref()?),
    };
    let lead = format!("Under {supplier}, your records have the same number and total:");
    Some(pair.precedent(&POSSIBLE_DUPLICATE, &lead))
}

/// Whether this row of the ERP's looks like the bill, whichever supplier it is under.
pub fn is_booked_as(bill: &PastInvoice, past: &PastInvoice) -> bool {
    let pair = Pair { bill, past };
    (past.case.is_none() && past.kind == Kind::Invoice)
        && pair.same_number()
        && pair.same_total()
        && pair.days_apart().is_none_or(|days| days <= DAYS_UNTIL_BOOKED)
}

fn only_refers(bill: &PastInvoice) -> bool {
    matches!(bill.kind, Kind::Reminder | Kind::Statement | Kind::CreditNote)
}

/// Those of this supplier's past invoices that are this bill, under this number.
pub(super) fn repeats<'a>(
    bill: &PastInvoice,
    earlier: &[&'a PastInvoice],
) -> impl Iterator<Item = &'a PastInvoice> {
    let pairs = earlier.iter().map(|past| Pair { bill, past });
    let same_number: Vec<_> = pairs.filter(Pair::same_number).collect();
    // Rent may come under one reference every month, but then the history shows it.
    let number_recurs = recurs(same_number.iter());
    let is_repeat = move |pair: &Pair| {
        let is_next_period = number_recurs && pair.days_apart() >= Some(SHORTEST_PERIOD);
        let is_next_year = !pair.same_total()
            && pair.days_apart() >= Some(NUMBERS_START_AGAIN)
            && !names_its_year(pair.past);
        !is_next_period && !is_next_year
    };
    same_number.into_iter().filter(is_repeat).map(|pair| pair.past)
}

/// Such a number cannot come round again.
fn names_its_year(bill: &PastInvoice) -> bool {
    let year = bill.issue_date.map(|date| date.year().to_string());
    bill.number.as_ref().zip(year).is_some_and(|(number, year)| number.contains(&year))
}

/// Whether these were issued on more than one day.
fn recurs<'a>(pairs: impl Iterator<Item = &'a Pair<'a, 'a>>) -> bool {
    let dates: BTreeSet<Date> = pairs.filter_map(|pair| pair.past.issue_date).collect();
    let span = dates.first().zip(dates.last()).map(|(first, last)| (*last - *first).get_days());
    span >= Some(SHORTEST_PERIOD)
}

struct Pair<'a, 'b> {
    bill: &'b PastInvoice,
    past: &'a PastInvoice,
}

impl<'a> Pair<'a, '_> {
    fn numbers(&self) -> Option<(&str, &str)> {
        Some((self.bill.number.as_ref()?, self.past.number.as_ref()?))
    }

    fn totals(&self) -> Option<(Decimal, Decimal)> {
        Some((self.bill.total?.abs(), self.past.total?.abs()))
    }

    fn days_apart(&self) -> Option<i32> {
        Some((self.bill.issue_date? - self.past.issue_date?).get_days().abs())
    }

    fn same_number(&self) -> bool {
        self.numbers().is_some_and(|(one, other)| same_number(one, other))
    }

    /// Whether the ERP has it, and so has paid it or will.
    fn repeats_booked(&self) -> bool {
        self.past.case.is_none() && (self.same_number() || self.is_respelled())
    }

    fn same_total(&self) -> bool {
        let currencies = self.bill.currency.as_ref().zip(self.past.currency.as_ref());
        currencies.is_none_or(|(one, other)| one == other)
            && self.totals().is_some_and(|(one, other)| one == other && !one.is_zero())
    }

    fn follows_advance(&self) -> bool {
        let is_pro_forma = self.past.advance == Some(Advance::ProForma);
        let names_it = self.bill.refers_to.as_ref().zip(self.past.number.as_ref());
        let names_it = names_it.is_some_and(|(one, other)| same_number(one, other));
        is_pro_forma && self.bill.advance != Some(Advance::ProForma)
            || names_it && !self.same_number()
    }

    fn is_for_another_order(&self) -> bool {
        let orders = self.bill.order_number.as_ref().zip(self.past.order_number.as_ref());
        orders.is_some_and(|(one, other)| !same_order(one, other))
    }

    /// As `1042-R` is, for the total of `1042` and a late fee.
    fn is_raised(&self) -> bool {
        let has_suffix = self.numbers().is_some_and(|(one, other)| {
            extends(one, other) && unpadded_groups(one).starts_with(&unpadded_groups(other))
        });
        has_suffix && self.totals().is_some_and(|(one, other)| one > other)
    }

    /// On the same day, or within the same period under a number with one slip in it.
    fn is_issued_again(&self) -> bool {
        let has_slip = self.numbers().is_some_and(|(one, other)| one_slip_apart(one, other));
        self.days_apart().is_some_and(|days| days == 0 || has_slip && days < SHORTEST_PERIOD)
    }

    fn is_respelled(&self) -> bool {
        let Some((one, other)) = self.numbers() else { return false };
        let same_day = self.days_apart() == Some(0);
        let near_total = self
            .totals()
            .is_none_or(|(one, other)| (one - other).abs() <= one / Decimal::from(NEAR_TOTAL));
        let is_disguised =
            outline(one) == outline(other) || extends(one, other) || extends(other, one);
        // JAN-2026 and FEB-2026 share their digits too, but not their date.
        let same_digits = digits(one).len() >= FEWEST_DIGITS && digits(one) == digits(other);
        is_disguised && self.same_total() || (is_disguised || same_digits) && same_day && near_total
    }

    fn precedent(&self, signal: &'static Signal, lead: &str) -> Precedent<'a> {
        Precedent { signal, text: format!("{lead} {}.", described(self.past)), past: self.past }
    }
}

/// As in "invoice 12 of 2026-03-01 for 500 GBP, which is already paid".
pub(super) fn described(past: &PastInvoice) -> String {
    let PastInvoice { case, number, issue_date, currency, total, unpaid, .. } = past;
    let details = [
        Some(number.as_ref().map_or("an invoice".into(), |it| format!("invoice {it}"))),
        issue_date.map(|date| format!("of {date}")),
        total.map(|total| format!("for {}", sum_in(total, currency))),
    ];
    let which = details.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let fate = match (case, unpaid) {
        (Some(_), _) => "was received earlier",
        (None, true) => "is in the ERP, not paid yet",
        (None, false) => "is already paid",
    };
    format!("{which}, which {fate}")
}

/// A supplier may leave out the `PO-` of an order's number.
pub(super) fn same_order(one: &str, other: &str) -> bool {
    same_number(one, other) || extends(one, other) || extends(other, one)
}

/// Whether one number is the other with something put before or after it: `1042-1`, `INV1042`.
pub(super) fn extends(longer: &str, shorter: &str) -> bool {
    let (whole, part) = (unpadded_groups(longer), unpadded_groups(shorter));
    let has_serial = groups(shorter).iter().any(|it| is_digits(it) && it.len() >= FEWEST_DIGITS);
    has_serial && (whole.starts_with(&part) || whole.ends_with(&part))
}

fn digits(number: &str) -> String {
    unpadded_groups(number).into_iter().filter(|group| is_digits(group)).collect()
}
