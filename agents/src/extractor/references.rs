//! Picks the invoice number, the order number and the payment reference.

use alloc::collections::BTreeMap;

use countersign_domain::{evidence::Cited, message::Channel};

use super::{
    calendar::dates_in,
    caption::{Caption, NEAR_ACROSS, Side},
    codes::{
        DATES, OF_SOMETHING_ELSE, OWN_NUMBER, TELLING, TITLES, codes_in, is_cents,
        is_date_or_amount, trim,
    },
    joint,
    layout::{Layout, best, gap_across, gap_down},
    phrase::{Phrase, Snippet},
    vocabulary::{Label, Label::*, Labels},
};
use crate::prelude::*;

const ADVANCES: Labels = Labels::of(&[ProForma, Deposit]);
const MIN_SCORE: f32 = 2.5;
/// A number that scores less has no more than "Ref." or a doubtful caption.
const PLAIN_SCORE: f32 = 5.0;
/// In ems. A value this close to its caption plainly belongs to it.
const TAB_GAP: f32 = 5.0;
/// How far down the page an invoice's own particulars mostly end.
const HEAD_OF_PAGE: f32 = 0.3;

pub(super) struct References {
    pub(super) invoice: Option<Cited<String>>,
    /// Its caption has no unknown word, which could make it the number of something else.
    pub(super) is_invoice_sure: bool,
    pub(super) order: Option<Cited<String>>,
    pub(super) payment: Option<Cited<String>>,
}

/// `is_advance` says that the document is itself a pro forma or a deposit invoice.
pub(super) fn read(layout: &Layout, is_credit_note: bool, is_advance: bool) -> References {
    let codes: Vec<Snippet> = layout.phrases.iter().flat_map(codes_in).collect();
    let mut mentions: BTreeMap<String, usize> = BTreeMap::new();
    codes.iter().for_each(|code| *mentions.entry(code.key()).or_default() += 1);
    let captioned = codes.iter().filter_map(|code| Some((*code, layout.caption(*code, TELLING)?)));
    let captioned: Vec<_> =
        captioned.filter(|(_, caption)| caption.side != Side::Opening).collect();

    let numbers = captioned.iter().filter_map(|&(code, caption)| {
        if let Some(part) = joint::invoice_number(code, caption.words) {
            return Some((9.0 - 2.0 * layout.lateness(code.phrase), part));
        }
        let is_anothers =
            caption.words.has(Replaces) || !is_advance && caption.words.labels().meets(ADVANCES);
        let score =
            as_invoice_number(layout, code, caption, is_credit_note).filter(|_| !is_anothers)?;
        let is_repeated = code.key().len() > 3 && mentions.get(&code.key()) > Some(&1);
        Some((
            score + if is_repeated { 0.5 } else { 0.0 } - 2.0 * layout.lateness(code.phrase),
            code,
        ))
    });
    let in_letters =
        layout.phrases.iter().filter_map(|phrase| Some((6.5, number_in_letters(layout, phrase)?)));
    let labelled = |label: Label| {
        captioned.iter().filter(move |(code, Caption { words, .. })| {
            let is_other = words.labels().meets(DATES) || words.has(OtherNumber);
            closing_labels(*words).has(label) && !is_other && !is_date_or_amount(*code)
        })
    };
    let orders = labelled(Order)
        .filter_map(|(code, caption)| Some((as_our_order(*code, caption.words)?, *code)));
    let orders = orders
        .chain(codes.iter().filter(|code| is_marked_as_order(**code)).map(|code| (1.5, *code)));
    let invoice = best(numbers.chain(in_letters), MIN_SCORE);
    let caption = invoice.and_then(|code| layout.caption(code, TELLING));
    References {
        invoice: invoice.map(Snippet::cite_text),
        is_invoice_sure: caption.is_some_and(|caption| caption.words.strays() == 0),
        order: best(
            orders.filter(|(_, code)| invoice.is_none_or(|own| own.key() != code.key())),
            0.0,
        )
        .map(Snippet::cite_text),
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

/// The numbers that are plainly captioned as the document's own, best first. One in a sentence or
/// in a row of figures is another invoice's.
pub(super) fn own_numbers<'s>(layout: &'s Layout<'s>, is_credit_note: bool) -> Vec<Snippet<'s>> {
    let mut scored: Vec<_> = (layout.phrases.iter().flat_map(codes_in))
        .filter_map(|code| {
            let caption = layout.caption(code, TELLING).filter(|it| it.side != Side::Opening)?;
            let score = as_invoice_number(layout, code, caption, is_credit_note)?;
            let is_in_prose = code.before().strays() + code.after().strays() > 1
                || caption.words.labels().meets(Labels::of(&[Adjustment, Paid]));
            let is_listed = caption.side != Side::Above && leads_to_sum(layout, code);
            (score >= PLAIN_SCORE && !is_in_prose && !is_listed)
                .then(|| (score - 2.0 * layout.lateness(code.phrase), code))
        })
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, code)| code).collect()
}

