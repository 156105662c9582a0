//! What the reader made of the bytes that arrived: mail and documents, as spans of text.
//!
//! Every span says where it is, by which channel it reaches us, and whether a person would see it.

mod portion;

use core::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::portion::{Part, Portion};
use crate::{digest::sha256, prelude::*};

/// One arrival: a mail with all that it wraps, or a bare file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// Outermost first, then whatever it forwards. Empty for a bare file.
    pub mails: Vec<Mail>,
    pub documents: Vec<Document>,
}

impl Message {
    /// Gives every document and span its id.
    pub fn new(mut mails: Vec<Mail>, mut documents: Vec<Document>) -> Self {
        for (document, id) in documents.iter_mut().zip(0..) {
            document.id = DocumentId(id);
        }
        let in_mails = mails.iter_mut().flat_map(|mail| &mut mail.spans);
        let in_documents = documents.iter_mut().flat_map(|document| &mut document.spans);
        for (span, id) in in_mails.chain(in_documents).zip(0..) {
            span.id = SpanId(id);
        }
        Self { mails, documents }
    }

    /// Of which nothing could be read: one document, with a gap.
    pub fn unread(original: &[u8], why: impl Into<String>) -> Self {
        let gaps = vec![Gap { page: None, why: why.into() }];
        Self::new(
            Vec::new(),
            vec![Document { sha256: sha256(original), gaps, ..Document::default() }],
        )
    }

    /// What is investigated in place of an original that keeps killing the process.
    pub fn set_aside(original: &[u8]) -> Self {
        Self::unread(original, "Countersign stopped each time that it tried, so it was set aside")
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        let in_mails = self.mails.iter().flat_map(|mail| &mail.spans);
        in_mails.chain(self.documents.iter().flat_map(|document| &document.spans))
    }

    pub fn span(&self, id: SpanId) -> Option<&Span> {
        let in_mails = self.mails.iter().map(|mail| &mail.spans);
        let in_documents = self.documents.iter().map(|document| &document.spans);
        in_mails.chain(in_documents).find_map(|spans| find(spans, id))
    }

    pub fn document(&self, id: DocumentId) -> Option<&Document> {
        self.documents.iter().find(|document| document.id == id)
    }

    /// The document that holds a span; `None` for a span of the mail.
    pub fn document_of(&self, id: SpanId) -> Option<&Document> {
        self.documents.iter().find(|document| find(&document.spans, id).is_some())
    }
}

fn find(spans: &[Span], id: SpanId) -> Option<&Span> {
    spans.get(spans.binary_search_by_key(&id, |span| span.id).ok()?)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mail {
    #[serde(rename = "arrival")]
    pub carriage: Carriage,
    /// Headers from the top down, then the lines of the body, then its links.
    pub spans: Vec<Span>,
    pub from: Vec<Mailbox>,
    pub reply_to: Vec<Mailbox>,
}

impl Mail {
    /// Each header of this name, topmost first.
    pub fn headers<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = &'a Span> {
        self.spans.iter().filter(move |span| {
            matches!(&span.place, Place::Header { name } if name.eq_ignore_ascii_case(wanted))
        })
    }

    pub fn body(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| matches!(span.place, Place::Body { .. }))
    }

    pub fn links(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| matches!(span.place, Place::Link { .. }))
    }
}

/// How a mail reached us. Only a delivered mail's headers were seen by our own server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Carriage {
    #[default]
    Delivered,
    Attached,
    /// Forwarded in the body of another, with its headers as quoted text.
    Inline,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mailbox {
    pub name: Option<String>,
    /// As written: neither lower-cased nor converted to or from punycode.
    pub address: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DocumentId(pub u32);

/// An attachment, a member of an archive, or the bare file itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub id: DocumentId,
    /// The file name that the sender chose, if any.
    pub name: Option<String>,
    pub format: Format,
    /// Of the document's bytes, in hex: the reader finds it again by this, to show a page.
    pub sha256: String,
    /// The program that a PDF says it was made with.
    pub producer: Option<String>,
    /// Which part of the file this is, unless it is the whole.
    pub part: Option<Part>,
    /// Those of the whole file.
    pub pages: Vec<PageSize>,
    /// By channel, then in reading order. A PDF's embedded XML and QR codes are here too.
    pub spans: Vec<Span>,
    /// What could not be read. Any gap holds the invoice.
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Pdf,
    Image,
    Xml,
    /// Plain text or HTML, whose lines are placed as a mail body's are.
    Text,
    /// A Word, Excel or OpenDocument file, whose lines are placed likewise.
    Office,
    #[default]
    Unknown,
}

