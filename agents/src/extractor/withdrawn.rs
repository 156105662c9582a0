//! The bills that a mail calls cancelled or replaced.

use alloc::collections::BTreeMap;
use core::ops::Range;

use countersign_domain::{
    evidence::Cited,
    invoice::{Invoice, Kind},
    message::{Mail, Message},
    number::same_number,
};

use super::{
    codes::{MOST_BILLS_SPOKEN_OF, codes_in, may_be_a_bills_number},
    layout::Layout,
};
use crate::{
    prelude::*,
    text::{Lexicon, Passage, Term, Terms, compiled, leading_to},
};

static CUES: Lexicon<Cue> = Lexicon(compiled!("extractor/withdrawn"));

/// How many words may part a cue from its number: a date, a sum or a list of others.
const REACH: usize = 20;
/// How many may part a number from what it is the number of, or a verb from its "not".
const NEAR: usize = 4;

/// The names are the tables of `withdrawn.toml`, which explains them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cue {
    Cancelled,
    Replaced,
    Replaces,
    Successor,
    ThatBill,
    OtherThing,
    Aside,
    Request,
    Condition,
    Negation,
}

/// A code, and the place of its first word.
type Placed = (usize, Cited<String>);

/// A code that is no invoice's number does no harm, so any may be among them but the case's own.
pub fn withdrawn(message: &Message, invoice: &Invoice) -> Vec<Cited<String>> {
    // A letter's or a reminder's number is that of the bill that it is about.
    let number = invoice.invoice_number.as_ref().filter(|_| invoice.kind() == Kind::Invoice);
    let own = || number.into_iter().chain(&invoice.order_number);
    let mut numbers = Vec::from_iter(message.mails.iter().flat_map(in_mail));
    numbers.retain(|number| !own().any(|it| same_number(&it.value, &number.value)));
    numbers.truncate(MOST_BILLS_SPOKEN_OF);
    numbers
}

fn in_mail(mail: &Mail) -> Vec<Cited<String>> {
    let layout = Layout::of_mail(mail);
    let passage = Passage::new(layout.spans.clone());
    let cues = CUES.find(&passage);
    if !cues.all().iter().any(withdraws) {
        return Vec::new();
    }
    let codes = placed_codes(&layout, &passage);
    let within = |words: &Range<usize>| {
        let from = &codes[codes.partition_point(|(at, _)| *at < words.start)..];
        &from[..from.partition_point(|(at, _)| *at < words.end)]
    };
    let (mut meant, mut last_named) = (BTreeMap::new(), &[][..]);
    for words in passage.sentences() {
        let sentence = Sentence { passage: &passage, cues: &cues, codes: within(&words), words };
        for cue in sentence.withdrawals().take(MOST_BILLS_SPOKEN_OF) {
            let next = || within(&(cue.words.end..passage.len())).get(..1).unwrap_or_default();
            let named_nearby = if sentence.ends_in(':') { next() } else { last_named };
            meant.extend(sentence.meant_by(cue, named_nearby).map(|(at, code)| (*at, code)));
        }
        if !sentence.codes.is_empty() {
            last_named = sentence.codes;
        }
    }
    meant.into_values().cloned().collect()
}

fn withdraws(term: &Term<Cue>) -> bool {
    matches!(term.meaning, Cue::Cancelled | Cue::Replaced | Cue::Replaces)
}

fn placed_codes(layout: &Layout, passage: &Passage) -> Vec<Placed> {
    let codes = layout.phrases.iter().flat_map(codes_in).filter(may_be_a_bills_number);
    let starts = BTreeMap::from_iter(codes.map(|it| ((it.phrase.span.id, it.bytes().start), it)));
    let placed = |at| {
        let code = starts.get(&(passage.span(at).id, passage.bytes(at).start))?;
        Some((at, code.cite_text()))
    };
    (0..passage.len()).filter_map(placed).collect()
}