/// Whether a sum follows in its row, with only figures and dates between.
fn leads_to_sum(layout: &Layout, code: Snippet) -> bool {
    let row = core::iter::successors(layout.right_of(code.phrase), |cell| layout.right_of(cell));
    let is_dated = |cell: &Phrase| !dates_in(cell).is_empty();
    row.take_while(|cell| cell.whole().is_wordless() || is_dated(cell))
        .any(|cell| !is_dated(cell) && cell.tokens.windows(3).any(is_cents))
}

/// A number with no digit in it: one word, where nothing but the invoice's number could stand.
fn number_in_letters<'s>(layout: &'s Layout<'s>, phrase: &'s Phrase<'s>) -> Option<Snippet<'s>> {
    let caption = phrase
        .terms
        .first()
        .filter(|term| term.tokens.start == 0 && term.labels.has(InvoiceNumber))?;
    let mut value = trim(phrase.snippet(caption.tokens.clone()).after());
    if value.tokens().is_empty() {
        value = trim(
            layout
                .right_of(phrase)
                .filter(|right| gap_across(phrase, right) < NEAR_ACROSS)?
                .whole(),
        );
    }
    let is_one_word =
        !value.text().contains(' ') && value.strays() > 0 && value.terms().next().is_none();
    let is_heading = layout.below(value).is_some_and(|below| {
        below.whole().has_digits()
            && layout.left_of(below).is_some_and(|left| left.whole().has_digits())
    });
    (is_one_word && !value.has_digits() && !is_heading && !value.after().ends_with(":"))
        .then_some(value)
}

/// An ISO 11649 reference says what it is, whatever its caption.
fn creditor_reference(codes: &[Snippet]) -> Option<Cited<String>> {
    let is_one = |code: &&Snippet| matches!(code.tokens(), [rf, check, _, ..] if rf.key == "rf" && check.key.len() == 2 && !check.spaced);
    codes.iter().find(is_one).map(|code| code.cite_text())
}

/// The labels of the last term that says more than "No.", if no unknown word follows it.
fn closing_labels(words: Snippet) -> Labels {
    let says_more = |labels: Labels| !labels.has(Number) && labels.meets(TELLING);
    let term = words.terms().rfind(|term| says_more(term.labels));
    let closing =
        term.filter(|term| words.phrase.snippet(term.tokens.end..words.end).strays() == 0);
    closing.map(|term| term.labels).unwrap_or_default()
}

