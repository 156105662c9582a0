//! The headers of a mail.

use countersign_domain::message::{Channel, Mailbox, Place, Span};
use mail_parser::{Address, HeaderName, Message, MessageParser, parsers::MessageStream};

use crate::text;

#[derive(Clone, Default)]
pub(super) struct Head {
    pub spans: Vec<Span>,
    pub from: Vec<Mailbox>,
    pub reply_to: Vec<Mailbox>,
}

impl Head {
    pub(super) fn parse(bytes: &[u8]) -> Self {
        MessageParser::default()
            .parse_headers(bytes)
            .map(|message| Self::of(&message, bytes))
            .unwrap_or_default()
    }

    pub(super) fn of(message: &Message, raw: &[u8]) -> Self {
        let mut head = Self::default();
        for header in message.headers() {
            let value = raw
                .get(header.offset_start as usize..header.offset_end as usize)
                .unwrap_or_default();
            let value = format!("{}\n", text::decode(value, None).trim_end());
            let stream = || MessageStream::new(value.as_bytes());
            head.add(
                header.name.as_str(),
                stream().parse_unstructured().as_text().unwrap_or_default(),
            );
            // Programs differ in which of two From headers they show, so every one counts.
            match header.name {
                HeaderName::From => {
                    head.from.extend(mailboxes(stream().parse_address().as_address()))
                }
                HeaderName::ReplyTo => {
                    head.reply_to.extend(mailboxes(stream().parse_address().as_address()))
                }
                _ => {}
            }
        }
        head
    }

    fn add(&mut self, name: &str, value: &str) {
        self.spans.push(Span::new(value, Channel::Mail, Place::Header { name: name.into() }));
    }

    /// Adds a header as a mail program displays it, which is looser than any standard.
    pub(super) fn add_displayed(&mut self, name: &str, value: &str) {
        self.add(name, value);
        match name {
            "From" => self.from.extend(displayed_mailbox(value)),
            "Reply-To" => self.reply_to.extend(displayed_mailbox(value)),
            _ => {}
        }
    }

    /// The two bodies of a forward may name different senders, and then both are kept.
    pub(super) fn add_senders_of(&mut self, other: Self) {
        let addresses = |mailboxes: &[Mailbox]| {
            mailboxes.iter().map(|mailbox| mailbox.address.clone()).collect::<Vec<_>>()
        };
        for (name, differs) in [
            ("From", addresses(&self.from) != addresses(&other.from)),
            ("Reply-To", addresses(&self.reply_to) != addresses(&other.reply_to)),
        ] {
            if let Some(value) = other.value(name).filter(|_| differs) {
                self.add_displayed(name, value);
            }
        }
    }

    pub(super) fn value(&self, wanted: &str) -> Option<&str> {
        let is_wanted = |span: &&Span| matches!(&span.place, Place::Header { name } if name.eq_ignore_ascii_case(wanted));
        self.spans.iter().find(is_wanted).map(|span| span.text.as_str())
    }
}

fn mailboxes(address: Option<&Address>) -> Vec<Mailbox> {
    let all = address.into_iter().flat_map(Address::iter);
    all.filter_map(|one| {
        Some(Mailbox { name: one.name().map(text::legible), address: one.address()?.into() })
    })
    .collect()
}

/// `Doe, Jo <jo@example.com>`, `Jo [mailto:jo@example.com]` or `jo@example.com`.
fn displayed_mailbox(value: &str) -> Option<Mailbox> {
    let is_separator = |c: char| c.is_whitespace() || "<>[]()\"';,*".contains(c);
    // The last, since a display name can be made to look like an address.
    let address =
        value.rsplit(is_separator).find(|word| word.contains('@'))?.trim_start_matches("mailto:");
    let name = value
        .split_once(['<', '['])
        .map(|(name, _)| name.trim_matches([' ', '\t', '"', '\'', '*']));
    Some(Mailbox {
        name: name.filter(|name| !name.is_empty()).map(text::legible),
        address: address.into(),
    })
}
