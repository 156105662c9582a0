//! Holds a statement or a reminder that asks for an invoice that we never had.

use countersign_domain::{
    claim::Claim,
    evidence::{Cited, Sources},
    invoice::{Kind, PastInvoice},
    number::{groups, is_digits, same_number},
    signal::verdict::{INVOICE_NEVER_RECEIVED, INVOICE_NOT_ON_RECORD},
};

use super::duplicates::extends;
use crate::{
    extractor::{Extracted, Link, OtherBill},
    prelude::*,
    text::shortened,
};

/// How many of the missing invoices a claim names.
const MOST_NAMED: usize = 10;

/// `own` holds this supplier's latest invoices, and all with a number that the document names.
pub(super) fn judge(extracted: &Extracted, own: &[&Cited<PastInvoice>]) -> Option<Claim> {
    let kind = extracted.invoice.kind();
    let is_bill =
        |past: &&&Cited<PastInvoice>| matches!(past.value.kind, Kind::Invoice | Kind::CreditNote);
    let known: Vec<_> =
        own.iter().filter(is_bill).filter_map(|it| it.value.number.as_deref()).collect();
    if !matches!(kind, Kind::Statement | Kind::Reminder) {
        return None;
    }
    let (settled, open): (Vec<_>, Vec<_>) =
        extracted.other_bills.iter().partition(|it| it.is_deducted);
    let settled = settled.iter().flat_map(|line| &line.numbers).map(|number| number.value.as_str());
    let accounted_for: Vec<_> = known.iter().copied().chain(settled).collect();
    let (mut missing, mut is_held) = (Vec::<&Cited<String>>::new(), false);
    for line in open.into_iter().filter(|line| !is_among(line, &accounted_for)) {
        let is_of_series =
            |number: &&Cited<String>| known.iter().any(|it| same_series(it, &number.value));
        let number = line.numbers.iter().find(|it| line.link != Link::Listed || is_of_series(it));
        let is_new = |number: &&Cited<String>| !missing.iter().any(|it| it.value == number.value);
        let number = number.filter(is_new);
        is_held |= number.is_some() && (line.is_escalated || would_be_on_record(line, own));
        missing.extend(number);
    }
    let named = missing.iter().take(MOST_NAMED);
    let sources = named.clone().map(|number| Sources::from(*number)).reduce(Sources::and)?;
    let numbers = named.map(|number| shortened(&number.value)).collect::<Vec<_>>().join(", ");
    let text = match missing.len() {
        1 => format!("This asks for invoice {numbers}, which we have no record of."),
        count @ ..=MOST_NAMED => {
            format!("This asks for {count} invoices that we have no record of: {numbers}.")
        }
        count => format!(
            "This asks for {count} invoices that we have no record of, among them {numbers}."
        ),
    };
    let signal = if is_held { &INVOICE_NEVER_RECEIVED } else { &INVOICE_NOT_ON_RECORD };
    Some(Claim::new(signal, text, sources))
}

/// A history of paid bills says nothing of an open one. It takes the ERP's open bills, or that the
/// supplier's invoices were already coming here.
fn would_be_on_record(line: &OtherBill, own: &[&Cited<PastInvoice>]) -> bool {
    own.iter().map(|past| &past.value).any(|past| {
        let is_earlier = line.date.is_none_or(|date| past.issue_date.is_some_and(|it| it <= date));
        past.unpaid || past.case.is_some() && past.kind == Kind::Invoice && is_earlier
    })
}

/// An ERP may keep a number without its prefix, and a statement may print it without.
fn is_among(line: &OtherBill, numbers: &[&str]) -> bool {
    line.numbers.iter().any(|number| {
        let printed = number.value.as_str();
        numbers
            .iter()
            .any(|it| same_number(it, printed) || extends(it, printed) || extends(printed, it))
    })
}

/// Whether two numbers have the same letters, and digits in the same places.
fn same_series(one: &str, other: &str) -> bool {
    let (one, other) = (groups(one), groups(other));
    let is_alike = |(one, other): (&String, &String)| {
        if is_digits(one) {
            is_digits(other) && one.len().abs_diff(other.len()) <= 1
        } else {
            one == other
        }
    };
    one.len() == other.len() && one.iter().zip(&other).all(is_alike)
}
