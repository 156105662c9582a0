//! What the store needs done with the ledger's key, which it never holds.

use ed25519_dalek::{Signature, VerifyingKey};

/// The ledger lends one to the store. It checks any tag, and signs or tags only what money does
/// not rest on, so a store can be handed to an inbox.
pub trait Notary: Send + Sync {
    fn keyring(&self) -> &Keyring;
    fn sign_entry(&self, hash: &str) -> String;
    fn sign_end_of_log(&self, digest: &str) -> String;
    fn vouches_for(&self, parts: &[&str], tag: &str) -> bool;
    /// `None` unless the first part is the kind of a bookmark.
    fn tag_bookmark(&self, parts: &[&str]) -> Option<String>;
}

/// What a signature is for. It is signed along with the digest, so none can pass for another.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    AuditEntry,
    AuditHead,
    Approval,
    CaseFile,
    Successor,
}

impl Purpose {
    pub fn message(self, digest: &str) -> String {
        let name = match self {
            Self::AuditEntry => "audit-entry",
            Self::AuditHead => "audit-head",
            Self::Approval => "approval",
            Self::CaseFile => "case-file",
            Self::Successor => "successor",
        };
        format!("countersign:{name}:{digest}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicKey(pub VerifyingKey);

impl PublicKey {
    pub fn signed(&self, purpose: Purpose, digest: &str, signature: &str) -> bool {
        let mut bytes = [0; 64];
        let message = purpose.message(digest);
        hex::decode_to_slice(signature, &mut bytes).is_ok()
            && self.0.verify_strict(message.as_bytes(), &Signature::from_bytes(&bytes)).is_ok()
    }
}

/// The key that signs now, and those that did before it.
#[derive(Clone, Debug)]
pub struct Keyring {
    pub current: PublicKey,
    /// Oldest first, each after the number of the last entry that it signed.
    pub retired: Vec<(i64, PublicKey)>,
}

impl Keyring {
    /// The one key that can have signed this entry of the log, so that a retired one can add none.
    pub fn at(&self, seq: i64) -> &PublicKey {
        self.retired.iter().find(|(last, _)| seq <= *last).map_or(&self.current, |(_, key)| key)
    }

    pub fn all(&self) -> impl Iterator<Item = &PublicKey> {
        self.retired.iter().map(|(_, key)| key).chain([&self.current])
    }
}

impl std::fmt::Display for PublicKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&hex::encode(self.0.as_bytes()))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("a public key is the 64 hex digits that `countersign audit key` prints")]
pub struct NotAKey;

impl std::str::FromStr for PublicKey {
    type Err = NotAKey;

    fn from_str(written: &str) -> Result<Self, NotAKey> {
        let mut bytes = [0; 32];
        hex::decode_to_slice(written.trim(), &mut bytes).map_err(|_| NotAKey)?;
        VerifyingKey::from_bytes(&bytes).map(Self).map_err(|_| NotAKey)
    }
}
