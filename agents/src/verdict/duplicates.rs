//! Has this invoice been paid or received before?

use alloc::collections::BTreeSet;

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::signals::*;
use crate::{
    claim::Claim,
    evidence::{Cited, Source, Sources},
    identity::{
        number_key,
        numbers::{groups, is_digits, unpadded},
    },
    invoice::{Invoice, Kind, PastInvoice},
    message::Message,
    prelude::*,
    signal::Signal,
    text::glyphs::{latin, outline},
};

/// Invoices this many days apart can be for different periods. Weekly billing is the shortest.
const SHORTEST_PERIOD: i32 = 6;
/// Some suppliers count from one again each year.
const NUMBERS_START_AGAIN: i32 = 300;
/// A number with fewer digits turns up inside others by chance.
const FEWEST_DIGITS: usize = 3;
/// No system prints a longer invoice number.
const LONGEST_NUMBER: usize = 64;
/// A total within one part in this many of another is that total, slightly altered.
const NEAR_TOTAL: u8 = 50;
const COPY_STAMPS: [&str; 6] = ["copy", "copi", "kopi", "dupli", "reprint", "zweitschrift"];

/// `earlier` holds this supplier's past invoices.
pub(super) fn judge(
    message: &Message,
    invoice: &Invoice,
    earlier: &[&Cited<PastInvoice>],
) -> Option<Claim> {
    let pairs: Vec<_> = earlier.iter().map(|past| Pair { invoice, past }).collect();
    let is_paid_copy = is_stamped_as_copy(message, invoice) && pairs.iter().any(Pair::repeats_paid);
    let same_number = || pairs.iter().filter(|pair| pair.same_number());
    if matches!(invoice.kind(), Kind::Reminder | Kind::Statement | Kind::CreditNote)
        && !is_paid_copy
    {
        let original = same_number().next()?;
        return Some(original.claim(&REFERS_TO_EARLIER_INVOICE, "This refers to"));
    }
    // Rent may come under one reference every month, but then the history shows it.
    let number_recurs = recurs(same_number());
    let total_recurs = recurs(pairs.iter().filter(|pair| pair.same_total()));

    let is_repeat = |pair: &&Pair| {
        let is_next_period = number_recurs && pair.days_apart() >= Some(SHORTEST_PERIOD);
        let is_next_year = !pair.same_total() && pair.days_apart() >= Some(NUMBERS_START_AGAIN);
        !is_next_period && !is_next_year
    };
    if let Some(pair) = same_number().find(is_repeat) {
        return Some(pair.claim(&DUPLICATE_INVOICE, "This has the same number as"));
    }
    let renumbered = || pairs.iter().filter(|pair| !pair.same_number());
    if let Some(pair) = renumbered().find(|pair| pair.is_respelled()) {
        let lead = format!("Invoice {} looks like a respelling of", pair.numbers()?.0);
        return Some(pair.claim(&POSSIBLE_DUPLICATE, &lead));
    }
    let mut same_total = pairs.iter().filter(|pair| pair.same_total());
    if total_recurs && invoice.invoice_number.is_some() {
        return Some(same_total.next()?.claim(&RECURRING_CHARGE, "This charge recurs, as in"));
    }
    let twin = same_total.find(|pair| pair.is_issued_again())?;
    Some(twin.claim(&POSSIBLE_DUPLICATE, "This has the total, and the date or nearly, of"))
}

/// A copy is filed like a reminder, but looks like an invoice: that is how a bill is paid twice.
fn is_stamped_as_copy(message: &Message, invoice: &Invoice) -> bool {
    let Some(Cited { value: Kind::Reminder, sources }) = &invoice.kind else { return false };
    let Source::Excerpt { span, bytes } = sources.first() else { return false };
    let title = message.span(*span).and_then(|span| span.text.get(bytes.clone())).map(latin);
    title.is_some_and(|title| COPY_STAMPS.iter().any(|stem| title.contains(stem)))
}

