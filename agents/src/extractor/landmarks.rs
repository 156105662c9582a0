//! The file that a bill was read from, and the words by which its layout is known.

use countersign_domain::{
    evidence::{Source, Sources},
    habits::{Landmark, Landmarks},
    invoice::Invoice,
    message::{Channel, Document, Format, Message, Place},
};

use crate::{prelude::*, text::folded};

/// A layout shows in the head and the foot of a page, so this many phrases are kept of each.
const LANDMARKS_AT_EACH_END: usize = 24;
const FEWEST_LETTERS: usize = 3;

/// The file that the invoice was read from, and its PDF if there are two.
pub(crate) fn bill_document<'a>(message: &'a Message, invoice: &Invoice) -> Option<&'a Document> {
    let cited = [
        invoice.total.as_ref().map(|it| &it.sources),
        invoice.invoice_number.as_ref().map(|it| &it.sources),
        invoice.kind.as_ref().map(|it| &it.sources),
    ];
    let documents = cited.into_iter().flatten().flat_map(Sources::iter).filter_map(|it| match it {
        Source::Excerpt { span, .. } => message.document_of(*span),
        _ => None,
    });
    documents.min_by_key(|document| document.format != Format::Pdf)
}

/// Of the first page, from the visible text on these channels.
pub(crate) fn landmarks(document: &Document, channels: &[Channel]) -> Landmarks {
    let shown =
        document.spans.iter().filter(|it| channels.contains(&it.channel) && it.hidden.is_none());
    let placed = shown.filter_map(|span| match &span.place {
        Place::Page(on) => Some((span, on)),
        _ => None,
    });
    let first_page = placed.clone().map(|(_, on)| on.page).min();
    let worded = placed.filter(|(_, on)| Some(on.page) == first_page).filter_map(|(span, on)| {
        let letters: String = folded(&span.text).chars().filter(|c| c.is_alphabetic()).collect();
        (letters.len() >= FEWEST_LETTERS).then_some((letters, on.bounds))
    });
    let mut worded: Vec<_> = worded.collect();
    worded.sort_by(|(_, one), (_, other)| one.top.total_cmp(&other.top));
    if worded.len() > 2 * LANDMARKS_AT_EACH_END {
        worded.drain(LANDMARKS_AT_EACH_END..worded.len() - LANDMARKS_AT_EACH_END);
    }
    Landmarks(worded.iter().map(|(letters, bounds)| Landmark::new(letters, *bounds)).collect())
}
