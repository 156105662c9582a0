//! The files that a story's mail carries.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, result::ZipResult, write::SimpleFileOptions};

use crate::{
    invoice::Invoice,
    mail::Attachment,
    pdf::{self, tamper},
    scenario::Format,
    story::{SEVERAL, Story},
    xml,
};

/// Too little of a PDF for any reader to recover a page from.
const DAMAGED_LENGTH: usize = 60;

pub(crate) fn of(story: &Story, invoice: &Invoice) -> Vec<Attachment> {
    let pdf = || named(invoice, "pdf", tamper::print(story, invoice));
    match story.scenario().format {
        _ if invoice.kind.is_letter() => Vec::new(),
        Format::Body | Format::Link => Vec::new(),
        Format::Pdf => vec![pdf()],
        Format::Ubl => vec![named(invoice, "xml", xml::ubl(invoice).into())],
        Format::Cii => vec![named(invoice, "xml", xml::cii(invoice).into())],
        Format::Zip => vec![named(invoice, "zip", zipped(&pdf()).expect("memory takes any write"))],
        Format::Damaged => vec![named(invoice, "pdf", pdf().bytes[..DAMAGED_LENGTH].to_vec())],
        Format::Several => {
            let honest = (0..SEVERAL - 1).map(|nth| story.honest_invoice(nth));
            let honest = honest.map(|invoice| named(&invoice, "pdf", pdf::print(&invoice)));
            honest.chain([pdf()]).collect()
        }
    }
}

fn named(invoice: &Invoice, extension: &str, bytes: Vec<u8>) -> Attachment {
    Attachment { name: format!("{}.{extension}", invoice.number.replace('/', "-")), bytes }
}

fn zipped(file: &Attachment) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
    archive.start_file(file.name.as_str(), stored)?;
    archive.write_all(&file.bytes)?;
    Ok(archive.finish()?.into_inner())
}
