//! Requests to change bank details, as against promises and warnings that they never change.

use core::ops::Range;

use countersign_domain::{
    claim::Claim,
    message::Place,
    signal::accounts::{BANK_CHANGE_CONFIRMED, BANK_CHANGE_REQUEST},
};
use once_cell::sync::Lazy;
use serde::Deserialize;

use super::{find, judge::Shown};
use crate::{
    prelude::*,
    text::{Lexicon, Passage, Term, Terms, around, shortened},
};

static WORDING: Lazy<Lexicon<Meaning>> = Lazy::new(|| Lexicon::parse(include_str!("change.toml")));

/// How many words may stand between the details and the word for their change.
const DETAILS_REACH: usize = 8;
/// The same for a bare "account" or "bank", as in "changed our bank".
const ACCOUNT_REACH: usize = 1;
/// How far from a change its sentence is read, in words.
const SENTENCE_REACH: usize = 40;
/// How many words after a notice the account that it announces may start.
const ANNOUNCED_REACH: usize = 10;

/// How many words from a sentence a word of caution still makes it a warning.
const CAUTION_REACH: usize = 12;

/// The tables of `change.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Meaning {
    Details,
    Account,
    Changed,
    New,
    Qualifier,
    Closed,
    Assigned,
    Not,
    Never,
    But,
    And,
    That,
    Caution,
    Other,
}

/// One claim for the first request, and one for the first notice of a change already verified.
pub(super) fn requests(passages: &[Passage], shown: &[Shown]) -> impl Iterator<Item = Claim> {
    let (mut request, mut confirmed) = (None, None);
    let pays_as_before = !shown.is_empty() && shown.iter().all(|shown| shown.verified.is_some());
    for passage in passages {
        let wording = Wording::of(passage);
        for change in wording.terms.all().iter().filter(|term| wording.is_request(term)) {
            let sentence = passage.sentence_around(&change.words, SENTENCE_REACH);
            if pays_as_before && (wording.is_warning(change, &sentence) || wording.is_loose(change))
            {
                continue;
            }
            let (slot, signal, lead) = if wording.announces_verified(change, &sentence, shown) {
                (
                    &mut confirmed,
                    &BANK_CHANGE_CONFIRMED,
                    "A change to an account that is already verified is announced",
                )
            } else {
                (&mut request, &BANK_CHANGE_REQUEST, "We are asked to change where we pay")
            };
            slot.get_or_insert_with(|| {
                let text = format!("{lead}: “{}”.", shortened(&passage.quote(sentence.clone())));
                Claim::new(signal, text, find::cite(&passage.excerpts(sentence)))
            });
        }
    }
    request.into_iter().chain(confirmed)
}

pub(super) struct Wording<'p, 'a> {
    passage: &'p Passage<'a>,
    terms: Terms<Meaning>,
}

impl<'p, 'a> Wording<'p, 'a> {
    pub(super) fn of(passage: &'p Passage<'a>) -> Self {
        Self { passage, terms: WORDING.find(passage) }
    }

    fn is_request(&self, term: &Term<Meaning>) -> bool {
        let place = &self.passage.span(term.words.start).place;
        let is_history = matches!(place, Place::Body { quoted: true, .. } | Place::Link { .. });
        let is_change = match term.meaning {
            Meaning::Changed | Meaning::New | Meaning::Closed => {
                self.subjects(term).next().is_some()
            }
            meaning => meaning == Meaning::Assigned,
        };
        is_change && !is_history && !self.is_unsaid(&term.words)
    }

    /// The details that a change could be said of.
    fn subjects(&self, change: &Term<Meaning>) -> impl Iterator<Item = &Term<Meaning>> {
        let nearby = self.passage.sentence_around(&change.words, DETAILS_REACH + 1);
        self.terms.within(nearby).iter().filter(move |subject| {
            match (change.meaning, subject.meaning) {
                (Meaning::New, Meaning::Details | Meaning::Account) => {
                    let qualifies = |at| self.terms.has(&[Meaning::Qualifier], at..at + 1);
                    let mut between = change.words.end..subject.words.start;
                    between.start <= between.end && between.all(qualifies)
                }
                (Meaning::New, _) => false,
                (_, Meaning::Details) => self.are_linked(change, subject),
                (_, Meaning::Account) => {
                    change.gap_to(subject) <= ACCOUNT_REACH && self.are_linked(change, subject)
                }
                _ => false,
            }
        })
    }

