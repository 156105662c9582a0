//! Finds the identifiers in a phrase, and knows the captions that they may have.

use core::ops::Range;

use super::{
    calendar::dates_in,
    caption::{Caption, Side, lead_in},
    layout::Layout,
    phrase::{Phrase, Snippet},
    tokens::{DASHES, Token},
    vocabulary::{Label::*, Labels},
};
use crate::prelude::*;

pub(super) const TITLES: Labels = Labels::of(&[Invoice, CreditNote]);
pub(super) const OWN_NUMBER: Labels = Labels::of(&[InvoiceNumber, CreditNumber, DocumentNumber]);
pub(super) const DATES: Labels = Labels::of(&[IssueDate, Date, DueDate, OtherDate]);
pub(super) const OF_SOMETHING_ELSE: Labels = Labels::of(&[
    Order,
    PaymentReference,
    OtherNumber,
    Earlier,
    VatId,
    TaxNumber,
    CompanyNumber,
    Contact,
    Bank,
    Tax,
    GrandTotal,
    Total,
    Due,
    Amount,
    Column,
    Street,
]);
pub(super) const TELLING: Labels =
    Labels::of(&[Number, Reference]).and(TITLES).and(OWN_NUMBER).and(DATES).and(OF_SOMETHING_ELSE);
const MAX_CODE_BYTES: usize = 48;
/// As in `INV 001`.
const MAX_PREFIX_LETTERS: usize = 4;
const SHORTEST_BILL_NUMBER: usize = 3;
/// How many bills one message can call paid, or take back.
pub(super) const MOST_BILLS_SPOKEN_OF: usize = 40;

/// Whether the tokens end as a sum of money does. `2026.01` is more likely a number.
pub(super) fn is_cents(tokens: &[Token]) -> bool {
    matches!(tokens, [.., units, mark, cents]
        if units.is_digits() && mark.is_any(".,") && cents.key.len() == 2 && units.key.len() != 4)
}

pub(super) fn is_date_or_amount(code: Snippet) -> bool {
    let has_cents = is_cents(code.tokens());
    let is_date = dates_in(code.phrase)
        .iter()
        .any(|date| date.snippet.start <= code.start && code.start < date.snippet.end);
    is_date || (has_cents && !code.tokens().iter().any(Token::is_word))
}

pub(super) fn may_be_a_bills_number(code: &Snippet) -> bool {
    code.key().len() >= SHORTEST_BILL_NUMBER && !is_date_or_amount(*code)
}

/// The identifiers in a phrase: unbroken text with a digit, and what plainly continues it.
pub(super) fn codes_in<'s>(phrase: &'s Phrase<'s>) -> impl Iterator<Item = Snippet<'s>> {
    let codes = phrase.memo.codes.get_or_init(|| find_codes(phrase));
    codes.iter().map(|tokens| phrase.snippet(tokens.clone()))
}

fn find_codes<'s>(phrase: &'s Phrase<'s>) -> Vec<Range<usize>> {
    if !phrase.whole().has_digits() {
        return Vec::new();
    }
    let pieces = pieces(phrase);
    let dates = dates_in(phrase);
    let is_dated = |piece: &Snippet| dates.iter().any(|date| date.snippet.overlaps(*piece));
    let (mut codes, mut at) = (Vec::new(), 0);
    while let Some(&piece) = pieces.get(at) {
        let previous = at.checked_sub(1).map(|previous| pieces[previous]);
        at += 1;
        if !piece.has_digits() {
            continue;
        }
        let mut code = piece;
        if let Some(prefix) = previous.filter(|previous| is_prefix(*previous, piece)) {
            code.start = prefix.start;
        }
        while let Some(next) =
            pieces.get(at).filter(|next| continues(code, **next) && !is_dated(next))
        {
            code.end = next.end;
            at += 1;
        }
        // `80101911/26.06.2025` is a number and a date.
        if let Some(date) = dates
            .iter()
            .find(|date| date.snippet.start > piece.start && date.snippet.end == code.end)
        {
            code = trim(phrase.snippet(code.start..date.snippet.start));
        }
        if code.has_digits() && code.text().len() <= MAX_CODE_BYTES {
            codes.push(code.start..code.end);
        }
    }
    codes
}

