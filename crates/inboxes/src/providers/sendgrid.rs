//! SendGrid's Inbound Parse, raw or parsed.

use std::collections::HashMap;

use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;

use super::{Malformed, form::Form, malformed};
use crate::{
    aside,
    rebuild::{File, Pieces, headers_of},
};

/// The only place that has a file's name in full, when it is not ASCII.
#[derive(Deserialize)]
struct AttachmentInfo {
    filename: Option<String>,
}

pub async fn mail(mut form: Form) -> Result<Vec<u8>, Malformed> {
    if form.has("email") {
        form.take("email")
    } else if form.has("headers") {
        Ok(aside(move || pieces(form).into_mail()).await)
    } else {
        Err(malformed("it has neither `email` nor `headers`"))
    }
}

fn pieces(form: Form) -> Pieces {
    let charsets: HashMap<String, String> =
        serde_json::from_slice(form.bytes("charsets")).unwrap_or_default();
    let [headers, text, html] = ["headers", "text", "html"].map(|key| {
        let charset = charsets.get(key).and_then(|label| Encoding::for_label(label.as_bytes()));
        charset.unwrap_or(UTF_8).decode(form.bytes(key)).0.into_owned()
    });
    let mut info: HashMap<String, AttachmentInfo> =
        serde_json::from_slice(form.bytes("attachment-info")).unwrap_or_default();
    let files = form.into_files("attachment").into_iter().map(|(key, file)| File {
        name: info.remove(&key).and_then(|info| info.filename).unwrap_or(file.name),
        ..file
    });
    Pieces { headers: headers_of(headers.as_bytes()), text, html, files: files.collect() }
}
