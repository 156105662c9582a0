//! Reads the table of what was supplied. Its sum is the best witness to the total.

use rust_decimal::Decimal;

use super::{
    amounts::Amount,
    figures::{Figure, Role},
    phrase::Phrase,
    rows::Row,
    tally::{ROUNDING, Tally},
    vocabulary::{Label, Labels},
};
use crate::prelude::*;

const HEADINGS: Labels =
    Labels::of(&[Label::Column, Label::Amount, Label::Total, Label::Net, Label::GrandTotal]);
/// How many figures before a line's amount may be its quantity and its price.
const MAX_FACTORS: usize = 6;
/// How many columns are added up, from the right. The last may be the tax or its rate.
const COLUMNS: usize = 3;

#[derive(Default)]
pub(super) struct Lines<'s> {
    /// The sums of money in each line, from the right.
    lines: Vec<Vec<Amount<'s>>>,
    /// What the last column comes to.
    last_column: Decimal,
}

impl<'s> Lines<'s> {
    /// A table opens with a row of headings, or with a quantity at a price, and runs to a subtotal.
    /// It may open again after that, for another group or on another page.
    pub(super) fn read(rows: &[Row<'s>], figures: &[Figure<'s>]) -> Self {
        let (mut table, mut is_open, mut is_closed) = (Self::default(), false, false);
        let mut is_of_items = false;
        for row in rows {
            let mut sums: Vec<Amount> = row.sums().rev().copied().collect();
            if sums.is_empty() && is_open {
                sums.extend(whole_amount(row));
            }
            let Some(&last) = sums.first() else {
                // What came before the first such headings was the invoice's own particulars.
                if lists_items(row) && !core::mem::replace(&mut is_of_items, true) {
                    table = Self::default();
                }
                is_open |= !is_closed && is_headings(row) || lists_items(row);
                continue;
            };
            let figure = figure_of(figures, last);
            let is_priced = is_quantity_at_price(row);
            if row.labels().has(Label::CarriedOver) || !table.is_in_line_with(last) {
                continue;
            } else if !is_priced && (figure.is_some_and(is_summary) || table.comes_to(last)) {
                (is_open, is_closed) = (false, !table.lines.is_empty());
            } else if (is_open || is_priced) && ends_row(last) {
                table.lines.push(sums);
                table.last_column += last.value;
                is_open = true;
            }
        }
        table
    }

    /// Follows the sum of the lines through the figures under them.
    pub(super) fn tally(&self, figures: &[Figure]) -> Tally {
        let Some(last) = self.lines.last() else { return Tally::default() };
        let end = last.iter().map(|amount| amount.snippet.phrase.index).max();
        let below = figures.partition_point(|it| Some(it.amount.snippet.phrase.index) <= end);
        let sums = (0..COLUMNS).filter_map(|column| self.sum(column));
        let tallies = sums.map(|sum| Tally::of(sum, &figures[below..]));
        tallies.max_by_key(Tally::highest).unwrap_or_default()
    }

    pub(super) fn is_one_of_several(&self, figure: &Figure) -> bool {
        let place = figure.amount.snippet;
        let is_above =
            |it: &Vec<Amount>| it.iter().all(|it| it.snippet.phrase.index < place.phrase.index);
        let line = self.lines.get(self.lines.partition_point(is_above));
        self.lines.len() > 1
            && line.is_some_and(|it| it.iter().any(|it| it.snippet.overlaps(place)))
    }

    fn sum(&self, column: usize) -> Option<Decimal> {
        self.lines.iter().map(|sums| sums.get(column).map(|amount| amount.value)).sum()
    }

    /// A subtotal is known by its value, whatever it is called.
    fn comes_to(&self, amount: Amount) -> bool {
        self.lines.len() > 1 && self.last_column == amount.value
    }

    /// A price in a description does not stand in the column of amounts.
    fn is_in_line_with(&self, amount: Amount) -> bool {
        self.lines
            .last()
            .is_none_or(|sums| amount.snippet.rect().right > sums[0].snippet.rect().left)
    }
}

fn figure_of<'f, 's>(figures: &'f [Figure<'s>], amount: Amount) -> Option<&'f Figure<'s>> {
    let cell = amount.snippet.phrase.index;
    let from = figures.partition_point(|it| it.amount.snippet.phrase.index < cell);
    let mut in_cell =
        figures[from..].iter().take_while(|it| it.amount.snippet.phrase.index == cell);
    in_cell.find(|it| it.amount.snippet.overlaps(amount.snippet))
}

fn is_heading(cell: &Phrase) -> bool {
    cell.whole().labels().meets(HEADINGS) && cell.whole().strays() <= 2
}

fn is_headings(row: &Row) -> bool {
    let words =
        row.cells.iter().flat_map(|cell| &cell.terms).filter(|it| it.labels.meets(HEADINGS));
    row.cells.iter().any(|cell| is_heading(cell)) && (row.cells.len() > 2 || words.count() > 1)
}

/// A summary of the tax has headings too, but none for a description or a quantity.
fn lists_items(row: &Row) -> bool {
    let of_items = row.cells.iter().filter(|it| is_heading(it) && it.whole().has(Label::Column));
    of_items.count() > 1 && !row.labels().has(Label::Tax)
}

/// An item may be called `Tax return` or `Total care plan`, so the caption must say little else.
fn is_summary(figure: &Figure) -> bool {
    let is_sum = figure.role.is_total() || figure.role == Role::Net;
    let is_on_top = matches!(figure.role, Role::Tax | Role::Paid) && figure.strays() == 0;
    figure.is_beside_caption() && (is_sum && figure.strays() <= 1 || is_on_top)
}

/// Whether two figures of the row make a later sum. A rate of tax on its base does not count.
fn is_quantity_at_price(row: &Row) -> bool {
    let figures = &row.amounts[row.amounts.len().saturating_sub(MAX_FACTORS)..];
    (2..figures.len()).filter(|at| figures[*at].looks_like_money()).any(|at| {
        let (factors, sum) = (&figures[..at], figures[at].value.abs());
        let makes_sum = |one: &Amount, other: &Amount| {
            let product = one.value.checked_mul(other.value);
            product.is_some_and(|it| (it.abs() - sum).abs() <= ROUNDING)
        };
        !sum.is_zero()
            && (1..at)
                .any(|second| factors[..second].iter().any(|it| makes_sum(it, &factors[second])))
    })
}

/// An amount with no cents is known by having the last cell of a row to itself.
fn whole_amount<'s>(row: &Row<'s>) -> Option<Amount<'s>> {
    let ([_, .., cell], [.., amount]) = (&row.cells[..], &row.amounts[..]) else { return None };
    (amount.snippet.phrase.index == cell.index && cell.whole().is_wordless()).then_some(*amount)
}

/// A sum in the middle of a sentence is no line's amount.
fn ends_row(amount: Amount) -> bool {
    amount.snippet.after().strays() == 0
}
