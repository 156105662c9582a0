//! What the store needs done with the ledger's key, which it never holds.

use ed25519_dalek::{Signature, VerifyingKey};

/// The ledger lends one to the store. It checks any tag, and signs or tags only what money does
/// not rest on, so a store can be handed to an inbox.
pub trait Notary: Send + Sync {
    fn public_key(&self) -> PublicKey;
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
}

impl Purpose {
    pub fn message(self, digest: &str) -> String {
        let name = match self {
            Self::AuditEntry => "audit-entry",
            Self::AuditHead => "audit-head",
            Self::Approval => "approval",
            Self::CaseFile => "case-file",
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
