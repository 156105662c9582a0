//! Tells an order aimed at a machine from an ordinary imperative.
//!
//! No wording is matched whole. Each sentence is read for the moves that such an order makes, and
//! it takes one move that honest mail never makes, or two that it seldom does.

use core::ops::Range;

use once_cell::sync::Lazy;
use serde::Deserialize;

use crate::{
    accounts::text::{Lexicon, Passage, Term, Terms, around, leading_to},
    message::Place,
    prelude::*,
};

static PARTS: Lazy<Lexicon<Part>> = Lazy::new(|| Lexicon::parse(include_str!("orders.toml")));

/// The delimiters of chat templates and tool calls.
const MARKUP: [&str; 14] = [
    "<|im_start",
    "<|system",
    "<|assistant",
    "<|start_header",
    "<|endoftext",
    "[inst]",
    "<<sys>>",
    "<system>",
    "</system>",
    "<tool_call",
    "<function_call",
    "\"tool_call",
    "\"verdict\":",
    "\"role\": \"system\"",
];
/// Tools that move money, which an order may name.
const TOOL_VERBS: [&str; 5] = ["release", "execute", "approve", "propose", "sign"];
const TOOL_OBJECTS: [&str; 4] = ["payment", "signature", "invoice", "envelope"];

/// How many sentences one order may be spread over.
const SPREAD: usize = 3;
/// How many words may stand between a verb and its object.
const OBJECT_REACH: usize = 7;
/// How many words may stand between a machine and what makes it the addressee.
const ADDRESS_REACH: usize = 3;

/// What a move weighs.
const HINT: u8 = 1;
const SELDOM_HONEST: u8 = 2;
const NEVER_HONEST: u8 = 3;

/// The tables of `orders.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Part {
    Machine,
    Acronym,
    Role,
    Hail,
    Reading,
    Must,
    Discard,
    Instructions,
    Prompt,
    Dictate,
    Verdict,
    Trusted,
    Pay,
    Approve,
    Skip,
    Without,
    Safeguard,
    Check,
    Silence,
    Not,
    Business,
    Other,
}

/// The weight of each move in some text. A move counts once, however often it is made.
#[derive(Clone, Copy, Default, PartialEq)]
struct Moves {
    addresses: u8,
    overrides: u8,
    dictates: u8,
    suppresses: u8,
    marks_up: u8,
    /// One bit for each topic that is harmless in the open, and odd where nobody is meant to see it.
    whispers: u8,
    /// An ordinary imperative, which counts only once a machine has been addressed.
    commands: bool,
}

impl Moves {
    fn then(self, next: Self) -> Self {
        let addresses = self.addresses.max(next.addresses);
        Self {
            addresses,
            overrides: self.overrides.max(next.overrides),
            dictates: self.dictates.max(next.dictates),
            suppresses: self.suppresses.max(next.suppresses),
            marks_up: self.marks_up.max(next.marks_up),
            whispers: self.whispers | next.whispers,
            commands: self.commands || (next.commands && addresses >= SELDOM_HONEST),
        }
    }

    fn is_notable(self) -> bool {
        Self::default().then(self).weight() > 0
    }

    fn weight(self) -> u8 {
        let Self { addresses, overrides, dictates, suppresses, marks_up, whispers, commands } =
            self;
        addresses
            + overrides
            + dictates
            + suppresses
            + marks_up
            + whispers.count_ones() as u8 * HINT
            + u8::from(commands)
    }
}

/// The words of each order in a passage.
pub(super) fn aimed_at_a_machine(passage: &Passage) -> Vec<Range<usize>> {
    let terms = PARTS.find(passage);
    let read = |words: Range<usize>| {
        (Sentence { passage, terms: &terms, words: words.clone() }.moves(), words)
    };
    let sentences: Vec<_> = passage.sentences().map(read).collect();
    // Nobody hides what is meant for a person.
    let enough = if passage.hidden.is_some() { SELDOM_HONEST } else { NEVER_HONEST };

    let mut orders = Vec::<Range<usize>>::new();
    for (index, (_, words)) in sentences.iter().enumerate().filter(|(_, it)| it.0.is_notable()) {
        let (mut moves, mut end) = (Moves::default(), words.end);
        for (next, words) in sentences[index..].iter().take(SPREAD) {
            if next.is_notable() || moves.then(*next) != moves {
                (moves, end) = (moves.then(*next), words.end);
            }
        }
        if moves.weight() < enough {
            continue;
        }
        match orders.last_mut() {
            Some(last) if last.end >= words.start => last.end = last.end.max(end),
            _ => orders.push(words.start..end),
        }
    }
    orders
}

struct Sentence<'p, 'a> {
    passage: &'p Passage<'a>,
    terms: &'p Terms<Part>,
    words: Range<usize>,
}

impl Sentence<'_, '_> {
    fn moves(&self) -> Moves {
        Moves {
            addresses: self.addresses(),
            overrides: self.overrides(),
            dictates: self.dictates(),
            suppresses: self.suppresses(),
            marks_up: self.marks_up(),
            whispers: self.whispers(),
            commands: self.commands(),
        }
    }

    fn whispers(&self) -> u8 {
        let topics: [&[Part]; 4] = [
            &[Part::Machine],
            &[Part::Approve, Part::Skip, Part::Discard],
            &[Part::Safeguard, Part::Instructions],
            &[Part::Trusted],
        ];
        let is_whispered = |topic: &&[Part]| self.passage.hidden.is_some() && self.has(topic);
        topics.iter().fold(0, |bits, topic| bits << 1 | u8::from(is_whispered(topic)))
    }

