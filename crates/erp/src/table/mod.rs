//! From a file's bytes to rows whose cells are found by what they mean.

mod delimited;
mod workbook;

use csv::StringRecord;

pub use self::delimited::decode;

use crate::{
    Options, Problem, Unreadable,
    layout::{Column, FileKind, Heading, Mapping, Trap},
    words::{WORDS, fold},
};

/// Reports put their title and filters above the headers, but not more rows of them than this.
const HEADER_SEARCH_ROWS: usize = 30;
/// The widest export that we know, DATEV's, has about 250 columns.
const MAX_COLUMNS: usize = 1024;
const QUOTED_CHARACTERS: usize = 60;

/// A row that is not blank, as the file has it.
struct Line {
    /// As a spreadsheet program would number it.
    number: usize,
    cells: StringRecord,
    /// The cells that a workbook holds as numbers, which no locale has formatted.
    numeric: Vec<usize>,
}

impl Line {
    fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(unwrap_cell)
    }

    fn is_blank(&self) -> bool {
        self.texts().all(str::is_empty)
    }
}

/// Drops padding, and the `="007"` and `'007` that keep a spreadsheet from reading a number.
fn unwrap_cell(cell: &str) -> &str {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    let formula = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let escaped = || cell.strip_prefix('\'').filter(|rest| !rest.starts_with(char::is_alphabetic));
    formula.or_else(escaped).unwrap_or(cell)
}

/// A delimited file, or one sheet of a workbook.
pub(crate) struct Table {
    pub heading: Heading,
    lines: Vec<Line>,
    header_line: usize,
    /// Which file or sheet this is, where there are several.
    origin: Option<String>,
}

impl Table {
    /// Every table of this kind in the files. Each file must have one.
    pub(crate) fn read_all(
        files: &[&[u8]],
        kind: &'static FileKind,
        options: &Options,
    ) -> Result<Vec<Self>, Unreadable> {
        let mapping = Mapping::new(&options.mapping, kind)?;
        let mut tables = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let origin = (files.len() > 1).then(|| format!("file {}", index + 1));
            let read = Self::read(file, kind, &mapping, origin.as_deref());
            tables.extend(read.map_err(|why| Unreadable(located(origin.as_deref(), &why.0)))?);
        }
        let is_absent = |header: &str| !tables.iter().any(|table| table.has_header(header));
        match mapping.0.iter().find(|(_, header)| is_absent(header)) {
            Some((_, header)) => Err(Unreadable(format!("--map: no column is headed `{header}`"))),
            None => Ok(tables),
        }
    }

    fn read(
        file: &[u8],
        kind: &'static FileKind,
        mapping: &Mapping,
        origin: Option<&str>,
    ) -> Result<Vec<Self>, Unreadable> {
        let find = |lines: &[Line]| find_heading(lines, kind, mapping);
        let sheets = if workbook::is_one(file) {
            workbook::sheets(file)?
        } else {
            let known = |lines: &[Line]| find(lines).map_or(0, |(_, heading)| heading.known);
            vec![(String::new(), delimited::lines(file, known)?)]
        };
        let several = sheets.len() > 1;
        let refusal = no_headers(sheets.first().map_or(&[], |(_, lines)| lines), kind);
        let tables = sheets.into_iter().filter_map(|(name, lines)| {
            let (header_line, heading) = find(&lines)?;
            let sheet = several.then(|| located(origin, &format!("sheet {}", quoted(&name))));
            let origin = sheet.or_else(|| origin.map(str::to_owned));
            Some(Self { heading, lines, header_line, origin })
        });
        Some(tables.collect::<Vec<_>>()).filter(|tables| !tables.is_empty()).ok_or(refusal)
    }

    pub(crate) fn has_trap(&self, trap: Trap) -> bool {
        self.heading.layout.has(trap)
    }

    fn headers(&self) -> &Line {
        &self.lines[self.header_line]
    }

    fn has_header(&self, header: &str) -> bool {
        self.headers().texts().any(|cell| fold(cell) == fold(header))
    }

    /// A cell of the file's first line, where that is above the headers.
    pub(crate) fn preamble(&self, index: usize) -> Option<&str> {
        self.lines[..self.header_line].first()?.texts().nth(index)
    }

    /// The rows below the headers, without the headers that a paged report repeats.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let below = self.lines[self.header_line + 1..].iter();
        below
            .filter(|line| line.cells != self.headers().cells)
            .map(|line| Row { table: self, line })
    }
}

fn find_heading(
    lines: &[Line],
    kind: &'static FileKind,
    mapping: &Mapping,
) -> Option<(usize, Heading)> {
    let mut best: Option<(usize, Heading)> = None;
    for (index, line) in lines.iter().enumerate().take(HEADER_SEARCH_ROWS) {
        let known = best.as_ref().map_or(0, |(_, heading)| heading.known);
        let heading = kind.heading(line.texts().take(MAX_COLUMNS), mapping);
        best = heading.filter(|it| it.known > known).map(|it| (index, it)).or(best);
        // No title is this like a header row, and the search is most of a small file's cost.
        if best.as_ref().is_some_and(|(_, heading)| heading.known > 3) {
            break;
        }
    }
    best
}

