//! Recovers text that an earlier save of the file drew. Each save appends, and ends in `%%EOF`.

use std::{collections::HashSet, sync::Arc};

use countersign_domain::message::{Channel, Place, Span};
use hayro::hayro_syntax::Pdf;
use memchr::memmem;

use super::{page, scene::Caches};
use crate::limits;

const END: &[u8] = b"%%EOF";
/// The offset of the cross-reference table is within this many bytes of the end.
const TRAILER: usize = 64;

/// Spans of earlier revisions whose text is not among `current`. Pages count on from `first_page`.
pub(super) fn spans(pdf: &Pdf, first_page: u32, current: &[Span]) -> Result<Vec<Span>, String> {
    let bytes = pdf.data().as_ref();
    let mut ends: Vec<_> =
        memmem::find_iter(bytes, END).filter(|&end| ends_a_revision(bytes, end)).collect();
    ends.pop_if(|&mut end| memmem::find(&bytes[end..], b"obj").is_none());
    if ends.is_empty() {
        return Ok(Vec::new());
    } else if ends.len() > limits::REVISIONS {
        return Err(format!("it is past the limit of {} saved revisions", limits::REVISIONS));
    }
    let mut known: HashSet<_> = current.iter().map(|span| span.text.clone()).collect();
    let last_page = first_page + (pdf.pages().len() as u32).saturating_sub(1);
    let mut gone = Vec::new();
    for end in ends {
        let Ok(earlier) = Pdf::new(Arc::new(bytes[..end + END.len()].to_vec())) else { continue };
        let mut caches = Caches::default();
        for (page, number) in earlier.pages().iter().take(limits::PAGES).zip(first_page..) {
            let drawn = page::text(page, number.min(last_page), &mut caches).into_iter();
            let visible =
                drawn.filter(|span| span.hidden.is_none() && matches!(span.place, Place::Page(_)));
            gone.extend(
                visible
                    .filter(|span| known.insert(span.text.clone()))
                    .map(|span| Span { channel: Channel::EarlierRevision, ..span }),
            );
        }
    }
    Ok(gone)
}

/// Not so for the first marker of a linearised file, nor for that of a PDF embedded in this one.
fn ends_a_revision(bytes: &[u8], end: usize) -> bool {
    let words = |range: std::ops::Range<usize>| {
        let part = bytes.get(range.start..range.end.min(bytes.len())).unwrap_or_default();
        part.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
    };
    let offset = words(end.saturating_sub(TRAILER)..end)
        .next_back()
        .and_then(|word| str::from_utf8(word).ok()?.parse::<usize>().ok());
    offset.filter(|offset| (1..end).contains(offset)).is_some_and(|offset| {
        let table: Vec<_> = words(offset..offset + TRAILER).take(3).collect();
        matches!(table[..], [b"xref", ..] | [_, _, [b'o', b'b', b'j', ..]])
    })
}
