//! What the top of a page says that the page is.

use countersign_domain::{
    evidence::Cited,
    invoice::Kind,
    message::{Document, Span},
    number::{groups, same_number},
    text::glyphs::outline,
};

use crate::{
    extractor::{
        invoice_number, kind,
        layout::Layout,
        vocabulary::{Label, Labels},
    },
    prelude::*,
};

/// As a fraction of the page. A scanner shifts one layout by less than this from sheet to sheet.
const SAME_DEPTH: f32 = 0.03;
const TITLES: Labels = Labels::of(&[Label::Invoice, Label::CreditNote]);

pub(super) enum Head {
    Bill(Numbered),
    /// Titled as a bill, with no number that is plainly its own. With all of its words.
    Unnumbered(String),
    Reminder,
    /// A delivery note, a statement, terms or the like.
    Enclosure,
    None,
}

/// The head of a page that presents itself as an invoice's or a credit note's.
pub(super) struct Numbered {
    pub(super) page: u32,
    pub(super) number: Cited<String>,
    pub(super) is_credit: bool,
    /// Every number that could be the page's own, including that one.
    candidates: Vec<String>,
    depth: f32,
    /// It has a title, or a line such as `Invoice no. 12`. A column's heading is neither.
    is_titled: bool,
}

impl Head {
    pub(super) fn of(document: &Document, page: u32, spans: Vec<&Span>) -> Self {
        let lines: Vec<&str> = spans.iter().map(|span| span.text.as_str()).collect();
        let layout = Layout::of_spans(document, spans);
        let title = kind::main_title(&layout);
        let is_credit = match title.map_or(Kind::Invoice, |(kind, _)| kind) {
            Kind::Invoice => false,
            Kind::CreditNote => true,
            Kind::Reminder => return Self::Reminder,
            _ => return Self::Enclosure,
        };
        let has_title = title.is_some_and(|(_, words)| words.labels().meets(TITLES));
        let numbers = invoice_number::own_numbers(&layout, is_credit);
        let Some(number) = numbers.first() else {
            return if has_title { Self::Unnumbered(lines.join("\n")) } else { Self::None };
        };
        Self::Bill(Numbered {
            page,
            number: number.cite_text(),
            is_credit,
            candidates: numbers.iter().map(|number| number.text().to_owned()).collect(),
            depth: number.phrase.depth(),
            is_titled: has_title
                || title.is_some_and(|(_, words)| words.rect().shares_row(number.rect())),
        })
    }
}

impl Numbered {
    /// A page with no title begins an invoice only if it is laid out as the other one is. A titled
    /// one that is laid out so begins one even if it cites the other.
    pub(super) fn begins_another_than(&self, other: &Self) -> bool {
        let is_alike = (self.depth - other.depth).abs() < SAME_DEPTH;
        let repeats_other = self.candidates.iter().any(|it| is_same(it, &other.number.value))
            || other.candidates.iter().any(|it| is_same(it, &self.number.value));
        match (self.is_titled, is_alike) {
            (true, true) => !is_same(&self.number.value, &other.number.value),
            (false, false) => false,
            _ => !repeats_other,
        }
    }
}

/// A later page may leave out the prefix, and OCR may read `0` as `O` on one of them.
pub(super) fn is_same(one: &str, other: &str) -> bool {
    let (these, those) = (groups(one), groups(other));
    same_number(one, other)
        || outline(one) == outline(other)
        || these.ends_with(&those)
        || those.ends_with(&these)
}
