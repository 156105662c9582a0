//! The rows of a page, each with its dates and its amounts.

use super::{
    amounts::Amount,
    calendar::{Written, dates_in},
    layout::Layout,
    phrase::Phrase,
    vocabulary::Labels,
};
use crate::prelude::*;

/// Keeps the work on one row bounded.
const MAX_CELLS: usize = 16;

pub(super) struct Row<'s> {
    /// From left to right, as the rest are.
    pub(super) cells: Vec<&'s Phrase<'s>>,
    pub(super) dates: Vec<Written<'s>>,
    pub(super) amounts: Vec<Amount<'s>>,
}

impl<'s> Row<'s> {
    /// The amounts that are written as money is.
    pub(super) fn sums(&self) -> impl DoubleEndedIterator<Item = &Amount<'s>> {
        self.amounts.iter().filter(|amount| amount.looks_like_money())
    }

    pub(super) fn labels(&self) -> Labels {
        self.cells.iter().fold(Labels::default(), |labels, cell| labels.and(cell.whole().labels()))
    }
}

/// `amounts` are the layout's, in its order.
pub(super) fn all<'s>(layout: &'s Layout<'s>, amounts: &[Amount<'s>]) -> Vec<Row<'s>> {
    let is_level = |one: &Phrase, next: &Phrase| {
        one.at.page == next.at.page && one.at.rect.shares_row(next.at.rect)
    };
    let amounts_in = |cell: &Phrase| {
        let first = amounts.partition_point(|it| it.snippet.phrase.index < cell.index);
        let last = amounts.partition_point(|it| it.snippet.phrase.index <= cell.index);
        &amounts[first..last]
    };
    let row = |phrases: &'s [Phrase<'s>]| {
        let mut cells: Vec<_> = phrases.iter().collect();
        cells.sort_by(|one, other| one.at.rect.left.total_cmp(&other.at.rect.left));
        let dates: Vec<_> = cells.iter().flat_map(|cell| dates_in(cell)).collect();
        let is_free = |it: &&Amount| !dates.iter().any(|date| date.snippet.overlaps(it.snippet));
        let amounts =
            cells.iter().flat_map(|cell| amounts_in(cell)).filter(is_free).copied().collect();
        Row { cells, dates, amounts }
    };
    layout.phrases.chunk_by(is_level).flat_map(|cells| cells.chunks(MAX_CELLS)).map(row).collect()
}
