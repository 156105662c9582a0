//! A sentence, with the little grammar that the rules need.

use core::ops::Range;

use countersign_domain::{
    digest::short_key,
    evidence::{Source, Sources},
    message::{Place, SpanId},
};

use super::{
    text::{Origin, Text},
    vocabulary::Meaning::{self, *},
};
use crate::{
    prelude::*,
    text::{Passage, Term, digits, leading_to, shortened},
};

/// How many words may stand between a negation and what it denies.
const DENIAL_REACH: usize = 6;
/// How many words before a noun its "our" or "your" may stand.
const OWNER_REACH: usize = 4;
/// How far a sentence's paragraph is read on each side, in words.
const CONTEXT_REACH: usize = 25;
/// A caption, a greeting or a line of a signature has no more words than this.
const LONGEST_LABEL: usize = 3;
/// Nor has "Please find the invoice attached" more than this.
const LONGEST_COVERING_NOTE: usize = 10;
const DIGITS_OF_A_PHONE: Range<usize> = 9..16;

#[derive(Clone, Copy)]
pub(crate) struct Sentence<'a> {
    pub(super) text: &'a Text<'a>,
    pub(super) words: &'a Range<usize>,
}

impl<'a> Sentence<'a> {
    pub(super) fn new(text: &'a Text<'a>, words: &'a Range<usize>) -> Self {
        Self { text, words }
    }

    pub(crate) fn quote(self) -> String {
        shortened(&self.passage().quote(self.words.clone()))
    }

    pub(crate) fn cite(self) -> Sources {
        let excerpts = self.passage().excerpts(self.words.clone()).into_iter();
        let sources = Sources::gather(excerpts.map(|(span, bytes)| span.cite_part(bytes)));
        sources.unwrap_or_else(|| Source::Message.into())
    }

    /// The same wherever it has the same words and figures.
    pub(crate) fn key(self) -> String {
        format!("{:016x}", short_key(self.passage().joined(self.words.clone())))
    }

    pub(super) fn spans(self) -> impl Iterator<Item = SpanId> {
        self.words.clone().map(move |at| self.passage().span(at).id)
    }

    pub(super) fn passage(self) -> &'a Passage<'a> {
        &self.text.passage
    }

    pub(super) fn origin(self) -> Origin {
        self.text.origin
    }

