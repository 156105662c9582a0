//! Takes from a case what its supplier's habits are learned from, and compared with.

use countersign_domain::{
    case::Case,
    habits::{Billed, Make, Signing, Specimen},
    host::Host,
    invoice::Kind,
    message::{Carriage, Channel, Document, Format, Mail, Span},
};

use crate::{
    domain_sentinel::correspondent,
    extractor::{Extracted, bill_document, landmarks},
    mentions::is_from_colleague,
    prelude::*,
    text::shortened,
    wording::Wording,
};

/// Fewer letters before a number are a part of the version, as in "v2" or "m120".
const FEWEST_LETTERS: usize = 3;
/// As in "Word for Microsoft 365", which is in the language of whoever ran it.
const BEFORE_EDITION: [&str; 9] =
    ["for", "für", "pour", "voor", "para", "per", "dla", "för", "LTSC"];

/// `None` for what is no invoice.
pub fn specimen(case: &Case, extracted: &Extracted) -> Option<Specimen> {
    (extracted.invoice.kind() == Kind::Invoice).then(|| Specimen {
        sentences: Wording::of(case, &extracted.invoice).keys(),
        ..without_wording(case, extracted)
    })
}

pub(super) fn without_wording(case: &Case, extracted: &Extracted) -> Specimen {
    let (document, sender) =
        (bill_document(&case.message, &extracted.invoice), correspondent(case));
    let make = document.map_or(Make::Mail, make_of);
    Specimen {
        bill: Billed::from(&extracted.bill()),
        signing: senders_mail(case).and_then(signing),
        make: (sender.is_some() || make != Make::Picture).then_some(make),
        landmarks: document.map(|it| landmarks(it, &[Channel::Page])).unwrap_or_default(),
        sender,
        sentences: Vec::new(),
    }
}

fn make_of(document: &Document) -> Make {
    let is_drawn = document.spans.iter().any(|span| span.channel == Channel::Page);
    match document.format {
        Format::Pdf if is_drawn => Make::Pdf(document.producer.as_deref().and_then(program)),
        Format::Pdf | Format::Image => Make::Picture,
        Format::Xml => Make::Xml,
        Format::Text | Format::Office | Format::Unknown => Make::Text,
    }
}

/// Without its numbers or its edition, since an update is no change of program.
fn program(producer: &str) -> Option<String> {
    let words = producer.split_whitespace().take_while(|word| !BEFORE_EDITION.contains(word));
    let names = words.filter_map(|word| {
        let name = word.split(char::is_numeric).next()?.trim_matches(|c: char| !c.is_alphabetic());
        let is_version = name.len() < FEWEST_LETTERS && word.contains(char::is_numeric);
        (!name.is_empty() && !is_version).then_some(name)
    });
    Some(shortened(&names.collect::<Vec<_>>().join(" "))).filter(|name| !name.is_empty())
}

/// The first mail from outside, if it came with its headers.
pub(super) fn senders_mail(case: &Case) -> Option<&Mail> {
    let mail = case.message.mails.iter().find(|mail| !is_from_colleague(case, mail));
    mail.filter(|mail| mail.carriage != Carriage::Inline)
}

pub(super) fn signature_headers(mail: &Mail) -> impl Iterator<Item = &Span> {
    mail.headers("DKIM-Signature").chain(mail.headers("Authentication-Results").take(1))
}

/// As the headers claim it. Forging them gains nothing but the absence of a note.
fn signing(mail: &Mail) -> Option<Signing> {
    signature_headers(mail).next()?;
    let tags = signature_headers(mail).flat_map(|it| it.text.split([';', ' ', '\t']));
    let named = tags.filter_map(|tag| {
        let (name, value) = tag.split_once('=')?;
        let domain =
            value.rsplit('@').next().filter(|_| ["d", "header.d", "header.i"].contains(&name));
        domain.and_then(Host::parse)
    });
    // Mail services add a signature of their own, in either order.
    let first = named.map(|host| host.registrable().to_owned()).min();
    Some(first.map_or(Signing::Unsigned, Signing::By))
}
