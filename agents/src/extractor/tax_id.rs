//! Picks the supplier's VAT id or its national equivalent, and never the buyer's.

use countersign_domain::evidence::Cited;

use super::{
    addresses::FOOTER,
    caption::Side,
    codes::{codes_in, is_date_or_amount},
    group::Buyers,
    layout::{Layout, best},
    names,
    parties::{Blocks, Party, block_up_to},
    phrase::Snippet,
    tokens::Token,
    vocabulary::{Label::*, Labels, VOCABULARY},
};
use crate::prelude::*;

const OWN: Labels = Labels::of(&[VatId, TaxNumber, Tax]);
const TELLING: Labels =
    Labels::of(&[CompanyNumber, OtherNumber, InvoiceNumber, Order, Bank, Contact, Reference])
        .and(OWN);
const LENGTHS: core::ops::RangeInclusive<usize> = 8..=18;
const MIN_DIGITS: usize = 6;

/// `supplier` is the supplier's name, as [`names::key`] gives it.
pub(super) fn read(
    layout: &Layout,
    blocks: &Blocks,
    buyers: Buyers,
    supplier: Option<&str>,
) -> Option<Cited<String>> {
    let codes = layout.phrases.iter().flat_map(codes_in).filter(|code| could_be_one(*code));
    let codes = codes.filter(|code| !buyers.have_tax_id(without_caption(*code).text()));
    let id =
        best(codes.filter_map(|code| Some((score(layout, blocks, supplier, code)?, code))), 0.0)?;
    let id = without_caption(id);
    Some(id.cite(id.text().split_whitespace().collect()))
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
        && VOCABULARY
            .country(prefix)
            .is_some_and(|country| country.vat_lengths.contains(&rest.len()))
}

/// An id under an address with no caption belongs to the name that heads it.
fn by_name_above(layout: &Layout, line: Snippet, supplier: Option<&str>) -> f32 {
    let above = block_up_to(layout, line.phrase).filter_map(|line| names::opening(line.whole()));
    let above: Vec<Snippet> = above.collect();
    if above.iter().any(|name| Some(names::key(*name).as_str()) == supplier) {
        2.0
    } else if above.iter().any(|name| names::has_legal_form(*name)) {
        -2.9
    } else {
        -0.5 * above.len().min(1) as f32
    }
}

fn score(layout: &Layout, blocks: &Blocks, supplier: Option<&str>, code: Snippet) -> Option<f32> {
    let code = without_caption(code);
    let caption = layout.caption(code, TELLING);
    let labels = caption.map(|caption| caption.words.labels()).unwrap_or_default();
    let is_after_others = caption.is_some_and(|caption| caption.side == Side::Opening);
    let named = match caption {
        Some(_) if is_after_others => 0.0,
        Some(_) if labels.has(VatId) => 7.0,
        Some(_) if labels.has(TaxNumber) => 5.0,
        Some(caption) if labels.has(Tax) && caption.words.strays() == 0 => 5.0,
        // In some countries the VAT id is the company number, after the country's code.
        Some(_) if (labels.has(CompanyNumber) || labels.has(Tax)) && has_vat_shape(code) => 0.0,
        Some(caption) if caption.side == Side::Inline || caption.words.ends_with(":") => {
            return None;
        }
        _ => 0.0,
    };
    let is_buyers = caption.is_some_and(|caption| {
        caption
            .words
            .terms()
            .any(|term| term.labels.has(Yours) || (term.labels.has(Buyer) && term.key.len() > 3))
    });
    let party = blocks.party_of(code.phrase).or_else(|| blocks.party_of(caption?.words.phrase));
    let owned = match party {
        _ if is_buyers => return None,
        _ if labels.has(Ours) || (labels.has(Seller) && !labels.has(Filler)) => 3.0,
        Some(Party::Buyer) => return None,
        Some(Party::Seller) => 3.0,
        _ if code.phrase.depth() > FOOTER => 1.0,
        _ => by_name_above(layout, caption.map_or(code, |caption| caption.words), supplier),
    };
    let evidence = named + if has_vat_shape(code) { 3.0 } else { 0.0 };
    (evidence > 0.0).then_some(evidence + owned)
}
