//! Which open bills make up a line's amount.

use rust_decimal::Decimal;

use super::bill::{Bill, Ground};

pub(super) fn total<'a>(bills: impl IntoIterator<Item = &'a Bill>) -> Decimal {
    bills.into_iter().fold(Decimal::ZERO, |sum, bill| sum.saturating_add(bill.amount))
}

/// Whether they can be added up. A history may leave the currency out.
pub(super) fn share_a_currency<'a>(bills: impl IntoIterator<Item = &'a Bill>) -> bool {
    let mut currencies = bills.into_iter().filter_map(|bill| bill.currency.as_ref());
    currencies.next().is_none_or(|first| currencies.all(|other| other == first))
}

/// The named bills, and those of `others` that bring them to the amount.
///
/// Some choice among a few dozen bills adds up to almost any amount. So only what an ERP does is
/// tried: invoices that follow one another, less one of the credit notes or all of them, and with
/// or without the discounts on those that are named.
pub(super) fn completed(named: &[Bill], others: &[Bill], amount: Decimal) -> Option<Vec<Bill>> {
    let is_on_named = |other: &&Bill| matches!(&other.ground, Ground::Discount { on } if named.iter().any(|it| it.number == *on));
    let discounted: Vec<_> =
        named.iter().chain(others.iter().filter(is_on_named)).cloned().collect();
    [named, &discounted].into_iter().find_map(|named| made_up(named, others, amount))
}

fn made_up(named: &[Bill], others: &[Bill], amount: Decimal) -> Option<Vec<Bill>> {
    let mut currencies: Vec<_> = named.iter().chain(others).map(|it| &it.currency).collect();
    currencies.sort();
    currencies.dedup();
    currencies.into_iter().find_map(|currency| {
        let fits = |bill: &&Bill| bill.currency.is_none() || bill.currency == *currency;
        let (mut credits, mut invoices): (Vec<&Bill>, Vec<&Bill>) =
            others.iter().filter(fits).partition(|bill| bill.amount < Decimal::ZERO);
        credits.retain(|it| matches!(it.ground, Ground::Credit { only_if_named: false, .. }));
        invoices.sort_by_key(|bill| (bill.issued, &bill.number));

        let none: &[&Bill] = &[];
        let mut choices = [none, &credits].into_iter().chain(credits.chunks(1));
        choices.find_map(|credits| {
            let so_far = total(named.iter().chain(credits.iter().copied()));
            let invoices = in_a_row(&invoices, amount.saturating_sub(so_far))?;
            let all: Vec<_> =
                named.iter().chain(invoices.iter().chain(credits).copied()).cloned().collect();
            share_a_currency(&all).then_some(all)
        })
    })
}

/// The fewest and earliest neighbours that come to this sum.
fn in_a_row<'a>(invoices: &'a [&'a Bill], sum: Decimal) -> Option<&'a [&'a Bill]> {
    let from = |start: usize| {
        let (mut end, mut so_far) = (start, Decimal::ZERO);
        while so_far < sum {
            so_far = so_far.saturating_add(invoices.get(end)?.amount);
            end += 1;
        }
        (so_far == sum).then(|| &invoices[start..end])
    };
    (0..=invoices.len()).filter_map(from).min_by_key(|found| found.len())
}
