//! What a file is, by its content. Its name and its declared type are the sender's to choose.

use std::{borrow::Cow, collections::BTreeMap};

use image::ImageFormat;
use memchr::memmem;

use crate::{signed, xml};

/// How much of the start of a file is looked at.
const HEAD: usize = 4 << 10;
/// Viewers open a PDF whose header is this far in.
const PDF_HEADER_WITHIN: usize = 1_024;
/// Gateways put many kilobytes of their own headers above the familiar ones.
const MAIL_HEAD: usize = 256 << 10;
const MAIL_HEADERS: [&str; 10] = [
    "from",
    "to",
    "subject",
    "date",
    "received",
    "message-id",
    "mime-version",
    "content-type",
    "return-path",
    "reply-to",
];
const HTML_TAGS: [&str; 12] = [
    "<!doctype html",
    "<html",
    "<head",
    "<body",
    "<meta",
    "<div",
    "<p>",
    "<p ",
    "<table",
    "<span",
    "<script",
    "<br",
];
const CARDS: [&[u8]; 2] = [b"BEGIN:VCALENDAR", b"BEGIN:VCARD"];
const PGP: [&[u8]; 2] = [b"-----BEGIN PGP SIGNATURE", b"-----BEGIN PGP PUBLIC KEY"];
/// What macOS leaves in an archive.
const LITTER: [&[u8]; 2] = [b"\0\x05\x16\x07", b"\0\0\0\x01Bud1"];
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Pdf,
    Picture,
    Xml,
    Html,
    Text,
    /// A calendar entry or a contact card.
    Card,
    /// Known only once its archive is open. With its XML members, by path.
    Office(BTreeMap<String, String>),
    Mail,
    /// A compound file, which may be an Outlook message.
    Compound,
    /// Outlook's winmail.dat.
    Tnef,
    Zip,
    /// A signature, with or without the file that it signs.
    Signed,
    Ignored,
    /// With the cause.
    Unread(String),
}

impl Kind {
    pub(crate) const UNKNOWN: &str = "it is not a kind of file that can be read";
    pub(crate) const OFFICE: &str =
        "it is an Office file of a kind that cannot be read (ask for a PDF)";
    pub(crate) const ENCRYPTED: &str = "it is encrypted";

    pub(crate) fn of(bytes: &[u8]) -> Self {
        let unread = |why: &str| Self::Unread(why.into());
        let start = without_preamble(bytes);
        match bytes {
            [] => unread("it is empty"),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [0xD0, 0xCF, 0x11, 0xE0, ..] => Self::Compound,
            [0x78, 0x9F, 0x3E, 0x22, ..] => Self::Tnef,
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => unread(
                "it is a HEIC picture or a video, which cannot be read (ask for a PDF or a JPEG)",
            ),
            _ if is_picture(bytes) => Self::Picture,
            _ if signed::is_signed(bytes) => Self::Signed,
            _ if signed::is_encrypted(bytes) || start.starts_with(b"-----BEGIN PGP MESSAGE") => {
                unread(Self::ENCRYPTED)
            }
            _ if is_mail(start) => Self::Mail,
            _ if memmem::find(&bytes[..bytes.len().min(PDF_HEADER_WITHIN)], b"%PDF-").is_some() => {
                Self::Pdf
            }
            _ if CARDS.iter().any(|mark| start.starts_with(mark)) => Self::Card,
            _ if LITTER.iter().any(|mark| start.starts_with(mark)) || is_pgp(start) => {
                Self::Ignored
            }
            _ if start.starts_with(b"{\\rtf") => unread(Self::OFFICE),
            _ => Self::of_text(&xml::decode(&bytes[..bytes.len().min(HEAD)]).to_ascii_lowercase()),
        }
    }

    fn of_text(head: &str) -> Self {
        let controls = head.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
        let head = head.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        let root = head
            .match_indices('<')
            .map(|(at, _)| &head[at..])
            .find(|tag| !tag.starts_with("<?") && !tag.starts_with("<!--"));
        if controls > 1 + head.len() / 100 {
            Self::Unread(Self::UNKNOWN.into())
        } else if root.is_some_and(|root| HTML_TAGS.iter().any(|tag| root.starts_with(tag))) {
            Self::Html
        } else if root
            .is_some_and(|root| root.starts_with("<svg") || root.starts_with("<!doctype svg"))
        {
            Self::Unread("it is an SVG drawing, which cannot be read (ask for a PDF)".into())
        } else if head.starts_with('<') {
            Self::Xml
        } else {
            Self::Text
        }
    }
}

/// Without the byte order mark and the blank lines that an editor may have put first.
pub(crate) fn without_preamble(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii_start()
}

/// Some Mac programs end each line of a saved mail in a carriage return alone.
pub(crate) fn with_line_feeds(mail: &[u8]) -> Cow<'_, [u8]> {
    if mail.trim_ascii_end().contains(&b'\n') {
        return mail.into();
    }
    mail.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
}

/// A signature or a key, with no words after it.
fn is_pgp(bytes: &[u8]) -> bool {
    let is_armour = |line: &[u8]| {
        !line.trim_ascii().contains(&b' ')
            || ["-----", "Version:", "Comment:"].iter().any(|it| line.starts_with(it.as_bytes()))
    };
    PGP.iter().any(|mark| bytes.starts_with(mark))
        && bytes.trim_ascii_end().ends_with(b"-----")
        && bytes.split(|&byte| byte == b'\n').all(is_armour)
}

fn is_picture(bytes: &[u8]) -> bool {
    match image::guess_format(bytes) {
        // Text can begin with "BM" too.
        Ok(ImageFormat::Bmp) => bytes.get(6..10) == Some(&[0; 4]),
        Ok(format) => format.reading_enabled(),
        Err(_) => false,
    }
}

fn is_mail(bytes: &[u8]) -> bool {
    let head = with_line_feeds(&bytes[..bytes.len().min(MAIL_HEAD)]);
    let lines = head.split(|&byte| byte == b'\n').skip(usize::from(bytes.starts_with(b"From ")));
    let fields = lines
        .take_while(|line| !line.trim_ascii().is_empty())
        .filter(|line| !line[0].is_ascii_whitespace());
    let mut names = fields
        .map(|line| {
            let name = line[..memchr::memchr(b':', line)?].trim_ascii_end();
            name.iter()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
                .then_some((name, line))
        })
        .peekable();
    if !matches!(names.peek(), Some(Some(_))) {
        return false;
    }
    let known: Vec<_> = names
        .flatten()
        .filter(|(name, _)| {
            MAIL_HEADERS.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
        })
        .collect();
    // A plain-text invoice may begin with "From:" and "To:" as well, but names no address or type.
    known.iter().any(|(name, line)| line.contains(&b'@') || name.contains(&b'-'))
}
