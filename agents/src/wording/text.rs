//! One passage, cut into the sentences that are news.

use alloc::collections::BTreeSet;
use core::ops::Range;

use countersign_domain::message::Place;

use super::{
    Sentence,
    vocabulary::{self, Meaning},
};
use crate::{
    prelude::*,
    text::{Passage, Terms},
};

/// A longer run of words is read in pieces, which bounds the work that one can ask for.
const LONGEST_SENTENCE: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// A mail from outside.
    Mail,
    Colleague,
    /// A short document other than the bill.
    Letter,
    /// The bill itself, or small print.
    Print,
}

pub(super) struct Text<'a> {
    pub(super) passage: Passage<'a>,
    pub(super) terms: Terms<Meaning>,
    pub(super) origin: Origin,
    sentences: Vec<Range<usize>>,
    /// Every meaning in those sentences.
    said: BTreeSet<Meaning>,
}

impl<'a> Text<'a> {
    pub(super) fn new(passage: Passage<'a>, origin: Origin) -> Self {
        let is_news = |words: &Range<usize>| match &passage.span(words.start).place {
            Place::Header { name } => name.eq_ignore_ascii_case("Subject"),
            Place::Body { quoted, .. } => !quoted,
            Place::Link { .. } => false,
            Place::Page(_) | Place::Xml { .. } => true,
        };
        let pieces = |Range { start, end }: Range<usize>| {
            let starts = (start..end).step_by(LONGEST_SENTENCE);
            starts.map(move |start| start..end.min(start + LONGEST_SENTENCE))
        };
        let sentences: Vec<_> = passage.sentences().filter(is_news).flat_map(pieces).collect();
        let terms = vocabulary::find(&passage, &sentences);
        let said = terms.all().iter().map(|term| term.meaning).collect();
        Self { passage, terms, origin, sentences, said }
    }

    pub(super) fn sentences(&self) -> impl Iterator<Item = Sentence<'_>> {
        self.sentences.iter().map(|words| Sentence::new(self, words))
    }

    pub(super) fn says(&self, wanted: &[Meaning]) -> bool {
        wanted.iter().any(|meaning| self.said.contains(meaning))
    }
}
