//! A strict walk through MIME parts, in linear time. It gives up wherever two parsers could differ.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use mail_parser::{
    HeaderName, Message, MessageParser, MimeHeaders,
    decoders::{base64::base64_decode, quoted_printable::quoted_printable_decode},
};
use memchr::memmem;

use super::Print;

/// Gateways put many kilobytes of their own headers above the sender's.
pub const LONGEST_HEAD: usize = 256 << 10;

const DEEPEST: usize = 8;
const MOST_PARTS: usize = 1_000;
/// Room for "This is a multi-part message", and none for a second document.
const LONGEST_PREAMBLE: usize = 512;
const FRAMING: [HeaderName; 3] =
    [HeaderName::ContentType, HeaderName::ContentTransferEncoding, HeaderName::ContentDisposition];

/// A mail, or one of its parts.
pub(super) struct Entity<'a> {
    pub(super) head: Message<'a>,
    body: &'a [u8],
}

impl<'a> Entity<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (head, body) = bytes.split_at(head_length(bytes)?);
        let head = MessageParser::default().parse_headers(head)?;
        let count = |name| head.headers().iter().filter(|header| header.name == name).count();
        FRAMING.into_iter().all(|name| count(name) <= 1).then_some(Self { head, body })
    }

    pub(super) fn add_contents(&self, print: &mut Print, depth: usize) -> Option<()> {
        let media_type = self.head.content_type().map_or("text/plain".into(), |it| {
            format!("{}/{}", it.ctype(), it.subtype().unwrap_or_default())
        });
        if !media_type.starts_with("multipart/") {
            return self.add_leaf(&media_type, print);
        }
        // The parts of a digest are mails, without saying so.
        if depth == DEEPEST || media_type == "multipart/digest" {
            return None;
        }
        let parts = split(self.body, self.head.content_type()?.attribute("boundary")?)?;
        parts.into_iter().try_for_each(|part| Entity::parse(part)?.add_contents(print, depth + 1))
    }

    fn add_leaf(&self, media_type: &str, print: &mut Print) -> Option<()> {
        let (name, bytes) = (self.head.attachment_name(), self.decoded()?);
        let is_attached = self.head.content_disposition().is_some_and(|it| it.is_attachment());
        if matches!(media_type, "text/plain" | "text/html") && name.is_none() && !is_attached {
            let text =
                self.charset()?.decode_without_bom_handling_and_without_replacement(&bytes)?;
            if !text.trim_ascii().is_empty() {
                print.add(media_type);
                print.add(with_plain_line_ends(text.as_bytes()));
            }
            return Some(());
        }
        print.add("file");
        print.add(media_type);
        print.add(name.unwrap_or_default());
        let has_lines = media_type.starts_with("text/")
            || media_type.starts_with("message/")
            || media_type.ends_with("/xml");
        print.add(if has_lines { with_plain_line_ends(&bytes).into() } else { bytes });
        Some(())
    }

    fn decoded(&self) -> Option<Cow<'a, [u8]>> {
        match self.head.content_transfer_encoding().map(str::to_ascii_lowercase).as_deref() {
            Some("base64") => base64_decode(self.body).map(Cow::Owned),
            Some("quoted-printable") => quoted_printable_decode(self.body).map(Cow::Owned),
            Some("7bit" | "8bit" | "binary") | None => Some(self.body.into()),
            Some(_) => None,
        }
    }

    fn charset(&self) -> Option<&'static Encoding> {
        let label = self.head.content_type().and_then(|it| it.attribute("charset"));
        label.map_or(Some(UTF_8), |label| Encoding::for_label(label.as_bytes()))
    }
}

/// With the empty line that ends the headers, if every line before it belongs to one.
fn head_length(bytes: &[u8]) -> Option<usize> {
    let mut length = 0;
    for line in bytes[..bytes.len().min(LONGEST_HEAD)].split_inclusive(|&byte| byte == b'\n') {
        let is_folded = length > 0 && matches!(line[0], b' ' | b'\t');
        length += line.len();
        if matches!(line, b"\n" | b"\r\n") {
            return Some(length);
        }
        if !is_folded && !is_header_name(&line[..memchr::memchr(b':', line)?]) {
            return None;
        }
    }
    None
}

/// The parts, if the boundary appears only on lines of its own and the last of them closes it.
fn split<'a>(body: &'a [u8], boundary: &str) -> Option<Vec<&'a [u8]>> {
    let delimiter = format!("--{boundary}");
    let (mut parts, mut start) = (Vec::new(), None);
    for at in memmem::find_iter(body, &delimiter).take(MOST_PARTS) {
        let (before, after) = (body.get(start.unwrap_or(0)..at)?, &body[at + delimiter.len()..]);
        let ended = before.strip_suffix(b"\r\n").or_else(|| before.strip_suffix(b"\n"));
        let newline = [&b"\r\n"[..], b"\n"].into_iter().find(|end| after.starts_with(end));
        let closes = after.strip_prefix(b"--").is_some_and(|rest| rest.trim_ascii().is_empty());
        match start {
            Some(_) => parts.push(ended?),
            None if at == 0 || (ended.is_some() && at <= LONGEST_PREAMBLE) => {}
            None => return None,
        }
        if closes {
            return Some(parts);
        }
        start = Some(at + delimiter.len() + newline?.len());
    }
    None
}

fn with_plain_line_ends(text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len());
    for line in text.trim_ascii_end().split(|&byte| byte == b'\n') {
        plain.extend_from_slice(line.strip_suffix(b"\r").unwrap_or(line));
        plain.push(b'\n');
    }
    plain
}

pub fn is_header_name(name: &[u8]) -> bool {
    let is_usual = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    !name.is_empty() && name.iter().all(is_usual)
}
