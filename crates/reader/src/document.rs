//! Reads one file into a document.

use countersign_agents::message::{Document, Format, Gap};

use crate::{RenderError, kind::Kind, pdf, unpack::File, xml};

pub(crate) fn read(file: &File) -> Document {
    let mut document =
        Document { name: file.name.clone(), sha256: file.sha256.clone(), ..Document::default() };
    let outcome = match file.kind {
        Kind::Pdf => {
            document.format = Format::Pdf;
            pdf::open(&file.bytes).and_then(|pdf| {
                pdf::read(&pdf, &mut document);
                for bytes in pdf::embedded_files(&pdf) {
                    if xml::is_invoice(&bytes) {
                        document.spans.extend(xml::read(&bytes)?.spans);
                    }
                }
                Ok(())
            })
        }
        Kind::Xml => {
            document.format = Format::Xml;
            xml::read(&file.bytes).map(|xml| document.spans = xml.spans)
        }
        Kind::Mail => Err("it is not a kind of file that can be read".into()),
    };
    document.gaps.extend(outcome.err().map(|why| Gap { page: None, why }));
    document
}

pub(crate) fn render(file: &File, index: usize) -> Result<Vec<u8>, RenderError> {
    let pdf = pdf::open(&file.bytes).map_err(|_| RenderError::NoSuchPage)?;
    let page = pdf.pages().get(index).ok_or(RenderError::NoSuchPage)?;
    let mut png = std::io::Cursor::new(Vec::new());
    pdf::show(page)
        .write_to(&mut png, image::ImageFormat::Png)
        .map_err(|_| RenderError::Undrawable)?;
    Ok(png.into_inner())
}
