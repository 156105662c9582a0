//! The visible sheets of an xlsx workbook.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use csv::StringRecord;

use super::{Line, MAX_COLUMNS};
use crate::Unreadable;

const ZIP: &[u8] = b"PK\x03\x04";
/// The container of `.xls` files, and of any workbook with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
/// A spreadsheet keeps 15 digits of a number, and turns the rest into zeros.
const FIRST_ROUNDED_NUMBER: f64 = 1e15;
/// A small workbook can unfold into any amount of memory. A million invoices take less than this.
const MAX_BYTES: usize = if cfg!(test) { 1 << 20 } else { 256 << 20 };
const TOO_LARGE: &str = "its cells take more than 256 MB; split it, or save it as CSV";

pub(super) fn is_one(file: &[u8]) -> bool {
    file.starts_with(ZIP) || file.starts_with(COMPOUND_FILE)
}

/// Each sheet's name and lines.
pub(super) fn sheets(file: &[u8]) -> Result<Vec<(String, Vec<Line>)>, Unreadable> {
    if file.starts_with(COMPOUND_FILE) {
        let why =
            "this workbook is in the old .xls format or has a password; save it as xlsx or CSV";
        return Err(Unreadable(why.into()));
    }
    read(file).map_err(|why| Unreadable(format!("this is not a readable xlsx workbook: {why}")))
}

fn read(file: &[u8]) -> Result<Vec<(String, Vec<Line>)>, XlsxError> {
    let mut workbook = Xlsx::new(Cursor::new(file))?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
    let mut room = MAX_BYTES;
    let read = |sheet: calamine::Sheet| {
        Ok((sheet.name.clone(), lines(&mut workbook, &sheet.name, &mut room)?))
    };
    sheets.into_iter().map(read).collect()
}

/// Cell by cell, since one stray cell in a far corner would make a whole range enormous.
fn lines(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    room: &mut usize,
) -> Result<Vec<Line>, XlsxError> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let mut lines: Vec<Line> = Vec::new();
    while let Some(cell) = cells.next_cell()? {
        let (row, column) = cell.get_position();
        let (number, column) = (row as usize + 1, column as usize);
        if lines.last().is_none_or(|line| line.number != number) {
            lines.push(Line { number, cells: StringRecord::new(), numeric: Vec::new() });
        }
        let Some(line) = lines.last_mut().filter(|_| column < MAX_COLUMNS) else { continue };
        let (gap, text) = (line.cells.len()..column, text(cell.get_value()));
        let cost = (gap.len() + 1) * size_of::<usize>() + text.len();
        *room = room.checked_sub(cost).ok_or(XlsxError::Unexpected(TOO_LARGE))?;
        line.cells.extend(gap.map(|_| ""));
        if matches!(cell.get_value(), DataRef::Int(_) | DataRef::Float(_)) {
            line.numeric.push(line.cells.len());
        }
        line.cells.push_field(&text);
    }
    lines.retain(|line| !line.is_blank());
    // A cell of a workbook cannot slip into the next column, so no row is too long for the headers.
    let width = lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    for line in lines.iter_mut().take(super::HEADER_SEARCH_ROWS) {
        line.cells.extend((line.cells.len()..width).map(|_| ""));
    }
    Ok(lines)
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if number.abs() >= FIRST_ROUNDED_NUMBER => {
            format!("{number:E}").replace('E', "E+")
        }
        // Rounded as the spreadsheet shows it, so that a sum of 0.1 and 0.2 is 0.3.
        DataRef::Float(number) => {
            format!("{number:.14E}").parse::<f64>().unwrap_or(*number).to_string()
        }
        DataRef::Bool(value) => value.to_string(),
        DataRef::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}
