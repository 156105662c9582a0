//! Finds what could be the invoice's number, and names the features of each.

use alloc::collections::BTreeMap;

use super::{
    calendar::dates_in,
    caption::{Caption, NEAR_ACROSS, Side},
    codes::{
        self, DATES, OF_SOMETHING_ELSE, OWN_NUMBER, TELLING, TITLES, closing_labels, codes_in,
        is_cents, is_date_or_amount, trim,
    },
    joint,
    layout::{Layout, gap_across, gap_down},
    phrase::{Phrase, Snippet, Term},
    scoring::{Candidate, Feature, Features, Field, Ranking, WEIGHTS},
    tokens::Token,
    vocabulary::{Label::*, Labels},
};
use crate::prelude::*;
use countersign_domain::message::Channel;

/// [`features`] rules out a caption that has none of these.
const NAMING: Labels = OWN_NUMBER.and(TITLES).and(Labels::of(&[Number, Reference]));
const ADVANCES: Labels = Labels::of(&[ProForma, Deposit]);
/// In ems. A value this close to its caption plainly belongs to it.
const TAB_GAP: f32 = 5.0;
/// In ems. A value this far from its caption may share its row by chance.
const FAR_GAP: f32 = 20.0;
/// In ems. A line this close under the title belongs to it.
const TITLE_GAP: f32 = 3.0;
/// How far down the page an invoice's own particulars mostly end.
const HEAD_OF_PAGE: f32 = 0.3;
/// A number no longer than this comes up twice by chance.
const LONGEST_CHANCE_NUMBER: usize = 3;
const SHORTEST_FILE_NAME: usize = 4;

/// `is_advance` says that the document is itself a pro forma or a deposit invoice.
pub(super) fn rank<'s>(
    layout: &'s Layout<'s>,
    captioned: &[(Snippet<'s>, Caption<'s>)],
    is_credit_note: bool,
    is_advance: bool,
) -> Ranking<Snippet<'s>> {
    let mut mentions: BTreeMap<String, usize> = BTreeMap::new();
    let codes = layout.phrases.iter().flat_map(codes_in);
    for code in codes.filter(|code| code.key_length() > LONGEST_CHANCE_NUMBER) {
        *mentions.entry(code.key()).or_default() += 1;
    }
    let in_figures = captioned.iter().filter_map(|&(code, caption)| {
        if let Some(part) = joint::invoice_number(code, caption.words) {
            return Some(placed(layout, part, Feature::JointCaption.into()));
        }
        let is_anothers =
            caption.words.has(Replaces) || !is_advance && caption.words.labels().meets(ADVANCES);
        let features = features(layout, code, caption, is_credit_note).filter(|_| !is_anothers)?;
        let is_repeated = mentions.get(&code.key()) > Some(&1);
        Some(placed(layout, code, features.with(Feature::Repeated, is_repeated)))
    });
    let in_letters = (layout.phrases.iter().filter_map(|phrase| number_in_letters(layout, phrase)))
        .map(|value| Candidate { value, features: Feature::InLetters.into() });
    let is_anothers = |code: Snippet| {
        let others = OF_SOMETHING_ELSE.and(ADVANCES).and(Labels::of(&[Replaces]));
        captioned
            .iter()
            .any(|(it, caption)| it.overlaps(code) && caption.words.labels().meets(others))
    };
    let by_file_name = (layout.phrases.iter().flat_map(codes_in))
        .filter(|code| {
            names_the_file(layout, *code) && !is_date_or_amount(*code) && !is_anothers(*code)
        })
        .map(|code| placed(layout, code, Feature::Uncaptioned.into()));
    Ranking::of(Field::InvoiceNumber, in_figures.chain(in_letters).chain(by_file_name))
}

/// As in `Invoice_INV-1042.pdf`. A year or a postcode may be a part of the number by chance.
fn names_the_file(layout: &Layout, code: Snippet) -> bool {
    let is_long = code.key_length() >= SHORTEST_FILE_NAME;
    let lead = is_long.then(|| layout.file_name.strip_suffix(&code.key())).flatten();
    lead.is_some_and(|lead| !lead.contains(|c: char| c.is_ascii_digit()))
}

fn placed<'s>(layout: &Layout, code: Snippet<'s>, features: Features) -> Candidate<Snippet<'s>> {
    let features = features
        .graded(Feature::Lateness, layout.lateness(code.phrase))
        .with(Feature::NamesTheFile, names_the_file(layout, code));
    Candidate { value: code, features }
}

/// Its caption has no unknown word, which could make it the number of something else.
pub(super) fn is_sure(layout: &Layout, number: Snippet) -> bool {
    layout.caption(number, TELLING).is_some_and(|caption| caption.words.strays() == 0)
}

