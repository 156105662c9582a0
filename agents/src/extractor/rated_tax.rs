//! Knows a net, its tax and their sum by a rate that fits, in whatever language they are captioned.

use rust_decimal::Decimal;

use super::{
    figures::{Figure, Role},
    layout::Layout,
    phrase::Phrase,
};
use crate::prelude::*;

/// How many figures apart they may stand. A line of tax may repeat its base.
const REACH: usize = 2;
/// Tax is often rounded line by line.
const ROUNDING: Decimal = Decimal::from_parts(5, 0, 0, false, 2);

/// What is captioned as a total is only the net, if a sum below it adds a percentage of it.
pub(super) fn recast(layout: &Layout, figures: &mut [Figure]) {
    for net in 0..figures.len() {
        if let Some((tax, gross)) = taxed(layout, figures, net) {
            (figures[net].role, figures[tax].role) = (Role::Net, Role::Tax);
            if !figures[gross].role.is_total() {
                figures[gross].role = Role::Total;
            }
        }
    }
}

/// The places of this figure's tax, and of the sum of the two.
fn taxed(layout: &Layout, figures: &[Figure], at: usize) -> Option<(usize, usize)> {
    let net = Some(&figures[at]).filter(|it| it.role.is_total() && it.is_beside_caption())?;
    let after = |at: usize| figures.iter().enumerate().skip(at + 1).take(REACH);
    let is_unnamed = |figure: &Figure| matches!(figure.role, Role::Unknown | Role::Vague);
    let (tax_at, tax) = after(at).find(|(_, tax)| {
        let cell = tax.amount.snippet.phrase;
        let mut rates = layout.row_of(cell).chain([cell]).flat_map(percentages);
        (is_unnamed(tax) || tax.role == Role::Tax)
            && !tax.size().is_zero()
            && rates.any(|rate| {
                (net.size() * rate / Decimal::ONE_HUNDRED - tax.size()).abs() <= ROUNDING
            })
    })?;
    let (gross_at, _) = after(tax_at).find(|(_, gross)| {
        (is_unnamed(gross) || gross.role.is_total())
            && gross.amount.value == net.amount.value + tax.amount.value
    })?;
    Some((tax_at, gross_at))
}

fn percentages(phrase: &Phrase) -> Vec<Decimal> {
    let mut before_signs = phrase.whole().text().split('%');
    before_signs.next_back();
    let rate = |words: &str| {
        let mut runs =
            words.trim_end().rsplit(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
        runs.next()?.replace(',', ".").parse().ok().filter(|rate| *rate < Decimal::ONE_HUNDRED)
    };
    before_signs.filter_map(rate).collect()
}
