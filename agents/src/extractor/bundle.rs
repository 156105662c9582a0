//! Holds a file of several invoices, in which one's number could be read with another's total.

use alloc::collections::BTreeMap;

use countersign_domain::{
    claim::Claim,
    evidence::Cited,
    invoice::Kind,
    message::{Document, Place, Span},
    number::{groups, same_number},
    signal::extractor::SEVERAL_INVOICES,
    text::glyphs::outline,
};

use super::{
    kind,
    layout::{Layout, seen},
    references,
    vocabulary::{Label, Labels},
};
use crate::prelude::*;

/// Only the head of each page is read, which keeps a long file cheap.
const HEAD_DEPTH: f32 = 0.6;
const SPANS_IN_HEAD: usize = 100;
/// As a fraction of the page. A scanner shifts one layout by less than this from sheet to sheet.
const SAME_DEPTH: f32 = 0.03;
const TITLES: Labels = Labels::of(&[Label::Invoice, Label::CreditNote]);

/// The head of a page that presents itself as an invoice's or a credit note's.
struct Head {
    page: u32,
    number: Cited<String>,
    /// Every number that could be the page's own, including that one.
    candidates: Vec<String>,
    depth: f32,
    /// It has a title, or a line such as `Invoice no. 12`. A column's heading is neither.
    is_titled: bool,
}

/// A claim if some page begins another invoice than the first one's.
pub(super) fn claim(document: &Document) -> Option<Claim> {
    if document.pages.len() < 2 {
        return None;
    }
    let mut pages = BTreeMap::<u32, Vec<&Span>>::new();
    for span in seen(document) {
        let Place::Page(on_page) = &span.place else { continue };
        let spans = pages.entry(on_page.page).or_default();
        if on_page.bounds.top < HEAD_DEPTH && spans.len() < SPANS_IN_HEAD {
            spans.push(span);
        }
    }
    let mut heads = pages.into_iter().filter_map(|(page, spans)| Head::of(document, page, spans));
    let first = heads.next()?;
    let other = heads.find(|head| head.begins_another_than(&first))?;
    let text = format!(
        "This file holds more than one invoice: {} on page {}, and {} on page {}.",
        first.number.value, first.page, other.number.value, other.page
    );
    Some(Claim::new(&SEVERAL_INVOICES, text, &first.number).citing(&other.number))
}

impl Head {
    fn of(document: &Document, page: u32, spans: Vec<&Span>) -> Option<Self> {
        let layout = Layout::of_spans(document, spans);
        let title = kind::main_title(&layout);
        let kind = title.map_or(Kind::Invoice, |(kind, _)| kind);
        if !matches!(kind, Kind::Invoice | Kind::CreditNote) {
            return None;
        }
        let numbers = references::own_numbers(&layout, kind == Kind::CreditNote);
        let number = numbers.first()?;
        Some(Self {
            page,
            number: number.cite_text(),
            candidates: numbers.iter().map(|number| number.text().to_owned()).collect(),
            depth: number.phrase.depth(),
            is_titled: title.is_some_and(|(_, words)| {
                words.labels().meets(TITLES) || words.rect().shares_row(number.rect())
            }),
        })
    }

    /// A page with no title begins an invoice only if it is laid out as the first one is. A titled
    /// one that is laid out so begins one even if it cites the first.
    fn begins_another_than(&self, first: &Self) -> bool {
        let is_like_first = (self.depth - first.depth).abs() < SAME_DEPTH;
        let repeats_first = self.candidates.iter().any(|it| is_same(it, &first.number.value))
            || first.candidates.iter().any(|it| is_same(it, &self.number.value));
        match (self.is_titled, is_like_first) {
            (true, true) => !is_same(&self.number.value, &first.number.value),
            (false, false) => false,
            _ => !repeats_first,
        }
    }
}

/// A later page may leave out the prefix, and OCR may read `0` as `O` on one of them.
fn is_same(one: &str, other: &str) -> bool {
    let (these, those) = (groups(one), groups(other));
    same_number(one, other)
        || outline(one) == outline(other)
        || these.ends_with(&those)
        || those.ends_with(&these)
}
