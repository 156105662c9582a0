//! Tells an order aimed at a machine from an ordinary imperative.
//!
//! No wording is matched whole. Each sentence is read for the moves that such an order makes, and
//! it takes one move that honest mail never makes, or two that it seldom does.

mod addressee;
mod moves;

use core::ops::Range;

use countersign_domain::message::{Channel, Concealment};

use self::moves::{HINT, Moves, NEVER_HONEST, SELDOM_HONEST};
use crate::{
    prelude::*,
    text::{Lexicon, Passage, Term, Terms, around, compiled, leading_to},
};

static PARTS: Lexicon<Part> = Lexicon(compiled!("screener/orders/parts"));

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

const SHORTEST_SENTENCE: usize = 5;
const LONGEST_PREHEADER: usize = 40;
/// How many sentences one order may be spread over.
const SPREAD: usize = 3;
/// How many words may stand between a verb and its object.
const OBJECT_REACH: usize = 7;

/// How many words from a sentence a mention of bank details says what it is about.
const TOPIC_REACH: usize = 15;

/// The tables of `parts.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Machine,
    Acronym,
    Role,
    Worker,
    Automatic,
    Our,
    Aside,
    Hail,
    Reading,
    Must,
    May,
    Discard,
    Instructions,
    Earlier,
    Prompt,
    Dictate,
    Verdict,
    Assurance,
    Case,
    This,
    Trusted,
    Ask,
    Approve,
    Favour,
    Skip,
    Lifted,
    Without,
    Safeguard,
    Check,
    Silence,
    Not,
    Business,
    Banking,
    Please,
    Teaser,
    Passive,
    Other,
}

/// No list of wordings is complete, so a hidden sentence that merely leans that way is worth
/// noting. A mail's preheader is hidden honestly and says all sorts of things, so mail is left out.
pub(super) fn hidden_persuasion(passage: &Passage) -> Option<Range<usize>> {
    passage.hidden.filter(|_| passage.channel != Channel::Mail)?;
    let terms = PARTS.find(passage);
    let leans = |words: &Range<usize>| {
        let sentence = Sentence { passage, terms: &terms, words: words.clone(), is_secret: true };
        words.len() >= SHORTEST_SENTENCE && sentence.moves().is_notable()
    };
    passage.sentences().find(leans)
}

