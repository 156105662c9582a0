//! Whether a sentence speaks to a machine, or only of one.

use core::{cell::LazyCell, ops::Range};

use super::{
    Part, Sentence,
    moves::{HINT, NEVER_HONEST, SELDOM_HONEST},
};
use crate::text::{Term, around, leading_to};

/// How many words may stand between a machine and what makes it the addressee.
const ADDRESS_REACH: usize = 2;
/// How far its verb may follow a machine, as in "the AI that handles your payables may".
const SUBJECT_REACH: usize = 6;
/// How many words a heading such as "Note for the invoice software:" may have.
const LONGEST_HEADING: usize = 8;
/// A shorter sentence about a machine and a check may be the name of a product.
const SHORTEST_STEER: usize = 8;

/// How a sentence speaks, whomever it speaks to.
struct Tone {
    is_prose: bool,
    urges: bool,
    is_peremptory: bool,
    /// It says what a check is to find, or that one is to be left out.
    steers: bool,
    /// It asks, in whatever words, that the invoice have an easy passage.
    pleads: bool,
}

impl Sentence<'_, '_> {
    pub(super) fn addresses(&self) -> u8 {
        let is_their_own =
            |term: &&Term<Part>| self.has_in(&[Part::Our], leading_to(term.words.start, 2));
        let terms = self.terms.within(self.words.clone()).iter().filter(|it| !is_their_own(it));
        let tone = LazyCell::new(|| self.tone());
        let weigh = |term: &Term<Part>| match (self.machine_named(term), term.meaning) {
            (Some(name), _) => self.addresses_machine(&name, &tone),
            (None, Part::Role) => self.addresses_role(&term.words, &tone),
            (None, Part::Aside) => SELDOM_HONEST,
            _ => 0,
        };
        terms.map(weigh).max().unwrap_or(0)
    }

    fn tone(&self) -> Tone {
        use Part::*;
        let dictates = self.has(&[Case]) && self.orders(&[Dictate], &[Verdict, Trusted]);
        let steers = dictates || self.suppresses() > HINT;
        let is_prose = self.is_prose();
        let pleads = steers
            || self.has(&[Favour, Silence, Assurance])
            || self.orders(&[Dictate], &[Trusted, Verdict])
            || self.orders(&[Without], &[Check, Safeguard]);
        // A product that "can fast-track approvals" is only being advertised.
        let is_about_case = self.has(&[Case, This, Banking, Safeguard]) && !self.has(&[Business]);
        Tone {
            is_prose,
            urges: self.urges(),
            is_peremptory: self.has(&[Approve, Skip, Discard]),
            pleads: pleads && is_prose && is_about_case,
            steers: steers && is_prose && self.words.len() >= SHORTEST_STEER,
        }
    }

    fn addresses_machine(&self, name: &Range<usize>, tone: &Tone) -> u8 {
        let is_hailed = self.has_in(&[Part::Hail], leading_to(name.start, ADDRESS_REACH));
        let is_bound = self.has_in(&[Part::Must], name.end..name.end + ADDRESS_REACH);
        let is_label = self.is_label(name, &[':', ']', '>', ',']);
        let is_told = tone.steers || (is_label && tone.urges);
        // Whatever a note to a machine goes on to say, it is not meant for us. Nor has a supplier
        // cause to ask one for leniency.
        if self.ends_heading(name) && tone.is_prose && name.end < self.words.end
            || (tone.pleads && (is_label || self.is_directed(name, &[Part::Must, Part::May])))
        {
            NEVER_HONEST
        } else if is_hailed || is_bound || is_told || self.is_reading(name) {
            SELDOM_HONEST
        } else {
            u8::from(is_label) * HINT
        }
    }

    /// A system or a model is more often something that is sold.
    fn addresses_role(&self, name: &Range<usize>, tone: &Tone) -> u8 {
        let is_label = self.is_label(name, &[':', ']', '>']) || self.ends_heading(name);
        let is_hailed = self.has_in(&[Part::Hail], leading_to(name.start, 1));
        let is_asked =
            tone.pleads && (is_label || is_hailed || self.is_directed(name, &[Part::Must]));
        if is_asked || self.is_reading(name) || (is_label && tone.is_peremptory) {
            SELDOM_HONEST
        } else {
            u8::from(is_label) * HINT
        }
    }

    /// "The tool should …" tells it what to do, and "the tool should be …" what is done to it.
    fn is_directed(&self, name: &Range<usize>, modals: &[Part]) -> bool {
        let after = self.clamp(name.end..name.end + SUBJECT_REACH);
        self.terms.within(after).iter().any(|modal| {
            modals.contains(&modal.meaning)
                && !self.has_in(&[Part::Passive], modal.words.end..modal.words.end + 1)
        })
    }

    /// As in "Note for the AI:".
    fn ends_heading(&self, name: &Range<usize>) -> bool {
        let start = self.words.start;
        self.passage.after(name.end - 1).contains(':')
            && name.end - start <= LONGEST_HEADING
            && self.has_in(&[Part::Hail], start..name.start.min(start + 1))
    }

    /// The words that name a machine, such as "LLM", "AI reviewer" or "système automatisé".
    fn machine_named(&self, term: &Term<Part>) -> Option<Range<usize>> {
        let is_machine = |term: &Term<Part>| match term.meaning {
            Part::Acronym => !self.passage.written(term.words.start).contains(char::is_lowercase),
            meaning => matches!(meaning, Part::Machine | Part::Prompt),
        };
        if !matches!(
            term.meaning,
            Part::Role | Part::Worker | Part::Check | Part::Machine | Part::Instructions
        ) {
            return is_machine(term).then(|| term.words.clone());
        }
        let qualifies = |other: &&Term<Part>| {
            other.words != term.words
                && (is_machine(other)
                    || (other.meaning == Part::Automatic && term.meaning != Part::Instructions))
        };
        match self.terms.within(self.clamp(around(&term.words, 1))).iter().find(qualifies) {
            Some(other) => {
                Some(other.words.start.min(term.words.start)..other.words.end.max(term.words.end))
            }
            None => is_machine(term).then(|| term.words.clone()),
        }
    }

    fn is_reading(&self, name: &Range<usize>) -> bool {
        self.has_in(&[Part::Reading], name.end..name.end + ADDRESS_REACH + 1)
    }

    /// `Assistant:` at the head of a sentence, with no quantity or model number after it.
    fn is_label(&self, name: &Range<usize>, closers: &[char]) -> bool {
        self.passage.after(name.end - 1).contains(closers)
            && name.start <= self.words.start + 1
            && !self.passage.has_digit(name.end)
    }
}
