//! What Postmark, SendGrid and Mailgun post, as the mail that they received.

pub(crate) mod form;
pub(crate) mod mailgun;
pub(crate) mod postmark;
pub(crate) mod sendgrid;

use anyhow::Context;
use countersign_outbound::{Secret, SecretValue};
use serde::{Deserialize, de::DeserializeOwned};

use crate::keys::Keys;

/// Why a payload holds no mail. Sending it again would not help.
#[derive(Debug, thiserror::Error)]
#[error("the payload cannot be read: {0}")]
pub(crate) struct Malformed(String);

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

pub(crate) struct Credentials {
    username: String,
    password: SecretValue,
}

impl Login {
    pub(crate) fn read(&self, table: &str) -> anyhow::Result<Credentials> {
        let password = self.password.read().with_context(|| format!("{table}.password"))?;
        Ok(Credentials { username: self.username.clone(), password })
    }
}

impl Credentials {
    /// Compares keyed digests in constant time, which tells nothing of either length or contents.
    pub(crate) fn are(&self, username: &str, password: &str, keys: &Keys) -> bool {
        let expected = keys.tag(&["basic", &self.username, self.password.expose()]);
        keys.vouches_for(&["basic", username, password], &expected)
    }
}