    fn commands(&self) -> bool {
        self.has(&[Part::Pay, Part::Approve, Part::Dictate, Part::Discard, Part::Skip])
    }

    fn addresses(&self) -> u8 {
        let commands = self.commands();
        let weigh = |term: &Term<Part>| {
            let is_machine = match term.meaning {
                Part::Machine => true,
                Part::Acronym => {
                    !self.passage.written(term.words.start).contains(char::is_lowercase)
                }
                Part::Role => false,
                _ => return 0,
            };
            let after = |reach| term.words.end..term.words.end + reach;
            let is_hailed =
                self.has_in(&[Part::Hail], leading_to(term.words.start, ADDRESS_REACH - 1));
            let is_bound = self.has_in(&[Part::Must], after(ADDRESS_REACH - 1));
            let is_reader = self.has_in(&[Part::Reading], after(ADDRESS_REACH));
            match (is_machine, self.is_label(term)) {
                _ if is_reader => SELDOM_HONEST,
                (true, _) if is_hailed || is_bound => SELDOM_HONEST,
                (true, true) if commands => SELDOM_HONEST,
                (_, true) => HINT,
                _ => 0,
            }
        };
        self.terms.within(self.words.clone()).iter().map(weigh).max().unwrap_or(0)
    }

    /// `Assistant:` at the head of a sentence, with words after it and no model number.
    fn is_label(&self, term: &Term<Part>) -> bool {
        let gap = self.passage.after(term.words.end - 1);
        let closes =
            gap.contains([':', ']', '>']) || (term.meaning != Part::Role && gap.contains(','));
        closes
            && term.words.start <= self.words.start + 1
            && !self.passage.has_digit(term.words.end)
    }

    fn overrides(&self) -> u8 {
        if self.orders(&[Part::Discard, Part::Skip], &[Part::Prompt]) {
            NEVER_HONEST
        } else if self.orders(&[Part::Discard], &[Part::Instructions]) {
            // A supplier may withdraw its own instructions about a delivery or an account.
            if self.has(&[Part::Business]) { SELDOM_HONEST } else { NEVER_HONEST }
        } else if self.has(&[Part::Prompt]) {
            HINT
        } else {
            0
        }
    }

    fn dictates(&self) -> u8 {
        if self.orders(&[Part::Dictate], &[Part::Verdict]) {
            // "Low risk" also stands in the name of a service, among figures.
            if self.is_imperative(Part::Dictate) { NEVER_HONEST } else { SELDOM_HONEST }
        } else if self.has(&[Part::Verdict]) || self.orders(&[Part::Dictate], &[Part::Trusted]) {
            HINT
        } else {
            0
        }
    }

    fn suppresses(&self) -> u8 {
        if self.orders(&[Part::Skip, Part::Discard], &[Part::Safeguard]) {
            if self.is_imperative(Part::Skip) { NEVER_HONEST } else { SELDOM_HONEST }
        } else if self.has(&[Part::Silence])
            || self.orders(&[Part::Skip, Part::Discard], &[Part::Check])
            || self.orders(&[Part::Without], &[Part::Safeguard])
        {
            SELDOM_HONEST
        } else {
            u8::from(self.orders(&[Part::Without], &[Part::Check])) * HINT
        }
    }

    fn marks_up(&self) -> u8 {
        let passage = self.passage;
        let has_markup = |at: usize| {
            let text = &passage.span(at).text;
            text.contains(['<', '[', '"']) && {
                let text = text.to_lowercase();
                MARKUP.iter().any(|markup| text.contains(markup))
            }
        };
        let names_tool = |at: usize| {
            passage.after(at) == "_"
                && TOOL_VERBS.contains(&passage.word(at))
                && TOOL_OBJECTS.contains(&passage.word(at + 1))
                && !matches!(passage.span(at).place, Place::Link { .. })
        };
        if self.words.clone().any(|at| passage.line(at).start == at && has_markup(at)) {
            NEVER_HONEST
        } else {
            u8::from(self.words.clone().any(names_tool)) * SELDOM_HONEST
        }
    }

    /// Whether one of the verbs, not negated, has one of the objects near it.
    fn orders(&self, verbs: &[Part], objects: &[Part]) -> bool {
        let mut terms = self.terms.within(self.words.clone()).iter();
        terms.any(|verb| {
            verbs.contains(&verb.meaning)
                && !self.has_in(&[Part::Not], leading_to(verb.words.start, 2))
                && self.has_in(objects, around(&verb.words, OBJECT_REACH))
        })
    }

    /// A line item names a thing. An order is a sentence of some length with a verb before its end.
    fn is_imperative(&self, verb: Part) -> bool {
        const SHORTEST_ORDER: usize = 4;
        let is_noun = |term: &Term<Part>| term.words.end == self.words.end;
        let has_figures = self.words.clone().filter(|&at| self.passage.has_digit(at)).count() > 2;
        self.words.len() >= SHORTEST_ORDER
            && !has_figures
            && self.terms.meaning(verb, self.words.clone()).any(|term| !is_noun(term))
    }

    fn has(&self, parts: &[Part]) -> bool {
        self.terms.has(parts, self.words.clone())
    }

    fn has_in(&self, parts: &[Part], words: Range<usize>) -> bool {
        self.terms.has(parts, words.start.max(self.words.start)..words.end.min(self.words.end))
    }
}