/// A page as it is shown, in points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageSize {
    pub width: f32,
    pub height: f32,
}

/// A document, or one of its pages, that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    pub page: Option<u32>,
    /// The cause, as a clause for the reviewer: "it is locked with a password".
    pub why: String,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct SpanId(pub u32);

/// A phrase on a page (words on one baseline with no wide gap), a line of mail, a header, a link,
/// an XML value or a QR payload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub id: SpanId,
    pub text: String,
    pub channel: Channel,
    pub place: Place,
    /// Why a person would not see text that a program reads.
    pub hidden: Option<Concealment>,
}

impl Span {
    /// A visible span, which gets its id from [`Message::new`].
    pub fn new(text: impl Into<String>, channel: Channel, place: Place) -> Self {
        Self { id: SpanId::default(), text: text.into(), channel, place, hidden: None }
    }
}

/// The way by which text reaches us. One document can say different things on each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    /// Text that a page draws, or a text attachment's.
    Page,
    /// What our own OCR read from pixels.
    Ocr,
    /// Invisible text that the sender's scanner laid over a picture of the page.
    TextLayer,
    /// A form field or annotation.
    Annotation,
    Qr,
    Xml,
    /// Text that an earlier revision of the PDF drew and the last one does not.
    EarlierRevision,
    Mail,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Page(OnPage),
    /// Local names from the root, with a position from the second namesake on, and attributes
    /// last: `/Invoice/PaymentMeans[2]/PayeeFinancialAccount/ID`, `/Invoice/Amount/@currencyID`.
    Xml {
        path: String,
    },
    /// The span's text is the decoded, unfolded value.
    Header {
        name: String,
    },
    /// `quoted` marks the earlier messages of a thread, below or behind `>`.
    Body {
        line: u32,
        quoted: bool,
    },
    /// The span's text is the URL; `label` is what the reader is shown in its place.
    Link {
        label: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OnPage {
    /// Counted from 1.
    pub page: u32,
    pub bounds: Bounds,
    /// The size of the type, in points.
    pub size: f32,
    pub bold: bool,
    /// Empty where the span has no words of its own, as a QR code has none.
    pub words: Vec<Word>,
}

impl OnPage {
    /// The box around the words that these bytes of the span's text touch.
    pub fn bounds_of(&self, bytes: &Range<usize>) -> Bounds {
        let touches = |word: &&Word| word.bytes.start < bytes.end && bytes.start < word.bytes.end;
        let boxes = self.words.iter().filter(touches).map(|word| word.bounds);
        boxes.reduce(Bounds::union).unwrap_or(self.bounds)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Word {
    /// Where the word is in its span's text.
    pub bytes: Range<usize>,
    pub bounds: Bounds,
}

/// Fractions of the page as shown, from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Bounds {
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Concealment {
    /// In the colour of what lies behind it.
    Camouflaged,
    Tiny,
    /// Drawn with no ink, or fully transparent.
    Unpainted,
    Clipped,
    OffPage,
    /// Under a shape or a picture that was painted later.
    Covered,
    LayerOff,
    /// Hidden by the mail's HTML or CSS.
    Markup,
    /// Written in Unicode tag characters; the span holds the decoded text.
    TagCharacters,
    /// In an Office file: hidden, deleted or white, on a hidden sheet, or in a comment.
    Formatting,
}

impl Concealment {
    /// Completes "the text is …".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Camouflaged => "in the colour of its background",
            Self::Tiny => "too small to read",
            Self::Unpainted => "drawn with no ink",
            Self::Clipped => "clipped from view",
            Self::OffPage => "outside the page",
            Self::Covered => "covered over",
            Self::LayerOff => "on a layer that is switched off",
            Self::Markup => "hidden by the mail's HTML",
            Self::TagCharacters => "written in invisible Unicode characters",
            Self::Formatting => "in a hidden part of the document, or in a comment",
        }
    }
}
