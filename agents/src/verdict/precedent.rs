//! What a supplier's past invoices say of a bill. These rules take plain values, so that they can
//! be asked again once a person has corrected one.

use countersign_domain::{
    invoice::{Kind, PastInvoice},
    name::name_key,
    signal::{Signal, Weight, verdict::UNUSUAL_AMOUNT},
};
use rust_decimal::Decimal;

use super::{duplicates, sum_in};
use crate::prelude::*;

/// Fewer past invoices than this say nothing of what is usual.
const FEWEST_PAST: usize = 3;
/// A total is unusual at this many times the largest before it.
const UNUSUAL: u8 = 5;

/// A finding about a bill, and the past invoice that it rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Precedent<'a> {
    pub signal: &'static Signal,
    pub text: String,
    pub past: &'a PastInvoice,
}

impl Precedent<'_> {
    pub fn is_hold(&self) -> bool {
        self.signal.weight >= Weight::Hold
    }
}

/// The findings about duplicates, the gravest first, and then any about the amount.
pub fn precedents<'a>(bill: &PastInvoice, past: &'a [PastInvoice]) -> Vec<Precedent<'a>> {
    among(bill, false, past)
}

/// The supplier's past invoices that have this bill's number and are this bill: not another period
/// of a number that recurs, nor another year's series. The bill's own kind plays no part.
pub fn repeats<'a>(bill: &PastInvoice, past: &'a [PastInvoice]) -> Vec<&'a PastInvoice> {
    duplicates::repeats(bill, &own_and_others(bill, past).0).collect()
}

/// `is_copy` says that the bill is a reminder only by its stamp.
pub(super) fn among<'a>(
    bill: &PastInvoice,
    is_copy: bool,
    past: impl IntoIterator<Item = &'a PastInvoice>,
) -> Vec<Precedent<'a>> {
    let (own, others) = own_and_others(bill, past);
    let found = repeat(bill, is_copy, &own, &others);
    // An unpaid row may be just this bill's own booking, and must not hide a copy that is paid.
    let hidden = found.as_ref().filter(|it| it.is_hold() && it.past.unpaid).and_then(|_| {
        let [own, others] = [&own, &others]
            .map(|past| Vec::from_iter(past.iter().copied().filter(|it| !it.unpaid)));
        repeat(bill, is_copy, &own, &others).filter(Precedent::is_hold)
    });
    hidden.into_iter().chain(found).chain(unusual_amount(bill, &own)).collect()
}

fn repeat<'a>(
    bill: &PastInvoice,
    is_copy: bool,
    own: &[&'a PastInvoice],
    others: &[&'a PastInvoice],
) -> Option<Precedent<'a>> {
    match duplicates::judge(bill, is_copy, own) {
        Some(hold) if hold.is_hold() => Some(hold),
        note => duplicates::booked_under_another(bill, is_copy, others).or(note),
    }
}

pub(super) fn same_supplier(one: &PastInvoice, other: &PastInvoice) -> bool {
    match (&one.supplier_id, &other.supplier_id) {
        (Some(one), Some(other)) => one == other,
        _ => (one.supplier_name.as_ref().zip(other.supplier_name.as_ref()))
            .is_some_and(|(one, other)| name_key(one) == name_key(other)),
    }
}

fn own_and_others<'a>(
    bill: &PastInvoice,
    past: impl IntoIterator<Item = &'a PastInvoice>,
) -> (Vec<&'a PastInvoice>, Vec<&'a PastInvoice>) {
    past.into_iter().filter(|it| it.kind == Kind::Invoice).partition(|it| same_supplier(it, bill))
}

fn unusual_amount<'a>(bill: &PastInvoice, own: &[&'a PastInvoice]) -> Option<Precedent<'a>> {
    let total = bill.total.filter(|_| bill.kind == Kind::Invoice)?;
    // A bill that one export listed as open and the next as paid is in the history twice.
    let is_paid_since = |past: &PastInvoice| {
        past.unpaid && own.contains(&&PastInvoice { unpaid: false, ..past.clone() })
    };
    let comparable = own.iter().filter(|past| {
        let currencies = past.currency.as_ref().zip(bill.currency.as_ref());
        currencies.is_none_or(|(one, other)| one == other) && !is_paid_since(past)
    });
    let totals: Vec<_> = comparable.filter_map(|it| Some((it.total?.abs(), *it))).collect();
    let &(largest, past) = totals.iter().max_by_key(|(total, _)| *total)?;
    let is_unusual = totals.len() >= FEWEST_PAST && total / Decimal::from(UNUSUAL) > largest;
    let (total, largest) = (sum_in(total, &bill.currency), sum_in(largest, &bill.currency));
    let text = format!(
        "The total of {total} is more than {UNUSUAL} times the supplier's largest recent invoice, which was for {largest}."
    );
    is_unusual.then_some(Precedent { signal: &UNUSUAL_AMOUNT, text, past })
}