/// The numbers that are plainly captioned as the document's own, best first. One in a sentence or
/// in a row of figures is another invoice's.
pub(super) fn own_numbers<'s>(layout: &'s Layout<'s>, is_credit_note: bool) -> Vec<Snippet<'s>> {
    // Most pages of a long bill are a table, with no such caption.
    if !layout.phrases.iter().any(|phrase| phrase.whole().labels().meets(NAMING)) {
        return Vec::new();
    }
    let scale = &WEIGHTS[&Field::InvoiceNumber];
    let plain = codes::captioned(layout).into_iter().filter_map(|(code, caption)| {
        let features = features(layout, code, caption, is_credit_note)?;
        let is_firm = scale.firm.is_some_and(|firm| scale.score(&features) >= firm);
        let is_in_prose = code.before().strays() + code.after().strays() > 1
            || caption.words.labels().meets(Labels::of(&[Adjustment, Paid]));
        let is_listed = caption.side != Side::Above && leads_to_sum(layout, code);
        (is_firm && !is_in_prose && !is_listed).then(|| placed(layout, code, features))
    });
    Ranking::of(Field::InvoiceNumber, plain).candidates().map(|it| it.value).collect()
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
    let is_own = |term: &&Term| {
        let is_bare = term.labels.has(Number)
            && phrase.joined(term.tokens.end).is_some_and(|it| it.is_any(":"));
        term.labels.has(InvoiceNumber) || is_bare && is_under_title(layout, phrase)
    };
    let caption = phrase.terms.first().filter(|term| term.tokens.start == 0).filter(is_own)?;
    let mut value = trim(phrase.snippet(caption.tokens.clone()).after());
    if value.tokens().is_empty() {
        value = trim(
            layout
                .right_of(phrase)
                .filter(|right| gap_across(phrase, right) < NEAR_ACROSS)?
                .whole(),
        );
    }
    let is_unknown = value.strays() > 0 && value.terms().next().is_none();
    // Beside this caption, a watermark's word is what the page gives as the number.
    let is_given = value.has(Watermark) && !value.has(Copy);
    let is_one_word = !value.text().contains(' ') && (is_unknown || is_given);
    let is_heading = layout.below(value).is_some_and(|below| {
        below.whole().has_digits()
            && layout.left_of(below).is_some_and(|left| left.whole().has_digits())
    });
    (is_one_word && !value.has_digits() && !is_heading && !value.after().ends_with(":"))
        .then_some(value)
}

/// `None` where the caption rules it out.
fn features(
    layout: &Layout,
    code: Snippet,
    caption: Caption,
    is_credit_note: bool,
) -> Option<Features> {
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
    let naming = if is_named {
        if labels.has(DocumentNumber) { Feature::NamedDocumentNumber } else { Feature::Named }
    } else if labels.meets(TITLES) && labels.has(Number) {
        Feature::TitleAndNumber
    } else if closing.meets(TITLES) {
        after_title(code, caption)?
    } else if ends_heading(layout, code, caption) {
        Feature::AfterHeading
    } else if labels.has(Number) && words.strays() <= 1 {
        after_bare_number(layout, code, caption)?
    } else if labels.has(Reference) && words.strays() == 0 && !labels.has(Yours) {
        // On a scan, the number's own caption is more likely unread than missing.
        (code.phrase.span.channel != Channel::Ocr).then_some(Feature::Reference)?
    } else {
        return None;
    };
    let is_the_credits = is_credit_note && (labels.has(CreditNumber) || labels.has(CreditNote));
    let is_left = side == Side::Left;
    let words_after = if side == Side::Inline { 0 } else { code.after().strays().min(2) };
    let features = Features::from(naming)
        .with(Feature::OfCreditNote, is_the_credits)
        .counting(Feature::StrayWords, words.strays().min(3))
        .counting(Feature::WordsAfter, words_after)
        .with(Feature::FarFromCaption, is_left && gap_across(code.phrase, words.phrase) > FAR_GAP)
        .with(Feature::CaptionHeadsAnother, is_left && has_value_below(layout, words, code))
        .with(Feature::CaptionHasValue, side == Side::Above && words.phrase.whole().has_digits())
        .with(Feature::InASentence, is_in_a_sentence(layout, code, caption))
        .with(Feature::Priced, side != Side::Above && is_priced(layout, code));
    Some(features)
}

