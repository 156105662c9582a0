//! CSV, in whatever encoding and with whatever separator it was saved.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{HEADER_SEARCH_ROWS, Line};
use crate::Unreadable;

const SEPARATORS: [u8; 4] = *b",;\t|";
const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// The file's lines, under the separator for which `known_headers` counts most.
pub(super) fn lines(
    file: &[u8],
    known_headers: impl Fn(&[Line]) -> usize,
) -> Result<Vec<Line>, Unreadable> {
    let text = decode(file);
    if text.starts_with("%PDF") || text.contains('\0') {
        return Err(Unreadable("this is neither CSV nor xlsx: it holds binary data".into()));
    }
    let merit = |separator: &u8| {
        let top: Vec<_> = split(&text, *separator).take(HEADER_SEARCH_ROWS).collect();
        let width = top.iter().map(|line| line.cells.len()).max().unwrap_or(0);
        (if width > 1 { known_headers(&top) } else { 0 }, width)
    };
    let best = || SEPARATORS.into_iter().rev().max_by_key(merit);
    let separator = declared_separator(&text).or_else(best).unwrap_or(b',');
    let lines: Vec<_> = split(&text, separator).collect();
    match lines.last().filter(|last| swallows_the_rest(last, &text)) {
        Some(last) => Err(Unreadable(format!("row {}: a quote is never closed", last.number))),
        None => Ok(lines),
    }
}

/// The text of a file, in whatever encoding it was saved.
pub fn decode(file: &[u8]) -> Cow<'_, str> {
    let encoding: &Encoding = match file {
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(file).is_ok() => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(file, true);
            detector.guess(None, Utf8Detection::Deny)
        }
    };
    // A byte order mark overrides the guess.
    encoding.decode(file).0
}

/// Excel's `sep=;` line.
fn declared_separator(text: &str) -> Option<u8> {
    text.trim_start_matches('"').strip_prefix("sep=")?.bytes().next().filter(u8::is_ascii)
}

fn split(text: &str, separator: u8) -> impl Iterator<Item = Line> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true);
    let mut number = 1;
    // Reading text from memory, with rows of any length, cannot fail.
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let lines = records.map(move |cells| {
        let start = cells.position().and_then(|position| position.byte().try_into().ok());
        number += line_ends_around(text, start.unwrap_or(0));
        Line { number, cells, numeric: Vec::new() }
    });
    lines.filter(|line| !line.is_blank() && !line.cells[0].starts_with("sep="))
}

/// The reader passes over empty lines, which a spreadsheet counts as rows.
fn line_ends_around(text: &str, offset: usize) -> usize {
    let Some((before, after)) = text.split_at_checked(offset) else { return 1 };
    let start = before.trim_end_matches(LINE_ENDS).len();
    let gap = &text[start..text.len() - after.trim_start_matches(LINE_ENDS).len()];
    match gap.matches('\n').count() {
        0 => gap.len(),
        line_feeds => line_feeds,
    }
}

fn swallows_the_rest(last: &Line, text: &str) -> bool {
    let last_cell = last.cells.iter().next_back().unwrap_or_default();
    last_cell.trim_end().contains(LINE_ENDS) && !text.trim_end().ends_with('"')
}
