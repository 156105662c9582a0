//! Puts together a mail that a provider took apart. The same pieces always give the same bytes.

use countersign_domain::digest::sha256;
use countersign_store::{LONGEST_HEAD, is_header_name};
use mail_builder::{
    headers::{content_type::ContentType, raw::Raw},
    mime::MimePart,
};
use mail_parser::MessageParser;

const BOUNDARY_DIGITS: usize = 32;
const ANY_BYTES: &str = "application/octet-stream";

#[derive(Default)]
pub(super) struct Pieces {
    /// In the order of the mail, which decides whose `Authentication-Results` is the topmost.
    pub(super) headers: Vec<(String, String)>,
    pub(super) text: String,
    pub(super) html: String,
    pub(super) files: Vec<File>,
}

pub(super) struct File {
    pub(super) name: String,
    pub(super) media_type: String,
    pub(super) bytes: Vec<u8>,
}

impl Pieces {
    pub(super) fn into_mail(self) -> Vec<u8> {
        // No piece can hold a boundary that is made from its own digest.
        let files = self.files.iter().map(|file| sha256(&file.bytes));
        let digests: String = files.chain([sha256(&self.text), sha256(&self.html)]).collect();
        let multipart = |kind: &str| {
            let boundary = sha256(format!("{kind}{digests}"))[..BOUNDARY_DIGITS].to_owned();
            ContentType::new(format!("multipart/{kind}")).attribute("boundary", boundary)
        };

        let text = MimePart::new("text/plain", self.text);
        let body = match self.html.as_str() {
            "" => text,
            html => MimePart::new(
                multipart("alternative"),
                vec![text, MimePart::new("text/html", html)],
            ),
        };
        let parts = [body].into_iter().chain(self.files.into_iter().map(File::into_part));
        let headers = self.headers.into_iter().filter_map(carried_over);
        let mut mail = Vec::new();
        headers
            .fold(MimePart::raw(parts.collect::<Vec<_>>()), |mail, (name, value)| {
                mail.header(name, Raw::new(value))
            })
            .header("MIME-Version", Raw::new("1.0"))
            .header("Content-Type", multipart("mixed"))
            .write_part(&mut mail);
        mail
    }
}

impl File {
    fn into_part<'a>(self) -> MimePart<'a> {
        let declared = self.media_type.split(';').next().unwrap_or_default().trim().to_lowercase();
        let is_plain = declared.chars().all(|c| c.is_ascii_alphanumeric() || "/.+-".contains(c));
        let is_usable = is_plain && declared.contains('/') && !declared.starts_with("multipart/");
        let media_type = if is_usable { declared } else { ANY_BYTES.to_owned() };
        MimePart::new(media_type, self.bytes).attachment(one_line(&self.name))
    }
}

/// `None` for a header that described the framing which the provider took off.
fn carried_over((name, value): (String, String)) -> Option<(String, String)> {
    let name = match name.to_ascii_lowercase().as_str() {
        known if known.starts_with("content-") || known == "mime-version" => return None,
        // It signed bytes that are gone, and would fail on an honest mail.
        "dkim-signature" => format!("X-Original-{name}"),
        _ => name,
    };
    is_header_name(name.as_bytes()).then(|| (name, one_line(&value)))
}

/// A line break in a value would let the sender begin a header of their own.
fn one_line(value: &str) -> String {
    value.trim().replace(char::is_control, " ")
}

/// The headers at the start of these bytes, as they were written.
pub(super) fn headers_of(mail: &[u8]) -> Vec<(String, String)> {
    let head = String::from_utf8_lossy(&mail[..mail.len().min(LONGEST_HEAD)]) + "\n\n";
    let parsed = MessageParser::default().parse_headers(head.as_bytes());
    let headers = parsed.iter().flat_map(|parsed| parsed.headers_raw());
    headers.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// Takes the place of a mail that cannot be stored, of which `start` is what we have. It has the
/// mail's headers and a file that cannot be read, so its case is held for a person.
pub(super) fn stand_in(start: &[u8], why: &str) -> Vec<u8> {
    const UNREADABLE: [u8; 8] = [0; 8];
    let name = format!("the original, which is {why}");
    let bytes = [&UNREADABLE, sha256(start).as_bytes()].concat();
    let text = format!("Only the headers of this mail were kept. It is {why}.");
    let files = vec![File { name, media_type: ANY_BYTES.into(), bytes }];
    Pieces { headers: headers_of(start), text, html: String::new(), files }.into_mail()
}

#[cfg(test)]
mod tests {
    use mail_parser::MimeHeaders;

    use super::*;

    fn rebuilt() -> Vec<u8> {
        let headers = [
            ("Received", "by second"),
            ("DKIM-Signature", "v=1"),
            ("Received", "by first"),
            ("Content-Type", "text/calendar"),
            ("Subject", "Grüße\r\nReply-To: x@narne.example"),
            ("To: a\r\nCc", "b"),
        ];
        let file = File {
            name: "a\r\nX: y.xml".into(),
            media_type: "text/xml\r\nX: y".into(),
            bytes: b"<a>\n\xFF\r\n</a>".to_vec(),
        };
        let headers = headers.map(|(name, value)| (name.into(), value.into())).into();
        Pieces { headers, text: "Hello".into(), html: "<p>Hello</p>".into(), files: vec![file] }
            .into_mail()
    }

    #[test]
    fn the_headers_keep_their_order_and_no_piece_can_add_one() {
        let names: Vec<_> = headers_of(&rebuilt()).into_iter().map(|(name, _)| name).collect();
        let expected = "Received X-Original-DKIM-Signature Received Subject MIME-Version";
        assert_eq!(names.join(" "), format!("{expected} Content-Type"));
    }

    #[test]
    fn the_same_pieces_give_the_same_mail_with_its_files_intact() {
        let bytes = rebuilt();
        assert_eq!(bytes, rebuilt());
        let mail = MessageParser::default().parse(&bytes).unwrap();
        assert_eq!(mail.body_html(0).unwrap(), "<p>Hello</p>");
        let file = mail.attachment(0).unwrap();
        assert_eq!(file.attachment_name(), Some("a  X: y.xml"));
        assert_eq!(file.contents(), b"<a>\n\xFF\r\n</a>");
    }
}
