//! Decides what a document is: by its title, or failing that by what it says and asks for.

use countersign_domain::{
    evidence::Cited,
    invoice::{Advance, Invoice, Kind},
};

use super::{
    codes::codes_in,
    layout::{Layout, best, gap_down},
    phrase::{Phrase, Snippet, Term},
    vocabulary::{Label, Labels},
};

const TITLES: [(Label, Kind); 8] = [
    (Label::Reminder, Kind::Reminder),
    (Label::CreditNote, Kind::CreditNote),
    (Label::CreditNumber, Kind::CreditNote),
    (Label::Statement, Kind::Statement),
    (Label::Invoice, Kind::Invoice),
    (Label::InvoiceNumber, Kind::Invoice),
    (Label::OtherDocument, Kind::Other),
    (Label::Deal, Kind::Other),
];
/// A title of another kind, further down than this, is a footer or a tear-off slip.
const TITLE_ZONE: f32 = 0.55;
const PROMINENT: f32 = 0.25;
/// How far down the page a document gives its own particulars.
const HEAD_OF_PAGE: f32 = 0.4;
/// In ems. The second line of a list is no further than this below its headings.
const LIST_DEPTH: f32 = 4.0;
const MAX_STRAYS_IN_TITLE: usize = 2;
/// With these, a title's word is part of a caption: `Statement date`, `Invoice total`.
const CAPTION_WORDS: Labels =
    Labels::of(&[Label::Date, Label::Total, Label::Amount, Label::Contact, Label::Adjustment]);

/// The kind that the most prominent title announces.
pub(super) fn titled(layout: &Layout) -> Option<Cited<Kind>> {
    let (kind, words) = main_title(layout)?;
    if kind == Kind::Invoice && heads_list(layout, words.phrase) {
        return Some(words.cite(Kind::Statement));
    }
    let stamp = layout.phrases.iter().find(|phrase| is_copy_stamp(layout, phrase));
    Some(match stamp {
        // A copy asks again for what was asked before, as a reminder does.
        Some(stamp) if kind == Kind::Invoice => stamp.whole().cite(Kind::Reminder),
        _ => words.cite(kind),
    })
}

/// Whether the title asks for money ahead of the invoice proper.
pub(super) fn advance(layout: &Layout) -> Option<Cited<Advance>> {
    let (_, words) = main_title(layout).filter(|(kind, _)| *kind == Kind::Invoice)?;
    let is_stamp = |phrase: &&Phrase| {
        let is_alone =
            matches!(&phrase.terms[..], [term] if term.tokens.len() == phrase.tokens.len());
        is_alone
            && phrase.whole().has(Label::ProForma)
            && layout.lateness(phrase) < TITLE_ZONE
            && layout.right_of(phrase).is_none_or(|_| layout.prominence(phrase) >= PROMINENT)
    };
    let title = words.phrase.whole();
    // In `Invoice for pro forma 12` the pro forma is another document.
    let says = |label| {
        words.has(label) || words.before().has(label) || title.has(label) && !title.has_digits()
    };
    if says(Label::ProForma) {
        Some(title.cite(Advance::ProForma))
    } else if says(Label::Deposit) && !title.has(Label::Less) {
        Some(title.cite(Advance::Deposit))
    } else {
        layout.phrases.iter().find(is_stamp).map(|stamp| stamp.whole().cite(Advance::ProForma))
    }
}

