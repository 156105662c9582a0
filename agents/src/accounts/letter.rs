//! Letters that may be about a change of bank, in words or a language that `change` does not know.
//!
//! An account gives a change away in any language. A letter without one has only its words, and
//! holding it delays no payment, so less is enough here.

use core::ops::Range;

use countersign_domain::{claim::Claim, message::Place, signal::accounts::POSSIBLE_BANK_CHANGE};
use once_cell::sync::Lazy;
use serde::Deserialize;

use super::{change::Wording, find};
use crate::{
    prelude::*,
    text::{Lexicon, Passage, Terms, shortened},
};

static TOPICS: Lazy<Lexicon<Topic>> = Lazy::new(|| Lexicon::parse(include_str!("letter.toml")));

/// A bank or an account, in scripts that join it to the words around it.
const JOINED_BANKS: [&str; 9] =
    ["银行", "銀行", "口座", "振込先", "은행", "계좌", "ธนาคาร", "بنك", "בנק"];
/// Anything shorter is a caption, and anything longer is small print.
const SENTENCE_WORDS: Range<usize> = 3..60;

/// The tables of `letter.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Topic {
    Bank,
    Paid,
    Departure,
    Familiar,
    Other,
}

pub(super) fn possible_change(passages: &[Passage]) -> Option<Claim> {
    passages.iter().find_map(|passage| {
        let letter = Letter { passage, terms: TOPICS.find(passage), wording: Wording::of(passage) };
        let (lead, words) = passage.sentences().find_map(|it| Some((letter.doubt(&it)?, it)))?;
        let words = words.take(SENTENCE_WORDS.end);
        let text = format!("{lead}: “{}”.", shortened(&passage.quote(words.clone())));
        Some(Claim::new(&POSSIBLE_BANK_CHANGE, text, find::cite(&passage.excerpts(words))))
    })
}

struct Letter<'p, 'a> {
    passage: &'p Passage<'a>,
    terms: Terms<Topic>,
    wording: Wording<'p, 'a>,
}

impl Letter<'_, '_> {
    fn doubt(&self, sentence: &Range<usize>) -> Option<&'static str> {
        let place = &self.passage.span(sentence.start).place;
        if matches!(place, Place::Body { quoted: true, .. } | Place::Link { .. }) {
            None
        } else if self.departs(sentence) {
            Some("The letter may be asking us to pay somewhere else")
        } else if self.names_bank_in_another_language(sentence) {
            Some("The letter speaks of a bank in words that could not be checked")
        } else {
            None
        }
    }

    fn departs(&self, sentence: &Range<usize>) -> bool {
        let mut departures = self.terms.meaning(Topic::Departure, sentence.clone());
        SENTENCE_WORDS.contains(&sentence.len())
            && self.terms.has(&[Topic::Bank, Topic::Paid], sentence.clone())
            && departures.any(|departure| !self.wording.is_unsaid(&departure.words))
    }

    fn names_bank_in_another_language(&self, sentence: &Range<usize>) -> bool {
        let written = || sentence.clone().map(|at| self.passage.written(at));
        // A name or an address is in capitals, and in no language.
        let in_lower_case = written().filter(|word| word.starts_with(char::is_lowercase)).count();
        let is_prose = SENTENCE_WORDS.contains(&sentence.len())
            && 2 * in_lower_case > sentence.len()
            && !sentence.clone().any(|at| self.passage.after(at) == "@");
        let is_unfamiliar = is_prose && !self.terms.has(&[Topic::Familiar], sentence.clone());
        let is_common_noun = |at: usize| {
            at == sentence.start || self.passage.written(at).starts_with(char::is_lowercase)
        };
        let mut banks = self.terms.meaning(Topic::Bank, sentence.clone());
        (is_unfamiliar && banks.any(|bank| is_common_noun(bank.words.start)))
            || written().any(|word| JOINED_BANKS.iter().any(|bank| word.contains(bank)))
    }
}
