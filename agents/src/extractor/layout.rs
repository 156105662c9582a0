//! The text that a person sees in one document or mail, laid out so that a phrase has neighbours.

use alloc::collections::BTreeSet;
use core::cell::OnceCell;

use countersign_domain::message::{Channel, Document, Mail, PageSize, Place, Span};

use super::{
    phrase::{Phrase, Rect, Setting, Snippet},
    vocabulary::{Label, VOCABULARY},
};
use crate::{
    prelude::*,
    text::{bytes_within, folded},
};

/// Fields stand near the start or the end, so a longer document is read this far from each.
const SPANS_AT_EACH_END: usize = 2_000;
/// How many phrases away, in reading order, a neighbour is looked for.
const REACH: usize = 60;
/// How many times the size of the body type a watermark is, at least.
const WATERMARK_SCALE: f32 = 2.5;
const A4: PageSize = PageSize { width: 595.0, height: 842.0 };
// Lines of mail and plain text are set on a typewriter's grid.
const TYPE_SIZE: f32 = 10.0;
const LINE_HEIGHT: f32 = 13.0;
const LETTER_WIDTH: f32 = 6.0;
const MAX_CELLS_IN_LINE: usize = 12;

#[derive(Debug)]
pub(super) struct Layout<'a> {
    pub(super) phrases: Vec<Phrase<'a>>,
    /// What the phrases were cut from, in reading order.
    pub(super) spans: Vec<&'a Span>,
    /// The median size of the type.
    pub(super) body_size: f32,
    /// The height of the tallest phrase.
    tallest: f32,
    /// A mail has no letterhead or footer.
    pub(super) is_mail: bool,
    /// The letters and digits of the name that its sender gave the file, without the extension.
    pub(super) file_name: String,
}

impl<'a> Layout<'a> {
    pub(super) fn of_document(document: &'a Document) -> Self {
        Self::of_spans(document, at_each_end(seen(document)))
    }

    pub(super) fn of_spans(document: &Document, spans: Vec<&'a Span>) -> Self {
        let mut phrases = Vec::with_capacity(spans.len());
        for span in spans {
            match &span.place {
                Place::Page(on_page) => {
                    let paper = document.pages.get((on_page.page as usize).wrapping_sub(1));
                    let paper = paper.copied().unwrap_or(A4);
                    let at = Setting {
                        page: on_page.page,
                        paper,
                        rect: Rect::on(paper, on_page.bounds),
                        size: on_page.size.max(1.0),
                        bold: on_page.bold,
                    };
                    phrases.extend(Phrase::new(span, 0..span.text.len(), at));
                }
                Place::Body { line, .. } => phrases.extend(cells(span, *line)),
                _ => {}
            }
        }
        let name = document.name.as_deref().filter(|_| document.part.is_none()).unwrap_or_default();
        Self {
            file_name: folded(name.rsplit_once('.').map_or(name, |(stem, _)| stem)),
            ..Self::new(phrases, false)
        }
    }

    /// The subject, then the body without the earlier messages that it quotes.
    pub(super) fn of_mail(mail: &'a Mail) -> Self {
        let body = at_each_end(mail.body().filter(|span| span.hidden.is_none()).collect());
        let lines = body.into_iter().filter_map(|span| match span.place {
            Place::Body { line, quoted: false } => Some((span, line.saturating_add(4))),
            _ => None,
        });
        let subject = mail.headers("Subject").take(1).map(|span| (span, 0));
        Self::new(subject.chain(lines).flat_map(|(span, line)| cells(span, line)).collect(), true)
    }

    fn new(mut phrases: Vec<Phrase<'a>>, is_mail: bool) -> Self {
        // A column of colons would part each caption from its value.
        phrases.retain(|phrase| phrase.whole().text() != ":");
        let mut spans: Vec<_> = phrases.iter().map(|phrase| phrase.span).collect();
        spans.dedup_by_key(|span| span.id);
        // Phrases are large, and this moves each of them once. The bits of a depth sort as it does.
        phrases
            .sort_by_cached_key(|phrase| (phrase.at.page, phrase.at.rect.middle().abs().to_bits()));
        let mut sizes: Vec<f32> = phrases.iter().map(|phrase| phrase.at.size).collect();
        sizes.sort_unstable_by(f32::total_cmp);
        let body_size = sizes.get(sizes.len() / 2).copied().unwrap_or(TYPE_SIZE);
        phrases.retain(|phrase| !is_piece_of_watermark(phrase, body_size));
        for (index, phrase) in phrases.iter_mut().enumerate() {
            phrase.index = index;
        }
        let tallest = phrases.iter().map(|phrase| phrase.at.rect.height()).fold(0.0, f32::max);
        Self { phrases, spans, body_size, tallest, is_mail, file_name: String::new() }
    }

