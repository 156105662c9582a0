//! How the rules read text: as passages of words, against vocabularies, and by its looks.

mod lexicon;
mod passage;
mod table;

use core::ops::Range;

use countersign_domain::message::{Channel, Place, Span, SpanId};
use countersign_letters::prose;

pub(crate) use self::{
    lexicon::{Lexicon, Term, Terms, around, leading_to},
    passage::{Passage, passages, passages_of},
    table::{Table, compiled},
};
use crate::prelude::*;

/// A stranger's words, cut short enough to stand in a claim.
pub(crate) fn shortened(text: &str) -> String {
    const LONGEST_QUOTE: usize = 160;
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub(crate) fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

/// The letters and digits of a text, as [`Passage::word`] gives them.
pub(crate) fn folded(text: &str) -> String {
    let mut folded = String::new();
    prose::words(text, &mut folded, |_, _| {});
    folded
}

/// Where a slice of the text lies in it.
pub(crate) fn bytes_within(text: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}

/// Plain text as the lines of a mail, each with its line break.
pub(crate) fn lines_of(text: &str) -> Vec<Span> {
    let line = |(text, line)| Span {
        id: SpanId(line),
        ..Span::new(text, Channel::Mail, Place::Body { line, quoted: false })
    };
    text.split_inclusive('\n').zip(0..).map(line).collect()
}
