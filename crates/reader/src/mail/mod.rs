//! Mail, whether it comes as MIME, as an Outlook file or as winmail.dat.

mod body;
mod head;
mod html;
mod mapi;
mod mbox;
mod mime;
mod msg;
mod rtf;
mod thread;
mod tnef;
mod wording;

use countersign_domain::message::{Carriage, Channel, Mail};

pub(crate) use self::body::{Body, Line, Link, spans as body_spans};
use self::head::Head;
pub use self::mbox::messages_of_mbox;
use crate::{kind::Kind, limits, signed};

/// A mail whose wrapping has been parsed.
#[derive(Default)]
pub(crate) struct Letter {
    head: Head,
    /// What a mail program shows, and the plain text that it shows failing that.
    shown: Body,
    alternative: Body,
    parts: Vec<Part>,
}

/// Something that a mail or an archive carries.
pub(crate) enum Part {
    File { name: Option<String>, bytes: Vec<u8> },
    Mail(Box<Letter>),
    Unread { name: Option<String>, why: String },
}

impl Part {
    pub(crate) fn unread(name: Option<String>, why: impl Into<String>) -> Self {
        Self::Unread { name, why: why.into() }
    }

    pub(crate) fn unread_body(why: String) -> Self {
        Self::unread(Some("the mail's body".into()), why)
    }
}

impl Letter {
    /// The mail itself, then any that it forwards in its body; and what they carry.
    pub(crate) fn read(mut self, carriage: Carriage) -> (Vec<Mail>, Vec<Part>) {
        self.unwrap_parts();
        let Self { head, shown, alternative, mut parts } = self;
        let files = shown.files.into_iter().chain(alternative.files);
        parts.extend(files.map(|bytes| Part::File { name: None, bytes }));
        parts.extend(shown.fault.or(alternative.fault).map(Part::unread_body));

        let mut others = thread::split(head.clone(), alternative.lines).into_iter();
        let mut sections = thread::split(head, shown.lines);
        for (section, other) in sections.iter_mut().zip(others.by_ref()) {
            section.head.add_senders_of(other.head);
            body::add_differences(&mut section.lines, other.lines);
        }
        let carriages = [carriage].into_iter().chain(std::iter::repeat(Carriage::Inline));
        let mails = sections.into_iter().chain(others).zip(carriages).map(|(section, carriage)| {
            let Head { mut spans, from, reply_to } = section.head;
            spans.extend(body::spans(section.lines, Channel::Mail));
            Mail { carriage, spans, from, reply_to }
        });
        (mails.collect(), parts)
    }

    /// A signature or winmail.dat around the content is the same mail, and not one that it forwards.
    fn unwrap_parts(&mut self) {
        for _ in 0..limits::NESTING {
            let mut has_changed = false;
            for part in std::mem::take(&mut self.parts) {
                match Self::wrapped_in(&part) {
                    Some(inner) => {
                        has_changed = true;
                        self.absorb(inner);
                    }
                    None => self.parts.push(part),
                }
            }
            if !has_changed {
                break;
            }
        }
    }

    fn wrapped_in(part: &Part) -> Option<Self> {
        let Part::File { bytes, .. } = part else { return None };
        let entity = |bytes: &[u8]| {
            let has_no_sender = Kind::of(bytes) == Kind::Mail && Head::parse(bytes).from.is_empty();
            has_no_sender.then(|| Self::of_mime(bytes).ok()).flatten()
        };
        match Kind::of(bytes) {
            Kind::Tnef => Self::of_tnef(bytes, 0).ok(),
            Kind::Signed => entity(&signed::content(bytes)?),
            Kind::Mail => entity(bytes),
            _ => None,
        }
    }

    fn absorb(&mut self, inner: Self) {
        if !inner.shown.lines.is_empty() {
            self.alternative.append(std::mem::replace(&mut self.shown, inner.shown));
        } else {
            self.alternative.append(inner.shown);
        }
        self.alternative.append(inner.alternative);
        self.parts.extend(inner.parts);
    }
}
