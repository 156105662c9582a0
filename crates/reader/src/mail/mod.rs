//! Mail: its headers, its body and the files that it carries.

use countersign_agents::message::{Arrival, Channel, Mail, Mailbox, Place, Span};
use mail_parser::{Address, MessageParser, MimeHeaders, parsers::MessageStream};

type Part = (Option<String>, Vec<u8>);

pub(crate) fn read(bytes: &[u8], arrival: Arrival) -> Option<(Mail, Vec<Part>)> {
    let parsed = MessageParser::default().parse(bytes)?;
    parsed.from()?;
    let headers = parsed.headers_raw().map(|(name, raw)| {
        let value = MessageStream::new(raw.as_bytes()).parse_unstructured();
        Span::new(
            value.as_text().unwrap_or_default(),
            Channel::Mail,
            Place::Header { name: name.into() },
        )
    });
    let body = parsed.body_text(0).unwrap_or_default();
    let lines =
        body.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()).map(|(text, line)| {
            Span::new(text, Channel::Mail, Place::Body { line, quoted: text.starts_with('>') })
        });
    let spans = headers.chain(lines).collect();
    let mail = Mail {
        arrival,
        spans,
        from: mailboxes(parsed.from()),
        reply_to: mailboxes(parsed.reply_to()),
    };
    let parts = parsed
        .attachments()
        .map(|part| (part.attachment_name().map(Into::into), part.contents().to_vec()));
    Some((mail, parts.collect()))
}

fn mailboxes(address: Option<&Address>) -> Vec<Mailbox> {
    let all = address.into_iter().flat_map(Address::iter);
    all.filter_map(|one| {
        Some(Mailbox { name: one.name().map(Into::into), address: one.address()?.into() })
    })
    .collect()
}
