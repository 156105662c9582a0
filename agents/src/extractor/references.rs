//! Picks the order number and the payment reference.

use countersign_domain::evidence::Cited;

use super::{
    caption::Caption,
    codes::{DATES, closing_labels, codes_in, is_date_or_amount},
    layout::{Layout, best},
    phrase::Snippet,
    vocabulary::{Label, Label::*},
};
use crate::prelude::*;

pub(super) struct References {
    pub(super) order: Option<Cited<String>>,
    pub(super) payment: Option<Cited<String>>,
}

/// `own` is the invoice's number, which is not its order's.
pub(super) fn read(
    layout: &Layout,
    captioned: &[(Snippet, Caption)],
    own: Option<Snippet>,
) -> References {
    let codes: Vec<Snippet> = layout.phrases.iter().flat_map(codes_in).collect();
    let labelled = |label: Label| {
        captioned.iter().filter(move |(code, Caption { words, .. })| {
            let is_other = words.labels().meets(DATES) || words.has(OtherNumber);
            closing_labels(*words).has(label) && !is_other && !is_date_or_amount(*code)
        })
    };
    let orders = labelled(Order)
        .filter_map(|(code, caption)| Some((as_our_order(*code, caption.words)?, *code)));
    let orders = orders
        .chain(codes.iter().filter(|code| is_marked_as_order(**code)).map(|code| (1.5, *code)))
        .filter(|(_, code)| own.is_none_or(|own| own.key() != code.key()));
    References {
        order: best(orders, 0.0).map(Snippet::cite_text),
        payment: labelled(PaymentReference)
            .next()
            .map(|(code, _)| code.cite_text())
            .or_else(|| creditor_reference(&codes)),
    }
}

/// The seller's own number for the order is in none of our records.
fn as_our_order(code: Snippet, caption: Snippet) -> Option<f32> {
    let is_sellers = (caption.has(SalesOrder) || caption.has(Ours)) && !caption.has(Yours);
    let is_buyers = caption.has(Yours) || caption.has(OtherDocument) || is_marked_as_order(code);
    let is_rate = code.after().tokens().first().is_some_and(|next| next.is_any("%"));
    (!is_sellers && !is_rate && code.key().len() > 1).then_some(if is_buyers { 2.0 } else { 1.0 })
}

/// `PO-4408` says what it is, under `Reference` or under nothing.
fn is_marked_as_order(code: Snippet) -> bool {
    matches!(code.tokens(), [prefix, ..] if prefix.key == "po")
        && code.is_capitals()
        && code.key().len() > 4
}

/// An ISO 11649 reference says what it is, whatever its caption.
fn creditor_reference(codes: &[Snippet]) -> Option<Cited<String>> {
    let is_one = |code: &&Snippet| matches!(code.tokens(), [rf, check, _, ..] if rf.key == "rf" && check.key.len() == 2 && !check.spaced);
    codes.iter().find(is_one).map(|code| code.cite_text())
}
