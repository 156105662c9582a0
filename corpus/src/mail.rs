//! A mail, written so that the same contents always give the same bytes.

use std::fmt;

use jiff::civil::Date;
use mail_builder::{
    MessageBuilder,
    headers::{address::Address, content_type::ContentType, raw::Raw},
    mime::MimePart,
};

use crate::buyer;

#[derive(Clone)]
pub(crate) struct Mailbox {
    pub(crate) name: String,
    pub(crate) address: String,
}

impl Mailbox {
    pub(crate) fn host(&self) -> &str {
        self.address.rsplit('@').next().unwrap_or_default()
    }

    fn header(&self) -> Address<'_> {
        let name = Some(self.name.as_str()).filter(|name| !name.is_empty());
        Address::new_address(name, self.address.as_str())
    }
}

impl fmt::Display for Mailbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} <{}>", self.name, self.address)
    }
}

#[derive(Clone)]
pub(crate) struct Attachment {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Clone)]
pub(crate) struct Mail {
    /// The Message-ID's own part, which also sets MIME boundaries apart.
    pub(crate) id: String,
    pub(crate) date: Date,
    /// Put above the others, as a receiving server would.
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) from: Mailbox,
    pub(crate) reply_to: Option<Mailbox>,
    pub(crate) subject: String,
    pub(crate) text: String,
    pub(crate) html: Option<String>,
    pub(crate) attachments: Vec<Attachment>,
}

impl Mail {
    pub(crate) fn sent(&self) -> String {
        self.date.strftime("%a, %d %b %Y 09:14:00 +0000").to_string()
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut message = MessageBuilder::new();
        for (name, value) in &self.headers {
            message = message.header(name.as_str(), Raw::new(value.as_str()));
        }
        if let Some(reply_to) = &self.reply_to {
            message = message.reply_to(reply_to.header());
        }
        let message = message
            .from(self.from.header())
            .to((buyer::NAME, buyer::INBOX))
            .subject(self.subject.as_str())
            .header("Date", Raw::new(self.sent()))
            .message_id(format!("{}@{}", self.id, self.from.host()));
        message.body(self.body()).write_to_vec().expect("memory takes any write")
    }

    fn body(&self) -> MimePart<'_> {
        let mut body = MimePart::new("text/plain", self.text.as_str());
        if let Some(html) = &self.html {
            body = self
                .multipart("alternative", vec![body, MimePart::new("text/html", html.as_str())]);
        }
        if self.attachments.is_empty() {
            return body;
        }
        let attachments = self.attachments.iter().map(Attachment::part);
        self.multipart("mixed", [body].into_iter().chain(attachments).collect())
    }

    fn multipart<'a>(&self, kind: &str, parts: Vec<MimePart<'a>>) -> MimePart<'a> {
        let content_type = ContentType::new(format!("multipart/{kind}"));
        MimePart::new(content_type.attribute("boundary", format!("={}={kind}=", self.id)), parts)
    }
}

impl Attachment {
    fn part(&self) -> MimePart<'_> {
        let part =
            |media_type| MimePart::new(media_type, self.bytes.as_slice()).attachment(&self.name);
        match self.name.rsplit('.').next() {
            Some("pdf") => part("application/pdf"),
            Some("xml") => part("application/xml"),
            Some("zip") => part("application/zip"),
            // RFC 2046 allows no base64 here.
            Some("eml") => part("message/rfc822").transfer_encoding("8bit"),
            _ => part("application/octet-stream"),
        }
    }
}
