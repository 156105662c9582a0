//! How much of one message is read. Past a limit, the document gets a gap that names it.

/// Pages of one document.
pub const PAGES: usize = 2_000;
/// Pixels of one picture.
pub const PIXELS: u64 = 120_000_000;
/// Files in one message, counting the members of its archives.
pub const ATTACHMENTS: usize = 1_000;
/// Mails and archives inside one another.
pub const NESTING: usize = 12;
/// Bytes that the archives of one message unpack to.
pub const UNPACKED_BYTES: u64 = 256 << 20;
/// Characters and shapes drawn on one page.
pub const MARKS_ON_A_PAGE: usize = 500_000;
/// Lines of one body or text file, and nodes of one XML file.
pub const LINES: usize = 1_000_000;
/// Words of one message, where each line or value counts as one more, and the mail counts again
/// with each further file. The rules keep several copies of each word,
/// so this bounds the memory of the process that runs them.
pub const WORDS: usize = 1_000_000;
/// Bytes of one text file or spreadsheet's cells.
pub const TEXT_BYTES: usize = 16 << 20;
/// Elements inside one another, in XML or HTML.
pub const MARKUP_DEPTH: usize = 256;
/// Saved revisions of one PDF.
pub const REVISIONS: usize = 50;
/// Pages and pictures of one message that go through OCR.
pub const OCR_RUNS: usize = 500;
/// Seconds for the OCR of one page or picture.
pub const OCR_SECONDS: u64 = 90;
/// Seconds for one message in the sandbox, beside those for OCR.
pub const SECONDS: u64 = 60;
/// Bytes of memory for one process in the sandbox.
pub const MEMORY_BYTES: u64 = 2 << 30;

pub(crate) fn check_pages(pages: usize) -> Result<(), String> {
    if pages > PAGES { Err(format!("it is past the limit of {PAGES} pages")) } else { Ok(()) }
}

pub(crate) fn too_much_text() -> String {
    format!("the message is past the limit of {WORDS} words")
}

pub(crate) fn too_deep() -> String {
    format!("it is wrapped past the limit of {NESTING} mails and archives")
}
