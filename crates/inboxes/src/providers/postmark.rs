//! Postmark's inbound JSON, with or without `RawEmail`.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;

use super::{Malformed, from_json, malformed};
use crate::{
    aside,
    rebuild::{File, Pieces},
};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Inbound {
    raw_email: Option<String>,
    from: Option<String>,
    from_name: Option<String>,
    reply_to: Option<String>,
    to: Option<String>,
    cc: Option<String>,
    subject: Option<String>,
    date: Option<String>,
    text_body: Option<String>,
    html_body: Option<String>,
    headers: Option<Vec<Header>>,
    attachments: Option<Vec<Attachment>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Header {
    name: String,
    value: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Attachment {
    name: Option<String>,
    content_type: Option<String>,
    content: Option<String>,
    /// What Postmark's test payload calls the content.
    data: Option<String>,
}

pub async fn mail(json: Vec<u8>) -> Result<Vec<u8>, Malformed> {
    aside(move || {
        let mut inbound: Inbound = from_json("the JSON", &json)?;
        match inbound.raw_email.take().filter(|raw| !raw.is_empty()) {
            Some(raw) => Ok(raw.into_bytes()),
            None => inbound.into_pieces().map(Pieces::into_mail),
        }
    })
    .await
}

impl Inbound {
    fn into_pieces(self) -> Result<Pieces, Malformed> {
        let address = self.from.ok_or_else(|| malformed("it has no `From`"))?;
        let from = match self.from_name.filter(|name| !name.is_empty()) {
            // Quoted, or a name could pass for the address.
            Some(name) => {
                format!("\"{}\" <{address}>", name.replace('\\', "\\\\").replace('"', "\\\""))
            }
            None => address,
        };
        let lifted_out = [
            ("From", Some(from)),
            ("Reply-To", self.reply_to),
            ("To", self.to),
            ("Cc", self.cc),
            ("Subject", self.subject),
            ("Date", self.date),
        ];
        let left_in = self.headers.into_iter().flatten();
        let mut headers: Vec<_> =
            left_in.map(|it| (it.name, it.value.unwrap_or_default())).collect();
        for (name, value) in lifted_out {
            let header = value.filter(|value| !value.is_empty()).map(|value| (name.into(), value));
            headers.extend(header.filter(|header| !headers.contains(header)));
        }
        let files = self.attachments.into_iter().flatten().map(Attachment::into_file);
        Ok(Pieces {
            headers,
            text: self.text_body.unwrap_or_default(),
            html: self.html_body.unwrap_or_default(),
            files: files.collect(),
        })
    }
}

impl Attachment {
    /// Content that cannot be decoded becomes an empty file, which holds the case.
    fn into_file(self) -> File {
        let mut encoded = self.content.or(self.data).unwrap_or_default();
        encoded.retain(|c| !c.is_ascii_whitespace());
        File {
            name: self.name.unwrap_or_default(),
            media_type: self.content_type.unwrap_or_default(),
            bytes: BASE64_STANDARD.decode(encoded).unwrap_or_default(),
        }
    }
}
