//! Payment by Zelle, a giro number, a UPI id and the like. No supplier's file can verify one.

use core::ops::Range;

use countersign_domain::{
    claim::Claim,
    message::{Channel, Place},
    signal::accounts::{PAYMENT_SERVICE_OFFERED, PAYMENT_SERVICE_REQUESTED},
};

use super::find;
use crate::{
    prelude::*,
    text::{Lexicon, Passage, Term, Terms, around, compiled, digits, shortened},
};

static WORDING: Lexicon<Meaning> = Lexicon(compiled!("accounts/services"));

/// How many words after a service's name its handle may stand.
const HANDLE_REACH: usize = 8;
/// How many words from the name it is said whether the service is a choice or a must.
const CONTEXT_REACH: usize = 15;
/// Fewer digits are a quantity or a year.
const FEWEST_DIGITS: usize = 6;

/// The tables of `services.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Meaning {
    Service,
    Cash,
    Pay,
    Also,
    Instead,
    Warning,
    Unrelated,
}

/// One claim: for the first service that we are told to use, or else for the first on offer.
pub(super) fn named(passages: &[Passage], shows_verified_account: bool) -> Option<Claim> {
    let mut offered = None;
    // A payment code that we cannot read is a fragment.
    for passage in passages.iter().filter(|passage| passage.channel != Channel::Qr) {
        let wording = Wording { passage, terms: WORDING.find(passage) };
        for name in wording.terms.all().iter().filter(|name| wording.is_way_to_pay(name)) {
            let claim = |signal, lead| {
                let words = passage.sentence_around(&name.words, CONTEXT_REACH);
                let text = format!("{lead}: “{}”.", shortened(&passage.quote(words.clone())));
                Claim::new(signal, text, find::cite(&passage.excerpts(words)))
            };
            if !(shows_verified_account && wording.is_optional(name)) {
                let lead = "We are asked to pay through a service that is not on file";
                return Some(claim(&PAYMENT_SERVICE_REQUESTED, lead));
            }
            let lead = "Another way to pay is offered beside the verified account";
            offered.get_or_insert_with(|| claim(&PAYMENT_SERVICE_OFFERED, lead));
        }
    }
    offered
}

struct Wording<'p, 'a> {
    passage: &'p Passage<'a>,
    terms: Terms<Meaning>,
}

impl Wording<'_, '_> {
    fn is_way_to_pay(&self, name: &Term<Meaning>) -> bool {
        let place = &self.passage.span(name.words.start).place;
        let is_news = !matches!(place, Place::Body { quoted: true, .. } | Place::Header { .. });
        let says = |meaning| {
            self.terms.has(&[meaning], self.passage.sentence_around(&name.words, CONTEXT_REACH))
        };
        is_news
            && match name.meaning {
                Meaning::Service => self.has_handle(&name.words),
                Meaning::Cash => says(Meaning::Pay) && !says(Meaning::Warning),
                _ => false,
            }
    }

    fn has_handle(&self, name: &Range<usize>) -> bool {
        let passage = self.passage;
        let is_link = passage.after(name.start) == "." && passage.after(name.end - 1) == "/";
        // A name that ends its line is a caption, whose value is in the next cell or line.
        let Some(first) = passage.following(name.end - 1) else { return false };
        let end = passage.sentence_around(&(first..first + 1), HANDLE_REACH).end;
        let is_parted = passage.after(name.end - 1).contains(". ");
        let mut words =
            (first..end).take_while(|&at| !self.terms.has(&[Meaning::Unrelated], at..at + 1));
        is_link || (!is_parted && words.any(|at| self.starts_handle(at, end)))
    }

    fn starts_handle(&self, at: usize, end: usize) -> bool {
        let passage = self.passage;
        let is_tag = passage.before(at).ends_with(['@', '$']) && !passage.is_number(at);
        // A full stop or a comma between figures makes them an amount or a date.
        let is_grouped =
            |next: usize| next == at || matches!(passage.before(next), " " | "-" | ") ");
        let figures = (at..end).take_while(|&next| passage.has_digit(next) && is_grouped(next));
        is_tag || digits(&passage.joined(figures)).len() >= FEWEST_DIGITS
    }

    /// Invoices print their country's services as a matter of course. A covering mail has to say
    /// that it offers a choice, since that is where a fraudster who leaves the invoice alone writes.
    fn is_optional(&self, name: &Term<Meaning>) -> bool {
        let sentence = self.passage.sentence_around(&name.words, CONTEXT_REACH);
        let is_offered = self.passage.channel != Channel::Mail
            || self.terms.has(&[Meaning::Also], around(&name.words, CONTEXT_REACH));
        is_offered && !self.terms.has(&[Meaning::Instead], sentence)
    }
}