/// As in `Schedule of fees and costs no. 17`, a title that we do not know, and `Invoice commission
/// 54/26`, one that is qualified.
fn ends_heading(layout: &Layout, code: Snippet, caption: Caption) -> bool {
    let Caption { words, side } = caption;
    let is_unknown = words.terms().last().is_some_and(|term| term.labels.has(Number))
        && words.strays() > 1
        && layout.prominence(code.phrase) > 0.0;
    let opens = |term: &Term| term.tokens.start == 0 && term.labels.meets(TITLES);
    let is_qualified = words.terms().any(opens) && words.tokens().len() == 2;
    (is_unknown || is_qualified)
        && side == Side::Inline
        && code.after().tokens().is_empty()
        && layout.lateness(code.phrase) < 2.0 * HEAD_OF_PAGE
}

/// As in `Deposit paid: invoice 88 of 4 May`, in ordinary type.
fn is_in_a_sentence(layout: &Layout, code: Snippet, caption: Caption) -> bool {
    let is_own = |term: &&Term| term.labels.meets(TITLES.and(OWN_NUMBER));
    let opening =
        caption.words.terms().find(is_own).map(|term| code.phrase.snippet(0..term.tokens.start));
    let lead = opening.filter(|_| caption.side == Side::Inline);
    layout.prominence(code.phrase) == 0.0
        && lead.is_some_and(|lead| lead.tokens().iter().filter(|it| it.is_word()).count() >= 2)
}

/// Whether the caption heads a code of its own, and shares a row with this one by chance.
fn has_value_below(layout: &Layout, caption: Snippet, code: Snippet) -> bool {
    let is_code = |below: &Phrase| {
        gap_down(caption.phrase, below) < 1.0
            && codes_in(below).any(|code| code.tokens().len() == below.tokens.len())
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
fn after_title(code: Snippet, caption: Caption) -> Option<Feature> {
    if caption.side == Side::Inline {
        // As in `Credit for 9 broken panes`. The invoice's own number may be followed by its date.
        let is_count = code.key().len() < 3
            && code.after().tokens().first().is_some_and(Token::is_word)
            && !code.after().has_digits();
        let is_number = !caption.words.ends_with("(") && !is_count && !is_misread_word(code);
        return is_number.then_some(Feature::AfterTitle);
    }
    // Most languages shorten their word for a number to a letter, as in `č. 17`.
    let is_bare = match code.before().tokens() {
        [letter, dot] => letter.key.chars().count() == 1 && dot.is_any("."),
        before => before.is_empty(),
    };
    let is_alone = is_bare && code.after().is_wordless();
    let is_spaced = code.tokens().iter().filter(|token| token.spaced).count() > 2;
    let naming =
        if caption.words.ends_with(":") { Feature::AfterTitle } else { Feature::NearTitle };
    (is_alone && !is_spaced).then_some(naming)
}

/// OCR takes an accented letter for a digit, as in `k6nnen`.
fn is_misread_word(code: Snippet) -> bool {
    let others = code.text().chars().filter(|it| !it.is_lowercase()).count();
    code.phrase.span.channel == Channel::Ocr && others == 1 && code.key().len() > 3
}

/// As in `No. 1042`, which may also head a column of items or begin an address.
fn after_bare_number(layout: &Layout, code: Snippet, caption: Caption) -> Option<Feature> {
    let phrase = caption.words.phrase;
    let is_by_title = caption.words.before().labels().meets(TITLES)
        || is_under_title(layout, phrase)
        || layout.left_of(phrase).is_some_and(|left| left.whole().labels().meets(TITLES));
    let heads_date =
        |cell: &Phrase| cell.whole().labels().meets(DATES) && cell.whole().strays() == 0;
    let is_by_date = caption.side == Side::Above && layout.right_of(phrase).is_some_and(heads_date);
    let is_by_title = is_by_title || is_by_date && layout.lateness(phrase) < 2.0 * HEAD_OF_PAGE;
    let is_short = code.key().len() < 3;
    let heads_items = match caption.side {
        Side::Above => is_short || layout.heads_items(phrase),
        _ => is_short && !is_by_title && layout.lateness(phrase) > 0.4,
    };
    let is_address = code.after().strays() > 0 && !code.after().labels().meets(DATES);
    let is_qualified = caption.words.strays() > 0;
    match (heads_items, is_by_title, is_address || is_qualified) {
        (true, ..) | (_, false, true) => None,
        (_, true, _) if is_qualified => Some(Feature::QualifiedNumberByTitle),
        (_, true, _) => Some(Feature::NumberByTitle),
        _ => Some(Feature::BareNumber),
    }
}

fn is_under_title(layout: &Layout, phrase: &Phrase) -> bool {
    let above = layout.above(phrase.whole()).filter(|above| gap_down(above, phrase) < TITLE_GAP);
    above.is_some_and(|above| above.whole().labels().meets(TITLES))
}