/// Whether these were issued on more than one day.
fn recurs<'a>(pairs: impl Iterator<Item = &'a Pair<'a>>) -> bool {
    let dates: BTreeSet<Date> = pairs.filter_map(|pair| pair.past.value.issue_date).collect();
    let span = dates.first().zip(dates.last()).map(|(first, last)| (*last - *first).get_days());
    span >= Some(SHORTEST_PERIOD)
}

struct Pair<'a> {
    invoice: &'a Invoice,
    past: &'a Cited<PastInvoice>,
}

impl Pair<'_> {
    fn numbers(&self) -> Option<(&str, &str)> {
        Some((&self.invoice.invoice_number.as_ref()?.value, self.past.value.number.as_ref()?))
    }

    fn totals(&self) -> Option<(Decimal, Decimal)> {
        Some((self.invoice.total.as_ref()?.value.abs(), self.past.value.total?.abs()))
    }

    fn days_apart(&self) -> Option<i32> {
        let (issued, before) = (self.invoice.issue_date.as_ref()?, self.past.value.issue_date?);
        Some((issued.value - before).get_days().abs())
    }

    fn same_number(&self) -> bool {
        self.numbers().is_some_and(|(one, other)| number_key(one) == number_key(other))
    }

    fn repeats_paid(&self) -> bool {
        self.past.value.case.is_none() && (self.same_number() || self.is_respelled())
    }

    fn same_total(&self) -> bool {
        let currencies = self.invoice.currency.as_ref().zip(self.past.value.currency.as_ref());
        currencies.is_none_or(|(one, other)| one.value == *other)
            && self.totals().is_some_and(|(one, other)| one == other && !one.is_zero())
    }

    /// On the same day, or within the same period under a number with one slip in it.
    fn is_issued_again(&self) -> bool {
        let has_slip = self.numbers().is_some_and(|(one, other)| {
            let (one, other) = (number_key(one), number_key(other));
            // The next number in the series differs only at its end.
            let (mut ours, mut theirs) = (one.chars(), other.chars());
            let is_next = ours.next_back() != theirs.next_back() && ours.eq(theirs);
            !is_next
                && one.len().max(other.len()) <= LONGEST_NUMBER
                && strsim::osa_distance(&one, &other) == 1
        });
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

    fn claim(&self, signal: &'static Signal, lead: &str) -> Claim {
        let PastInvoice { case, number, issue_date, currency, total, .. } = &self.past.value;
        let details = [
            Some(number.as_ref().map_or("an invoice".into(), |it| format!("invoice {it}"))),
            issue_date.map(|date| format!("of {date}")),
            total.map(|total| format!("for {total}")),
            total.and(currency.clone()),
        ];
        let which = details.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let fate = if case.is_some() { "was received earlier" } else { "is already paid" };
        let Invoice { invoice_number, issue_date, total, .. } = self.invoice;
        let fields = [
            invoice_number.as_ref().map(Sources::from),
            issue_date.as_ref().map(Sources::from),
            total.as_ref().map(Sources::from),
        ];
        let claim = Claim::new(signal, format!("{lead} {which}, which {fate}."), self.past);
        fields.into_iter().flatten().fold(claim, Claim::citing)
    }
}

/// Whether one number is the other with something put before or after it: `1042-1`, `INV1042`.
fn extends(longer: &str, shorter: &str) -> bool {
    let parts = |number| -> Vec<String> {
        groups(number).iter().map(|group| unpadded(group).to_owned()).collect()
    };
    let (whole, part) = (parts(longer), parts(shorter));
    let has_serial = groups(shorter).iter().any(|it| is_digits(it) && it.len() >= FEWEST_DIGITS);
    has_serial && (whole.starts_with(&part) || whole.ends_with(&part))
}

fn digits(number: &str) -> String {
    groups(number).iter().filter(|group| is_digits(group)).map(|group| unpadded(group)).collect()
}
