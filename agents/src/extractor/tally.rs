//! Follows a sum down a page, through tax, charges and deductions, to the figures that restate it.
//!
//! It goes by values more than by captions, so that it is a witness apart from them.

use alloc::collections::BTreeSet;

use rust_decimal::Decimal;

use super::{
    figures::{Figure, Role},
    vocabulary::Label,
};
use crate::prelude::*;

/// Lines are rounded one by one, and their sum may not be.
pub(super) const ROUNDING: Decimal = Decimal::from_parts(2, 0, 0, false, 2);
/// With more figures between two sums, some would add up by chance.
const MAX_STEPS: usize = 6;
/// How many figures are followed.
const REACH: usize = 40;

#[derive(Default)]
pub(super) struct Tally {
    /// The sizes of the figures that were reached, in order: a subtotal, a total, what is left.
    stops: Vec<Decimal>,
}

impl Tally {
    pub(super) fn of(start: Decimal, below: &[Figure]) -> Self {
        let (mut stops, mut steps, mut is_tax_left_over) = (Vec::new(), 0, false);
        let mut reachable = BTreeSet::from([start.abs()]);
        for figure in below.iter().filter(|figure| counts(figure)).take(REACH) {
            let size = figure.size();
            if stops.contains(&size) {
                continue;
            } else if reachable.range(size - ROUNDING..=size + ROUNDING).next().is_some() {
                stops.push(size);
                (reachable, steps, is_tax_left_over) = (BTreeSet::from([size]), 0, false);
            } else if steps < MAX_STEPS {
                let changes = changes(figure, start);
                let moved = reachable.iter().flat_map(|sum| changes.map(|change| sum + change));
                reachable.extend(Vec::from_iter(moved));
                steps += 1;
                is_tax_left_over |= figure.role == Role::Tax && !figure.is_inclusive();
            }
        }
        // The total that this tax goes into was not read, or does not add up.
        if is_tax_left_over && matches!(stops[..], [only] if !includes_tax(only, below)) {
            stops.clear();
        }
        Self { stops }
    }

    /// From the first subtotal on, for a page whose lines we cannot read.
    pub(super) fn from_net(figures: &[Figure]) -> Self {
        let is_net = |it: &Figure| it.role == Role::Net && it.is_beside_caption() && counts(it);
        let Some(at) = figures.iter().position(is_net) else { return Self::default() };
        Self::of(figures[at].amount.value, &figures[at + 1..])
    }

    pub(super) fn highest(&self) -> Option<Decimal> {
        self.stops.iter().max().copied()
    }

    pub(super) fn reaches(&self, figure: &Figure) -> bool {
        self.stops.contains(&figure.size())
    }

    /// Whether it goes on from this figure to a larger one, as from a subtotal.
    pub(super) fn passes(&self, figure: &Figure) -> bool {
        let size = figure.size();
        self.stops.iter().skip_while(|stop| **stop != size).any(|stop| *stop > size)
    }

    pub(super) fn ends_at(&self, sum: Decimal) -> bool {
        self.stops.last() == Some(&sum.abs())
    }
}

/// Whether a tax and another figure make it up, as they do where the lines include their tax.
fn includes_tax(sum: Decimal, figures: &[Figure]) -> bool {
    let figures = &figures[..figures.len().min(REACH)];
    let mut taxes = figures.iter().filter(|it| it.role == Role::Tax && !it.size().is_zero());
    taxes.any(|tax| figures.iter().any(|net| net.size() + tax.size() == sum))
}

/// A discount for paying early is an offer, and arrears are no part of this bill.
fn counts(figure: &Figure) -> bool {
    (figure.amount.looks_like_money() || figure.is_beside_caption() && figure.strays() == 0)
        && !figure.size().is_zero()
        && figure.role != Role::Arrears
        && !figure.labels().has(Label::EarlyPayment)
}

/// What a figure may do to the sum. A discount or a payment is often printed without its minus.
fn changes(figure: &Figure, start: Decimal) -> [Decimal; 2] {
    let size = figure.size();
    let is_opposed = figure.amount.value.is_sign_negative() && start.is_sign_positive();
    match figure.role {
        _ if is_opposed => [-size; 2],
        Role::Paid => [-size; 2],
        // One of several totals may be the tax column's, or the labour's.
        Role::Tax | Role::Total => [size; 2],
        Role::Net | Role::GrandTotal | Role::Due => [Decimal::ZERO; 2],
        Role::Adjustment | Role::Arrears | Role::Vague | Role::Unknown => [size, -size],
    }
}
