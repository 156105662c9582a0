//! Decides what a document is: by its title, or failing that by what it says and asks for.

use countersign_domain::{
    evidence::Cited,
    invoice::{Invoice, Kind},
};

use super::{
    layout::{Layout, best},
    phrase::{Phrase, Snippet, Term},
    vocabulary::{Label, Labels},
};

const TITLES: [(Label, Kind); 7] = [
    (Label::Reminder, Kind::Reminder),
    (Label::CreditNote, Kind::CreditNote),
    (Label::CreditNumber, Kind::CreditNote),
    (Label::Statement, Kind::Statement),
    (Label::Invoice, Kind::Invoice),
    (Label::InvoiceNumber, Kind::Invoice),
    (Label::OtherDocument, Kind::Other),
];
/// A title of another kind, further down than this, is a footer or a tear-off slip.
const TITLE_ZONE: f32 = 0.55;
const MAX_STRAYS_IN_TITLE: usize = 2;
/// With these, a title's word is part of a caption: `Statement date`, `Invoice total`.
const CAPTION_WORDS: Labels =
    Labels::of(&[Label::Date, Label::Total, Label::Amount, Label::Contact, Label::Adjustment]);

/// The kind that the most prominent title announces.
pub(super) fn titled(layout: &Layout) -> Option<Cited<Kind>> {
    let (kind, words) = main_title(layout)?;
    let stamp = layout.phrases.iter().find(|phrase| is_copy_stamp(layout, phrase));
    Some(match stamp {
        // A copy asks again for what was asked before, as a reminder does.
        Some(stamp) if kind == Kind::Invoice => stamp.whole().cite(Kind::Reminder),
        _ => words.cite(kind),
    })
}

/// The most prominent title and its words, whatever is stamped beside it.
pub(super) fn main_title<'s>(layout: &'s Layout<'s>) -> Option<(Kind, Snippet<'s>)> {
    best(layout.phrases.iter().filter_map(|phrase| title(layout, phrase)), f32::MIN)
}

fn title<'s>(layout: &Layout, phrase: &'s Phrase<'s>) -> Option<(f32, (Kind, Snippet<'s>))> {
    let kind_of =
        |term: &'s Term| Some((term, TITLES.iter().find(|(label, _)| term.labels.has(*label))?.1));
    let (term, kind) = phrase.terms.iter().find_map(kind_of)?;
    let (words, whole) = (phrase.snippet(term.tokens.clone()), phrase.whole());
    let lateness = layout.lateness(phrase);
    let is_subject = layout.is_mail && phrase.index == 0;
    let is_short =
        words.before().strays() <= 1 && (whole.strays() <= MAX_STRAYS_IN_TITLE || is_subject);
    let is_sentence = words.tokens()[0].is_lower_case() && words.start > 0
        || (whole.ends_with(".") && whole.strays() > 0);
    if !is_short || is_sentence || (kind != Kind::Invoice && lateness > TITLE_ZONE) {
        return None;
    }
    let next = phrase.term_at(words.end).map(|next| next.labels).unwrap_or_default();
    let is_numbered = term.labels.has(Label::InvoiceNumber) || term.labels.has(Label::CreditNumber);
    // An invoice cites its order and its delivery note, in ordinary type.
    let is_cited = kind == Kind::Other
        && layout.prominence(phrase) < 0.25
        && (whole.has_digits()
            || whole.ends_with(":")
            || next.has(Label::Number)
            || layout.right_of(phrase).is_some());
    if next.meets(CAPTION_WORDS) || is_cited {
        return None;
    }
    let standing = match kind {
        Kind::Invoice if is_numbered => -2.0,
        Kind::Invoice => 0.0,
        Kind::Other => -1.0,
        _ => 0.5,
    };
    let score =
        standing + 4.0 * layout.prominence(phrase) - 3.0 * lateness - 0.5 * whole.strays() as f32;
    Some((score, (kind, words)))
}

fn is_copy_stamp(layout: &Layout, phrase: &Phrase) -> bool {
    let belongs =
        |term: &Term| term.labels.meets(Labels::of(&[Label::Copy, Label::Invoice, Label::Number]));
    let whole = phrase.whole();
    whole.has(Label::Copy)
        && whole.strays() == 0
        && whole.terms().all(belongs)
        && layout.lateness(phrase) < TITLE_ZONE
}

/// The kind of a document whose fields have been read.
pub(super) fn settle(
    layout: &Layout,
    title: Option<Cited<Kind>>,
    read: &Invoice,
) -> Option<Cited<Kind>> {
    let said = |label: Label, kind: Kind| {
        let mut statements = layout
            .phrases
            .iter()
            .flat_map(|phrase| phrase.terms.iter().map(move |term| (phrase, term)));
        let (phrase, term) = statements.find(|(phrase, term)| {
            term.labels.has(label) && !phrase.snippet(0..term.tokens.start).has(Label::Negation)
        })?;
        Some(phrase.snippet(term.tokens.clone()).cite(kind))
    };
    let Some(total) = &read.total else {
        // Mail that only speaks of an invoice is not one; a page that is headed as one is.
        let title = title.filter(|title| !layout.is_mail || title.value != Kind::Invoice);
        let is_invoice = title.as_ref().is_some_and(|title| title.value == Kind::Invoice);
        let change = said(Label::BankChange, Kind::BankChange)
            .filter(|_| !is_invoice || read.invoice_number.is_none());
        return change
            .or(title)
            .or_else(|| said(Label::Overdue, Kind::Reminder).filter(|_| layout.is_mail));
    };
    let asked = Cited::new(Kind::Invoice, total);
    let kind = match title {
        Some(title) if title.value != Kind::Invoice => title,
        // Without a sum of its own, a mail that calls an amount overdue is chasing an invoice.
        title if layout.is_mail && read.net.is_none() => {
            said(Label::Overdue, Kind::Reminder).or(title).unwrap_or(asked)
        }
        title => title.unwrap_or(asked),
    };
    Some(with_sign(kind, read))
}

/// An invoice for less than nothing is a credit note.
pub(super) fn with_sign(kind: Cited<Kind>, read: &Invoice) -> Cited<Kind> {
    match &read.total {
        Some(total)
            if kind.value == Kind::Invoice
                && total.value.is_sign_negative()
                && !total.value.is_zero() =>
        {
            Cited::new(Kind::CreditNote, kind.sources.and(total))
        }
        _ => kind,
    }
}