    pub(super) fn is_on_first_page(&self, phrase: &Phrase) -> bool {
        self.phrases.first().is_some_and(|first| first.at.page == phrase.at.page)
    }

    /// From 0 at the top of the first page to 1 at its foot and beyond.
    pub(super) fn lateness(&self, phrase: &Phrase) -> f32 {
        if self.is_on_first_page(phrase) { phrase.depth() } else { 1.0 }
    }

    /// From 0 for body type to 1 for type that is twice as large.
    pub(super) fn prominence(&self, phrase: &Phrase) -> f32 {
        let weight = if phrase.at.bold { 0.2 } else { 0.0 };
        (phrase.at.size / self.body_size - 1.0 + weight).clamp(0.0, 1.0)
    }

    /// Those before it, and those after it.
    fn around(&self, &Phrase { index, .. }: &Phrase) -> [&[Phrase<'a>]; 2] {
        let near =
            [index.saturating_sub(REACH)..index, index + 1..self.phrases.len().min(index + REACH)];
        near.map(|indices| &self.phrases[indices])
    }

    pub(super) fn row_of(&self, phrase: &Phrase) -> impl Iterator<Item = &Phrase<'a>> {
        let (Setting { page, rect, .. }, [before, after]) = (phrase.at, self.around(phrase));
        let reach = (rect.height() + self.tallest) / 2.0;
        let is_near = |other: &&Phrase| {
            other.at.page == page && (other.at.rect.middle() - rect.middle()).abs() <= reach
        };
        let first = before.len() - before.iter().rev().take_while(is_near).count();
        let last = after.iter().take_while(is_near).count();
        let near = before[first..].iter().chain(&after[..last]);
        near.filter(move |other| other.at.rect.shares_row(rect))
    }

    /// Whether it stands in the row of headings over a table of items.
    pub(super) fn heads_items(&self, phrase: &Phrase) -> bool {
        let is_heading =
            |cell: Snippet| cell.has(Label::Column) && cell.strays() <= 1 && !cell.has_digits();
        self.row_of(phrase).map(Phrase::whole).any(is_heading)
    }

    pub(super) fn left_of(&self, phrase: &Phrase) -> Option<&Phrase<'a>> {
        self.once(&phrase.memo.left, || {
            let before =
                self.row_of(phrase).filter(|other| other.at.rect.left < phrase.at.rect.left);
            least(before, |other| distance_in_row(phrase, other))
        })
    }

    pub(super) fn right_of(&self, phrase: &Phrase) -> Option<&Phrase<'a>> {
        self.once(&phrase.memo.right, || {
            let after =
                self.row_of(phrase).filter(|other| other.at.rect.left > phrase.at.rect.left);
            least(after, |other| distance_in_row(phrase, other))
        })
    }

    pub(super) fn once<'s>(
        &self,
        memo: &OnceCell<Option<usize>>,
        find: impl FnOnce() -> Option<&'s Phrase<'s>>,
    ) -> Option<&Phrase<'a>> {
        memo.get_or_init(|| find().map(|found| found.index)).map(|index| &self.phrases[index])
    }

    pub(super) fn above(&self, snippet: Snippet) -> Option<&Phrase<'a>> {
        Self::in_column(snippet, self.around(snippet.phrase)[0].iter().rev())
    }

    pub(super) fn below(&self, snippet: Snippet) -> Option<&Phrase<'a>> {
        Self::in_column(snippet, self.around(snippet.phrase)[1].iter())
    }

    /// `outwards` leads away from the snippet. Of two that are as near, the earlier is taken.
    fn in_column<'s>(
        snippet: Snippet,
        outwards: impl Iterator<Item = &'s Phrase<'a>>,
    ) -> Option<&'s Phrase<'a>> {
        let (rect, Setting { page, size: em, .. }) = (snippet.rect(), snippet.phrase.at);
        let mut nearest: Option<(f32, &Phrase)> = None;
        for other in outwards.take_while(|other| other.at.page == page) {
            let drop = (other.at.rect.middle() - rect.middle()).abs();
            if nearest.is_some_and(|(least, _)| drop - em / 2.0 > least) {
                break;
            }
            let overlap = other.at.rect.shared_width(rect);
            let cost = drop - overlap.min(em) / 2.0;
            if overlap > -em
                && !other.at.rect.shares_row(rect)
                && nearest.is_none_or(|(least, it)| (cost, other.index) < (least, it.index))
            {
                nearest = Some((cost, other));
            }
        }
        nearest.map(|(_, phrase)| phrase)
    }
}

