//! The reader as its callers use it, on files that the tests build.

pub(crate) mod build;
mod concealment;
mod fuzz;
mod mail;
mod office;
mod pdf;
mod pictures;
mod wrappings;

use countersign_domain::message::{Channel, Concealment, Message, OnPage, Place, Span};

use crate::Options;

pub(crate) const OLD: &str = "DE89 3704 0044 0532 0130 00";
pub(crate) const NEW: &str = "DE02 1203 0000 0000 2020 51";

fn read(bytes: impl AsRef<[u8]>) -> Message {
    crate::read(bytes.as_ref(), &Options { ocr: false })
}

/// Every span but the headers and links.
fn content(message: &Message) -> impl Iterator<Item = &Span> {
    message.spans().filter(|span| !matches!(span.place, Place::Header { .. } | Place::Link { .. }))
}

pub(crate) fn shown(message: &Message) -> Vec<&str> {
    content(message).filter(|span| span.hidden.is_none()).map(|span| span.text.as_str()).collect()
}

fn hidden(message: &Message) -> Vec<(&str, Concealment)> {
    message.spans().filter_map(|span| Some((span.text.as_str(), span.hidden?))).collect()
}

fn on(message: &Message, channel: Channel) -> Vec<&str> {
    content(message).filter(|span| span.channel == channel).map(|span| span.text.as_str()).collect()
}

fn links(message: &Message) -> Vec<(&str, Option<&str>)> {
    let links = message.spans().filter_map(|span| match &span.place {
        Place::Link { label } => Some((span.text.as_str(), label.as_deref())),
        _ => None,
    });
    links.collect()
}

pub(crate) fn gaps(message: &Message) -> Vec<&str> {
    message
        .documents
        .iter()
        .flat_map(|document| &document.gaps)
        .map(|gap| gap.why.as_str())
        .collect()
}

#[track_caller]
pub(crate) fn assert_gap(message: &Message, cause: &str) {
    assert!(matches!(gaps(message)[..], [why] if why.contains(cause)), "{:?}", gaps(message));
}

#[track_caller]
fn place<'a>(message: &'a Message, text: &str) -> &'a OnPage {
    match message.spans().find(|span| span.text == text).map(|span| &span.place) {
        Some(Place::Page(on)) => on,
        _ => panic!("{text:?} is not on a page: {:?}", shown(message)),
    }
}
