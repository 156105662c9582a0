//! A vocabulary of phrases, each with a meaning, and the search for them in a passage.
//!
//! A vocabulary is a TOML table for each meaning, holding a comma-separated list for each
//! language. A word that ends in `*` is a stem. The longest phrase wins, so `account manager`
//! under one meaning keeps `account` from being found under another.

use alloc::collections::BTreeMap;
use core::ops::Range;

use serde::de::DeserializeOwned;

use super::{Passage, fold};
use crate::prelude::*;

/// Phrases are filed under this many bytes of their first word, so no stem may be shorter.
const KEY_LENGTH: usize = 3;

pub(crate) struct Lexicon<M> {
    folded: String,
    patterns: Vec<Pattern>,
    /// Sorted by key.
    phrases: Vec<Phrase<M>>,
    /// The first bytes of the phrases. Most of a table's words are figures, which begin none.
    openers: [bool; 256],
}

struct Phrase<M> {
    key: u32,
    meaning: M,
    patterns: Range<usize>,
}

struct Pattern {
    folded: Range<usize>,
    is_stem: bool,
}

fn key(word: &str) -> u32 {
    word.bytes().take(KEY_LENGTH).fold(0, |key, byte| key << 8 | u32::from(byte))
}

impl<M: Copy + Ord> Lexicon<M> {
    pub(crate) fn parse(vocabulary: &str) -> Self
    where
        M: DeserializeOwned,
    {
        let tables: BTreeMap<M, BTreeMap<String, String>> =
            toml::from_str(vocabulary).expect("a test reads each built-in vocabulary");
        Self::of(tables.into_iter().flat_map(|(meaning, languages)| {
            languages.into_values().map(move |list| (meaning, list))
        }))
    }

    /// From comma-separated lists.
    pub(crate) fn of(lists: impl Iterator<Item = (M, String)>) -> Self {
        let mut lexicon = Self {
            folded: String::new(),
            patterns: Vec::new(),
            phrases: Vec::new(),
            openers: [false; 256],
        };
        for (meaning, list) in lists {
            list.split(',').for_each(|phrase| lexicon.add(meaning, phrase));
        }
        lexicon.phrases.sort_by_key(|phrase| phrase.key);
        lexicon
    }

    fn add(&mut self, meaning: M, phrase: &str) {
        let first = self.patterns.len();
        fold::words(phrase, &mut self.folded, |written, folded| {
            self.patterns.push(Pattern { folded, is_stem: phrase[written.end..].starts_with('*') });
        });
        if let Some(pattern) = self.patterns.get(first) {
            let key = key(&self.folded[pattern.folded.clone()]);
            self.openers[usize::from(self.folded.as_bytes()[pattern.folded.start])] = true;
            self.phrases.push(Phrase { key, meaning, patterns: first..self.patterns.len() });
        }
    }

    pub(crate) fn find(&self, passage: &Passage) -> Terms<M> {
        let (mut terms, mut at) = (Vec::new(), 0);
        while at < passage.len() {
            if !passage.word(at).bytes().take(1).any(|byte| self.openers[usize::from(byte)]) {
                at += 1;
                continue;
            }
            let found: Vec<_> = self.starting_at(passage, at).collect();
            let end = found.iter().map(|term| term.words.end).max().unwrap_or(at + 1);
            terms.extend(found.into_iter().filter(|term| term.words.end == end));
            at = end;
        }
        terms.dedup();
        Terms(terms)
    }

    fn starting_at(&self, passage: &Passage, start: usize) -> impl Iterator<Item = Term<M>> {
        let key = key(passage.word(start));
        let first = self.phrases.partition_point(|phrase| phrase.key < key);
        let filed = self.phrases[first..].iter().take_while(move |phrase| phrase.key == key);
        let fits = move |(pattern, at): (&Pattern, usize)| {
            let (word, wanted) = (passage.word(at), &self.folded[pattern.folded.clone()]);
            let same = if pattern.is_stem { word.starts_with(wanted) } else { word == wanted };
            same && (at == start || !passage.opens_sentence(at))
        };
        filed
            .filter(move |phrase| {
                self.patterns[phrase.patterns.clone()].iter().zip(start..).all(fits)
            })
            .map(move |phrase| Term {
                meaning: phrase.meaning,
                words: start..start + phrase.patterns.len(),
            })
    }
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