/// A slanting `DUPLICATE` may come apart, and its pieces would pass for a letterhead.
fn is_piece_of_watermark(phrase: &Phrase, body_size: f32) -> bool {
    phrase.at.size > WATERMARK_SCALE * body_size
        && phrase.whole().is_capitals()
        && !phrase.whole().has(Label::Copy)
        && VOCABULARY.has_term_with(&phrase.whole().key(), Label::Watermark)
}

/// The space between two phrases of a row, in ems of the first.
pub(super) fn gap_across(a: &Phrase, b: &Phrase) -> f32 {
    -a.at.rect.shared_width(b.at.rect) / a.at.size
}

/// The space between a phrase and a lower one, in ems of the larger.
pub(super) fn gap_down(upper: &Phrase, lower: &Phrase) -> f32 {
    (lower.at.rect.top - upper.at.rect.bottom) / upper.at.size.max(lower.at.size)
}

fn distance_in_row(phrase: &Phrase, other: &Phrase) -> f32 {
    gap_across(phrase, other) + (phrase.at.rect.middle() - other.at.rect.middle()).abs() / 2.0
}

fn least<T>(items: impl Iterator<Item = T>, cost: impl Fn(&T) -> f32) -> Option<T> {
    best(items.map(|item| (-cost(&item), item)), f32::MIN)
}

/// The first of the candidates with the highest score, if that reaches the floor.
pub(super) fn best<T>(scored: impl IntoIterator<Item = (f32, T)>, floor: f32) -> Option<T> {
    let worthy = scored.into_iter().filter(|(score, _)| *score >= floor);
    worthy.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, item)| item)
}

/// The spans that stand for what a person sees. A sender's text layer can say anything, so it
/// counts only on a page that our own OCR did not read.
pub(super) fn seen(document: &Document) -> Vec<&Span> {
    let page_of = |span: &Span| match &span.place {
        Place::Page(on_page) => Some(on_page.page),
        _ => None,
    };
    let by_ocr = document.spans.iter().filter(|span| span.channel == Channel::Ocr);
    let read_by_ocr: BTreeSet<_> = by_ocr.map(page_of).collect();
    let counts = |span: &&Span| match span.channel {
        Channel::Page | Channel::Ocr | Channel::Annotation | Channel::Mail => true,
        Channel::TextLayer => !read_by_ocr.contains(&page_of(span)),
        Channel::Qr | Channel::Xml | Channel::EarlierRevision => false,
    };
    document.spans.iter().filter(|span| span.hidden.is_none()).filter(counts).collect()
}

fn at_each_end(mut spans: Vec<&Span>) -> Vec<&Span> {
    if spans.len() > 2 * SPANS_AT_EACH_END {
        spans.drain(SPANS_AT_EACH_END..spans.len() - SPANS_AT_EACH_END);
    }
    spans
}

/// The phrases of a line of text, which tabs or runs of spaces part.
fn cells(span: &Span, line: u32) -> impl Iterator<Item = Phrase<'_>> {
    let pieces = span.text.split('\t').flat_map(|piece| piece.split("  "));
    let pieces = pieces.map(str::trim).filter(|piece| !piece.is_empty()).take(MAX_CELLS_IN_LINE);
    pieces.filter_map(move |piece| {
        let bytes = bytes_within(&span.text, piece);
        let top = line as f32 * LINE_HEIGHT;
        let (left, right) = (bytes.start as f32 * LETTER_WIDTH, bytes.end as f32 * LETTER_WIDTH);
        let rect = Rect { left, top, right, bottom: top + TYPE_SIZE };
        Phrase::new(span, bytes, Setting { page: 1, paper: A4, rect, size: TYPE_SIZE, bold: false })
    })
}