    pub(super) fn terms(self, wanted: &[Meaning]) -> impl Iterator<Item = &'a Term<Meaning>> {
        let all = self.text.terms.within(self.words.clone());
        all.iter().filter(|term| wanted.contains(&term.meaning))
    }

    pub(super) fn has(self, wanted: &[Meaning]) -> bool {
        self.has_in(self.words.clone(), wanted)
    }

    pub(super) fn has_in(self, words: Range<usize>, wanted: &[Meaning]) -> bool {
        self.text.terms.has(wanted, words)
    }

    pub(super) fn has_near(self, term: &Term<Meaning>, reach: usize, wanted: &[Meaning]) -> bool {
        self.terms(wanted).any(|other| other.gap_to(term) <= reach)
    }

    /// In this sentence, or close by in its paragraph.
    pub(super) fn has_around(self, wanted: &[Meaning]) -> bool {
        let (passage, Range { start, end }) = (self.passage(), self.words.clone());
        let is_break = |at: usize| match (&passage.span(at - 1).place, &passage.span(at).place) {
            (Place::Body { line, .. }, Place::Body { line: next, .. }) => next.abs_diff(*line) > 1,
            (Place::Page(_), Place::Page(_)) => false,
            _ => passage.ends_line(at - 1),
        };
        let (least, most) = (start.saturating_sub(CONTEXT_REACH), end + CONTEXT_REACH);
        let first = (least + 1..=start).rev().find(|&at| is_break(at)).unwrap_or(least);
        let last = (end..most.min(passage.len())).find(|&at| is_break(at)).unwrap_or(most);
        self.has_in(first..last, wanted)
    }

    pub(super) fn clause(self, term: &Term<Meaning>) -> Range<usize> {
        let start = (self.words.start..=term.words.start).rev().find(|&at| self.opens_clause(at));
        let end = (term.words.end..self.words.end).find(|&at| self.opens_clause(at));
        start.unwrap_or(self.words.start)..end.unwrap_or(self.words.end)
    }

    fn opens_clause(self, at: usize) -> bool {
        let passage = self.passage();
        let gap = if at > self.words.start { passage.after(at - 1) } else { "" };
        let is_punctuated = gap.contains([',', ';', ':', '(', '|', '–', '—']) && gap.len() > 1;
        // A long line of print that has no full stop may yet be followed by a new thought.
        let starts_afresh = self.origin() == Origin::Print
            && passage.line(at).start == at
            && passage.written(at).starts_with(char::is_uppercase);
        let word = at..at + 1;
        ((is_punctuated || gap.contains(" - ")) && !self.has_in(word.clone(), &[That]))
            || self.has_in(word, &[And, But])
            || starts_afresh
    }

    pub(super) fn is_denied(self, term: &Term<Meaning>) -> bool {
        self.denials(self.clause(term)).any(|not| not.gap_to(term) <= DENIAL_REACH)
    }

    pub(super) fn denials(self, words: Range<usize>) -> impl Iterator<Item = &'a Term<Meaning>> {
        // "No. 1042" denies nothing.
        let negations = self.text.terms.meaning(Not, words);
        negations.filter(move |not| !self.passage().has_digit(not.words.end))
    }

    /// The "our" or "your" that a noun belongs to.
    pub(super) fn owner(self, noun: &Term<Meaning>) -> Option<&'a Term<Meaning>> {
        let start = leading_to(noun.words.start, OWNER_REACH).start.max(self.clause(noun).start);
        let before = self.text.terms.within(start..noun.words.end).iter().rev();
        // In "your payment to the account", "your" is the payment's.
        let mut before = before.take_while(|it| it.words == noun.words || it.meaning != Payment);
        before.find(|term| matches!(term.meaning, Our | Your))
    }

    pub(super) fn asks(self) -> bool {
        self.has(&[Ask, Please])
    }

    pub(super) fn is_question(self) -> bool {
        self.passage().after(self.words.end - 1).contains('?')
    }

    pub(crate) fn is_subject(self) -> bool {
        matches!(self.passage().span(self.words.start).place, Place::Header { .. })
    }

    pub(super) fn is_in_a_known_language(self) -> bool {
        self.has(&[Common, Our, We, Please]) && !self.has(&[Unfamiliar])
    }

    pub(super) fn is_disclaimer(self) -> bool {
        self.has(&[Disclaimer])
    }

    /// A caption, a name or an address, as a signature is made of.
    pub(super) fn is_label(self) -> bool {
        let is_lower_case =
            |&at: &usize| self.passage().written(at).starts_with(char::is_lowercase);
        let has_grammar = self.has(&[Our, We, Ask, Please]);
        let in_lower_case = self.words.clone().filter(is_lower_case).count();
        !has_grammar && (self.words.len() <= LONGEST_LABEL || 3 * in_lower_case < self.words.len())
    }

    /// A label, or a note that only says that the bill is attached.
    pub(super) fn is_formula(self) -> bool {
        let covers = self.words.len() <= LONGEST_COVERING_NOTE
            && self.has(&[Shown])
            && self.has(&[Bill])
            && !self.has(&[But, And, Not]);
        covers || self.words.len() <= LONGEST_LABEL || self.is_label()
    }

    pub(super) fn has_amount(self) -> bool {
        let passage = self.passage();
        let is_priced = |at: usize| {
            [passage.before(at), passage.after(at)].iter().any(|it| it.contains(['£', '$', '€']))
                || self.has_in(at.saturating_sub(1)..at + 2, &[Currency])
        };
        let is_sum = |at| digits(passage.word(at)).contains(|digit| digit != '0');
        self.words.clone().any(|at| is_sum(at) && is_priced(at))
    }

    pub(super) fn has_phone_number(self) -> bool {
        let passage = self.passage();
        let words: Vec<usize> = self.words.clone().collect();
        let mut runs = words.chunk_by(|&a, &b| passage.is_number(a) && passage.is_number(b));
        runs.any(|run| {
            let number = digits(&passage.joined(run.iter().copied()));
            passage.is_number(run[0]) && DIGITS_OF_A_PHONE.contains(&number.len())
        })
    }
}
