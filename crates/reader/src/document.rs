//! Reads one file into a document, and draws its pages.

use std::io::Cursor;

use countersign_domain::message::{Channel, Concealment, Document, Format, Gap};
use image::{DynamicImage, ImageFormat, imageops::FilterType};

use crate::{
    RenderError, armour,
    budget::Budget,
    guarded,
    kind::Kind,
    limits,
    mail::{self, Body},
    office,
    pdf::Pdf,
    picture::{self, Ocr, Scan, file::PictureFile, grey},
    text,
    unpack::File,
    xml,
};

/// A picture is a page of 96 dpi, but no longer than A4.
const POINTS_PER_PIXEL: f64 = 0.75;
const LONGEST_PAGE: f64 = 842.0;
/// The longer side of a picture as the reviewer sees it, in pixels.
const SHOWN_SIDE: u32 = 2_000;
/// In a picture no larger than a banner, letters higher than this many pixels are a wordmark.
const TALLEST_LETTER: f64 = 40.0;
const BANNER_PIXELS: usize = 1_000_000;

/// `None` for a logo, an icon or an empty note that came with a mail, or for a mere wrapping.
/// `enclosures` takes the files in it that are documents of their own.
pub(crate) fn read(
    file: &File,
    ocr: &Ocr,
    budget: &mut Budget,
    enclosures: &mut Vec<Vec<u8>>,
) -> Option<Document> {
    let format = match file.kind {
        Kind::Pdf => Format::Pdf,
        Kind::Picture => Format::Image,
        Kind::Xml => Format::Xml,
        Kind::Text | Kind::Html | Kind::Card => Format::Text,
        Kind::Office(_) => Format::Office,
        _ => Format::Unknown,
    };
    let mut document = Document {
        name: file.name.clone(),
        format,
        sha256: file.sha256.clone(),
        ..Document::default()
    };
    let mut outcome = guarded(|| read_into(&mut document, file, ocr, budget, enclosures));
    if outcome.is_ok() && document.spans.is_empty() && document.gaps.is_empty() {
        let is_wrapping = format == Format::Text && !enclosures.is_empty();
        if is_wrapping || !file.is_bare() && matches!(format, Format::Image | Format::Text) {
            return None;
        }
        outcome = Err("no text could be read in it".into());
    }
    let faults = [outcome, budget.spend(&mut document.spans)].into_iter().filter_map(Result::err);
    document.gaps.extend(faults.map(|why| Gap { page: None, why }));
    document.spans.sort_by_key(|span| span.channel);
    Some(document)
}

fn read_into(
    document: &mut Document,
    file: &File,
    ocr: &Ocr,
    budget: &Budget,
    enclosures: &mut Vec<Vec<u8>>,
) -> Result<(), String> {
    match &file.kind {
        Kind::Pdf => {
            let pdf = Pdf::open(file.bytes.clone())?;
            document.producer = pdf.producer();
            pdf.read(ocr, document)?;
            read_embedded(pdf.embedded_files(), ocr, document, enclosures)
        }
        Kind::Xml => {
            let xml = xml::read(&file.bytes)?;
            document.spans = xml.spans;
            read_embedded(xml.attachments.into_iter(), ocr, document, enclosures)
        }
        Kind::Picture => read_pictures(&file.bytes, ocr, document),
        Kind::Text | Kind::Html | Kind::Card => read_text(file, document, budget, enclosures),
        Kind::Office(package) => {
            let body = office::read(package)?;
            document.spans = mail::body_spans(body.lines, Channel::Page);
            for span in &mut document.spans {
                span.hidden = span.hidden.and(Some(Concealment::Formatting));
            }
            body.fault.map_or(Ok(()), Err)
        }
        Kind::Unread(why) => Err(why.clone()),
        _ => Err(Kind::UNKNOWN.into()),
    }
}

/// An embedded invoice is the same invoice in another form, so it joins the document: XML as a
/// channel, a PDF as further pages.
fn read_embedded(
    files: impl Iterator<Item = Vec<u8>>,
    ocr: &Ocr,
    document: &mut Document,
    enclosures: &mut Vec<Vec<u8>>,
) -> Result<(), String> {
    let within = |why| format!("a file is embedded in it, and {why}");
    for (count, bytes) in files.enumerate() {
        if count.max(enclosures.len()) >= limits::ATTACHMENTS {
            return Err(format!("it is past the limit of {} files", limits::ATTACHMENTS));
        }
        match Kind::of(&bytes) {
            _ if bytes.is_empty() => {}
            Kind::Pdf => {
                let pdf = Pdf::open(bytes).map_err(within)?;
                pdf.read(ocr, document).map_err(within)?;
                enclosures.extend(pdf.embedded_files().take(limits::ATTACHMENTS));
            }
            Kind::Xml if document.format == Format::Pdf => {
                let xml = xml::read(&bytes).map_err(within)?;
                document.spans.extend(xml.spans);
                enclosures.extend(xml.attachments);
            }
            _ => enclosures.push(bytes),
        }
    }
    Ok(())
}

