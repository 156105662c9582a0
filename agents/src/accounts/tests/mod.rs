mod finding;
mod judging;

use countersign_domain::message::{Channel, Document, Place, Span};

use crate::{prelude::*, testing::phrase};

/// The supplier's account on file.
pub(crate) const OLD: &str = "DE02120300000000202051";
pub(crate) const OTHER: &str = "NL91ABNA0417164300";

pub(crate) fn with(mut document: Document, spans: impl IntoIterator<Item = Span>) -> Document {
    document.spans.extend(spans);
    document
}

fn on(channel: Channel, text: &str) -> Span {
    Span { channel, ..phrase(text, 0, 40) }
}

fn xml(values: &[(&str, &str)]) -> Document {
    let span = |(path, text): &(&str, &str)| {
        Span::new(*text, Channel::Xml, Place::Xml { path: path.to_string() })
    };
    with(Document::default(), values.iter().map(span))
}
