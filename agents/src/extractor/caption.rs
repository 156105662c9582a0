//! Finds the words that say what a value is: before it, to its left or above it.

use super::{
    codes::{OWN_NUMBER, TITLES, is_cents},
    layout::{Layout, gap_across, gap_down},
    phrase::{Phrase, Snippet},
    vocabulary::{Label, Labels, VOCABULARY},
};
use crate::prelude::*;

const FEWEST_BOXES: usize = 3;
const MAX_CAPTION_TOKENS: usize = 16;
/// How many cells of figures may lie between an amount and the head of its row or column.
const MAX_CELLS_BETWEEN: usize = 6;
/// In ems.
const MAX_GAP_ABOVE: f32 = 2.6;
pub(super) const NEAR_ACROSS: f32 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    /// Just before the value, in its phrase.
    Inline,
    /// At the start of its phrase, with other figures between.
    Opening,
    Left,
    Above,
    /// At the head of its column, with other figures between.
    Column,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Caption<'a> {
    pub(super) words: Snippet<'a>,
    pub(super) side: Side,
}

impl Layout<'_> {
    /// The caption of a number or a date. Only words with one of the `telling` labels count.
    pub(super) fn caption<'s>(
        &'s self,
        value: Snippet<'s>,
        telling: Labels,
    ) -> Option<Caption<'s>> {
        let left = || {
            let line = self.left_of(value.phrase)?.whole();
            // A caption that is broken before its slash begins on the line above.
            let first_line = self.just_above(line).filter(|_| line.tokens()[0].is_any("/"));
            Some((lead_in(first_line.map_or(line, Phrase::whole).after()), Side::Left))
        };
        let above = || {
            let heading = self.heading(value, self.just_above(value)?);
            (!heading.has_digits()).then_some((heading, Side::Above))
        };
        choose(value, telling, left, above)
    }

    /// The caption of an amount, which may stand at the far end of a row or column of figures.
    pub(super) fn caption_in_table<'s>(
        &'s self,
        value: Snippet<'s>,
        telling: Labels,
    ) -> Option<Caption<'s>> {
        let has_words = |phrase: &Phrase| !phrase.whole().is_wordless();
        let left = || {
            let row = core::iter::successors(self.left_of(value.phrase), |cell| self.left_of(cell));
            let mut cells = row.take(MAX_CELLS_BETWEEN).filter(|cell| has_words(cell));
            Some((cells.find(|cell| !is_quantity(cell.whole(), telling))?.whole(), Side::Left))
        };
        let above = || self.column_heading(value);
        choose(value, telling, left, above)
    }

    /// The first words above a figure, past the other figures in its column.
    pub(super) fn column_heading<'s>(&'s self, value: Snippet<'s>) -> Option<(Snippet<'s>, Side)> {
        let column =
            core::iter::successors(self.just_above(value), |cell| self.just_above(cell.whole()));
        let mut cells = column.take(MAX_CELLS_BETWEEN).enumerate();
        let (between, head) = cells.find(|(_, cell)| !cell.whole().is_wordless())?;
        Some((self.heading(value, head), if between == 0 { Side::Above } else { Side::Column }))
    }

    fn just_above<'s>(&'s self, value: Snippet<'s>) -> Option<&'s Phrase<'s>> {
        let find = || self.find_just_above(value);
        if value.is_whole() { self.once(&value.phrase.memo.just_above, find) } else { find() }
    }

    fn find_just_above<'s>(&'s self, value: Snippet<'s>) -> Option<&'s Phrase<'s>> {
        let near = self.above(value).filter(|above| gap_down(above, value.phrase) < MAX_GAP_ABOVE);
        let is_over = |head: &&Phrase| head.at.rect.shared_width(value.rect()) > 0.0;
        near.filter(is_over).or_else(|| self.heading_of_box(value)).or(near)
    }

    /// In a form of boxes the heading stands top left and the figure bottom right, so that the
    /// figure is nearer to the next box's heading than to its own.
    fn heading_of_box<'s>(&'s self, value: Snippet<'s>) -> Option<&'s Phrase<'s>> {
        let cell = Some(value.phrase).filter(|cell| cell.whole().is_wordless())?;
        let mut earlier = self.phrases[..cell.index].iter().rev();
        let last = earlier.find(|it| !it.at.rect.shares_row(cell.at.rect))?;
        let headings: Vec<_> = self.row_of(last).chain([last]).collect();
        let to_the_left = headings.iter().filter(|it| it.at.rect.left < cell.at.rect.left);
        let head = *to_the_left.max_by(|a, b| a.at.rect.left.total_cmp(&b.at.rect.left))?;
        let is_strip = headings.len() >= FEWEST_BOXES
            && headings
                .iter()
                .all(|it| !it.whole().is_wordless() && !it.tokens.windows(3).any(is_cents));
        let is_free =
            self.left_of(cell).is_none_or(|other| other.at.rect.right <= head.at.rect.left);
        let is_near = head.at.page == cell.at.page && gap_down(head, cell) < MAX_GAP_ABOVE;
        (is_strip && is_free && is_near).then_some(head)
    }

    /// The part of a heading that is over this value. Headings set close together are one phrase.
    fn heading<'s>(&'s self, value: Snippet<'s>, head: &'s Phrase<'s>) -> Snippet<'s> {
        let is_under = |cell: &Phrase| cell.at.rect.shared_width(head.at.rect) > 0.0;
        let is_shared = self.row_of(value.phrase).any(is_under)
            || [value.before(), value.after()].iter().any(|rest| rest.has_digits());
        if !is_shared || head.tokens.iter().any(|token| token.is_any("/")) {
            return head.whole();
        }
        let rect = value.rect();
        let terms = head.terms.iter().map(|term| head.snippet(term.tokens.clone()));
        let over = terms.filter(|term| term.rect().shared_width(rect) > 0.0);
        over.reduce(|first, last| head.snippet(first.start..last.end)).unwrap_or(head.whole())
    }
}

