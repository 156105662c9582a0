//! Weighs the suppliers that the clues point at.

use alloc::collections::BTreeMap;

use countersign_domain::{
    case::Case,
    evidence::{Cited, Source, Sources},
    invoice::Invoice,
    name::{is_near, name_key},
    supplier::Supplier,
};

use super::{
    clues,
    clues::{Clue, Profile, Tie},
};
use crate::prelude::*;

/// The points that make a match where no issuer's name was read: any tie but a mere link.
const ENOUGH: i32 = 2;
/// The points that outweigh an issuer's name that is not on file, as a misreading of it.
const ENOUGH_AGAINST_A_NAME: i32 = 4;
/// What an account adds, and what each sign that the issuer is someone else takes away.
const STRONG: i32 = 3;

pub(super) struct Candidate {
    pub(super) supplier: Cited<Supplier>,
    ties: BTreeMap<Tie, Sources>,
}

impl Candidate {
    /// `None` for a supplier that only shares a key with some clue.
    pub(super) fn weigh(supplier: Cited<Supplier>, clues: &[Clue]) -> Option<Self> {
        let profile = Profile::of(&supplier.value);
        let tie = |clue: &Clue| Some((clue.tie_to(&profile)?, clue.sources.clone()));
        let mut ties: BTreeMap<_, _> = clues.iter().rev().filter_map(tie).collect();
        if ties.contains_key(&Tie::Sender) {
            ties.remove(&Tie::Replies);
        }
        (!ties.is_empty()).then_some(Self { supplier, ties })
    }

    pub(super) fn has(&self, tie: Tie) -> bool {
        self.ties.contains_key(&tie)
    }

    /// How many of the invoice's own fields say that this supplier issued it.
    pub(super) fn stated(&self) -> usize {
        [Tie::Name, Tie::TaxId].into_iter().filter(|&tie| self.has(tie)).count()
    }

    /// How strongly the rest of the message presents itself as this supplier's.
    fn presented(&self) -> i32 {
        let points = |tie: &Tie| match tie {
            Tie::Name | Tie::TaxId | Tie::Account => 0,
            Tie::Site => 1,
            Tie::SimilarName | Tie::DisplayName | Tie::Subject | Tie::Text | Tie::Imitation => 2,
            Tie::Sender | Tie::Replies => 3,
            Tie::ShortenedName => ENOUGH_AGAINST_A_NAME,
        };
        self.ties.keys().map(points).sum()
    }

    /// The account comes after all that says who is writing. If it came first, an invoice in one
    /// supplier's name with another's account would clear as the other's.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (self.stated(), self.presented(), self.has(Tie::Account), !self.supplier.value.blocked)
    }

    pub(super) fn is_credible(&self, issuer: &Issuer) -> bool {
        let other_tax_id = issuer.has_tax_id && !self.supplier.value.tax_ids.is_empty();
        let has_like_name = self.has(Tie::SimilarName) || self.has(Tie::ShortenedName);
        let other_domain = issuer.writes_from_own_domain && !has_like_name;
        let against = i32::from(other_tax_id) + i32::from(other_domain);
        let against = if self.has(Tie::Sender) || self.has(Tie::Replies) { 0 } else { against };
        let points = self.presented() + STRONG * (i32::from(self.has(Tie::Account)) - against);
        // Mail from an address on file is the supplier's, whatever the ERP did to its name.
        let is_from_file = self.has(Tie::Sender) && !other_tax_id;
        self.stated() > 0
            || is_from_file
            || points >= if issuer.is_named { ENOUGH_AGAINST_A_NAME } else { ENOUGH }
    }

    /// The strongest ties in words: "its name, its tax number and its account".
    pub(super) fn grounds(&self) -> String {
        let phrases: Vec<_> = self.ties.keys().take(4).map(|tie| tie.phrase()).collect();
        match phrases.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
            _ => phrases.concat(),
        }
    }

    pub(super) fn sources(&self) -> Sources {
        self.ties.values().cloned().fold(Sources::from(&self.supplier), Sources::and)
    }
}

/// What the case says of its issuer, whoever that is.
pub(super) struct Issuer {
    /// A document names it. A name from the mail may be only that of the person who wrote.
    is_named: bool,
    has_tax_id: bool,
    /// The sender's domain spells that name, so the name was not misread.
    writes_from_own_domain: bool,
}

impl Issuer {
    pub(super) fn of(case: &Case, invoice: &Invoice) -> Self {
        let in_document = |name: &&Cited<String>| match name.sources.first() {
            Source::Excerpt { span, .. } => case.message.document_of(*span).is_some(),
            _ => false,
        };
        let name = invoice.supplier_name.as_ref().filter(in_document);
        let key = name.filter(|it| !clues::is_us(case, &it.value)).map(|it| name_key(&it.value));
        let spells = |key: &String| {
            clues::outsiders(case).any(|it| is_near(key, &name_key(&it.address.host.name())))
        };
        Self {
            is_named: key.is_some(),
            has_tax_id: invoice.telling_tax_id().is_some(),
            writes_from_own_domain: key.as_ref().is_some_and(spells),
        }
    }
}
