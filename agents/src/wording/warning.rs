//! Warnings against fraud, and reports of it. They use every word that a fraudster does.

use super::{
    Sentence,
    vocabulary::Meaning::{self, *},
};
use crate::text::Term;

impl Sentence<'_> {
    pub(super) fn warns(self) -> bool {
        self.has(&[Warning]) || (self.has(&[Caution, Verify]) && self.has(&[If]))
    }

    /// Whether the writer only warns of this, or supposes it. A footer excuses nothing outside its
    /// own sentence, since a fraudster copies the footer too.
    pub(super) fn only_supposes(self, term: &Term<Meaning>) -> bool {
        self.is_warned_of(term) || self.is_conditional(term) || self.is_reported(term)
    }

    /// "We will never tell you that our bank details have changed."
    fn is_warned_of(self, term: &Term<Meaning>) -> bool {
        let turn = self.text.terms.meaning(But, self.words.start..term.words.start).last();
        let start = turn.map_or(self.words.start, |turn| turn.words.end);
        // "You may get a mail, in our name, stating that…"
        let is_hearsay = self.has_in(start..term.words.start, &[Message])
            && self.has_around(&[Caution, Warning])
            && !self.has_in(self.clause(term), &[Please]);
        // No warning tells us to give up the old account.
        (self.has_in(start..self.clause(term).end, &[Warning]) || is_hearsay) && term.meaning != Old
    }

    /// "If our details change, we will write", and not "Let me know if you can change them".
    fn is_conditional(self, term: &Term<Meaning>) -> bool {
        let wants_something = self.asks() || self.has(&[Reply]) || self.is_question();
        self.has_in(self.clause(term), &[If])
            && (!wants_something || self.has(&[Call]) || self.has_around(&[Verify, Caution]))
    }

    /// "Changed bank details are a common fraud", in which the writer says nothing of its own.
    fn is_reported(self, term: &Term<Meaning>) -> bool {
        let is_own = self.has(&[Our, We]) || (self.asks() && !self.has(&[Verify]));
        let is_about_fraud = self.has(&[Verify]) || self.has_around(&[Caution, Warning]);
        is_about_fraud && !is_own && !matches!(term.meaning, Closed | Old | Follow | Halt | Wait)
    }
}
