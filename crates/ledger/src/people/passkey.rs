//! Passkeys, and the assertions that they make.

use countersign_domain::digest::sha256;
use countersign_identity::webauthn::{Ceremony, Rejected, Verifier};
use countersign_store::records::Attested;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passkey {
    /// What its owner calls it.
    pub label: String,
    pub added_at: Timestamp,
    pub(crate) verifier: Verifier,
}

impl Passkey {
    pub fn fingerprint(&self) -> String {
        self.verifier.fingerprint()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    LogIn,
    Sign,
    Release,
    ConfirmCall,
    ApproveChange,
    ApproveRequest,
    ChangeOwnLogin,
}

impl Act {
    /// Completes "used their passkey to".
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::LogIn => "log in",
            Self::Sign => "sign for a payment",
            Self::Release => "release a payment",
            Self::ConfirmCall => "record a call to a supplier",
            Self::ApproveChange => "approve a change to a supplier’s record",
            Self::ApproveRequest => "approve a colleague’s request",
            Self::ChangeOwnLogin => "change their own login",
        }
    }
}

/// What a passkey is asked to say.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Statement {
    pub(crate) act: Act,
    /// Empty when logging in.
    pub(crate) by: String,
    /// Of all that the act is on, such as the terms of each payment.
    pub(crate) digests: Vec<String>,
    pub(crate) nonce: String,
}

impl Statement {
    pub(crate) fn ceremony(&self, site: &str) -> Result<Ceremony, Rejected> {
        Ceremony::at(site, &self.text())
    }

    /// Its SHA-256 is WebAuthn's challenge.
    fn text(&self) -> String {
        json!(["countersign", self.act, self.by, self.digests, self.nonce]).to_string()
    }
}

/// A statement that a passkey has made, with all that it takes to check it again. Since it is
/// kept, it cannot be used twice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assertion {
    pub(crate) statement: Statement,
    pub(crate) site: String,
    /// As it was before this use.
    pub(crate) verifier: Verifier,
    /// As the browser gave it.
    pub(crate) answer: Value,
    pub(crate) at: Timestamp,
}

/// Which passkey made an act, and in which assertion.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PasskeyUse {
    pub fingerprint: String,
    pub assertion: String,
}

impl Assertion {
    /// Returns the verifier as it is after this use.
    pub(crate) fn check(&self) -> Result<Verifier, Rejected> {
        self.statement.ceremony(&self.site)?.check(&self.verifier, &self.answer)
    }

    pub(crate) fn as_use(&self) -> PasskeyUse {
        PasskeyUse { fingerprint: self.verifier.fingerprint(), assertion: self.id() }
    }

    /// Whether it is the one that is claimed, and truly says that this person did this.
    pub(crate) fn proves(
        &self,
        claimed: &PasskeyUse,
        (by, act): (&str, Act),
        digest: &str,
    ) -> bool {
        let Statement { act: said, by: sayer, digests, .. } = &self.statement;
        self.as_use() == *claimed
            && (sayer.as_str(), *said) == (by, act)
            && digests.iter().any(|it| it == digest)
            && self.check().is_ok()
    }
}

impl Attested for Assertion {
    const KIND: &'static str = "assertion";

    fn id(&self) -> String {
        sha256(self.statement.text())
    }

    fn at(&self) -> Timestamp {
        self.at
    }
}
