//! A Mailgun route's `forward`, parsed or as MIME.

use anyhow::Context;
use countersign_outbound::Secret;
use hmac::{Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use sha2::Sha256;

use super::{Malformed, form::Form, from_json, malformed};
use crate::{
    aside,
    rebuild::{File, Pieces},
};

/// Mailgun retries for eight hours, and may do so with the first attempt's signature.
const SIGNATURE_LIFETIME: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// The HTTP webhook signing key, which is not the API key.
    signing_key: Secret,
}

pub struct SigningKey(Hmac<Sha256>);

/// The signed part of a post: its timestamp and token, joined as they are signed.
pub struct Ticket(pub(crate) String);

impl Config {
    pub fn read(&self) -> anyhow::Result<SigningKey> {
        let key = self.signing_key.read().context("inboxes.mailgun.signing_key")?;
        Ok(SigningKey(Hmac::new_from_slice(key.expose().as_bytes())?))
    }
}

impl SigningKey {
    pub fn verify(&self, form: &Form, now: Timestamp) -> Option<Ticket> {
        let signed = format!("{}{}", form.text("timestamp"), form.text("token"));
        let signature = hex::decode(form.bytes("signature")).ok()?;
        self.0.clone().chain_update(&signed).verify_slice(&signature).ok()?;
        let signed_at = Timestamp::from_second(form.text("timestamp").parse().ok()?).ok()?;
        (now.duration_since(signed_at).abs() < SIGNATURE_LIFETIME).then_some(Ticket(signed))
    }
}

/// The URL that was posted to decides it, as it does for Mailgun.
#[derive(Clone, Copy)]
pub enum Mode {
    Parsed,
    Mime,
}

pub async fn mail(mut form: Form, mode: Mode) -> Result<Vec<u8>, Malformed> {
    match mode {
        Mode::Mime => form.take("body-mime"),
        Mode::Parsed => aside(move || pieces(form).map(Pieces::into_mail)).await,
    }
}

fn pieces(mut form: Form) -> Result<Pieces, Malformed> {
    if form.has("message-url") && form.has("attachments") {
        return Err(malformed("store(notify) leaves out the attachments: use forward()"));
    }
    // The value of a header with parameters may be a list, and none of those is carried over.
    let headers: Vec<(String, serde_json::Value)> =
        from_json("`message-headers`", &form.take("message-headers")?)?;
    let headers = headers.into_iter().filter_map(|(name, it)| Some((name, it.as_str()?.into())));
    // Each HTML part is a `body-html`. They stay apart, so that one's open tag cannot hide the next.
    let further_html = form.repeats("body-html").into_iter().zip(2..).map(|(bytes, number)| File {
        name: format!("part-{number}.html"),
        media_type: "text/html".into(),
        bytes,
    });
    Ok(Pieces {
        headers: headers.collect(),
        text: form.text("body-plain").into_owned(),
        html: form.text("body-html").into_owned(),
        files: form
            .into_files("attachment-")
            .into_iter()
            .map(|(_, file)| file)
            .chain(further_html)
            .collect(),
    })
}
