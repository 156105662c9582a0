//! Where the supplier is, and which currency it bills in.

use countersign_domain::{
    evidence::{Cited, Sources},
    supplier::Supplier,
};

use rust_decimal::Decimal;

use super::{
    amounts::Amount,
    layout::{Layout, best},
    parties::{Blocks, Party},
    phrase::{Phrase, Snippet, web_address},
    tokens::Token,
    vocabulary::{Country, Label, Money},
};
use crate::prelude::*;

/// The buyer's address counts for little, but settles a document that shows no other.
const BUYERS_VOTE: f32 = 0.1;
/// Canada shares its prefix with the United States, so an address must outvote two numbers.
const TELEPHONE_VOTE: f32 = 0.4;
/// With no postcode after them, these regions' codes more often stand for a country.
const RATHER_COUNTRIES: [&str; 6] = ["DE", "IL", "IN", "NL", "SA", "SK"];

/// The country that most of the addresses, telephone numbers and domains point at.
pub(super) fn country(
    layout: &Layout,
    blocks: &Blocks,
    is_eligible: impl Fn(&Country) -> bool,
) -> Option<Cited<&'static Country>> {
    let signs = layout.phrases.iter().flat_map(|phrase| {
        let is_buyers = blocks.party_of(phrase) == Some(Party::Buyer);
        let weight = if is_buyers { BUYERS_VOTE } else { 1.0 };
        signs_of_country(phrase).map(move |(country, snippet)| {
            let is_telephone = snippet.tokens()[0].is_any("+");
            (country, snippet, if is_telephone { weight * TELEPHONE_VOTE } else { weight })
        })
    });
    elect(signs.filter(|(country, ..)| is_eligible(country)))
        .map(|(country, snippet)| snippet.cite(country))
}

/// The choice with the most weight behind it, and the first snippet that spoke for it.
fn elect<'s, T>(
    votes: impl Iterator<Item = (&'static T, Snippet<'s>, f32)>,
) -> Option<(&'static T, Snippet<'s>)>
where
    T: PartialEq,
{
    let mut tally: Vec<(f32, (&T, Snippet))> = Vec::new();
    for (choice, snippet, weight) in votes {
        match tally.iter_mut().find(|(_, (known, _))| *known == choice) {
            Some((sum, _)) => *sum += weight,
            None => tally.push((weight, (choice, snippet))),
        }
    }
    best(tally, 0.0)
}

pub(super) fn signs_of_country<'s>(
    phrase: &'s Phrase<'s>,
) -> impl Iterator<Item = (&'static Country, Snippet<'s>)> {
    let named = phrase.terms.iter().filter(|term| term.labels.has(Label::Country));
    let named = named
        .map(|term| (term.key, phrase.snippet(term.tokens.clone())))
        .filter(|(_, snippet)| !snippet.tokens()[0].is_lower_case())
        .filter_map(|(key, snippet)| Some((Country::named(key)?, snippet)));
    let written = (0..phrase.tokens.len()).filter_map(move |at| {
        by_postcode(phrase, at)
            .or_else(|| by_telephone(phrase, at))
            .or_else(|| by_domain(phrase, at))
    });
    named.chain(written)
}

/// As in `Dayton, OH 45402`. With no town before it, `DE 37079` is a German postcode.
fn by_postcode<'s>(phrase: &'s Phrase<'s>, at: usize) -> Option<(&'static Country, Snippet<'s>)> {
    let region = phrase.snippet(at..at + 1);
    if !phrase.tokens[at].is_word() || region.text().len() > 3 || (at == 0 && region.text() == "DE")
    {
        return None;
    }
    let is_region =
        |country: &&Country| country.regions.split_whitespace().any(|known| known == region.text());
    if region.after().tokens().is_empty() {
        let is_plain = region.before().ends_with(",") && !RATHER_COUNTRIES.contains(&region.text());
        return Some((is_plain.then(|| Country::all().filter(is_region).last())??, region));
    }
    let start = at + 1 + usize::from(phrase.tokens[at + 1].is_any(",."));
    phrase.tokens.get(start).filter(|first| first.spaced)?;
    let length = 1 + phrase.tokens[start + 1..]
        .iter()
        .take_while(|token| !token.spaced && !token.is_sign())
        .count();
    let postcode = Some(phrase.snippet(start..start + length)).filter(|it| it.has_digits())?;
    let length = postcode.text().len();
    let fits = |country: &&Country| country.postcode_length == length && is_region(country);
    let country = Country::all().find(fits)?;
    Some((country, phrase.snippet(at..postcode.end)))
}

fn by_telephone<'s>(phrase: &'s Phrase<'s>, at: usize) -> Option<(&'static Country, Snippet<'s>)> {
    const MIN_DIGITS: usize = 9;
    let [plus, prefix, ..] = &phrase.tokens[at..] else { return None };
    if !plus.is_any("+") || phrase.snippet(at..phrase.tokens.len()).key().len() < MIN_DIGITS {
        return None;
    }
    let dials = |country: &&Country| country.dial.is_some_and(|dial| prefix.key.starts_with(dial));
    Some((Country::all().find(dials)?, phrase.snippet(at..at + 2)))
}

