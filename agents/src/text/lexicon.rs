//! A vocabulary of phrases, each with a meaning, and the search for them in a passage.
//!
//! A vocabulary is a TOML table for each meaning, holding a comma-separated list for each
//! language. A word that ends in `*` is a stem. The longest phrase wins, so `account manager`
//! under one meaning keeps `account` from being found under another.

use alloc::collections::BTreeMap;
use core::ops::Range;

use serde::de::DeserializeOwned;

use super::{BYTES_IN_A_WORD, Passage, begin_alike, fold, head, narrow, widen};
use crate::prelude::*;

/// Phrases are filed under this many bytes of their first word, so no stem may be shorter.
const KEY_LENGTH: u32 = 3;

pub(crate) struct Lexicon<M> {
    folded: String,
    patterns: Vec<Pattern>,
    /// Sorted by key.
    phrases: Vec<Phrase<M>>,
    /// Each key once, with the place of its first phrase.
    index: Vec<(u32, usize)>,
    /// The first bytes of the phrases. Most of a table's words are figures, which begin none.
    openers: [bool; 256],
}

struct Phrase<M> {
    /// The [`head`] of its first pattern, and how many of its bytes a word must share. These rule
    /// out most phrases of a key without a look at their text.
    head: u64,
    shared: u8,
    meaning: M,
    patterns: Range<u32>,
}

struct Pattern {
    folded: Range<u32>,
    is_stem: bool,
}

fn key(head: u64) -> u32 {
    (head >> (u64::BITS - KEY_LENGTH * u8::BITS)) as u32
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
        let lists: Vec<_> = lists.collect();
        let bytes: usize = lists.iter().map(|(_, list)| list.len()).sum();
        let mut lexicon = Self {
            folded: String::with_capacity(bytes),
            patterns: Vec::with_capacity(bytes / BYTES_IN_A_WORD),
            phrases: Vec::with_capacity(bytes / BYTES_IN_A_WORD),
            index: Vec::new(),
            openers: [false; 256],
        };
        for (meaning, list) in lists {
            list.split(',').for_each(|phrase| lexicon.add(meaning, phrase));
        }
        lexicon.phrases.sort_by_key(|phrase| key(phrase.head));
        lexicon.index = lexicon.phrases.iter().map(|phrase| key(phrase.head)).zip(0..).collect();
        lexicon.index.dedup_by_key(|(key, _)| *key);
        lexicon
    }

    fn add(&mut self, meaning: M, phrase: &str) {
        let first = self.patterns.len();
        fold::words(phrase, &mut self.folded, |written, folded| {
            let is_stem = phrase[written.end..].starts_with('*');
            self.patterns.push(Pattern { folded: narrow(folded), is_stem });
        });
        if let Some(pattern) = self.patterns.get(first) {
            let word = &self.folded[widen(&pattern.folded)];
            let shared = if pattern.is_stem { word.len() } else { usize::MAX };
            self.openers[usize::from(word.as_bytes()[0])] = true;
            self.phrases.push(Phrase {
                head: head(word),
                shared: shared.try_into().unwrap_or(u8::MAX),
                meaning,
                patterns: narrow(first..self.patterns.len()),
            });
        }
    }

    pub(crate) fn find(&self, passage: &Passage) -> Terms<M> {
        let (mut terms, mut at) = (Vec::new(), 0);
        while at < passage.len() {
            let (word, first, mut end) = (passage.word(at), terms.len(), at + 1);
            if !word.bytes().take(1).any(|byte| self.openers[usize::from(byte)]) {
                at = end;
                continue;
            }
            for phrase in self.opening_as(word).filter(|it| self.fits(it, passage, at)) {
                let words = at..at + phrase.patterns.len();
                if words.end > end {
                    terms.truncate(first);
                    end = words.end;
                }
                terms.extend((words.end == end).then_some(Term { meaning: phrase.meaning, words }));
            }
            at = end;
        }
        terms.dedup();
        Terms(terms)
    }

    /// The phrases whose first bytes are this word's.
    fn opening_as(&self, word: &str) -> impl Iterator<Item = &Phrase<M>> {
        let head = head(word);
        let place = self.index.binary_search_by_key(&key(head), |(key, _)| *key);
        let filed = place.map_or(&[][..], |place| {
            let end = self.index.get(place + 1).map_or(self.phrases.len(), |next| next.1);
            &self.phrases[self.index[place].1..end]
        });
        filed.iter().filter(move |it| begin_alike(it.head, head, it.shared.into()))
    }

    fn fits(&self, phrase: &Phrase<M>, passage: &Passage, start: usize) -> bool {
        self.patterns[widen(&phrase.patterns)].iter().zip(start..).all(|(pattern, at)| {
            let (word, wanted) = (passage.word(at), &self.folded[widen(&pattern.folded)]);
            let same = if pattern.is_stem { word.starts_with(wanted) } else { word == wanted };
            same && (at == start || !passage.opens_sentence(at))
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