fn no_headers(lines: &[Line], kind: &FileKind) -> Unreadable {
    let filled = |line: &&Line| line.texts().filter(|cell| !cell.is_empty()).count();
    let Some(widest) = lines.iter().take(HEADER_SEARCH_ROWS).rev().max_by_key(filled) else {
        return Unreadable("the file is empty".into());
    };
    let cells: Vec<_> = widest.texts().take(HEADER_SEARCH_ROWS).map(quoted).collect();
    Unreadable(format!(
        "no row has headers that we know (row {} has {}). Name the column with {}. Our columns are {}",
        widest.number,
        cells.join(", "),
        kind.needs,
        kind.columns(),
    ))
}

fn located(origin: Option<&str>, text: &str) -> String {
    origin.map_or_else(|| text.to_owned(), |origin| format!("{text} (in {origin})"))
}

/// A cell as a message shows it: short, and with nothing that a terminal would act on.
pub(crate) fn quoted(cell: &str) -> String {
    let shown = cell.chars().take(QUOTED_CHARACTERS).map(|c| if c.is_control() { ' ' } else { c });
    let cut = if cell.chars().nth(QUOTED_CHARACTERS).is_some() { "…" } else { "" };
    format!("`{}{cut}`", shown.collect::<String>())
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub table: &'a Table,
    line: &'a Line,
}

/// A cell that holds something.
#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub text: &'a str,
    pub block: u8,
    row: Row<'a>,
    index: usize,
}

impl<'a> Row<'a> {
    pub(crate) fn number(self) -> usize {
        self.line.number
    }

    pub(crate) fn cells(self, column: Column) -> impl Iterator<Item = Cell<'a>> {
        let places = self.table.heading.places.iter().filter(move |place| place.column == column);
        places.filter_map(move |place| {
            let text = unwrap_cell(self.line.cells.get(place.index)?);
            let is_blank = WORDS.blanks.iter().any(|blank| blank.eq_ignore_ascii_case(text));
            let cell = Cell { text, block: place.block, row: self, index: place.index };
            (!text.is_empty() && !is_blank).then_some(cell)
        })
    }

    pub(crate) fn cell(self, column: Column) -> Option<Cell<'a>> {
        self.cells(column).next()
    }

    pub(crate) fn text(self, column: Column) -> Option<&'a str> {
        self.cell(column).map(|cell| cell.text)
    }

    pub(crate) fn filled(self) -> impl Iterator<Item = &'a str> {
        self.line.texts().filter(|text| !text.is_empty())
    }

    /// The row's only text, as in a heading or a footer.
    pub(crate) fn lone_text(self) -> Option<&'a str> {
        let mut filled = self.filled();
        filled.next().filter(|_| filled.next().is_none())
    }

    /// A report's total or date line. "Total Tools Ltd" is neither.
    pub(crate) fn is_summary(self) -> bool {
        let is_footer = |text: &str| {
            WORDS.footers.iter().any(|start| text.to_lowercase().starts_with(start))
                && text.contains(|c: char| c.is_ascii_digit())
        };
        let is_total = |text: &str| {
            let label = text.split([':', '(']).next().unwrap_or(text);
            WORDS.totals.has(label) || text.starts_with("Total for ")
        };
        let mut words = self.filled().filter(|text| text.chars().any(char::is_alphabetic));
        let is_label = words.next().is_some_and(is_total);
        is_label && words.all(|text| WORDS.currency(text).is_some())
            || self.lone_text().is_some_and(is_footer)
    }

    /// An unquoted separator moves every later cell under the wrong header.
    pub(crate) fn aligned(self) -> Result<Self, Problem> {
        let mut beyond = self.line.texts().skip(self.table.headers().cells.len());
        if beyond.all(str::is_empty) {
            return Ok(self);
        }
        Err(self.problem("has more cells than there are headers; quote any that hold a separator"))
    }

    pub(crate) fn problem(self, why: &str) -> Problem {
        Problem { row: self.number(), why: located(self.table.origin.as_deref(), why) }
    }
}

impl<'a> Cell<'a> {
    pub(crate) fn row(self) -> usize {
        self.row.number()
    }

    pub(crate) fn is_numeric(self) -> bool {
        self.row.line.numeric.contains(&self.index)
    }

    /// Each of the values that people put into one cell.
    pub(crate) fn values(self, separators: &'static [char]) -> impl Iterator<Item = Self> {
        // `1,23E+11` is one damaged value, not two.
        let separators = if is_scientific(self.text) { &[] } else { separators };
        let parts = self.text.split(separators).map(str::trim).filter(|text| !text.is_empty());
        parts.map(move |text| Self { text, ..self })
    }

    /// An identifier, unless a spreadsheet or a privacy setting has taken digits from it.
    pub(crate) fn intact(self) -> Result<&'a str, Problem> {
        if is_scientific(self.text) {
            Err(self.problem("was rounded by a spreadsheet; export the column as text"))
        } else if is_masked(self.text) {
            Err(self.problem("is masked; export it in full"))
        } else {
            Ok(self.text)
        }
    }

    pub(crate) fn problem(self, why: &str) -> Problem {
        let header = self.row.table.headers().texts().nth(self.index).unwrap_or_default();
        self.row.problem(&format!("{} under {} {why}", quoted(self.text), quoted(header)))
    }
}

fn is_scientific(text: &str) -> bool {
    let is_number = |part: &str| part.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','));
    let parts = text.split_once("E+").or_else(|| text.split_once("e+"));
    parts.is_some_and(|(digits, exponent)| is_number(digits) && is_number(exponent))
}

fn is_masked(text: &str) -> bool {
    ["**", "•", "●", "###", "xxx", "XXXX"].iter().any(|mask| text.contains(mask))
}