fn by_domain<'s>(phrase: &'s Phrase<'s>, at: usize) -> Option<(&'static Country, Snippet<'s>)> {
    let length = web_address(&phrase.tokens[at..]).filter(|_| phrase.tokens[at].spaced)?;
    let address = phrase.snippet(at..at + length);
    let ending = address.tokens().last()?.key.as_str();
    Some((Country::all().find(|country| country.domain == Some(ending))?, address))
}

/// What the document writes its money in: the currency against the total, or else the commonest.
pub(super) fn money<'s>(
    layout: &'s Layout<'s>,
    amounts: &[Amount<'s>],
    total: Option<Amount<'s>>,
) -> Option<(&'static Money, Snippet<'s>)> {
    let all_mentions = || layout.phrases.iter().flat_map(mentions);
    let commonest_before = |end: usize| {
        let votes = amounts.iter().filter_map(beside).chain(all_mentions());
        let votes = votes.filter(|(_, snippet)| snippet.phrase.index < end);
        elect(votes.map(|(money, snippet)| (money, snippet, 1.0)))
    };
    // What comes after the total may be a conversion, or the currency of a bank account.
    let of_total = |total: Amount<'s>| {
        written_with(layout, total).or_else(|| commonest_before(total.snippet.phrase.index))
    };
    let found = total.and_then(of_total).or_else(|| commonest_before(layout.phrases.len()));
    let found = found.or_else(|| in_lakhs(total?.snippet))?;
    let Money::OneOf(codes) = found.0 else { return Some(found) };
    let spells_out =
        |(money, _): &(&Money, Snippet)| matches!(money, Money::Code(code) if codes.contains(code));
    all_mentions().find(spells_out).or(Some(found))
}

/// Only rupees are grouped as `7,08,000.00`, and OCR cannot read their sign.
pub(super) fn in_lakhs(figure: Snippet<'_>) -> Option<(&'static Money, Snippet<'_>)> {
    let is_pair = |it: &[Token]| it[0].is_any(",") && it[1].key.len() == 2 && it[2].is_any(",");
    Some((Money::written_as("rupees").filter(|_| figure.tokens().windows(3).any(is_pair))?, figure))
}

/// The currency that is written against an amount, or else in a cell next to it.
pub(super) fn written_with<'s>(
    layout: &'s Layout<'s>,
    amount: Amount<'s>,
) -> Option<(&'static Money, Snippet<'s>)> {
    beside(&amount).or_else(|| {
        let cell = amount.snippet.phrase;
        let row = [Some(cell), layout.right_of(cell), layout.left_of(cell)];
        row.into_iter().flatten().flat_map(mentions).next()
    })
}

pub(super) fn beside<'s>(amount: &Amount<'s>) -> Option<(&'static Money, Snippet<'s>)> {
    let term = amount.currency?;
    Some((Money::written_as(term.key)?, amount.snippet.phrase.snippet(term.tokens.clone())))
}

/// The currencies in a phrase that cannot be ordinary words, as `try` and `Ft` can.
pub(super) fn mentions<'s>(
    phrase: &'s Phrase<'s>,
) -> impl Iterator<Item = (&'static Money, Snippet<'s>)> {
    phrase.terms.iter().filter(|term| term.labels.has(Label::Currency)).filter_map(|term| {
        let snippet = phrase.snippet(term.tokens.clone());
        let is_unmistakable = !snippet.text().is_ascii()
            || term.key.contains('$')
            || term.key.len() > 3
            || snippet.before().ends_with("(")
            || (term.key.len() == 3 && snippet.is_capitals() && snippet.tokens().len() == 1);
        Some((Money::written_as(term.key).filter(|_| is_unmistakable)?, snippet))
    })
}

/// The ISO 4217 code. A sign that several currencies share needs the country to settle it.
pub(super) fn currency(
    layout: &Layout,
    blocks: &Blocks,
    money: &Money,
    written: Snippet,
) -> Option<Cited<String>> {
    match money {
        Money::Code(code) => Some(written.cite((*code).into())),
        Money::OneOf(codes) => {
            let uses_sign =
                |country: &Country| country.currency.is_some_and(|code| codes.contains(&code));
            let country = country(layout, blocks, uses_sign)?;
            Some(Cited::new(
                country.value.currency?.into(),
                Sources::from(written.source()).and(&country),
            ))
        }
    }
}

/// What a shared sign means in the country where the supplier's file has it. A country with no
/// dollar of its own bills in the United States'.
pub(super) fn currency_on_file(
    sign: Cited<&Money>,
    supplier: &Cited<Supplier>,
) -> Option<Cited<String>> {
    let country = Country::of(supplier.value.country.as_ref()?)?;
    let codes = sign.value.codes();
    let own = country.currency.filter(|own| codes.contains(own));
    let currency = own.or(codes.first().copied().filter(|code| *code == "USD"))?;
    Some(Cited::new(currency.into(), sign.sources.and(supplier)))
}

/// A page that names no currency at all is in that of its supplier's country.
pub(super) fn currency_at_home(
    total: &Cited<Decimal>,
    supplier: &Cited<Supplier>,
) -> Option<Cited<String>> {
    let country: iso_currency::Country = supplier.value.country.as_ref()?.parse().ok()?;
    let currency = iso_currency::Currency::from_country(country)
        .into_iter()
        .find(|it| it.flags().is_empty())?;
    Some(Cited::new(currency.code().into(), Sources::from(total).and(supplier)))
}
