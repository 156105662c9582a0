//! From a file's bytes to rows whose cells are found by what they mean.

mod delimited;
mod row;
mod workbook;

use csv::StringRecord;

pub use self::delimited::decode;
pub(crate) use self::row::{Cell, Row};

use crate::{
    MAP_ADVICE, Options, Problem, Problems, Unreadable,
    layout::{Column, FileKind, Heading, Mapping, Trap},
    words::fold,
};

/// Reports put their title and filters above the headers, but not more rows of them than this.
const HEADER_SEARCH_ROWS: usize = 30;
/// The widest export that we know, DATEV's, has about 250 columns.
const MAX_COLUMNS: usize = 1024;
/// No title has so many of our headers in it.
const SURELY_HEADERS: usize = 4;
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
    /// Headers for lines that have none: 1, 2, 3 and so on.
    fn numbering(lines: &[Self]) -> Self {
        let width = lines.first().map_or(0, |first| first.cells.len().min(MAX_COLUMNS));
        let cells = (1..=width).map(|number| number.to_string()).collect();
        Self { number: 0, cells, numeric: Vec::new() }
    }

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
    /// Which file or sheet this is, for messages.
    origin: Option<String>,
}

impl Table {
    /// Every table of this kind in the files. Each file must have one.
    pub(crate) fn read_all(
        files: &[&[u8]],
        kind: &'static FileKind,
        options: &Options,
        problems: &mut Problems,
    ) -> Result<Vec<Self>, Unreadable> {
        let mapping = Mapping::new(&options.mapping, kind)?;
        let mut tables = Vec::new();
        let several = files.len() > 1;
        for (index, file) in files.iter().enumerate() {
            let numbered = || several.then(|| format!("file {}", index + 1));
            let origin = options.file_names.get(index).cloned().or_else(numbered);
            let read = Self::read(file, kind, &mapping, origin.as_deref(), problems);
            let at_fault = origin.as_deref().filter(|_| several);
            tables.extend(read.map_err(|why| Unreadable(located(at_fault, &why.0)))?);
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
        problems: &mut Problems,
    ) -> Result<Vec<Self>, Unreadable> {
        let find = |lines: &[Line]| find_heading(lines, kind, mapping);
        let sheets = sheets_of(file, kind, mapping)?;
        let several = sheets.len() > 1;
        let refusal = no_headers(sheets.first().map_or(&[], |(_, lines)| lines), kind);
        let mut tables = Vec::new();
        for (name, mut lines) in sheets {
            if mapping.is_by_number() {
                lines.insert(0, Line::numbering(&lines));
            }
            let sheet = several.then(|| format!("sheet {}", quoted(&name)));
            let origin: Vec<_> = origin.into_iter().chain(sheet.as_deref()).collect();
            let origin = (!origin.is_empty()).then(|| origin.join(", "));
            if let Some((header_line, heading)) = find(&lines) {
                tables.push(Self { heading, lines, header_line, origin });
            } else if let Some(first) = lines.first() {
                let why =
                    located(origin.as_deref(), "has no headers that we know, and was not read");
                problems.add(Problem { row: first.number, why });
            }
        }
        if tables.is_empty() { Err(refusal) } else { Ok(tables) }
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

    /// Each column that is read, with its header.
    pub(crate) fn columns(&self) -> impl Iterator<Item = (Column, String)> {
        let header = |index| self.headers().texts().nth(index).unwrap_or_default().to_owned();
        self.heading.places.iter().map(move |place| (place.column, header(place.index)))
    }

    /// A bank column that we do not know would otherwise be lost without a word.
    pub(crate) fn unknown_columns(&self) -> Vec<String> {
        let mut filled = [false; MAX_COLUMNS];
        for row in self.rows() {
            for (filled, text) in filled.iter_mut().zip(row.line.texts()) {
                *filled = *filled || !text.is_empty();
            }
        }
        let headers = self.headers().texts().take(MAX_COLUMNS).enumerate();
        let in_use = headers.filter(|&(index, header)| filled[index] && !header.is_empty());
        let unknown = in_use.filter(|&(index, header)| !self.heading.knows(index, header));
        unknown.map(|(_, header)| quoted(header)).collect()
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

/// The lines of each sheet, after its name.
fn sheets_of(
    file: &[u8],
    kind: &'static FileKind,
    mapping: &Mapping,
) -> Result<Vec<(String, Vec<Line>)>, Unreadable> {
    if workbook::is_one(file) {
        return workbook::sheets(file);
    }
    let known =
        |lines: &[Line]| find_heading(lines, kind, mapping).map_or(0, |(_, heading)| heading.known);
    Ok(vec![(String::new(), delimited::lines(file, known)?)])
}

/// Of each sheet: the row with most headers that we know, or else the first of the widest.
pub(crate) fn headers_in(file: &[u8], kind: &'static FileKind) -> Vec<String> {
    let unmapped = Mapping(Vec::new());
    let mut headers = Vec::new();
    for (_, lines) in sheets_of(file, kind, &unmapped).unwrap_or_default() {
        let known = find_heading(&lines, kind, &unmapped).map(|(index, _)| &lines[index]);
        let cells = known.or_else(|| widest(&lines)).into_iter().flat_map(Line::texts);
        headers.extend(cells.filter(|cell| !cell.is_empty()).take(MAX_COLUMNS).map(str::to_owned));
    }
    headers
}

fn widest(lines: &[Line]) -> Option<&Line> {
    let filled = |line: &&Line| line.texts().filter(|cell| !cell.is_empty()).count();
    lines.iter().take(HEADER_SEARCH_ROWS).rev().max_by_key(filled)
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
        // The search is most of a small file's cost.
        if best.as_ref().is_some_and(|(_, heading)| heading.known >= SURELY_HEADERS) {
            break;
        }
    }
    best
}

fn no_headers(lines: &[Line], kind: &FileKind) -> Unreadable {
    let Some(widest) = widest(lines) else {
        return Unreadable("the file is empty".into());
    };
    let cells: Vec<_> = widest.texts().take(HEADER_SEARCH_ROWS).map(quoted).collect();
    Unreadable(format!(
        "no row has headers that we know (row {} has {}). {MAP_ADVICE} {}. Our columns are {}",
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