    /// In "we are closed on Monday, and our bank details are below" the details are in a clause of
    /// their own. A notice of assignment is printed for years after it is verified.
    fn is_loose(&self, change: &Term<Meaning>) -> bool {
        let is_in_a_later_clause = |subject: &Term<Meaning>| {
            (change.words.end..=subject.words.start).any(|at| self.opens_clause(at))
        };
        change.meaning == Meaning::Assigned || self.subjects(change).all(is_in_a_later_clause)
    }

    /// False in "we have moved, but our bank details stay the same".
    fn are_linked(&self, change: &Term<Meaning>, subject: &Term<Meaning>) -> bool {
        let start = change.words.end.min(subject.words.end);
        let between = start..start + change.gap_to(subject);
        let is_parted =
            (between.start..=between.end).any(|at| self.passage.before(at).contains([';', '|']));
        !is_parted && !self.terms.has(&[Meaning::But], between) && !self.is_denied(&subject.words)
    }

    pub(super) fn is_unsaid(&self, change: &Range<usize>) -> bool {
        let before = self.passage.sentence_around(change, SENTENCE_REACH).start..change.start;
        let turn = self.terms.meaning(Meaning::But, before.clone()).last();
        let since_turn = turn.map_or(before.start, |turn| turn.words.end)..before.end;
        self.terms.has(&[Meaning::Never], since_turn) || self.is_denied(change)
    }

    fn is_denied(&self, words: &Range<usize>) -> bool {
        let sentence = self.passage.sentence_around(words, SENTENCE_REACH);
        let start = (sentence.start..=words.start).rev().find(|&at| self.opens_clause(at));
        // A long line that has no full stop may yet be followed by a new thought.
        let starts_afresh = |at: usize| {
            self.passage.ends_line(at - 1)
                && self.passage.written(at).starts_with(char::is_uppercase)
        };
        let end = (words.end..sentence.end).find(|&at| self.opens_clause(at) || starts_afresh(at));
        let clause = start.unwrap_or(sentence.start)..end.unwrap_or(sentence.end);
        self.terms.within(clause).iter().any(|it| match it.meaning {
            // "No. 1042" denies nothing.
            Meaning::Not => !self.passage.has_digit(it.words.end),
            meaning => meaning == Meaning::Never,
        })
    }

    fn opens_clause(&self, at: usize) -> bool {
        let gap = self.passage.before(at);
        let is_punctuated = gap.contains([',', ';', ':', '(', '–', '—']) || gap.contains(" - ");
        (is_punctuated && !self.terms.has(&[Meaning::That], at..at + 1))
            || self.terms.has(&[Meaning::And, Meaning::But], at..at + 1)
    }

    /// Warnings are worded in too many ways to list. Beside an invoice that pays as before, a
    /// change that is asked about, or spoken of among words of caution, is one.
    fn is_warning(&self, change: &Term<Meaning>, sentence: &Range<usize>) -> bool {
        let is_question = self.passage.after(sentence.end - 1).contains('?');
        change.meaning != Meaning::Closed
            && (is_question || self.terms.has(&[Meaning::Caution], around(sentence, CAUTION_REACH)))
    }

    /// Suppliers print "our new account is …" for months after we have verified it.
    fn announces_verified(
        &self,
        change: &Term<Meaning>,
        sentence: &Range<usize>,
        shown: &[Shown],
    ) -> bool {
        let end = self.passage.len().min(change.words.end + ANNOUNCED_REACH);
        let first_figure = (change.words.end..end).find(|&at| self.passage.has_digit(at));
        let is_cited =
            |shown: &Shown, at| shown.spans.iter().any(|it| it.id == self.passage.span(at).id);
        change.meaning == Meaning::New
            && !self.terms.has(&[Meaning::Closed], around(sentence, ANNOUNCED_REACH))
            && shown.iter().all(|shown| shown.verified.is_some())
            && first_figure.is_some_and(|at| shown.iter().any(|shown| is_cited(shown, at)))
    }
}
