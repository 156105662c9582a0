//! Tells text from artwork, and which way up it is, by how its marks line up.
//!
//! This is what keeps a logo from costing a run of OCR, or from holding an invoice when OCR is off.

use kurbo::Rect;

/// Heights of a letter, in pixels.
const HEIGHTS: std::ops::RangeInclusive<f64> = 4.0..=400.0;
/// A letter's usual width, by which letters that have run together are counted, in heights.
const LETTER_WIDTH: f64 = 0.8;
/// The widths of a single letter, in heights.
const WIDTHS: std::ops::RangeInclusive<f64> = 0.1..=2.0;
const LONGEST_WORD: f64 = 14.0;
const WIDEST_SPACE: f64 = 2.0;
/// Edges that differ by less than this share of a letter's height are level.
const LEVEL: f64 = 0.13;
const SHORTEST_ROW: usize = 6;
const SHORTEST_WORD: usize = 4;
/// Digits and capitals are all of one height. The shortest IBAN has this many.
const IBAN_LETTERS: usize = 15;
const ACCOUNT_DIGITS: usize = 6;
const PARAGRAPH_LETTERS: usize = 100;
const PAGE_LETTERS: usize = 300;
/// The slope of the text is taken from this many of its longest rows.
const ROWS_FOR_SLOPE: usize = 15;

/// Marks that stand side by side on one baseline.
struct Row(Vec<Rect>);

#[derive(Default)]
pub(crate) struct Lettering {
    rows: Vec<Row>,
    /// Whether the rows outweigh everything else, as they do not beside an emblem.
    dominates: bool,
}

impl Lettering {
    /// Rows higher than `tallest` are headings or wordmarks, and do not count.
    pub(crate) fn of(mut marks: Vec<Rect>, tallest: f64) -> Self {
        let weight = |marks: &[Rect]| marks.iter().map(|mark| mark.height().powi(2)).sum::<f64>();
        let whole = weight(&marks);
        marks.retain(could_be_letters);
        let mut rows = rows(marks);
        rows.retain(|row| row.is_text() && row.height() <= tallest);
        let dominates = 2.0 * rows.iter().map(|row| weight(&row.0)).sum::<f64>() >= whole;
        Self { rows, dominates }
    }

    /// The rows that are too short or too uneven to be surely text, as `TOTAL` and `$9.50` are.
    pub(super) fn lone_words(mut marks: Vec<Rect>) -> Self {
        // Within a box, or beside one of its sides, letters would pass for holes or punctuation.
        marks.retain(|mark| {
            could_be_letters(mark) && WIDTHS.contains(&(mark.width() / mark.height()))
        });
        let mut rows = rows(marks);
        rows.retain(|row| {
            row.0.len() >= SHORTEST_WORD && !row.is_text() && 2 * row.level_pairs() >= row.0.len()
        });
        Self { rows, dominates: false }
    }

    pub(crate) fn letters(&self) -> usize {
        self.rows.iter().map(Row::letters).sum()
    }

    /// Worth a run of OCR.
    pub(crate) fn could_hold_an_account(&self) -> bool {
        let (letters, even) = (self.letters(), self.longest_even_run());
        even >= IBAN_LETTERS
            || letters >= PARAGRAPH_LETTERS
            || (self.dominates && letters >= IBAN_LETTERS && even >= ACCOUNT_DIGITS)
    }

    /// So plainly text that an invoice is held if it goes unread.
    pub(crate) fn must_be_read(&self) -> bool {
        self.letters() >= PAGE_LETTERS
            || (self.dominates && self.longest_even_run() >= IBAN_LETTERS)
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        self.rows().map(|(bounds, _)| bounds).reduce(|a, b| a.union(b))
    }

    /// Each row's box, and the height of its letters.
    pub(super) fn rows(&self) -> impl Iterator<Item = (Rect, f64)> {
        let bounds = |row: &Row| row.0.iter().copied().reduce(|a, b| a.union(b));
        self.rows.iter().filter_map(move |row| Some((bounds(row)?, row.height())))
    }

    /// The usual height of a letter.
    pub(super) fn height(&self) -> Option<f64> {
        median(self.rows.iter().flat_map(|row| &row.0).map(Rect::height))
    }

