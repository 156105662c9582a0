//! The account that envelopes are drafted under, and who signs them.

use serde::Deserialize;

use super::Signer;
use crate::Service;

/// The `[esign]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Esign {
    pub foxit: Service,
    signers: Vec<Person>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Person {
    first_name: String,
    last_name: String,
    email: String,
}

impl Esign {
    pub fn signers(&self) -> Vec<Signer> {
        let signer =
            |Person { first_name, last_name, email }| Signer { first_name, last_name, email };
        self.signers.iter().cloned().map(signer).collect()
    }
}
