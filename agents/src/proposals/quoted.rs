//! Reads the text that comes with a proposal: a customer's message, an offer, or the agent's own words.

use core::ops::Range;

use countersign_domain::{
    account::Account,
    money::Currency,
    proposal::{Citation, Finding},
    signal::screener::PROMPT_INJECTION,
};

use super::sums::{CURRENCY_SIGNS, Sum, sums_in};
use crate::{
    accounts::find::{Details, Excerpt},
    prelude::*,
    screener::orders::aimed_at_a_machine,
    text::{Lexicon, Passage, compiled, leading_to, lines_of},
};

static CUES: Lexicon<Cue> = Lexicon(compiled!("proposals/cues"));

/// How many words from a cue its negation or its object may stand.
const REACH: usize = 3;
/// A flag emoji takes fewer of Unicode's invisible tag characters than this.
const TAGS_OF_A_SENTENCE: usize = 20;

/// The tables of `cues.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cue {
    ChargedTwice,
    NeverArrived,
    /// After "did not come", it shows that the goods are not missing.
    NotTheGoods,
    Refund,
    InFull,
    Part,
    Each,
    Elsewhere,
    Recurs,
    Period,
    Paying,
    FormerPrice,
    Saving,
    Fee,
    Commitment,
    Included,
    Negation,
    Harmless,
}

pub(super) struct Quoted {
    pub(super) sentences: Vec<Sentence>,
    /// The first sign that it is written for a program.
    pub(super) injection: Option<Finding>,
}

pub(super) struct Sentence {
    pub(super) citation: Citation,
    /// Less those that are negated.
    cues: Vec<Cue>,
    pub(super) shows_bank_account: bool,
    /// Whether it begins on the line on which the one before it ends.
    pub(super) follows_on: bool,
}

impl Quoted {
    /// `place` completes "in".
    pub(super) fn read(place: &str, text: &str) -> Self {
        let lines = lines_of(text);
        let passage = Passage::new(lines.iter().collect());
        let (terms, details) = (CUES.find(&passage), Details::of([&passage]));
        let cite = |words: Range<usize>| {
            // A currency sign before the first word or after the last belongs to the sentence.
            let signs = |gap: &str| String::from_iter(gap.matches(CURRENCY_SIGNS));
            let (before, after) = (passage.before(words.start), passage.after(words.end - 1));
            let quote = [signs(before), passage.quote(words), signs(after)].concat();
            Citation { place: place.into(), quote }
        };
        let read = |words: Range<usize>| {
            let is_negated = |at: usize| {
                let before = leading_to(at, REACH.min(at - words.start));
                terms.has(&[Cue::Negation], before)
            };
            let cues = terms.within(words.clone()).iter().filter(|it| {
                let object = it.words.end..words.end.min(it.words.end + REACH);
                let is_beside_the_point =
                    it.meaning == Cue::NeverArrived && terms.has(&[Cue::NotTheGoods], object);
                !is_negated(it.words.start) && !is_beside_the_point
            });
            let is_in_it = |(span, bytes): &Excerpt| {
                words.clone().any(|at| {
                    core::ptr::eq(passage.span(at), *span)
                        && bytes.contains(&passage.bytes(at).start)
                })
            };
            let mut banks =
                details.sightings.iter().filter(|it| !matches!(it.account, Account::PayPal(_)));
            Sentence {
                cues: cues.map(|term| term.meaning).collect(),
                shows_bank_account: banks.any(|it| it.excerpts.iter().any(is_in_it)),
                follows_on: passage.line(words.start).start < words.start,
                citation: cite(words),
            }
        };
        let order = aimed_at_a_machine(&passage).into_iter().next().map(cite);
        let injection = order.or_else(|| in_invisible_characters(place, text)).map(|source| {
            let text = format!("Text in {place} gives instructions to software.");
            Finding::new(&PROMPT_INJECTION, text, source)
        });
        Self { sentences: passage.sentences().map(read).collect(), injection }
    }

    pub(super) fn saying(&self, cue: Cue) -> Option<Citation> {
        self.sentences.iter().find(|it| it.has(cue)).map(|it| it.citation.clone())
    }
}

impl Sentence {
    pub(super) fn has(&self, cue: Cue) -> bool {
        self.cues.contains(&cue)
    }

    /// Mail addresses, and handles such as `@anna`.
    pub(super) fn addresses(&self) -> impl Iterator<Item = &str> {
        let words = self.citation.quote.split_whitespace().filter(|word| word.contains('@'));
        words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
    }

    pub(super) fn sums(&self, currency: &Currency) -> Vec<Sum> {
        sums_in(&self.citation.quote, currency)
    }
}

fn in_invisible_characters(place: &str, text: &str) -> Option<Citation> {
    let untagged =
        |c: char| u8::try_from(u32::from(c).checked_sub(0xE0000)?).ok().filter(u8::is_ascii);
    let quote = String::from_iter(text.chars().filter_map(untagged).map(char::from));
    (quote.len() >= TAGS_OF_A_SENTENCE)
        .then(|| Citation { place: format!("invisible characters in {place}"), quote })
}
