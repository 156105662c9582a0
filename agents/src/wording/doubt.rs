//! Which sentences about paying a person should read. That depends on who wrote them.

use super::{Sentence, Wording, text::Origin, vocabulary::Meaning::*};
use crate::{prelude::*, text::digits};

/// How many words after a notice the account that it announces may start.
const ANNOUNCED_REACH: usize = 10;
/// A sort code and its number have more, and an amount or an invoice's number has fewer.
const DIGITS_OF_AN_ACCOUNT: usize = 12;

/// From least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    /// It speaks of the writer's bank or account, for no reason that we know to be harmless.
    Unexplained,
    /// It bears on whether, whom or how we pay.
    Interference,
    /// Something about the account is not as it was.
    Departure,
    /// The debt has been sold.
    Assignment,
    /// The account has changed.
    Change,
    /// The account is not to be used.
    Closure,
}

impl Wording<'_> {
    /// In the order of the message. `is_suppliers` if it claims to be from a supplier on file.
    pub(crate) fn doubts(&self, is_suppliers: bool) -> Vec<(Doubt, Sentence<'_>)> {
        let is_for_anyone = if is_suppliers { self.is_circular() } else { self.is_promotion() };
        // A warning is often headed with what it warns of, and a denial with the question.
        let is_subject_answered = self.sentences().any(Sentence::reassures);
        let weigh = |sentence: Sentence<'_>| {
            let doubt = sentence.doubt_about_where().max(sentence.doubt_about_how())?;
            let least = match sentence.origin() {
                Origin::Print | Origin::Colleague => Doubt::Assignment,
                _ if sentence.is_disclaimer() => Doubt::Assignment,
                _ if !is_suppliers && (is_for_anyone || !sentence.asks()) => Doubt::Assignment,
                _ if is_for_anyone || sentence.is_subject() => Doubt::Interference,
                Origin::Letter => Doubt::Interference,
                Origin::Mail => Doubt::Unexplained,
            };
            let is_own = sentence.has(&[Our]) || (is_suppliers && sentence.has(&[We, Ask, Please]));
            let is_aside =
                (is_for_anyone && !is_own) || (sentence.is_subject() && is_subject_answered);
            (doubt >= least && !is_aside).then_some(doubt)
        };
        self.sentences().filter_map(|sentence| Some((weigh(sentence)?, sentence))).collect()
    }

    /// Whether the writer says that a supplier's debts are now owed to someone else.
    pub(crate) fn gives_notice_of_assignment(&self) -> bool {
        self.says(&[Assigned])
    }
}

impl Sentence<'_> {
    pub(super) fn reassures(self) -> bool {
        let denies_change = || self.terms(&[Changed]).any(|change| self.is_denied(change));
        self.has(&[Details, Bank, Account])
            && !self.is_subject()
            && (self.warns() || denies_change() || self.has(&[Unchanged]))
    }

    /// Whether it spells an account out, with no word of anything being otherwise.
    pub(crate) fn only_gives_an_account(self) -> bool {
        self.has(&[Details, Account])
            && digits(&self.passage().joined(self.words.clone())).len() >= DIGITS_OF_AN_ACCOUNT
            && !self.has(&[Changed, New, Old, Closed, Trouble, Follow, Instead, Elsewhere])
            && !self.has(&[Wait, Halt, Before, Not, But])
    }

    /// Whether the details that it speaks of are those that the message shows.
    pub(crate) fn points_at_what_is_shown(self) -> bool {
        let end = self.words.end + ANNOUNCED_REACH;
        let is_followed_by_details = self.terms(&[Details, Account]).any(|noun| {
            let mut after = noun.words.end..end.min(noun.words.end + ANNOUNCED_REACH);
            after.any(|at| self.passage().has_digit(at))
                && self.has_in(noun.words.start..end, &[Details, Account])
        });
        (is_followed_by_details || self.has_around(&[Shown]))
            && !self.has_around(&[Closed, Follow, Halt, Wait])
    }
}
