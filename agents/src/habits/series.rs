//! Whether an invoice continues the supplier's series: its numbers, its amounts and its rhythm.

use countersign_domain::{
    habits::{Billed, FEWEST},
    number::{groups, is_digits},
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::prelude::*;

/// Amounts and dates scatter, so they take more invoices to show a range.
const FEWEST_FOR_A_RANGE: usize = 5;
/// A supplier that has billed twice within so many days has no rhythm.
const SHORTEST_RHYTHM: i32 = 6;
/// An amount is unusual from this many per cent of the largest, however steady the others were.
const LEAST_EXCESS: u8 = 150;

/// A later invoice with a lower number. Many suppliers start again each year, and some never count.
pub(super) fn out_of_order(bill: &Billed, past: &[Billed]) -> Option<String> {
    let (date, count) = (bill.date?, counters(bill)?);
    let of_the_series = past.iter().filter(|it| it.numbering() == bill.numbering());
    let mut series: Vec<_> = of_the_series
        .filter_map(|it| Some((it.date?, counters(it)?, it.number.as_ref()?)))
        .collect();
    series.sort();
    let counts_up =
        series.windows(2).all(|it| it[0].0.year() < it[1].0.year() || it[0].1 <= it[1].1);
    let (then, earlier, other) = series.iter().rfind(|(then, ..)| *then < date)?;
    let is_lower = then.year() == date.year() && count < *earlier;
    let number = bill.number.as_ref()?;
    (series.len() >= FEWEST && counts_up && is_lower).then(|| {
        format!("Its number, {number}, is lower than {other}, which was issued on {then}.")
    })
}

fn counters(bill: &Billed) -> Option<Vec<u128>> {
    let groups = groups(bill.number.as_ref()?);
    groups.iter().filter(|it| is_digits(it)).map(|it| it.parse().ok()).collect()
}

/// Further above the largest than the smallest is below it, or in a currency of its own.
pub(super) fn beyond_the_usual(bill: &Billed, past: &[Billed]) -> Option<String> {
    let (total, currency) = (bill.total?, bill.currency.as_ref()?);
    let sums: Vec<_> = past.iter().filter_map(|it| it.total.zip(it.currency.as_ref())).collect();
    let alike: Vec<_> =
        sums.iter().filter(|(_, it)| *it == currency).map(|(sum, _)| *sum).collect();
    if alike.is_empty() && sums.len() >= FEWEST_FOR_A_RANGE {
        return Some(format!("It is in {currency}, which the supplier has not billed in before."));
    }
    let (least, most) = (*alike.iter().min()?, *alike.iter().max()?);
    let steady_limit = most.checked_mul(Decimal::new(LEAST_EXCESS.into(), 2))?;
    let limit = most.checked_add(most.checked_sub(least)?)?.max(steady_limit);
    (alike.len() >= FEWEST_FOR_A_RANGE && total > limit).then(|| {
        format!("Its total is {currency} {total}, while the supplier's invoices have been between {currency} {least} and {currency} {most}.")
    })
}

/// Nearer to another invoice than half of the shortest gap that there has been.
pub(super) fn too_soon(bill: &Billed, past: &[Billed]) -> Option<String> {
    let date = bill.date.filter(|_| past.iter().all(|it| it.number != bill.number))?;
    let mut dates: Vec<_> = past.iter().filter_map(|it| it.date).collect();
    dates.sort_unstable();
    let shortest = dates.windows(2).map(|pair| days_between(pair[0], pair[1])).min()?;
    let nearest = *dates.iter().min_by_key(|then| days_between(**then, date))?;
    let has_rhythm = dates.len() >= FEWEST_FOR_A_RANGE && shortest >= SHORTEST_RHYTHM;
    (has_rhythm && 2 * days_between(nearest, date) < shortest).then(|| {
        format!(
            "It is dated {date} and another invoice is dated {nearest}, while the supplier's invoices have been at least {shortest} days apart."
        )
    })
}

fn days_between(one: Date, other: Date) -> i32 {
    (one - other).get_days().abs()
}
