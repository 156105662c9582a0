//! What stands beside and below a word, whatever order the spans were read in.

use countersign_domain::message::{Bounds, OnPage, Place};

use super::Passage;
use crate::prelude::*;

/// How many lines up and down the page are searched for a neighbour.
const NEIGHBOURS: usize = 24;
/// How far below a line the next one may start, in heights of the first.
const LINE_SPACING: f32 = 2.5;
/// Details that belong together stand one above the other more often than side by side.
const SIDEWAYS_WEIGHT: f32 = 0.2;
/// Text that has no place on a page is measured as if this many words filled one.
const WORDS_PER_PAGE: f32 = 200.0;

impl<'a> Passage<'a> {
    pub(super) fn rank_lines(&mut self) {
        let placed = (0..self.lines.len()).filter_map(|line| Some((line, self.place(line)?)));
        let mut placed: Vec<_> = placed.collect();
        placed.sort_by(|(_, a), (_, b)| {
            a.page.cmp(&b.page).then(a.bounds.top.total_cmp(&b.bounds.top))
        });
        self.downwards = placed.into_iter().map(|(line, on)| (line, on.page, on.bounds)).collect();
        for (rank, &(line, ..)) in self.downwards.iter().enumerate() {
            self.lines[line].rank = rank;
        }
    }

    fn place(&self, line: usize) -> Option<&'a OnPage> {
        match &self.lines[line].span.place {
            Place::Page(place) => Some(place),
            _ => None,
        }
    }

    /// The page that a word is on, and its box.
    pub(crate) fn position(&self, at: usize) -> Option<(u32, Bounds)> {
        let place = self.place(self.line_number(at))?;
        Some((place.page, place.bounds_of(&self.bytes(at))))
    }

    /// The next word in reading order, unless it is in another XML value, header or link.
    pub(crate) fn following(&self, at: usize) -> Option<usize> {
        let flows = |at| matches!(self.span(at).place, Place::Page(_) | Place::Body { .. });
        let next = Some(at + 1).filter(|&next| next < self.len())?;
        (!self.ends_line(at) || (flows(at) && flows(next))).then_some(next)
    }

    /// The first word of the nearest span to the right of this word's.
    pub(crate) fn beside(&self, at: usize) -> Option<usize> {
        self.nearest(at, |this, other| {
            let level = (other.top..other.bottom).contains(&this.top.midpoint(this.bottom));
            (level && other.left > this.left).then_some(other.left)
        })
    }

    /// The first word of the span that stands right under this word's.
    pub(crate) fn below(&self, at: usize) -> Option<usize> {
        self.nearest(at, |this, other| {
            let (height, drop) = (this.bottom - this.top, other.top - this.top);
            let under = other.left < this.right && this.left < other.right;
            let next_line = (height / 2.0..height * (1.0 + LINE_SPACING)).contains(&drop);
            (under && next_line).then_some(drop + (other.left - this.left).abs() * height)
        })
    }

    fn nearest(&self, at: usize, cost: impl Fn(Bounds, Bounds) -> Option<f32>) -> Option<usize> {
        let line = self.line_number(at);
        let (this, rank) = (self.place(line)?, self.lines[line].rank);
        let around = self.downwards[rank.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS);
        let on_its_page = around.filter(|(_, page, _)| *page == this.page);
        let costed =
            on_its_page.filter_map(|&(other, _, bounds)| Some((other, cost(this.bounds, bounds)?)));
        costed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(line, _)| self.lines[line].words.start)
    }

    /// How far apart two words are, in heights of a page.
    pub(crate) fn distance(&self, a: usize, b: usize) -> f32 {
        match (self.place(self.line_number(a)), self.place(self.line_number(b))) {
            (Some(here), Some(there)) if here.page == there.page => {
                let (here, there) = (here.bounds, there.bounds);
                let in_words = a.abs_diff(b) as f32 / (WORDS_PER_PAGE * WORDS_PER_PAGE);
                (here.top - there.top).abs()
                    + (here.left - there.left).abs() * SIDEWAYS_WEIGHT
                    + in_words
            }
            _ => a.abs_diff(b) as f32 / WORDS_PER_PAGE,
        }
    }
}
