//! A mail as Outlook keeps it: numbered properties (MS-OXPROPS), in a `.msg` or a winmail.dat.

use std::collections::HashMap;

use encoding_rs::UTF_16LE;

use super::{Body, Head, Letter, Part, rtf};
use crate::text;

pub(super) const UNICODE: u16 = 0x001F;

pub(super) const SUBJECT: u16 = 0x0037;
pub(super) const BODY: u16 = 0x1000;
pub(super) const ATTACHMENT_DATA: u16 = 0x3701;
pub(super) const SHORT_FILE_NAME: u16 = 0x3704;
const TRANSPORT_HEADERS: u16 = 0x007D;
const COMPRESSED_RTF: u16 = 0x1009;
const HTML: u16 = 0x1013;
/// The long file name, the short one and the display name.
const FILE_NAMES: [u16; 3] = [0x3707, SHORT_FILE_NAME, 0x3001];
/// Of the person that the mail is sent for, and then of the one who sent it.
const SENDER_NAMES: [u16; 2] = [0x0042, 0x0C1A];
const SENDER_ADDRESSES: [u16; 4] = [0x5D02, 0x0065, 0x5D01, 0x0C1F];
const HEADERS: [(&str, u16); 5] = [
    ("Reply-To", 0x0050),
    ("To", 0x0E04),
    ("Cc", 0x0E03),
    ("Subject", SUBJECT),
    ("Message-ID", 0x1035),
];

/// Each property's type and bytes, by its number.
#[derive(Default)]
pub(super) struct Properties(pub HashMap<u16, (u16, Vec<u8>)>);

impl Properties {
    fn text(&self, id: u16) -> Option<String> {
        let text = match self.0.get(&id)? {
            (UNICODE, bytes) => UTF_16LE.decode(bytes).0,
            (_, bytes) => text::decode(bytes, None),
        };
        Some(text.trim_end_matches('\0').to_owned()).filter(|text| !text.trim().is_empty())
    }

    /// These are a message's properties.
    pub(super) fn into_letter(self, parts: Vec<Part>) -> Letter {
        let plain = Body::of_text(&self.text(BODY).unwrap_or_default());
        let html = self.text(HTML).map(|html| Body::of_html(&html));
        let (shown, alternative) = match html.or_else(|| rtf::body(&self.0.get(&COMPRESSED_RTF)?.1))
        {
            Some(rich) => (rich, plain),
            None => (plain, Body::default()),
        };
        Letter { head: self.head(), shown, alternative, parts }
    }

    /// These are an attachment's properties.
    pub(super) fn into_part(mut self) -> Part {
        let name = FILE_NAMES.iter().find_map(|&id| self.text(id)).map(|name| text::legible(&name));
        match self.0.remove(&ATTACHMENT_DATA) {
            Some((_, bytes)) => Part::File { name, bytes },
            None => Part::unread(name, "it is a link or an embedded object, and not a file"),
        }
    }

    /// A mail that never crossed the internet has no headers, so they are made from its properties.
    fn head(&self) -> Head {
        let headers = self.text(TRANSPORT_HEADERS).unwrap_or_default();
        let first = headers
            .split_inclusive('\n')
            .take_while(|line| !line.contains(':'))
            .map(str::len)
            .sum();
        let mut head = Head::parse(format!("{}\r\n\r\n", &headers[first..]).as_bytes());
        let name = SENDER_NAMES.iter().find_map(|&id| self.text(id));
        let from = match SENDER_ADDRESSES
            .iter()
            .filter_map(|&id| self.text(id))
            .find(|address| address.contains('@'))
        {
            Some(address) => Some(format!("{} <{address}>", name.unwrap_or_default())),
            None => name,
        };
        for (name, value) in
            [("From", from)].into_iter().chain(HEADERS.map(|(name, id)| (name, self.text(id))))
        {
            if let Some(value) = value.filter(|_| head.value(name).is_none()) {
                head.add_displayed(name, value.trim());
            }
        }
        head
    }
}
