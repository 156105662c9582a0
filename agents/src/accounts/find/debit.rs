//! Tells the buyer's account, which a direct debit prints, from the payee's.

use countersign_domain::message::Channel;

use super::{Caption, Search};
use crate::text::leading_to;

/// How many words may stand between "your account" and the account.
const OWNER_REACH: usize = 7;
/// How far from the account the debit may be mentioned, in words.
const DEBIT_REACH: usize = 24;
/// No account is written without a group of this length.
const SHORTEST_GROUP: usize = 4;

impl Search<'_, '_> {
    /// "Direct debit" near an account is not enough, or those two words would hide any account.
    /// The account must be called the buyer's, in a sentence that asks for no transfer.
    pub(super) fn is_debited(&self, start: usize) -> bool {
        let sentence = self.passage.sentence_around(&(start..start + 1), DEBIT_REACH);
        let context = leading_to(start, DEBIT_REACH).start..sentence.end;
        // A banking app pays the account in a code, whatever words come with it.
        self.passage.channel != Channel::Qr
            && self.is_called_yours(start)
            && self.terms.has(&[Caption::Debit], context)
            && !self.terms.has(&[Caption::Transfer], sentence.clone())
            && !self.refers_back(sentence.end)
    }

    /// "Please transfer the total there": a request that follows, with no account of its own.
    fn refers_back(&self, from: usize) -> bool {
        let names_account =
            |at: usize| self.passage.has_digit(at) && self.passage.word(at).len() >= SHORTEST_GROUP;
        self.terms.meaning(Caption::Transfer, from..from + OWNER_REACH).any(|request| {
            let rest = request.words.end..request.words.end + DEBIT_REACH;
            !rest.clone().any(names_account)
                || !self.terms.has(&[Caption::Iban, Caption::Number, Caption::BankNumber], rest)
        })
    }

    fn is_called_yours(&self, start: usize) -> bool {
        let before = leading_to(start, OWNER_REACH);
        let Some(owner) = self.terms.meaning(Caption::Yours, before).last() else { return false };
        let between = owner.words.end..start;
        let is_broken = |at| {
            self.passage.has_digit(at)
                || self.passage.after(at - 1).contains('.') && self.passage.opens_sentence(at)
        };
        // One XML value says nothing of the next: a program pays the payee's element regardless.
        let flows = (between.start - 1..between.end).all(|at| self.passage.following(at).is_some());
        flows
            && !between.clone().any(is_broken)
            && !self.terms.has(&[Caption::Ours, Caption::Transfer], between)
    }
}
