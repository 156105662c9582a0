//! Evidence as a dossier shows it. The host writes each piece from its own copy of the message.

use core::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    case::Organisation,
    evidence::Source,
    id::MessageId,
    message::{Bounds, Channel, Concealment, Message, Place, SpanId},
    prelude::*,
    record::Record,
};

const LONGEST_QUOTE: usize = 2000;

/// `document` is a document's index, and `mail` counts from the outermost mail, which is 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Evidence {
    Page {
        document: u32,
        page: u32,
        /// Left, top, right and bottom, as fractions of the page.
        #[serde(rename = "box")]
        bounds: [f64; 4],
        quote: String,
        channel: Channel,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hidden: Option<Concealment>,
    },
    Xml {
        document: u32,
        path: String,
        quote: String,
    },
    Header {
        mail: usize,
        name: String,
        quote: String,
    },
    /// A line of a mail's body or, with `document`, of a text attachment.
    Text {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        document: Option<u32>,
        line: u32,
        quote: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hidden: Option<Concealment>,
    },
    Link {
        label: Option<String>,
        quote: String,
    },
    Document {
        document: u32,
        name: Option<String>,
        sha256: String,
    },
    Message {
        message_id: MessageId,
    },
    Organisation {
        organisation: Organisation,
    },
    #[serde(untagged)]
    Record(Record),
}

impl Evidence {
    /// `None` unless these are bytes of one of the message's spans.
    pub fn excerpt(message: &Message, id: SpanId, bytes: &Range<usize>) -> Option<Self> {
        let span = message.span(id)?;
        let quote = span.text.get(bytes.clone())?.chars().take(LONGEST_QUOTE).collect();
        let document = message.document_of(id).map(|document| document.id.0);
        Some(match &span.place {
            Place::Page(on) => Self::Page {
                document: document?,
                page: on.page,
                bounds: corners(on.bounds_of(bytes)),
                quote,
                channel: span.channel,
                hidden: span.hidden,
            },
            Place::Xml { path } => Self::Xml { document: document?, path: path.clone(), quote },
            Place::Header { name } => {
                let mut mails = message.mails.iter();
                let mail = mails.position(|mail| mail.spans.iter().any(|span| span.id == id))?;
                Self::Header { mail, name: name.clone(), quote }
            }
            Place::Body { line, .. } => {
                Self::Text { document, line: *line, quote, hidden: span.hidden }
            }
            Place::Link { label } => Self::Link { label: label.clone(), quote },
        })
    }

    /// As [`Self::excerpt`], for a source that may be of any kind.
    pub fn of_excerpt(message: &Message, source: &Source) -> Option<Self> {
        let Source::Excerpt { span, bytes } = source else { return None };
        Self::excerpt(message, *span, bytes)
    }

    /// The sender's own words, which are never to be trusted.
    pub fn quote(&self) -> Option<&str> {
        match self {
            Self::Page { quote, .. }
            | Self::Xml { quote, .. }
            | Self::Header { quote, .. }
            | Self::Text { quote, .. }
            | Self::Link { quote, .. } => Some(quote),
            _ => None,
        }
    }

    /// Where it is, in a few words.
    pub fn place(&self) -> String {
        match self {
            Self::Page { page, channel, .. } => match channel {
                Channel::Qr => format!("QR code on page {page}"),
                Channel::Ocr => format!("picture on page {page}"),
                Channel::TextLayer => format!("text layer of page {page}"),
                Channel::Annotation => format!("annotation on page {page}"),
                Channel::EarlierRevision => format!("earlier revision of page {page}"),
                Channel::Page | Channel::Xml | Channel::Mail => format!("page {page}"),
            },
            Self::Xml { path, .. } => format!("XML at {path}"),
            Self::Header { mail: 0, name, .. } => format!("{name} header"),
            Self::Header { name, .. } => format!("{name} header of the forwarded mail"),
            Self::Text { document: None, line, .. } => format!("line {line} of the mail"),
            Self::Text { line, .. } => format!("line {line} of an attachment"),
            Self::Link { .. } => "link".into(),
            Self::Document { name, .. } => name.clone().unwrap_or_else(|| "the document".into()),
            Self::Message { .. } => "the whole message".into(),
            Self::Organisation { .. } => "our own details".into(),
            Self::Record(Record::Supplier { supplier }) => {
                format!("supplier record {}, version {}", supplier.id, supplier.version)
            }
            Self::Record(Record::PastInvoice { invoice }) => {
                let number = invoice.number.as_deref().unwrap_or("with no number");
                match &invoice.case {
                    Some(case) => format!("invoice {number} in case {case}"),
                    None if invoice.unpaid => format!("unpaid invoice {number} in the ERP"),
                    None => format!("paid invoice {number}"),
                }
            }
            Self::Record(Record::Order { order }) => format!("purchase order {}", order.number),
            Self::Record(Record::Watch { watch }) => {
                format!("watch of {}", watch.since.strftime("%F"))
            }
            Self::Record(Record::Habits { .. }) => "the supplier's habits".into(),
            Self::Record(Record::Lookup(reply)) => {
                format!("{} reply of {}", reply.service, reply.fetched_at.strftime("%F"))
            }
        }
    }
}

/// Text that lies off the page gets a box on its edge.
fn corners(bounds: Bounds) -> [f64; 4] {
    [bounds.left, bounds.top, bounds.right, bounds.bottom].map(|side| {
        let side = if side.is_nan() { 0.0 } else { f64::from(side).clamp(0.0, 1.0) };
        (side * 1e4).round() / 1e4
    })
}
