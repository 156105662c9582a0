//! The lines of an Office file, with a table's cells in columns as a typewriter would set them.

use std::collections::{BTreeMap, HashSet};

use crate::mail::{Body, Line, Link};

/// The extractor parts cells at a run of spaces.
const GUTTER: usize = 2;
const WIDEST_COLUMN: usize = 40;
/// A wider table is a list of data, and is not lined up.
const MOST_COLUMNS: usize = 16;
/// A setting or a name has fewer than an account or a sentence has.
const TELLING_DIGITS: usize = 10;
const TELLING_WORDS: usize = 6;

/// The cells that hold something, each with its column.
pub(super) type Row = Vec<(usize, String)>;

#[derive(Default)]
pub(super) struct Lines {
    shown: Vec<String>,
    hidden: Vec<String>,
    links: Vec<String>,
}

impl Lines {
    pub(super) fn write(&mut self, text: &str, is_hidden: bool) {
        let lines = if is_hidden { &mut self.hidden } else { &mut self.shown };
        match lines.last_mut() {
            Some(line) => line.push_str(text),
            None => lines.push(text.into()),
        }
    }

    /// A hidden line that ends leaves the shown one around it whole.
    pub(super) fn end_line(&mut self, is_hidden: bool) {
        for lines in
            [&mut self.hidden, &mut self.shown].into_iter().take(2 - usize::from(is_hidden))
        {
            if lines.last().is_some_and(|line| !line.is_empty()) {
                lines.push(String::new());
            }
        }
    }

    pub(super) fn line(&mut self, text: &str, is_hidden: bool) {
        self.end_line(is_hidden);
        self.write(text, is_hidden);
        self.end_line(is_hidden);
    }

    /// A value that is not shown, which is kept if it could hold an account or an order.
    pub(super) fn aside(&mut self, text: Option<&str>) {
        let is_telling = |text: &&str| {
            text.bytes().filter(u8::is_ascii_digit).count() >= TELLING_DIGITS
                || text.split_whitespace().count() >= TELLING_WORDS
        };
        if let Some(text) = text.filter(is_telling) {
            self.line(text, true);
        }
    }

    pub(super) fn link(&mut self, url: Option<&str>) {
        self.links.extend(url.filter(|url| url.contains(':')).map(Into::into));
    }

    /// Keeps what a cell hides and links to, and gives back what it shows.
    pub(super) fn cell(&mut self, cell: Self) -> String {
        self.hidden.extend(cell.hidden);
        self.end_line(true);
        self.links.extend(cell.links);
        cell.shown.join("\n")
    }

    pub(super) fn table(&mut self, rows: &[Row], is_hidden: bool) {
        let mut widths = BTreeMap::<usize, usize>::new();
        for row in rows {
            for (at, (column, text)) in row.iter().enumerate() {
                // A row's last cell may run on, and widens no column.
                let longest = text.lines().map(str::len).max().filter(|_| at + 1 < row.len());
                let width = widths.entry(*column).or_default();
                *width = longest.unwrap_or(0).clamp(*width, WIDEST_COLUMN);
            }
        }
        let start = |column: usize| match widths.len() {
            ..=MOST_COLUMNS => widths.range(..column).map(|(_, width)| width + GUTTER).sum(),
            _ => 0,
        };
        for row in rows {
            let mut lines: Vec<String> = Vec::new();
            for (column, text) in row {
                for (at, piece) in text.lines().map(str::trim).enumerate() {
                    lines.resize(lines.len().max(at + 1), String::new());
                    let line = &mut lines[at];
                    let gap = usize::saturating_sub(start(*column), line.len());
                    line.push_str(&" ".repeat(if line.is_empty() { gap } else { gap.max(GUTTER) }));
                    line.push_str(piece);
                }
            }
            lines.iter().for_each(|line| self.line(line, is_hidden));
        }
    }

    /// Word keeps each text box a second time for older programs, which is no hidden text.
    pub(super) fn into_body(self) -> Body {
        let has_text = |line: &&String| !line.trim().is_empty();
        let shown: HashSet<&str> = self.shown.iter().map(|line| line.trim()).collect();
        let hidden = self.hidden.iter().filter(|line| !shown.contains(line.trim()));
        let lines = self.shown.iter().filter(has_text).map(|line| (line, false));
        let mut body = Body::default();
        for (line, hidden) in lines.chain(hidden.filter(has_text).map(|line| (line, true))) {
            body.push(Line { text: line.trim_end().replace('\n', " "), hidden, ..Line::default() });
        }
        let links = self.links.into_iter().map(|url| Link { url, label: None }).collect();
        body.push(Line { links, ..Line::default() });
        body
    }
}