fn choose<'s>(
    value: Snippet<'s>,
    telling: Labels,
    left: impl FnOnce() -> Option<(Snippet<'s>, Side)>,
    above: impl FnOnce() -> Option<(Snippet<'s>, Side)>,
) -> Option<Caption<'s>> {
    let tells = |(words, _): &(Snippet, Side)| words.labels().meets(telling);
    let own = [(lead_in(value), Side::Inline), (opening(value), Side::Opening)];
    let found = own.into_iter().find(tells).or_else(|| {
        if !value.before().is_wordless() && !is_weekday(value.before()) {
            return None;
        }
        match (left().filter(tells), above().filter(tells)) {
            // Far-off prose that happens to share the row yields to a clean heading.
            (Some(left), Some(above))
                if (is_loose(left.0, value) || is_kind_beside_number(left.0, above.0))
                    && above.1 == Side::Above
                    && above.0.strays() == 0 =>
            {
                Some(above)
            }
            (left, above) => left.or(above),
        }
    });
    found.map(|(words, side)| Caption { words, side })
}

/// A day's name is part of the date that follows it.
fn is_weekday(words: Snippet) -> bool {
    VOCABULARY.is_weekday(&words.key())
}

/// As in `500 kg`.
fn is_quantity(cell: Snippet, telling: Labels) -> bool {
    let words = cell.tokens().iter().filter(|token| token.is_word()).count();
    cell.tokens()[0].is_digits() && words == 1 && !cell.labels().meets(telling)
}

/// Under `Type` and `Number`, the `Invoice` to the left is a value, and no caption.
fn is_kind_beside_number(left: Snippet, above: Snippet) -> bool {
    let own_number = OWN_NUMBER.and(Labels::of(&[Label::Number]));
    left.phrase.whole().labels().meets(TITLES)
        && !left.labels().meets(own_number)
        && above.labels().meets(own_number)
}

fn is_loose(words: Snippet, value: Snippet) -> bool {
    words.strays() > 0
        && !words.ends_with(":")
        && gap_across(value.phrase, words.phrase) > NEAR_ACROSS
}

/// The words just before a value, back to the previous value or separator.
pub(super) fn lead_in(value: Snippet<'_>) -> Snippet<'_> {
    let phrase = value.phrase;
    let (mut start, mut has_word, mut in_rate) = (value.start, false, false);
    while start > value.start.saturating_sub(MAX_CAPTION_TOKENS) {
        let token = &phrase.tokens[start - 1];
        in_rate = token.is_any("%") || (in_rate && (token.is_digits() || token.is_any(".,")));
        if (token.is_digits() && !in_rate)
            || token.is_any(if has_word { ":;|•·" } else { ";•·" })
        {
            break;
        }
        has_word |= token.is_word() && !phrase.is_labelled(start - 1, Label::Currency);
        start -= 1;
    }
    // Letters that end the previous value are no part of the caption.
    let follows_digits = start > 0 && phrase.tokens[start - 1].is_digits();
    while follows_digits && start < value.start && phrase.joined(start).is_some() {
        start += 1;
    }
    phrase.snippet(start..value.start)
}

/// The words that a value's phrase opens with.
fn opening(value: Snippet<'_>) -> Snippet<'_> {
    let words = value.before().tokens().iter().take(MAX_CAPTION_TOKENS);
    value.phrase.snippet(0..words.take_while(|token| !token.is_digits()).count())
}
