//! Holds a case for whatever in it could not be read, since that may be where the account is.

use alloc::collections::BTreeMap;

use super::{einvoice, sheet::seen, signals};
use crate::{
    claim::Claim,
    evidence::Source,
    message::{Channel, Document, Format, Message, Place},
    prelude::*,
};

/// OCR finds a few letters in any picture.
const MIN_LEGIBLE_CHARACTERS: usize = 12;
/// In points. A picture that is narrower or lower than this is a logo, not a page.
const MAX_LOGO_SIDE: f32 = 400.0;
/// The roots of XMP, which describes a PDF and asks for nothing.
const METADATA_ROOTS: [&str; 2] = ["xmpmeta", "RDF"];

pub(super) fn claims(message: &Message) -> impl Iterator<Item = Claim> {
    message.documents.iter().flat_map(move |document| {
        let name =
            document.name.as_ref().map_or("the document".to_owned(), |name| format!("“{name}”"));
        let source = Source::Document(document.id);
        let mut claims: Vec<Claim> = Vec::new();
        for gap in &document.gaps {
            let part = gap.page.map_or(name.clone(), |page| format!("page {page} of {name}"));
            let text = format!("We could not read {part}: {}.", gap.why.trim_end_matches('.'));
            claims.push(Claim::new(&signals::UNREADABLE, text, source.clone()));
        }
        if has_unknown_xml(document) {
            let text = format!(
                "The XML in {name} is not an invoice in a format that we read, so its amount and \
                 account were not checked."
            );
            claims.push(Claim::new(&signals::UNKNOWN_XML, text, source.clone()));
        }
        let is_ornament = !message.mails.is_empty() && is_logo(document);
        if claims.is_empty() && !is_legible(document) && !is_ornament {
            claims.push(Claim::new(
                &signals::ILLEGIBLE,
                format!("We found nothing legible in {name}."),
                source,
            ));
        }
        claims
    })
}

/// A PDF may embed several XML files, and one that we read does not vouch for the others.
fn has_unknown_xml(document: &Document) -> bool {
    let mut holds_invoice = BTreeMap::<&str, bool>::new();
    for span in &document.spans {
        let Place::Xml { path } = &span.place else { continue };
        let root = path.split('/').nth(1).unwrap_or_default();
        if document.format != Format::Pdf || !METADATA_ROOTS.contains(&root) {
            *holds_invoice.entry(root).or_default() |= einvoice::is_within_invoice(path);
        }
    }
    // National formats borrow UBL's names, so a number alone does not show that we understood one.
    let is_understood = || einvoice::read(document).is_some_and(|it| it.total.is_some());
    !holds_invoice.is_empty() && !(holds_invoice.values().all(|holds| *holds) && is_understood())
}

fn is_legible(document: &Document) -> bool {
    let characters = seen(document).into_iter().flat_map(|span| span.text.chars());
    document.spans.iter().any(|span| matches!(span.channel, Channel::Xml | Channel::Qr))
        || characters.filter(|c| c.is_alphanumeric()).nth(MIN_LEGIBLE_CHARACTERS - 1).is_some()
}

fn is_logo(document: &Document) -> bool {
    document.format == Format::Image
        && document.pages.iter().all(|page| page.width.min(page.height) <= MAX_LOGO_SIDE)
}
