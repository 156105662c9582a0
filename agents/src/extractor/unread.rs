//! Holds a case for whatever in it could not be read, since that may be where the account is.

use super::{sheet::seen, signals};
use crate::{
    claim::Claim,
    evidence::Source,
    message::{Channel, Document, Format, Message},
    prelude::*,
};

/// OCR finds a few letters in any picture.
const MIN_LEGIBLE_CHARACTERS: usize = 12;
/// In points. A picture that is narrower or lower than this is a logo, not a page.
const MAX_LOGO_SIDE: f32 = 400.0;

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

fn is_legible(document: &Document) -> bool {
    let characters = seen(document).into_iter().flat_map(|span| span.text.chars());
    document.spans.iter().any(|span| matches!(span.channel, Channel::Xml | Channel::Qr))
        || characters.filter(|c| c.is_alphanumeric()).nth(MIN_LEGIBLE_CHARACTERS - 1).is_some()
}

fn is_logo(document: &Document) -> bool {
    document.format == Format::Image
        && document.pages.iter().all(|page| page.width.min(page.height) <= MAX_LOGO_SIDE)
}