/// The title of a receipt. A Swiss payment slip has one too, at the foot of the page.
pub(super) fn receipt<'s>(layout: &'s Layout<'s>) -> Option<Snippet<'s>> {
    let (_, words) = main_title(layout)?;
    (words.has(Label::Receipt) && layout.lateness(words.phrase) < TITLE_ZONE).then_some(words)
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
    let is_sentence = words.tokens()[0].is_lower_case()
        && words.start > 0
        && !(is_subject && kind == Kind::Statement)
        || (whole.ends_with(".") && whole.strays() > 0);
    if !is_short || is_sentence || (kind != Kind::Invoice && lateness > TITLE_ZONE) {
        return None;
    }
    let next = phrase.term_at(words.end).map(|next| next.labels).unwrap_or_default();
    let is_numbered = term.labels.has(Label::InvoiceNumber) || term.labels.has(Label::CreditNumber);
    // An invoice cites its order and its delivery note, in ordinary type.
    let is_cited = layout.prominence(phrase) < PROMINENT
        && (whole.has_digits()
            || whole.ends_with(":")
            || next.has(Label::Number)
            || layout.right_of(phrase).is_some());
    let is_no_title = match kind {
        Kind::Other if is_subject => {
            term.labels.has(Label::Order)
                || term.labels.has(Label::Deal)
                || whole.has(Label::Invoice)
        }
        Kind::Other if term.labels.has(Label::Deal) => layout.prominence(phrase) < PROMINENT,
        Kind::Other => is_cited,
        _ => false,
    };
    if next.meets(CAPTION_WORDS) || is_no_title {
        return None;
    }
    let standing = match kind {
        Kind::Invoice
            if is_cited && whole.labels().meets(Labels::of(&[Label::ProForma, Label::Deposit])) =>
        {
            -2.5
        }
        Kind::Invoice if is_numbered => -2.0,
        Kind::Invoice => 0.0,
        Kind::Other => -1.0,
        _ => 0.5,
    };
    let score =
        standing + 4.0 * layout.prominence(phrase) - 3.0 * lateness - 0.5 * whole.strays() as f32;
    Some((score, (kind, words)))
}

/// Whether `Invoice` only heads a column of invoices, as in a statement that comes as a spreadsheet.
fn heads_list(layout: &Layout, heading: &Phrase) -> bool {
    let is_line = |cell: &Phrase| {
        let others = layout.row_of(cell).filter(|other| other.whole().has_digits());
        others.count() >= 2 && codes_in(cell).next().is_some()
    };
    let column =
        core::iter::successors(layout.below(heading.whole()), |cell| layout.below(cell.whole()));
    let headings = layout.row_of(heading).filter(|cell| !cell.whole().has_digits());
    !heading.whole().has_digits()
        && layout.prominence(heading) < PROMINENT
        && headings.count() >= 2
        && column
            .take(2)
            .filter(|cell| is_line(cell) && gap_down(heading, cell) < LIST_DEPTH)
            .count()
            == 2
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
    let is_plain = title.as_ref().is_some_and(|title| title.value != Kind::Invoice);
    let title =
        other_heading(layout).filter(|_| !is_plain).map(|it| it.cite(Kind::Other)).or(title);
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

/// The `Order no.` or `Quotation 12` at the head of a page that nowhere calls itself an invoice.
fn other_heading<'s>(layout: &'s Layout<'s>) -> Option<Snippet<'s>> {
    const HEADINGS: Labels = Labels::of(&[Label::OtherDocument, Label::Deal, Label::Order]);
    let calls_itself_a_bill = |phrase: &Phrase| {
        let whole = phrase.whole();
        let is_title = title(layout, phrase).is_some_and(|(_, (kind, words))| {
            let is_clean =
                whole.strays() == 0 && !whole.has(Label::Contact) && words.key() != "bill";
            kind == Kind::Invoice
                && (is_clean
                    || words.start == 0 && whole.has_digits()
                    || layout.prominence(phrase) >= PROMINENT)
        });
        // An order's terms speak of the invoice's number and date in prose.
        let is_caption =
            whole.strays() <= MAX_STRAYS_IN_TITLE || whole.has_digits() && !whole.ends_with(".");
        let is_of_invoice = whole.has(Label::InvoiceNumber)
            || whole.has(Label::IssueDate) && whole.key().contains("invoice");
        is_title || is_caption && is_of_invoice
    };
    if layout.is_mail || layout.phrases.iter().any(calls_itself_a_bill) {
        return None;
    }
    let asks = layout.phrases.iter().any(|phrase| {
        let whole = phrase.whole();
        whole.strays() == 0 && whole.labels().meets(Labels::of(&[Label::Due, Label::DueDate]))
            || whole.has(Label::PayRequest)
    });
    let head = layout.phrases.iter().take_while(|phrase| layout.lateness(phrase) < HEAD_OF_PAGE);
    head.filter(|phrase| phrase.whole().strays() <= MAX_STRAYS_IN_TITLE).find_map(|phrase| {
        let term = phrase.terms.first().filter(|term| term.tokens.start == 0)?;
        let is_cited_by_bills = term.labels.has(Label::Order)
            || term.labels.has(Label::Deal)
            || term.labels.has(Label::OtherNumber);
        (term.labels.meets(HEADINGS) && !(is_cited_by_bills && asks))
            .then(|| phrase.snippet(term.tokens.clone()))
    })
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