fn as_invoice_number(
    layout: &Layout,
    code: Snippet,
    caption: Caption,
    is_credit_note: bool,
) -> Option<f32> {
    let Caption { words, side } = caption;
    let (labels, closing) = (words.labels(), closing_labels(words));
    // Under "Number/Date" the date follows the number.
    let is_combined = labels.meets(DATES) && words.tokens().iter().any(|token| token.is_any("/&,"))
        || labels.meets(DATES) && words.has(Filler);
    let is_named = closing.meets(OWN_NUMBER) || (is_combined && labels.meets(OWN_NUMBER));
    if labels.has(Earlier)
        || (!is_named
            && (labels.meets(OF_SOMETHING_ELSE) || labels.has(Buyer) && !labels.has(Filler)))
    {
        return None;
    }
    if labels.meets(DATES) && !is_named && !(is_combined && labels.has(Number)) {
        return None;
    }
    let is_plain = is_named && !is_combined && side != Side::Above;
    if is_date_or_amount(code)
        && !(is_plain || is_named && !is_combined && code.text().contains('/'))
    {
        return None;
    }
    let score = if is_named {
        if labels.has(DocumentNumber) { 8.5 } else { 10.0 }
    } else if labels.meets(TITLES) && labels.has(Number) {
        9.5
    } else if closing.meets(TITLES) {
        after_title(code, caption)?
    } else if labels.has(Number) && words.strays() <= 1 {
        after_bare_number(layout, code, caption)?
    } else if labels.has(Reference) && words.strays() == 0 && !labels.has(Yours) {
        // On a scan, the number's own caption is more likely unread than missing.
        (code.phrase.span.channel != Channel::Ocr).then_some(3.5)?
    } else {
        return None;
    };
    let is_the_credits = is_credit_note && (labels.has(CreditNumber) || labels.has(CreditNote));
    let is_far = side == Side::Left && gap_across(code.phrase, words.phrase) > 20.0;
    let doubts = words.strays().min(3) as f32 * 0.7
        + if side == Side::Inline { 0.0 } else { code.after().strays().min(2) as f32 * 2.0 }
        + if is_far { 1.5 } else { 0.0 }
        + if side == Side::Left && has_value_below(layout, words, code) { 2.0 } else { 0.0 }
        + if side != Side::Above && is_priced(layout, code) { 3.5 } else { 0.0 };
    Some(score + if is_the_credits { 4.0 } else { 0.0 } - doubts)
}

/// Whether the caption heads a code of its own, and shares a row with this one by chance.
fn has_value_below(layout: &Layout, caption: Snippet, code: Snippet) -> bool {
    let is_code = |below: &Phrase| {
        gap_down(caption.phrase, below) < 1.0
            && codes_in(below).iter().any(|code| code.tokens().len() == below.tokens.len())
    };
    !caption.ends_with(":")
        && gap_across(code.phrase, caption.phrase) > TAB_GAP
        && layout.below(caption).is_some_and(is_code)
}

/// An invoice that is listed with a sum beside it is an earlier one, now deducted or recalled.
fn is_priced(layout: &Layout, code: Snippet) -> bool {
    let next = layout.right_of(code.phrase).map(Phrase::whole);
    layout.lateness(code.phrase) > HEAD_OF_PAGE
        && next.is_some_and(|next| next.is_wordless() && next.tokens().windows(3).any(is_cents))
        && next.is_some_and(|next| dates_in(next.phrase).is_empty())
}

/// As in `Invoice 1042`. An address or a telephone number may stand by the title as well.
fn after_title(code: Snippet, caption: Caption) -> Option<f32> {
    if caption.side == Side::Inline {
        return (!caption.words.ends_with("(")).then_some(7.5);
    }
    let is_alone = code.before().tokens().is_empty() && code.after().is_wordless();
    let is_spaced = code.tokens().iter().filter(|token| token.spaced).count() > 2;
    (is_alone && !is_spaced).then_some(if caption.words.ends_with(":") { 7.5 } else { 5.5 })
}

/// As in `No. 1042`, which may also head a column of items or begin an address.
fn after_bare_number(layout: &Layout, code: Snippet, caption: Caption) -> Option<f32> {
    let phrase = caption.words.phrase;
    let above = layout.above(phrase.whole()).filter(|above| gap_down(above, phrase) < 3.0);
    let mut beside = [above, layout.left_of(phrase)].into_iter().flatten();
    let is_by_title = caption.words.before().labels().meets(TITLES)
        || beside.any(|other| other.whole().labels().meets(TITLES));
    let is_short = code.key().len() < 3;
    let heads_items = match caption.side {
        Side::Above => is_short || layout.heads_items(phrase),
        _ => is_short && !is_by_title && layout.lateness(phrase) > 0.4,
    };
    let is_address = code.after().strays() > 0 && !code.after().labels().meets(DATES);
    let is_qualified = caption.words.strays() > 0;
    match (heads_items, is_by_title, is_address || is_qualified) {
        (true, ..) | (_, false, true) => None,
        (_, true, _) => Some(if is_qualified { 5.5 } else { 8.5 }),
        _ => Some(6.0),
    }
}
