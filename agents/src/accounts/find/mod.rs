//! Finds payment details, wherever in a message they are.

mod debit;
mod domestic;
mod fragments;
mod iban;
mod numbered;
mod paypal;
mod values;
mod xml;

use alloc::collections::BTreeSet;
use core::ops::Range;

use countersign_domain::{
    account::Account,
    evidence::{Source, Sources},
    message::{Channel, Concealment, Span},
};

pub(super) use self::{domestic::domestic_parts, iban::as_digit};
use crate::{
    prelude::*,
    text::{Lexicon, Passage, Term, Terms, compiled, digits},
};

static CAPTIONS: Lexicon<Caption> = Lexicon(compiled!("accounts/find/captions"));

/// How many of the accounts found so far a number is compared with, as another notation of one.
const MOST_RECALLED: usize = 16;

/// The tables of `captions.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Caption {
    Iban,
    Aba,
    SortCode,
    Bsb,
    Ifsc,
    Blz,
    Swift,
    DanishBank,
    Number,
    BankNumber,
    Paypal,
    Wallet,
    Bank,
    Payment,
    Transfer,
    Debit,
    Yours,
    Ours,
    Unrelated,
    Other,
}

/// Some bytes of a span's text.
pub(crate) type Excerpt<'a> = (&'a Span, Range<usize>);

/// One place where an account is written.
pub(crate) struct Sighting<'a> {
    pub(crate) account: Account,
    pub(crate) channel: Channel,
    pub(crate) hidden: Option<Concealment>,
    pub(crate) excerpts: Vec<Excerpt<'a>>,
    /// The words around it say that it is the buyer's, as a direct debit's do.
    pub(crate) is_debited: bool,
}

impl Sighting<'_> {
    pub(crate) fn sources(&self) -> Sources {
        cite(&self.excerpts)
    }
}

/// Something that looks like payment details, and is no whole account.
pub(crate) struct Fragment<'a> {
    /// The digits that can be read. Of a masked account, these are its last.
    pub(crate) digits: String,
    /// False for the buyer's own, and for what is more likely a customer's number.
    pub(crate) is_payees: bool,
    pub(crate) excerpts: Vec<Excerpt<'a>>,
}

pub(crate) fn cite(excerpts: &[Excerpt]) -> Sources {
    let sources = excerpts.iter().map(|(span, bytes)| span.cite_part(bytes.clone()));
    Sources::gather(sources).unwrap_or_else(|| Source::Message.into())
}

/// The payment details of some passages.
#[derive(Default)]
pub(crate) struct Details<'a> {
    pub(crate) sightings: Vec<Sighting<'a>>,
    pub(crate) fragments: Vec<Fragment<'a>>,
    /// Somewhere, we are asked to send money.
    pub(crate) asks_for_transfer: bool,
}

impl<'a> Details<'a> {
    pub(crate) fn of<'p>(passages: impl IntoIterator<Item = &'p Passage<'a>>) -> Self
    where
        'a: 'p,
    {
        let mut details = Self::default();
        for passage in passages {
            match passage.channel {
                Channel::Xml => details.search_xml(passage),
                _ => details.search(passage),
            }
        }
        details
    }

    fn search(&mut self, passage: &Passage<'a>) {
        let terms = CAPTIONS.find(passage);
        self.asks_for_transfer |= terms.has(&[Caption::Transfer], 0..passage.len());
        let mut search = Search { passage, terms: &terms, taken: BTreeSet::new(), details: self };
        search.ibans();
        search.domestic_numbers();
        search.numbered_accounts();
        search.paypal_addresses();
        search.fragments();
    }
}

/// The search of one passage. Each kind of detail adds its methods in a file of its own.
struct Search<'s, 'a> {
    passage: &'s Passage<'a>,
    terms: &'s Terms<Caption>,
    /// The words that are accounted for.
    taken: BTreeSet<usize>,
    details: &'s mut Details<'a>,
}

impl<'s, 'a> Search<'s, 'a> {
    fn captions(
        &self,
        wanted: &'static [Caption],
    ) -> impl Iterator<Item = &'s Term<Caption>> + use<'s> {
        self.terms.all().iter().filter(|term| wanted.contains(&term.meaning))
    }

    fn is_free(&self, at: usize) -> bool {
        at < self.passage.len() && !self.taken.contains(&at)
    }

    fn latest_accounts(&self) -> impl Iterator<Item = &Account> {
        self.details.sightings.iter().rev().take(MOST_RECALLED).map(|sighting| &sighting.account)
    }

    fn sight(&mut self, account: Account, words: Vec<usize>) {
        let Passage { channel, hidden, .. } = *self.passage;
        let is_debited = words.iter().min().is_some_and(|&first| self.is_debited(first));
        self.taken.extend(&words);
        let excerpts = self.passage.excerpts(words);
        self.details.sightings.push(Sighting { account, channel, hidden, excerpts, is_debited });
    }

    fn fragment(&mut self, words: Range<usize>) -> &mut Fragment<'a> {
        self.taken.extend(words.clone());
        let fragment = Fragment {
            digits: digits(&self.passage.joined(words.clone())),
            is_payees: !self.is_debited(words.start),
            excerpts: self.passage.excerpts(words),
        };
        self.details.fragments.push_mut(fragment)
    }
}
