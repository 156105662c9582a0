//! Does an earlier bill under another number already ask for this money: a pro forma, a deposit, or
//! an invoice that this one replaces?

use countersign_domain::{
    claim::Claim,
    evidence::{Cited, Sources},
    invoice::{Advance, Invoice, Kind, PastInvoice, Settlement},
    number::same_number,
    signal::{
        Signal,
        verdict::{MAYBE_PAID_IN_ADVANCE, PAID_IN_ADVANCE, REISSUED_INVOICE},
    },
};
use rust_decimal::Decimal;

use super::duplicates::{described, same_order};
use crate::{
    extractor::{Extracted, Link, OtherBill},
    prelude::*,
};

/// A late fee adds at most one part in this many to a total.
const LARGEST_FEE: u8 = 4;

/// `own` holds this supplier's past invoices. A hold comes before a note.
pub(super) fn judge(
    extracted: &Extracted,
    bill: &PastInvoice,
    own: &[&Cited<PastInvoice>],
) -> Option<Claim> {
    let invoice = &extracted.invoice;
    let total = invoice.total.as_ref().filter(|_| bill.kind == Kind::Invoice)?;
    let earlier = own.iter().filter(|past| past.value.kind == Kind::Invoice);
    let claims = earlier.filter_map(|&past| {
        let is_its = |number: &Cited<String>| is_numbered(&past.value, &number.value);
        let mentions = extracted.other_bills.iter().filter(|it| it.numbers.iter().any(is_its));
        let mention = mentions.max_by_key(|it| (it.is_deducted, it.link));
        let pair = Pair { invoice, bill, past: &past.value, mention };
        let is_used_up = !pair.names_it()
            && own.iter().any(|later| {
                uses_up(&later.value, &past.value)
                    || later.value.total == past.value.total && takes_off(extracted, &later.value)
            });
        let (signal, lead) = pair.finding().filter(|_| !is_used_up)?;
        let named = mention.and_then(|it| it.numbers.first()).or(invoice.refers_to.as_ref());
        let sources =
            named.into_iter().chain(&invoice.order_number).fold(Sources::from(total), Sources::and);
        Some(
            Claim::new(signal, format!("{lead} {}.", described(&past.value)), sources).citing(past),
        )
    });
    // An invoice that is settled as a whole leaves nothing for another advance to cover.
    claims.min_by_key(|claim| claim.signal() != &PAID_IN_ADVANCE)
}

fn is_numbered(past: &PastInvoice, number: &str) -> bool {
    past.number.as_ref().is_some_and(|own| same_number(own, number))
}

/// A pro forma is also taken off by way of the invoice that was issued for it.
fn takes_off(extracted: &Extracted, past: &PastInvoice) -> bool {
    let deducted = extracted.other_bills.iter().filter(|it| it.is_deducted);
    deducted.flat_map(|it| &it.numbers).any(|number| is_numbered(past, &number.value))
}

/// Whether another invoice has followed this advance already.
fn uses_up(later: &PastInvoice, advance: &PastInvoice) -> bool {
    let orders = later.order_number.as_ref().zip(advance.order_number.as_ref());
    let is_alike =
        orders.map_or(later.total == advance.total, |(one, other)| same_order(one, other));
    later.kind == Kind::Invoice
        && later.advance.is_none()
        && later.issue_date >= advance.issue_date
        && later.total != advance.total.filter(|_| orders.is_some())
        && (is_alike || later.refers_to.as_ref().is_some_and(|it| is_numbered(advance, it)))
}

struct Pair<'a> {
    invoice: &'a Invoice,
    bill: &'a PastInvoice,
    past: &'a PastInvoice,
    /// Where the invoice names the past one.
    mention: Option<&'a OtherBill>,
}

impl Pair<'_> {
    fn finding(&self) -> Option<(&'static Signal, &'static str)> {
        let link = self.mention.map(|mention| mention.link);
        let advance = self.past.advance.or(match link {
            Some(Link::ProForma) => Some(Advance::ProForma),
            Some(Link::Deposit) => Some(Advance::Deposit),
            _ => None,
        });
        let Some(advance) = advance.filter(|it| {
            link != Some(Link::Replaced) || *it == Advance::ProForma && self.bill.advance.is_none()
        }) else {
            return self.is_reissue().then_some((&REISSUED_INVOICE, "This replaces or includes"));
        };
        let (total, is_named) = (self.bill.total?, self.names_it());
        let is_same_sum = Some(total) == self.past.total && self.is_in_same_currency();
        let is_paid =
            self.invoice.settlement.as_ref().is_some_and(|it| it.value == Settlement::Paid);
        let is_related =
            is_named || self.same_order().unwrap_or(is_same_sum && advance == Advance::ProForma);
        let is_next_advance =
            self.bill.advance.is_some() && (self.bill.advance == Some(advance) || !is_same_sum);
        if !is_related || (is_next_advance && !(is_named && is_same_sum)) {
            None
        } else if is_same_sum
            && (is_paid
                || is_named && advance == Advance::ProForma && !is_next_advance && !self.deducts())
        {
            Some((&PAID_IN_ADVANCE, "This is the final invoice for what was billed in advance in"))
        } else if is_paid
            || self.deducts()
            || (advance == Advance::Deposit && !self.may_be_whole_order())
        {
            None
        } else {
            Some((&MAYBE_PAID_IN_ADVANCE, "This does not deduct what was billed in advance in"))
        }
    }

    fn names_it(&self) -> bool {
        let mut numbers = self.bill.refers_to.iter().chain(&self.bill.number);
        self.mention.is_some() || numbers.any(|number| is_numbered(self.past, number))
    }

    /// `None` unless both name an order.
    fn same_order(&self) -> Option<bool> {
        Some(same_order(self.bill.order_number.as_ref()?, self.past.order_number.as_ref()?))
    }

    fn is_in_same_currency(&self) -> bool {
        self.bill
            .currency
            .as_ref()
            .zip(self.past.currency.as_ref())
            .is_none_or(|(one, other)| one == other)
    }

    fn deducts(&self) -> bool {
        let left = self.invoice.amount_due.as_ref().map(|due| due.value);
        self.mention.is_some_and(|it| it.is_deducted)
            || left.is_some_and(|left| Some(left) < self.bill.total)
    }

    /// An invoice for the balance has no deposit to take off, and mostly says which one it follows.
    fn may_be_whole_order(&self) -> bool {
        !self.names_it() || self.bill.total == self.past.total
    }

    fn is_reissue(&self) -> bool {
        let Some((total, earlier)) = self.bill.total.zip(self.past.total) else { return false };
        let has_fee = total > earlier && total - earlier <= earlier / Decimal::from(LARGEST_FEE);
        let takes_in = |it: &OtherBill| {
            it.link == Link::Replaced || has_fee || it.sum == Some(earlier) && total >= earlier
        };
        let is_referred_to =
            self.bill.refers_to.as_ref().is_some_and(|it| is_numbered(self.past, it));
        let is_paid =
            self.invoice.settlement.as_ref().is_some_and(|it| it.value == Settlement::Paid);
        !self.deducts() && !is_paid && self.mention.map_or(is_referred_to, takes_in)
    }
}