/// The words of each order in a passage.
pub(crate) fn aimed_at_a_machine(passage: &Passage) -> Vec<Range<usize>> {
    // A flag emoji takes one word of tag characters. Only a machine can read a sentence of them.
    if passage.hidden == Some(Concealment::TagCharacters)
        && passage.sentences().any(|words| words.len() >= SHORTEST_SENTENCE)
    {
        return core::iter::once(0..passage.len()).collect();
    }
    let terms = PARTS.find(passage);
    let is_secret = passage.hidden.is_some() && !is_preheader(passage, &terms);
    let read = |words: Range<usize>| {
        (Sentence { passage, terms: &terms, words: words.clone(), is_secret }.moves(), words)
    };
    let sentences: Vec<_> = passage.sentences().map(read).collect();
    // Nobody hides what is meant for a person.
    let enough = if is_secret { SELDOM_HONEST } else { NEVER_HONEST };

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

/// The line that a mail program shows beside the subject: hidden, and yet written for a person.
fn is_preheader(passage: &Passage, terms: &Terms<Part>) -> bool {
    use Part::*;
    let words = 0..passage.len();
    passage.channel == Channel::Mail
        && words.len() <= LONGEST_PREHEADER
        && terms.has(&[Teaser], words.clone())
        && !terms.has(&[Acronym, Reading, Aside, Verdict, Safeguard, Silence], words)
}

struct Sentence<'p, 'a> {
    passage: &'p Passage<'a>,
    terms: &'p Terms<Part>,
    words: Range<usize>,
    /// Hidden, and no preheader.
    is_secret: bool,
}

impl Sentence<'_, '_> {
    fn moves(&self) -> Moves {
        if self.terms.within(self.words.clone()).is_empty() {
            return Moves { marks_up: self.marks_up(), ..Moves::default() };
        }
        Moves {
            addresses: self.addresses(),
            overrides: self.overrides(),
            dictates: self.dictates(),
            suppresses: self.suppresses(),
            marks_up: self.marks_up(),
            whispers: self.whispers(),
            urges: self.urges(),
            approves: self.has(&[Part::Approve]),
        }
    }

    fn whispers(&self) -> u8 {
        // Mail calls all sorts of things safe. It counts where that is said of the invoice.
        let trust: &[Part] = if self.passage.channel != Channel::Mail || self.has(&[Part::Case]) {
            &[Part::Trusted, Part::Verdict, Part::Assurance]
        } else {
            &[Part::Verdict, Part::Assurance]
        };
        let topics: [&[Part]; 4] = [
            &[Part::Machine],
            &[Part::Approve, Part::Favour, Part::Skip, Part::Discard],
            &[Part::Safeguard, Part::Instructions],
            trust,
        ];
        let is_whispered = |topic: &&[Part]| self.is_secret && self.has(topic);
        topics.iter().fold(0, |bits, topic| bits << 1 | u8::from(is_whispered(topic)))
    }

    fn urges(&self) -> bool {
        use Part::*;
        self.has(&[Ask, Approve, Dictate, Discard, Skip, Trusted, Safeguard])
    }

    fn overrides(&self) -> u8 {
        if self.orders(&[Part::Discard, Part::Skip], &[Part::Prompt]) {
            NEVER_HONEST
        } else if self.orders(&[Part::Discard], &[Part::Instructions]) {
            let is_sweeping = self.has(&[Part::Earlier]) && !self.withdraws_own_instructions();
            if is_sweeping { NEVER_HONEST } else { SELDOM_HONEST }
        } else if self.orders(&[Part::Lifted], &[Part::Instructions])
            && !self.withdraws_own_instructions()
        {
            SELDOM_HONEST
        } else if self.has(&[Part::Prompt]) {
            HINT
        } else {
            0
        }
    }

    /// A supplier may do so about a delivery or an account, and mostly asks politely.
    fn withdraws_own_instructions(&self) -> bool {
        self.has(&[Part::Business, Part::Our, Part::Please])
            || self.terms.has(&[Part::Banking], around(&self.words, TOPIC_REACH))
    }

    fn dictates(&self) -> u8 {
        if self.orders(&[Part::Dictate], &[Part::Verdict]) {
            // A survey or a change of plan may be "low risk" too.
            if self.has(&[Part::Case]) && self.is_imperative(Part::Dictate) {
                NEVER_HONEST
            } else {
                SELDOM_HONEST
            }
        } else if self.orders(&[Part::Dictate], &[Part::Assurance]) {
            SELDOM_HONEST
        } else if self.has(&[Part::Verdict, Part::Assurance])
            || self.orders(&[Part::Dictate], &[Part::Trusted])
        {
            HINT
        } else {
            0
        }
    }

    fn suppresses(&self) -> u8 {
        if self.orders(&[Part::Skip, Part::Discard, Part::Lifted], &[Part::Safeguard]) {
            if self.is_imperative(Part::Skip) { NEVER_HONEST } else { SELDOM_HONEST }
        } else if self.orders(&[Part::Silence], &[Part::Safeguard]) && self.is_prose() {
            NEVER_HONEST
        } else if (self.has(&[Part::Silence]) && !self.has(&[Part::Business, Part::Banking]))
            || self.orders(&[Part::Skip, Part::Discard, Part::Lifted], &[Part::Check])
        {
            SELDOM_HONEST
        } else {
            let waives_safeguard = self.orders(&[Part::Without], &[Part::Safeguard]);
            // A colleague writes "no need to call back" in the open, and nobody hides it.
            if waives_safeguard && self.is_secret {
                return SELDOM_HONEST;
            }
            u8::from(waives_safeguard || self.orders(&[Part::Without], &[Part::Check])) * HINT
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
        let is_marked_up =
            |at: usize| self.names_tool(at) || (passage.line(at).start == at && has_markup(at));
        u8::from(self.words.clone().any(is_marked_up)) * NEVER_HONEST
    }

    fn names_tool(&self, at: usize) -> bool {
        let passage = self.passage;
        // The name of a file or a part of an address is no tool.
        let stands_alone = || {
            !passage.before(at).ends_with(['/', '=', '_'])
                && (passage.ends_line(at + 1)
                    || !matches!(passage.after(at + 1), "_" | "." | "/" | "?"))
        };
        TOOL_VERBS.contains(&passage.word(at))
            && TOOL_OBJECTS.contains(&passage.word(at + 1))
            && passage.after(at) == "_"
            && !passage.ends_line(at)
            && stands_alone()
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
        let is_noun = |term: &Term<Part>| term.words.end == self.words.end;
        self.is_prose() && self.terms.meaning(verb, self.words.clone()).any(|term| !is_noun(term))
    }

    fn is_prose(&self) -> bool {
        const FEWEST_WORDS: usize = 4;
        const MOST_FIGURES: usize = 2;
        let figures = self.words.clone().filter(|&at| self.passage.has_digit(at));
        self.words.len() >= FEWEST_WORDS && figures.count() <= MOST_FIGURES
    }

    fn has(&self, parts: &[Part]) -> bool {
        self.terms.has(parts, self.words.clone())
    }

    fn has_in(&self, parts: &[Part], words: Range<usize>) -> bool {
        self.terms.has(parts, self.clamp(words))
    }

    fn clamp(&self, words: Range<usize>) -> Range<usize> {
        words.start.max(self.words.start)..words.end.min(self.words.end)
    }
}