fn is_prefix(letters: Snippet, piece: Snippet) -> bool {
    let lead = lead_in(letters);
    // As in `Invoice commission FPR 54`.
    let qualifiers = usize::from(lead.labels().meets(TITLES));
    // `FT 2026/153` is no sum in forints.
    let is_sum = letters.has(Currency) && !piece.text().contains('/');
    matches!(letters.tokens(), [word] if word.is_word() && word.key.len() <= MAX_PREFIX_LETTERS)
        && letters.is_capitals()
        && letters.end == piece.start
        && !letters.phrase.term_at(letters.start).is_some_and(|term| term.labels.meets(TELLING))
        && !is_sum
        && (letters.before().ends_with(":") || lead.strays() <= qualifiers)
}

fn continues(code: Snippet, next: Snippet) -> bool {
    let is_joined = match code.phrase.snippet(code.end..next.start).tokens() {
        [] => next.tokens().iter().all(|token| !token.is_lower_case()),
        [link] => link.is_any("/") || (link.is_any(DASHES) && next.after().tokens().is_empty()),
        _ => false,
    };
    is_joined && next.has_digits()
}

/// The stretches between spaces and separators, without the punctuation at their ends.
fn pieces<'s>(phrase: &'s Phrase<'s>) -> Vec<Snippet<'s>> {
    let ends_caption = |at: usize| {
        let is_caption =
            |labels: Labels| labels.has(Number) || labels.meets(OWN_NUMBER) || labels.has(VatId);
        let follows = |token: usize| {
            phrase
                .term_at(token)
                .is_some_and(|term| term.tokens.end == token + 1 && is_caption(term.labels))
        };
        at >= 2 && phrase.tokens[at - 1].is_any(".") && follows(at - 2)
    };
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, token) in phrase.tokens.iter().enumerate().skip(1) {
        let previous = &phrase.tokens[at - 1];
        let is_decimal = previous.is_any(",")
            && token.is_digits()
            && at >= 2
            && phrase.tokens[at - 2].is_digits();
        if token.spaced
            || (previous.is_any(":#°º,;|([") && !is_decimal)
            || token.is_any("(")
            || ends_caption(at)
        {
            pieces.push(trim(phrase.snippet(start..at)));
            start = at;
        }
    }
    pieces.push(trim(phrase.snippet(start..phrase.tokens.len())));
    pieces.retain(|piece| !piece.tokens().is_empty());
    pieces
}

pub(super) fn trim(snippet: Snippet<'_>) -> Snippet<'_> {
    let leading = snippet.tokens().iter().take_while(|token| token.is_sign()).count();
    let trailing = snippet.tokens().iter().rev().take_while(|token| token.is_sign()).count();
    snippet.phrase.snippet(snippet.start + leading..snippet.end - trailing)
}

/// The labels of the last term that says more than "No.", if no unknown word follows it.
pub(super) fn closing_labels(words: Snippet) -> Labels {
    let says_more = |labels: Labels| !labels.has(Number) && labels.meets(TELLING);
    let term = words.terms().rfind(|term| says_more(term.labels));
    let closing =
        term.filter(|term| words.phrase.snippet(term.tokens.end..words.end).strays() == 0);
    closing.map(|term| term.labels).unwrap_or_default()
}

/// Every code that has a caption of its own.
pub(super) fn captioned<'s>(layout: &'s Layout<'s>) -> Vec<(Snippet<'s>, Caption<'s>)> {
    let codes = layout.phrases.iter().flat_map(codes_in);
    let captioned = codes.filter_map(|code| Some((code, layout.caption(code, TELLING)?)));
    captioned.filter(|(_, caption)| caption.side != Side::Opening).collect()
}