struct Sentence<'a> {
    passage: &'a Passage<'a>,
    cues: &'a Terms<Cue>,
    codes: &'a [Placed],
    words: Range<usize>,
}

impl<'a> Sentence<'a> {
    fn has(&self, wanted: Cue) -> bool {
        self.cues.has(&[wanted], self.words.clone())
    }

    fn ends_in(&self, mark: char) -> bool {
        self.passage.after(self.words.end - 1).contains(mark)
    }

    fn withdrawals(&self) -> impl Iterator<Item = &'a Term<Cue>> {
        let is_question = self.ends_in('?') && !self.has(Cue::Request);
        let is_hedged = is_question || self.has(Cue::Condition);
        let own = self.cues.within(self.words.clone()).iter();
        own.filter(move |cue| {
            let is_of_something_else = || {
                let next = cue.words.end..self.words.end.min(cue.words.end + 2);
                let mut objects = self.cues.meaning(Cue::OtherThing, next);
                objects.any(|it| self.follows(&[cue.meaning], it.words.start))
            };
            withdraws(cue)
                && !is_hedged
                && !self.follows(&[Cue::Negation], cue.words.start)
                && !is_of_something_else()
        })
    }

    /// "Please do not pay it" is about the one bill that is named nearby.
    fn meant_by(
        &self,
        cue: &Term<Cue>,
        named_nearby: &'a [Placed],
    ) -> impl Iterator<Item = &'a Placed> {
        let points_there = cue.meaning == Cue::Cancelled
            && (self.codes.len(), named_nearby.len()) == (0, 1)
            && self.has(Cue::ThatBill)
            && !self.has(Cue::OtherThing);
        let codes = if points_there { named_nearby } else { self.codes };
        codes.iter().filter(move |(at, _)| {
            at.abs_diff(cue.words.start) <= REACH
                && self.is_said_of(cue, *at)
                && !self.follows(&[Cue::OtherThing], *at)
                && !self.is_an_aside(cue, *at)
        })
    }

    /// In "the meeting about invoice 12 is cancelled" the verb is the meeting's. It is the invoice's
    /// again after a pause or a "which", as it is in "cancellation for invoice 12".
    fn is_an_aside(&self, cue: &Term<Cue>, code: usize) -> bool {
        let between = code..cue.words.start.max(code);
        let pauses = |at| {
            let gap = self.passage.after(at);
            gap.contains([',', ':', ';', '(', '–', '—']) || gap.contains(" -")
        };
        (code < cue.words.start || cue.meaning == Cue::Replaces)
            && self.follows(&[Cue::Aside], code)
            && !self.cues.has(&[Cue::Aside], self.words.start..self.words.start + 1)
            && !self.cues.has(&[Cue::ThatBill], between.clone())
            && !between.into_iter().any(pauses)
    }

    fn is_said_of(&self, cue: &Term<Cue>, code: usize) -> bool {
        let Range { start, end } = cue.words;
        match cue.meaning {
            Cue::Replaced => code < start,
            // In German the same verb may end the sentence, with both bills before it.
            Cue::Replaces if end < self.words.end => code >= end,
            // In "A cancels and replaces B", the second verb says which is which.
            _ if self.cues.has(&[Cue::Replaces], end..end + 2) => false,
            Cue::Cancelled if code < start => true,
            _ => {
                !self.follows(&[Cue::Successor, Cue::Replaced], code)
                    && !self.cues.has(&[Cue::OtherThing], leading_to(start, 1))
            }
        }
    }

    /// Whether one of these stands shortly before this word, with no code or comma in between.
    fn follows(&self, wanted: &[Cue], at: usize) -> bool {
        let is_break = |before: &usize| {
            self.passage.opens_sentence(before + 1)
                || self.passage.has_digit(*before)
                || self.passage.after(*before).contains([',', ';'])
        };
        let near = leading_to(at, NEAR);
        let start = near.clone().rfind(is_break).map_or(near.start, |before| before + 1);
        start < at && self.cues.has(wanted, start..at)
    }
}
