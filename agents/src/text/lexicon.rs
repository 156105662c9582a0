//! A vocabulary of phrases, each with a meaning, and the search for them in a passage.
//!
//! A vocabulary is a TOML table for each meaning, holding a comma-separated list for each
//! language. A word that ends in `*` is a stem. The longest phrase wins, so `account manager`
//! under one meaning keeps `account` from being found under another.

use core::ops::Range;

use countersign_letters::head;

use super::{Passage, Table, table::Row};
use crate::prelude::*;

/// The search starts at the phrases with a word's first three bytes, so no stem may be shorter.
const SHORTEST_STEM: u64 = !(u64::MAX >> (3 * u8::BITS));

/// A key is a phrase's folded words, with a space between them and a `*` after a stem.
pub(crate) struct Lexicon<M: 'static>(pub(crate) Table<M>);

impl<M: Copy + Ord> Lexicon<M> {
    pub(crate) fn find(&self, passage: &Passage) -> Terms<M> {
        let (mut terms, mut at) = (Vec::new(), 0);
        while at < passage.len() {
            let (first, mut end) = (terms.len(), at + 1);
            for phrase in self.opening_as(passage.word(at)) {
                let Some(words) = place_of(phrase.key(), passage, at) else { continue };
                if words.end > end {
                    terms.truncate(first);
                    end = words.end;
                }
                terms.extend((words.end == end).then(|| Term { meaning: *phrase.value(), words }));
            }
            terms[first..].sort_unstable_by_key(|term| term.meaning);
            at = end;
        }
        terms.dedup();
        Terms(terms)
    }

    /// The phrases whose first word, as far as its head shows, is this word or a start of it.
    fn opening_as(&self, word: &str) -> impl Iterator<Item = Row<'_, M>> {
        let head = head(word);
        let may_open = move |row: &Row<M>| {
            let differing = row.head.to_be_bytes().get(row.bytes_shared_with(head)).copied();
            matches!(differing, None | Some(0 | b' ' | b'*'))
        };
        let rows = self.0.rows_from(head & SHORTEST_STEM);
        rows.take_while(move |row| row.head < head || may_open(row)).filter(may_open)
    }
}

/// The words that a phrase covers, if it begins at this one and stays in its sentence.
fn place_of(phrase: &str, passage: &Passage, start: usize) -> Option<Range<usize>> {
    let mut end = start;
    for wanted in phrase.as_bytes().split(|byte| *byte == b' ') {
        let word = passage.word(end).as_bytes();
        let same = wanted.strip_suffix(b"*").map_or(word == wanted, |stem| word.starts_with(stem));
        if !same || end > start && passage.opens_sentence(end) {
            return None;
        }
        end += 1;
    }
    Some(start..end)
}

/// A phrase where it was found.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Term<M> {
    pub(crate) meaning: M,
    pub(crate) words: Range<usize>,
}

impl<M> Term<M> {
    /// How many words stand between two terms.
    pub(crate) fn gap_to(&self, other: &Self) -> usize {
        let later_start = self.words.start.max(other.words.start);
        later_start.saturating_sub(self.words.end.min(other.words.end))
    }
}

/// The terms of one passage, in order.
pub(crate) struct Terms<M>(Vec<Term<M>>);

impl<M> FromIterator<Term<M>> for Terms<M> {
    fn from_iter<I: IntoIterator<Item = Term<M>>>(terms: I) -> Self {
        Self(terms.into_iter().collect())
    }
}

impl<M: Copy + PartialEq> Terms<M> {
    pub(crate) fn all(&self) -> &[Term<M>] {
        &self.0
    }

    /// The terms that touch these words.
    pub(crate) fn within(&self, words: Range<usize>) -> &[Term<M>] {
        let rest = &self.0[self.0.partition_point(|term| term.words.end <= words.start)..];
        &rest[..rest.partition_point(|term| term.words.start < words.end)]
    }

    pub(crate) fn meaning(&self, wanted: M, words: Range<usize>) -> impl Iterator<Item = &Term<M>> {
        self.within(words).iter().filter(move |term| term.meaning == wanted)
    }

    pub(crate) fn has(&self, wanted: &[M], words: Range<usize>) -> bool {
        self.within(words).iter().any(|term| wanted.contains(&term.meaning))
    }
}

/// The `count` words before this one.
pub(crate) fn leading_to(at: usize, count: usize) -> Range<usize> {
    at.saturating_sub(count)..at
}

/// These words, and `reach` more on each side.
pub(crate) fn around(words: &Range<usize>, reach: usize) -> Range<usize> {
    words.start.saturating_sub(reach)..words.end + reach
}