fn read_pictures(bytes: &[u8], ocr: &Ocr, document: &mut Document) -> Result<(), String> {
    let mut file = PictureFile::new(bytes);
    limits::check_pages(file.pages())?;
    for index in 0..file.pages() {
        let image = grey::of(&file.page(index)?);
        let pixels = picture::size(&image);
        let page = pixels * POINTS_PER_PIXEL.min(LONGEST_PAGE / pixels.max_side());
        scan(image).read_page(page, true, ocr, document);
    }
    Ok(())
}

fn scan(image: image::GrayImage) -> Scan<'static> {
    let tallest = if image.len() <= BANNER_PIXELS { TALLEST_LETTER } else { f64::MAX };
    Scan::new(image, tallest)
}

fn read_text(
    file: &File,
    document: &mut Document,
    budget: &Budget,
    enclosures: &mut Vec<Vec<u8>>,
) -> Result<(), String> {
    let source = text::decode(&file.bytes, None);
    budget.check(&source)?;
    let body = match file.kind {
        Kind::Html => Body::of_html(&source),
        Kind::Card => Body::of_text(&armour::unfold_card(&source)),
        _ => Body::of_text(&source),
    };
    enclosures.extend(body.files);
    document.spans = mail::body_spans(body.lines, Channel::Page);
    let name = file.name.as_deref().unwrap_or_default().to_ascii_lowercase();
    if let Some(why) = body.fault {
        Err(why)
    } else if body.has_script {
        Err("it is a web page that shows more than its text".into())
    } else if document.spans.is_empty() && !enclosures.is_empty() {
        Ok(())
    } else if name.ends_with(".pdf") {
        Err("it is named as a PDF, and is not one".into())
    } else if file.is_bare() && file.kind != Kind::Html {
        Err("it is not a mail, a PDF, a picture or an electronic invoice".into())
    } else {
        Ok(())
    }
}

/// A PNG of the page with this index.
pub(crate) fn render(file: File, index: usize) -> Result<Vec<u8>, RenderError> {
    let shown = guarded(|| show(file, index)).map_err(|_| RenderError::Undrawable)?;
    let mut png = Cursor::new(Vec::new());
    shown
        .ok_or(RenderError::NoSuchPage)?
        .write_to(&mut png, ImageFormat::Png)
        .map_err(|_| RenderError::Undrawable)?;
    Ok(png.into_inner())
}

fn show(file: File, index: usize) -> Result<Option<DynamicImage>, String> {
    match file.kind {
        Kind::Pdf => {
            let pdf = Pdf::open(file.bytes)?;
            Ok(pdf.show(index).or_else(|| show_embedded(pdf.embedded_files(), index - pdf.pages())))
        }
        Kind::Xml => Ok(show_embedded(xml::read(&file.bytes)?.attachments.into_iter(), index)),
        Kind::Picture => {
            let mut pictures = PictureFile::new(&file.bytes);
            (index < pictures.pages()).then(|| pictures.page(index).map(show_picture)).transpose()
        }
        _ => Ok(None),
    }
}

fn show_embedded(files: impl Iterator<Item = Vec<u8>>, mut index: usize) -> Option<DynamicImage> {
    for bytes in files.filter(|bytes| Kind::of(bytes) == Kind::Pdf) {
        let pdf = Pdf::open(bytes).ok()?;
        match index.checked_sub(pdf.pages()) {
            Some(further) => index = further,
            None => return pdf.show(index),
        }
    }
    None
}

fn show_picture(image: DynamicImage) -> DynamicImage {
    let pose = scan(grey::of(&image)).pose;
    let is_large = image.width().max(image.height()) > SHOWN_SIDE;
    let shown =
        if is_large { image.resize(SHOWN_SIDE, SHOWN_SIDE, FilterType::Triangle) } else { image };
    pose.apply(shown.into_rgb8().into())
}
