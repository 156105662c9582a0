//! Whether a message asks for money, or for a change to where it goes.

use super::vocabulary::VOCABULARY;
use crate::{
    case::Case,
    domain_sentinel::{glyphs::latin, vocabulary::Words},
    evidence::Sources,
    invoice::{Invoice, Kind},
    message::{Place, Span},
};

/// Where the message asks, if it does.
pub(crate) fn request(case: &Case, invoice: &Invoice) -> Option<Sources> {
    let kind = invoice.kind.as_ref().filter(|kind| kind.value != Kind::Other);
    (kind.map(Sources::from))
        .or_else(|| invoice.payable().map(Sources::from))
        .or_else(|| invoice.accounts.first().map(Sources::from))
        .or_else(|| demand_in_words(case))
}

/// "Your invoice is overdue: pay it here", with nothing attached.
fn demand_in_words(case: &Case) -> Option<Sources> {
    let is_prose = |span: &&Span| match &span.place {
        Place::Header { name } => name.eq_ignore_ascii_case("Subject"),
        Place::Body { quoted, .. } => !quoted,
        _ => false,
    };
    let first_with = |words: &Words| {
        case.message.spans().filter(is_prose).find(|span| {
            latin(&span.text).split(|c: char| !c.is_alphabetic()).any(|word| words.contains(word))
        })
    };
    let (bill, demand) = (first_with(&VOCABULARY.bills)?, first_with(&VOCABULARY.demands)?);
    Some(Sources::from(bill.cite()).and(demand.cite()))
}
