//! Whether a message asks for money, or for a change to where it goes.

use countersign_domain::{
    case::Case,
    evidence::{Source, Sources},
    invoice::{Invoice, Kind},
    message::{Place, Span},
    text::{Words, glyphs::latin},
};

use super::vocabulary::VOCABULARY;
use crate::prelude::*;

/// As in "nouveau numéro de téléphone".
const WORDS_IN_PHRASE: usize = 4;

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
    let first_with = |list: &Words| prose(case).find(|span| has_word(&words(&span.text), list));
    let (bill, demand) = (first_with(&VOCABULARY.bills)?, first_with(&VOCABULARY.demands)?);
    Some(Sources::from(bill.cite()).and(demand.cite()))
}

/// "Our accounts team has a new phone number", in a letter of its own. A fraudster sends this
/// first, so that the callback about the new account reaches the fraudster.
pub(super) fn contact_change(case: &Case, invoice: &Invoice) -> Option<Source> {
    let announces = |span: &&Span| {
        span.text.split(['.', ',', ':', ';', '!', '?']).map(words).any(|clause| {
            let mut phrases = clause.windows(clause.len().clamp(1, WORDS_IN_PHRASE));
            phrases
                .any(|it| has_word(it, &VOCABULARY.changes) && has_word(it, &VOCABULARY.contacts))
        })
    };
    // Under an invoice, such a line is a signature that stays for months.
    let is_letter = invoice.payable().is_none();
    prose(case).filter(|_| is_letter).find(announces).map(Span::cite)
}

/// What the sender wrote now, apart from the thread below it.
fn prose(case: &Case) -> impl Iterator<Item = &Span> {
    case.message.spans().filter(|span| match &span.place {
        Place::Header { name } => name.eq_ignore_ascii_case("Subject"),
        Place::Body { quoted, .. } => !quoted,
        _ => false,
    })
}

fn words(text: &str) -> Vec<String> {
    // "This email" is not about an address.
    let text = latin(text).replace("e-mail", "email").replace("email address", "emailaddress");
    let words = text.split(|c: char| !c.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn has_word(words: &[String], list: &Words) -> bool {
    words.iter().any(|word| list.contains(word))
}