    /// Latin letters share a baseline and differ at the top.
    pub(super) fn is_upside_down(&self) -> bool {
        let pairs = || self.rows.iter().flat_map(|row| row.0.windows(2)).map(level_edges);
        let hanging = pairs().filter(|&edges| edges == (true, false)).count();
        let standing = pairs().filter(|&edges| edges == (false, true)).count();
        2 * hanging > 3 * standing + IBAN_LETTERS
    }

    /// The angle at which the rows fall to the right, in radians.
    pub(super) fn slope(&self) -> f64 {
        let mut rows: Vec<_> = self
            .rows
            .iter()
            .map(|row| &row.0)
            .filter(|marks| marks.len() >= 2 * SHORTEST_ROW)
            .collect();
        rows.sort_by_key(|marks| std::cmp::Reverse(marks.len()));
        let pairs = rows
            .into_iter()
            .take(ROWS_FOR_SLOPE)
            .flat_map(|marks| marks.iter().zip(&marks[marks.len() / 2..]));
        median(pairs.map(|(a, b)| (b.y1 - a.y1).atan2(b.x0 - a.x0))).unwrap_or(0.0)
    }

    fn longest_even_run(&self) -> usize {
        let runs = self
            .rows
            .iter()
            .flat_map(|row| row.0.chunk_by(|a, b| level_edges(&[*a, *b]) == (true, true)));
        runs.map(letters).max().unwrap_or(0)
    }
}

fn could_be_letters(mark: &Rect) -> bool {
    HEIGHTS.contains(&mark.height())
        && mark.width() <= LONGEST_WORD * mark.height()
        && mark.y0 >= 0.0
}

fn rows(mut marks: Vec<Rect>) -> Vec<Row> {
    marks.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    let lowest = marks.iter().map(|mark| mark.y1 as usize).max().unwrap_or(0);
    // For each height on the page, the row that passed it last.
    let mut latest = vec![usize::MAX; lowest + 1];
    let mut rows: Vec<Row> = Vec::new();
    for mark in marks {
        let mut index = latest[mark.center().y as usize];
        let before = rows.get(index).and_then(|row| row.0.last());
        match before
            .filter(|last| mark.x0 - last.x1 <= WIDEST_SPACE * last.height().max(mark.height()))
        {
            // Punctuation, or the hole in a letter.
            Some(last) if mark.height() < last.height() / 2.0 || mark.x1 <= last.x1 => continue,
            Some(last) if mark.height() <= last.height() * 2.0 => rows[index].0.push(mark),
            _ => {
                index = rows.len();
                rows.push(Row(vec![mark]));
            }
        }
        latest[mark.y0 as usize..=mark.y1 as usize].fill(index);
    }
    rows
}

impl Row {
    fn letters(&self) -> usize {
        letters(&self.0)
    }

    fn height(&self) -> f64 {
        median(self.0.iter().map(Rect::height)).unwrap_or(0.0)
    }

    fn is_text(&self) -> bool {
        self.letters() >= SHORTEST_ROW && self.is_level()
    }

    fn level_pairs(&self) -> usize {
        self.0.windows(2).map(level_edges).filter(|&(top, bottom)| top || bottom).count()
    }

    /// Neither the grain of a photograph, which is ragged, nor a barcode, whose marks are thin.
    fn is_level(&self) -> bool {
        let level = self.level_pairs();
        let thin = self.0.iter().filter(|mark| mark.width() < mark.height() / 4.0).count();
        level >= 2 && 4 * level >= 3 * (self.0.len() - 1) && 2 * thin < self.0.len()
    }
}

fn letters(marks: &[Rect]) -> usize {
    marks.iter().map(|mark| ((mark.width() / mark.height() / LETTER_WIDTH) as usize).max(1)).sum()
}

/// Whether two neighbours are level at the top, and at the bottom.
fn level_edges(pair: &[Rect]) -> (bool, bool) {
    let slack = (LEVEL * pair[0].height().max(pair[1].height())).max(1.0);
    ((pair[0].y0 - pair[1].y0).abs() <= slack, (pair[0].y1 - pair[1].y1).abs() <= slack)
}

pub(super) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
