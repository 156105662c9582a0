//! What Postmark, SendGrid and Mailgun post, as the mail that they received.

pub mod form;
pub mod mailgun;
pub mod postmark;
pub mod sendgrid;

use anyhow::Context;
use countersign_outbound::Secret;
use countersign_store::random;
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, de::DeserializeOwned};
use sha2::Sha256;

/// Why a payload holds no mail. Sending it again would not help.
#[derive(Debug, thiserror::Error)]
#[error("the payload cannot be read: {0}")]
pub struct Malformed(String);

fn malformed(why: impl ToString) -> Malformed {
    Malformed(why.to_string())
}

/// Says where the JSON went wrong. The parser's own words could quote the mail.
fn from_json<T: DeserializeOwned>(what: &str, json: &[u8]) -> Result<T, Malformed> {
    serde_json::from_slice(json).map_err(|error| {
        malformed(format!("{what} is wrong at line {}, column {}", error.line(), error.column()))
    })
}

/// The table of a provider that sends the HTTP Basic credentials of its webhook's URL.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Login {
    username: String,
    password: Secret,
}

pub struct Credentials {
    /// Under a key that is drawn at start-up and never leaves this process.
    mac: Hmac<Sha256>,
    expected: Vec<u8>,
}

impl Login {
    pub fn read(&self, table: &str) -> anyhow::Result<Credentials> {
        let password = self.password.read().with_context(|| format!("{table}.password"))?;
        let mac = Hmac::new_from_slice(&random::bytes::<32>())?;
        let expected =
            over(&mac, &self.username, password.expose()).finalize().into_bytes().to_vec();
        Ok(Credentials { mac, expected })
    }
}

impl Credentials {
    /// Compares keyed digests in constant time, which tells nothing of either length or contents.
    pub fn are(&self, username: &str, password: &str) -> bool {
        over(&self.mac, username, password).verify_slice(&self.expected).is_ok()
    }
}

fn over(mac: &Hmac<Sha256>, username: &str, password: &str) -> Hmac<Sha256> {
    mac.clone()
        .chain_update(username.len().to_be_bytes())
        .chain_update(username)
        .chain_update(password)
}
