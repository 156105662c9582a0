//! How the rules read text: as passages of words, against vocabularies, and by its looks.

mod fold;
mod lexicon;
mod passage;

use core::ops::Range;

use countersign_domain::message::{Channel, Place, Span, SpanId};

pub(crate) use self::{
    lexicon::{Lexicon, Term, Terms, around, leading_to},
    passage::{Passage, passages, passages_of},
};
use crate::prelude::*;

/// Seldom fewer on average, with the space after it.
const BYTES_IN_A_WORD: usize = 5;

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
    fold::words(text, &mut folded, |_, _| {});
    folded
}

/// A word's first bytes, as a number that sorts as the word does.
pub(crate) fn head(word: &str) -> u64 {
    word.bytes().zip((0..8).rev()).map(|(byte, place)| u64::from(byte) << (8 * place)).sum()
}

/// Whether two [`head`]s agree in so many bytes, as far as they go.
pub(crate) fn begin_alike(one: u64, other: u64, bytes: usize) -> bool {
    (one ^ other).leading_zeros() as usize / 8 >= bytes.min(size_of::<u64>())
}

/// For the tables that have a row for each word. No text that we read comes near 4 GB.
fn narrow(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}

fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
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
