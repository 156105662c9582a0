//! Mail in MIME, as an `.eml` file has it.

use mail_parser::{
    Encoding, MessageParser, MessagePart, MimeHeaders, PartType,
    decoders::{base64::base64_decode, quoted_printable::quoted_printable_decode},
};
use memchr::memmem;

use super::{Body, Head, Letter, Part, messages_of_mbox};
use crate::{
    kind::{Kind, with_line_feeds, without_preamble},
    limits, text,
};

/// Inline, these are a signature's logo, or what Outlook sends beside the pictures that it shows.
const DECORATIONS: [&str; 5] = [".svg", ".emz", ".wmz", ".mso", ".thmx"];

impl Letter {
    pub(crate) fn of_mime(bytes: &[u8]) -> Result<Self, String> {
        let bytes = &*with_line_feeds(without_preamble(bytes));
        if !bytes.starts_with(b"From ") {
            return Self::parse(bytes);
        }
        let mut messages = messages_of_mbox(bytes).flatten();
        let mut letter = Self::parse(&messages.next().unwrap_or_default())?;
        let why = "it is a mailbox of several mails, and only the first was read";
        letter.parts.extend(messages.next().map(|_| Part::unread(None, why)));
        Ok(letter)
    }

    fn parse(raw: &[u8]) -> Result<Self, String> {
        // The parser builds mails within mails to any depth, and would overflow the stack.
        let nested = memmem::find_iter(raw, b"822")
            .filter(|&at| raw[at.saturating_sub(4)..at].eq_ignore_ascii_case(b"/rfc"));
        if nested.count() > limits::ATTACHMENTS {
            return Err(limits::too_deep());
        }
        let message = MessageParser::default().parse(raw).ok_or("it is a damaged mail")?;
        let mut letter = Self { head: Head::of(&message, raw), ..Self::default() };
        for (part, id) in message.parts.iter().zip(0..) {
            let is_shown = message.html_body.binary_search(&id).is_ok();
            let is_body = is_shown || message.text_body.binary_search(&id).is_ok();
            let body = if is_shown { &mut letter.shown } else { &mut letter.alternative };
            match &part.body {
                PartType::Multipart(_) => {}
                _ if !has_known_encoding(part) => {
                    let name = part.attachment_name().map(text::legible);
                    letter.parts.push(Part::unread(name, "it is encoded in an unusual way"));
                }
                PartType::Html(html) if is_body => {
                    body.append(Body::of_html(&decoded(part, html, raw)))
                }
                PartType::Text(text) if is_body && text.contains("-----BEGIN PGP MESSAGE") => {
                    letter.parts.push(Part::unread(None, Kind::ENCRYPTED));
                }
                PartType::Text(text) if is_body && !text.starts_with("%PDF-") => {
                    body.append(Body::of_text(&decoded(part, text, raw)))
                }
                _ => letter.parts.extend(attachment(part, raw)),
            }
        }
        Ok(letter)
    }
}

/// The parser passes any other on as it is. What is uuencoded is then found in the text.
fn has_known_encoding(part: &MessagePart) -> bool {
    let encoding = part.content_transfer_encoding().unwrap_or("7bit").to_ascii_lowercase();
    ["bit", "binary", "base64", "quoted-printable", "uue", "utf-8", "plain"]
        .iter()
        .any(|known| encoding.contains(known))
}

/// The parser takes text with no declared character set for UTF-8.
fn decoded(part: &MessagePart, as_parsed: &str, raw: &[u8]) -> String {
    match as_parsed.contains(char::REPLACEMENT_CHARACTER).then(|| contents(part, raw)).flatten() {
        Some(bytes) => text::decode(&bytes, None).into_owned(),
        None => as_parsed.into(),
    }
}

fn attachment(part: &MessagePart, raw: &[u8]) -> Option<Part> {
    let name = part.attachment_name().map(text::legible);
    let is_named = |endings: &[&str]| {
        name.as_ref().is_some_and(|name| endings.iter().any(|ending| name.ends_with(ending)))
    };
    let is_decoration = part.content_id().is_some()
        && is_named(&DECORATIONS)
        && !part.content_disposition().is_some_and(|how| how.is_attachment())
        && memmem::find(part.contents(), b"<text").is_none();
    if is_decoration || part.is_content_type("application", "pgp-encrypted") && part.len() < 32 {
        return None;
    }
    match contents(part, raw) {
        Some(bytes)
            if bytes.trim_ascii().is_empty() && (name.is_none() || is_named(&[".txt", ".htm"])) =>
        {
            None
        }
        Some(bytes) => Some(Part::File { name, bytes }),
        None => Some(Part::unread(name, "it was damaged or cut short in the mail")),
    }
}

/// The bytes that the sender attached. The parser would convert those that are declared as text.
fn contents(part: &MessagePart, raw: &[u8]) -> Option<Vec<u8>> {
    if let PartType::Binary(bytes) | PartType::InlineBinary(bytes) = &part.body {
        return Some(bytes.to_vec());
    }
    let encoded = raw.get(part.offset_body as usize..part.offset_end as usize)?;
    let is_base64 =
        part.content_transfer_encoding().is_some_and(|name| name.eq_ignore_ascii_case("base64"));
    match part.encoding {
        _ if is_base64 => base64_decode(encoded),
        Encoding::QuotedPrintable => quoted_printable_decode(encoded),
        _ => Some(encoded.to_vec()),
    }
}
