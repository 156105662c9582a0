//! Whether a webhook came from PayPal. PayPal is asked, so no certificate is fetched from an address
//! that the sender chose.

use reqwest::{Method, header::HeaderMap};
use serde::Serialize;
use serde_json::value::RawValue;

use super::PayPal;
use crate::Failure;

const VERIFY: [&str; 3] = ["v1", "notifications", "verify-webhook-signature"];

#[derive(Serialize)]
pub struct Notification<'a> {
    auth_algo: &'a str,
    cert_url: &'a str,
    transmission_id: &'a str,
    transmission_sig: &'a str,
    transmission_time: &'a str,
    /// The signature is over these very bytes.
    webhook_event: &'a RawValue,
}

#[derive(Serialize)]
struct Question<'a> {
    #[serde(flatten)]
    notification: &'a Notification<'a>,
    webhook_id: &'a str,
}

impl<'a> Notification<'a> {
    /// `None` unless it has all of PayPal's headers, and JSON for a body.
    pub fn read(headers: &'a HeaderMap, body: &'a [u8]) -> Option<Self> {
        let header = |name| headers.get(name)?.to_str().ok();
        Some(Self {
            auth_algo: header("paypal-auth-algo")?,
            cert_url: header("paypal-cert-url")?,
            transmission_id: header("paypal-transmission-id")?,
            transmission_sig: header("paypal-transmission-sig")?,
            transmission_time: header("paypal-transmission-time")?,
            webhook_event: serde_json::from_slice(body).ok()?,
        })
    }

    pub fn mentions(&self, id: &str) -> bool {
        self.webhook_event.get().contains(id)
    }
}

impl PayPal {
    pub async fn sent(&self, notification: &Notification<'_>) -> Result<bool, Failure> {
        let Some(webhook_id) = &self.webhook_id else { return Ok(false) };
        let question = Question { notification, webhook_id };
        let reply =
            self.session.call_idempotent(Method::POST, &VERIFY, |it| it.json(&question)).await?;
        // A forgery gets 200 too.
        Ok(reply.status.is_success() && reply.body["verification_status"] == "SUCCESS")
    }
}
