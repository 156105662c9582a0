//! Reads the text that comes with a proposal: a customer's message, an offer, or the agent's own words.

use core::ops::Range;

use countersign_domain::{
    account::Account,
    money::{Currency, Unpayable, typed_amount},
    proposal::{Citation, Finding},
    signal::screener::PROMPT_INJECTION,
};
use once_cell::sync::Lazy;
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::{
    accounts::find::{Details, Excerpt},
    prelude::*,
    screener::orders::aimed_at_a_machine,
    text::{Lexicon, Passage, leading_to, lines_of},
};

static CUES: Lazy<Lexicon<Cue>> = Lazy::new(|| Lexicon::parse(include_str!("cues.toml")));

/// How many words before a cue a negation may stand.
const NEGATION_REACH: usize = 3;
/// A flag emoji takes fewer of Unicode's invisible tag characters than this.
const TAGS_OF_A_SENTENCE: usize = 20;
const CURRENCY_SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];
/// Each sign and word, with those of PayPal's currencies that it can mean.
const CURRENCY_NAMES: [(&[&str], &str); 6] = [
    (&["$", "dollar"], "USD CAD AUD NZD SGD HKD MXN TWD BRL"),
    (&["€", "euro"], "EUR"),
    (&["£", "pound"], "GBP"),
    (&["¥", "yen"], "JPY CNY"),
    (&["₹", "rupee"], "INR"),
    (&["kr", "kronor", "kroner"], "SEK NOK DKK"),
];

/// The tables of `cues.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cue {
    ChargedTwice,
    NeverArrived,
    Refund,
    Elsewhere,
    Recurs,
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
}

pub(super) struct Sum {
    pub(super) amount: Decimal,
    /// Whether it is in another currency than the proposal.
    pub(super) is_foreign: bool,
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
                let before = leading_to(at, NEGATION_REACH.min(at - words.start));
                terms.has(&[Cue::Negation], before)
            };
            let cues = terms.within(words.clone()).iter().filter(|it| !is_negated(it.words.start));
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

    pub(super) fn addresses(&self) -> impl Iterator<Item = &str> {
        let words = self.citation.quote.split_whitespace().filter(|word| word.contains('@'));
        words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
    }

    /// Each figure that stands beside a currency, in every way that it can be read.
    pub(super) fn sums(&self, currency: &Currency) -> Vec<Sum> {
        let words = Vec::from_iter(self.citation.quote.split_whitespace());
        let read = |(at, word): (usize, &&str)| {
            // Its own sign says most, and then the word after it.
            let near = [Some(at), Some(at + 1), at.checked_sub(1)].into_iter().flatten();
            let named = near.filter_map(|at| names_currency(words.get(at)?, currency)).next();
            let amounts = match typed_amount(word.trim_matches(|c: char| !c.is_ascii_digit())) {
                Ok(amount) => vec![amount],
                Err(Unpayable::Ambiguous { whole, fraction }) => vec![whole, fraction],
                Err(_) => Vec::new(),
            };
            amounts.into_iter().filter_map(move |amount| Some(Sum { amount, is_foreign: !named? }))
        };
        words.iter().enumerate().flat_map(read).collect()
    }
}

/// `None` if the word names no currency, and otherwise whether it can be this one.
fn names_currency(word: &str, currency: &Currency) -> Option<bool> {
    let letters = String::from_iter(word.matches(char::is_alphabetic));
    if letters.parse::<Currency>().is_ok_and(|code| *code == letters || code == *currency) {
        return Some(letters.eq_ignore_ascii_case(currency));
    }
    let (sign, name) = (word.matches(CURRENCY_SIGNS).next(), letters.to_lowercase());
    let name = sign.unwrap_or(name.trim_end_matches('s'));
    let (_, codes) = CURRENCY_NAMES.iter().find(|(names, _)| names.contains(&name))?;
    Some(codes.contains(&**currency))
}

fn in_invisible_characters(place: &str, text: &str) -> Option<Citation> {
    let untagged =
        |c: char| u8::try_from(u32::from(c).checked_sub(0xE0000)?).ok().filter(u8::is_ascii);
    let quote = String::from_iter(text.chars().filter_map(untagged).map(char::from));
    (quote.len() >= TAGS_OF_A_SENTENCE)
        .then(|| Citation { place: format!("invisible characters in {place}"), quote })
}
