//! Finds what could be the supplier's VAT id or its national equivalent, and never the buyer's.

use alloc::collections::BTreeSet;

use countersign_domain::message::Channel;

use super::{
    addresses::FOOTER,
    caption::Side,
    codes::{codes_in, is_date_or_amount},
    group::Buyers,
    layout::Layout,
    names,
    parties::{Blocks, Party, block_up_to},
    phrase::Snippet,
    scoring::{Candidate, Contest, Feature, Features, Field, Ranking},
    tokens::Token,
    vocabulary::{Country, Label::*, Labels},
};
use crate::prelude::*;

const OWN: Labels = Labels::of(&[VatId, TaxNumber, Tax]);
const TELLING: Labels =
    Labels::of(&[CompanyNumber, OtherNumber, InvoiceNumber, Order, Bank, Contact, Reference])
        .and(OWN);
const LENGTHS: core::ops::RangeInclusive<usize> = 8..=20;
/// How far down the page an id is part of the stationery.
const LETTERHEAD: f32 = 0.15;
const MIN_DIGITS: usize = 6;
/// A shorter name would be found in a caption by chance.
const SHORTEST_NAME: usize = 5;

/// `supplier` is the supplier's name, as [`names::key`] gives it, unless that is in doubt.
pub(super) fn rank(
    layout: &Layout,
    blocks: &Blocks,
    buyers: Buyers,
    supplier: Option<&str>,
) -> Contest {
    let codes = layout.phrases.iter().flat_map(codes_in).filter(|code| could_be_one(*code));
    let ids = codes.map(without_caption).filter(|id| !buyers.have_tax_id(id.text()));
    let (of_buyer, ids): (Vec<_>, Vec<_>) =
        ids.partition(|id| blocks.party_of(id.phrase) == Some(Party::Buyer));
    let buyers_keys: BTreeSet<_> = of_buyer.iter().map(|id| id.key()).collect();
    let candidates = ids.into_iter().chain(of_buyer).filter_map(|id| {
        let features = features(layout, blocks, supplier, id)?;
        let is_buyers = !features.has(Feature::Sellers) && buyers_keys.contains(&id.key());
        let features = features
            .with(Feature::AlsoBuyers, is_buyers)
            .with(Feature::Letterhead, layout.lateness(id.phrase) < LETTERHEAD);
        Some(Candidate { value: id.cite(as_printed(id)), features })
    });
    Ranking::of(Field::TaxId, candidates)
}

/// Without spaces. Among digits OCR reads a letter as one more, so a fixed letter is put back.
fn as_printed(id: Snippet) -> String {
    let mut read: Vec<char> = id.text().chars().filter(|c| !c.is_whitespace()).collect();
    let prefix = String::from_iter(read.iter().take(2));
    if id.phrase.span.channel == Channel::Ocr
        && has_vat_shape(id)
        && read.iter().skip(2).all(char::is_ascii_digit)
        && let Some((place, letter)) = Country::of(&prefix).and_then(|it| it.vat_letter)
    {
        read[prefix.len() + place] = letter;
    }
    read.into_iter().collect()
}

fn could_be_one(code: Snippet) -> bool {
    let key = code.key();

    LENGTHS.contains(&key.len())
        && key.bytes().filter(u8::is_ascii_digit).count() >= MIN_DIGITS
        && !is_date_or_amount(code)
}

/// Drops a caption that touches the number, as in `NIP5260001246` and `CHE-123.456.789-MWST`.
fn without_caption(code: Snippet<'_>) -> Snippet<'_> {
    let is_caption = |at: usize| {
        code.phrase.term_at(at).is_some_and(|term| {
            // A Norwegian id ends in `MVA`.
            let is_of_id = term.key.len() <= 2 || term.key == "mva";
            term.labels.meets(OWN) && !is_of_id && term.tokens.start >= code.start
        })
    };
    let is_padding = |at: &usize| is_caption(*at) || code.phrase.tokens[*at].is_sign();
    let start = (code.start..code.end).find(|at| !is_padding(at)).unwrap_or(code.start);
    let last = (start..code.end).rfind(|at| !is_padding(at)).unwrap_or(start);
    code.phrase.snippet(start..last + 1)
}

/// Whether it opens with a country's code and is as long as that country's VAT ids are.
fn has_vat_shape(code: Snippet) -> bool {
    let key = code.key().to_uppercase();
    let Some((prefix, rest)) = key.split_at_checked(2) else { return false };
    code.tokens().first().is_some_and(Token::is_word)
        && Country::of(prefix).is_some_and(|country| country.vat_lengths.contains(&rest.len()))
}

/// An id under an address with no caption belongs to the name that heads it.
fn by_name_above(layout: &Layout, line: Snippet, supplier: Option<&str>) -> Option<Feature> {
    let above = block_up_to(layout, line.phrase).filter_map(|line| names::opening(line.whole()));
    let above: Vec<Snippet> = above.collect();
    if above.iter().any(|name| Some(names::key(*name).as_str()) == supplier) {
        Some(Feature::UnderSuppliersName)
    } else if above.iter().any(|name| names::has_legal_form(*name)) {
        Some(Feature::UnderAnotherFirm)
    } else {
        above.first().map(|_| Feature::UnderAnotherName)
    }
}

fn features(
    layout: &Layout,
    blocks: &Blocks,
    supplier: Option<&str>,
    code: Snippet,
) -> Option<Features> {
    let caption = layout.caption(code, TELLING);
    let labels = caption.map(|caption| caption.words.labels()).unwrap_or_default();
    let is_after_others = caption.is_some_and(|caption| caption.side == Side::Opening);
    let named = match caption {
        Some(_) if is_after_others => None,
        Some(_) if labels.has(VatId) => Some(Feature::NamedVatId),
        Some(_) if labels.has(TaxNumber) => Some(Feature::NamedTaxNumber),
        Some(caption) if labels.has(Tax) && caption.words.strays() == 0 => {
            Some(Feature::NamedTaxNumber)
        }
        // In some countries the VAT id is the company number, after the country's code.
        Some(_) if (labels.has(CompanyNumber) || labels.has(Tax)) && has_vat_shape(code) => None,
        Some(caption) if caption.side == Side::Inline || caption.words.ends_with(":") => {
            return None;
        }
        _ => None,
    };
    let is_buyers = caption.is_some_and(|caption| {
        caption
            .words
            .terms()
            .any(|term| term.labels.has(Yours) || (term.labels.has(Buyer) && term.key.len() > 3))
    });
    let names_supplier = caption.zip(supplier).is_some_and(|(caption, name)| {
        name.len() >= SHORTEST_NAME && caption.words.key().contains(name)
    });
    let party = blocks.party_of(code.phrase).or_else(|| blocks.party_of(caption?.words.phrase));
    let owned = match party {
        _ if is_buyers => return None,
        _ if names_supplier => Some(Feature::Sellers),
        _ if labels.has(Ours) || (labels.has(Seller) && !labels.has(Filler)) => {
            Some(Feature::Sellers)
        }
        Some(Party::Buyer) => return None,
        Some(Party::Seller) => Some(Feature::Sellers),
        _ if code.phrase.depth() > FOOTER => Some(Feature::InFooter),
        _ => by_name_above(layout, caption.map_or(code, |caption| caption.words), supplier),
    };
    let shaped = has_vat_shape(code).then_some(Feature::VatShape);
    named.or(shaped)?;
    let holding = [named, shaped, owned].into_iter().flatten();
    Some(holding.fold(Features::default(), |all, feature| all.with(feature, true)))
}
