//! Holds a case for whatever in it could not be read, since that may be where the account is.

use countersign_domain::{
    claim::Claim,
    evidence::Source,
    message::{Channel, Document, Format, Message, Place, Span},
    signal::extractor::{ILLEGIBLE, UNKNOWN_XML, UNREADABLE},
};

use super::{einvoice, layout::seen};
use crate::prelude::*;

/// OCR finds a few letters in any picture.
const MIN_LEGIBLE_CHARACTERS: usize = 12;
/// In points. A picture that is narrower or lower than this is a logo, not a page.
const MAX_LOGO_SIDE: f32 = 400.0;
/// The roots of XMP, which describes a PDF and asks for nothing.
const METADATA_ROOTS: [&str; 2] = ["xmpmeta", "RDF"];
/// Those of the files that travel with a FatturaPA or an ISDOC invoice, and only name it.
const COMPANION_ROOTS: [&str; 3] = ["FileMetadati", "MetadatiInvioFile", "manifest"];

pub(super) fn claims(message: &Message) -> impl Iterator<Item = Claim> {
    message.documents.iter().flat_map(move |document| {
        let name =
            document.name.as_ref().map_or("the document".to_owned(), |name| format!("“{name}”"));
        let source = Source::Document(document.id);
        let mut claims: Vec<Claim> = Vec::new();
        for gap in &document.gaps {
            let part = gap.page.map_or(name.clone(), |page| format!("page {page} of {name}"));
            let text = format!("We could not read {part}: {}.", gap.why.trim_end_matches('.'));
            claims.push(Claim::new(&UNREADABLE, text, source.clone()));
        }
        if has_unknown_xml(document, message.documents.len() > 1) {
            let text = format!(
                "The XML in {name} is not an invoice in a format that we read, so its amount and \
                 account were not checked."
            );
            claims.push(Claim::new(&UNKNOWN_XML, text, source.clone()));
        }
        let is_ornament = !message.mails.is_empty() && is_logo(document);
        if claims.is_empty() && !is_legible(document) && !is_ornament {
            claims.push(Claim::new(
                &ILLEGIBLE,
                format!("We found nothing legible in {name}."),
                source,
            ));
        }
        claims
    })
}

/// Beside an embedded invoice that we read, further XML is a supplement such as freight data.
fn has_unknown_xml(document: &Document, is_accompanied: bool) -> bool {
    let is_metadata = |path: &str| {
        let root = path.split('/').nth(1).unwrap_or_default();
        (document.format == Format::Pdf && METADATA_ROOTS.contains(&root))
            || (is_accompanied && COMPANION_ROOTS.contains(&root))
    };
    let is_content = |span: &Span| matches!(&span.place, Place::Xml { path } if !is_metadata(path));
    // National formats borrow UBL's names, so a number alone does not show that we understood one.
    document.spans.iter().any(is_content)
        && einvoice::read(document).is_none_or(|invoice| invoice.total.is_none())
}

fn is_legible(document: &Document) -> bool {
    let characters = seen(document).into_iter().flat_map(|span| span.text.chars());
    // Only a page or a picture can show what we failed to make out.
    matches!(document.format, Format::Text | Format::Office)
        || document.spans.iter().any(|span| matches!(span.channel, Channel::Xml | Channel::Qr))
        || characters.filter(|c| c.is_alphanumeric()).nth(MIN_LEGIBLE_CHARACTERS - 1).is_some()
}

fn is_logo(document: &Document) -> bool {
    document.format == Format::Image
        && document.pages.iter().all(|page| page.width.min(page.height) <= MAX_LOGO_SIDE)
}
