//! A CSV list whose columns are found by their headings.

use csv::StringRecord;

pub(super) struct Table<'a> {
    reader: csv::Reader<&'a [u8]>,
    headings: StringRecord,
}

/// A column that the list may lack, and is then blank.
#[derive(Clone, Copy)]
pub(super) struct Column(Option<usize>);

impl Column {
    pub(super) fn of(self, row: &StringRecord) -> &str {
        self.0.and_then(|position| row.get(position)).unwrap_or_default().trim()
    }
}

impl<'a> Table<'a> {
    pub(super) fn new(text: &'a str, delimiter: u8) -> Result<Self, String> {
        let mut reader =
            csv::ReaderBuilder::new().delimiter(delimiter).from_reader(text.as_bytes());
        let headings = reader.headers().map_err(|error| error.to_string())?.clone();
        Ok(Self { reader, headings })
    }

    pub(super) fn column(&self, heading: &str) -> Column {
        Column(self.headings.iter().position(|found| found.trim().eq_ignore_ascii_case(heading)))
    }

    pub(super) fn required(&self, heading: &str) -> Result<Column, String> {
        let column = self.column(heading);
        column.0.map(|_| column).ok_or_else(|| format!("it has no column \"{heading}\""))
    }

    /// A row of the wrong length is an error: an open quote has swallowed the entries after it.
    pub(super) fn rows(self) -> impl Iterator<Item = Result<StringRecord, String>> {
        self.reader.into_records().map(|row| row.map_err(|error| error.to_string()))
    }
}

pub(super) fn text(bytes: &[u8]) -> Result<&str, String> {
    let text = str::from_utf8(bytes).map_err(|_| "it is not UTF-8 text")?;
    Ok(text.trim_start_matches('\u{feff}').trim_start())
}
