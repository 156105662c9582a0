//! Whether a record is about the supplier, or only about someone of the same name.

use alloc::collections::BTreeSet;

use countersign_domain::{
    name::legal::{Likeness, Name, words},
    screening::RegisteredNumber,
    tools::registries::Entity,
};

use crate::prelude::*;

const MIN_SHARED_ADDRESS_WORDS: usize = 3;
/// Words that any two addresses may share.
const STREET_WORDS: [&str; 12] =
    ["street", "st", "road", "rd", "avenue", "ave", "lane", "rue", "unit", "suite", "floor", "the"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Match {
    Same(Proof),
    /// A close name, and nothing that tells the two apart.
    Possible,
    /// With what tells them apart, as the end of a sentence.
    Namesake(&'static str),
    Unrelated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proof {
    Number,
    Address,
    /// Among living companies. A dissolved one's name is free for anyone to take.
    NameAndCountry,
}

impl Proof {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Number => "the registration or tax number is the same",
            Self::Address => "the name and the address are the same",
            Self::NameAndCountry => "the name, the legal form and the country are the same",
        }
    }
}

pub(super) fn compare(ours: &Entity, theirs: &Entity) -> Match {
    let (likeness, name) = closest_name(ours, theirs);
    let countries_known = !ours.countries.is_empty() && !theirs.countries.is_empty();
    let same_country = ours.countries.iter().any(|country| theirs.countries.contains(country));
    let same_registration = ours
        .company_number
        .as_deref()
        .zip(theirs.company_number.as_deref())
        .map(|(a, b)| RegisteredNumber::new(a).is(&RegisteredNumber::new(b)));
    let same_number = same_registration == Some(true) || share_a_unique_number(ours, theirs);
    let same_address =
        ours.addresses.iter().any(|a| theirs.addresses.iter().any(|b| same_address(a, b)));
    let distinctive = name.is_distinctive();

    match likeness {
        // A company keeps its number when it changes its name.
        _ if same_number && (same_country || likeness != Likeness::Different) => {
            Match::Same(Proof::Number)
        }
        Likeness::Different => Match::Unrelated,
        Likeness::Partial | Likeness::Exact if same_address && same_registration != Some(false) => {
            Match::Same(Proof::Address)
        }
        Likeness::SoundsAlike if !(same_country && distinctive) => Match::Unrelated,
        _ if countries_known && !same_country => Match::Namesake("it is in another country"),
        _ if same_registration == Some(false) => {
            Match::Namesake("it has another registration number")
        }
        Likeness::Exact if same_country && distinctive && name.form.is_some() => {
            Match::Same(Proof::NameAndCountry)
        }
        Likeness::Exact if same_country => Match::Possible,
        Likeness::Exact if distinctive && (name.form.is_some() || name.words.len() > 1) => {
            Match::Possible
        }
        _ if same_country && distinctive => Match::Possible,
        Likeness::OtherForm => Match::Namesake("it has another legal form"),
        _ => Match::Namesake("nothing but part of the name is the same"),
    }
}

/// The best likeness between any two of their names, and our name that has it.
fn closest_name(ours: &Entity, theirs: &Entity) -> (Likeness, Name) {
    let firm = theirs.names.iter().map(|name| (Name::new(name), Likeness::Exact));
    let loose = theirs.loose_names.iter().map(|name| (Name::new(name), Likeness::Partial));
    let theirs: Vec<_> = firm.chain(loose).collect();
    let judged = ours.all_names().map(Name::new).filter_map(|name| {
        let best =
            theirs.iter().map(|(other, at_most)| name.likeness(other).min(*at_most)).max()?;
        Some((best, name))
    });
    let closest = judged.max_by_key(|(likeness, name)| (*likeness, name.form.is_some()));
    closest.unwrap_or_else(|| (Likeness::Different, Name::new("")))
}

pub(super) fn bears_name(ours: &Entity, written: &str) -> bool {
    let written = Name::new(written);
    ours.all_names().any(|name| Name::new(name).likeness(&written) >= Likeness::Partial)
}

/// Most of the shorter address is in the longer, and a house number or postcode with it.
pub(super) fn same_address(one: &str, other: &str) -> bool {
    let telling = |address: &str| -> BTreeSet<String> {
        words(address).into_iter().filter(|word| !STREET_WORDS.contains(&word.as_str())).collect()
    };
    let (one, other) = (telling(one), telling(other));
    let shared: Vec<_> = one.intersection(&other).collect();
    shared.len() >= MIN_SHARED_ADDRESS_WORDS
        && shared.len() * 4 >= one.len().min(other.len()) * 3
        && shared.iter().any(|word| word.contains(|c: char| c.is_ascii_digit()))
}

fn share_a_unique_number(ours: &Entity, theirs: &Entity) -> bool {
    let mut unique = ours.numbers().map(RegisteredNumber::new).filter(RegisteredNumber::is_unique);
    unique.any(|number| theirs.numbers().any(|other| number.is(&RegisteredNumber::new(other))))
}
