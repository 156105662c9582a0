//! The console's key, which is kept outside the database, and the randomness behind every secret.

use std::{fs, io, io::Write, path::Path};

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

pub const FILE_NAME: &str = "console.key";

/// What a signature is for. It is signed along with the digest, so none can pass for another.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    AuditEntry,
    AuditHead,
    Approval,
    CaseFile,
}

impl Purpose {
    fn message(self, digest: &str) -> String {
        let name = match self {
            Self::AuditEntry => "audit-entry",
            Self::AuditHead => "audit-head",
            Self::Approval => "approval",
            Self::CaseFile => "case-file",
        };
        format!("countersign:{name}:{digest}")
    }
}

pub struct Keys {
    signing: SigningKey,
    authenticating: Hmac<Sha256>,
}

impl Keys {
    pub fn load(path: &Path) -> io::Result<Self> {
        let mut seed = [0; 32];
        hex::decode_to_slice(fs::read_to_string(path)?.trim(), &mut seed)
            .map_err(|_| io::Error::new(io::ErrorKind::InvalidData, "it is not 64 hex digits"))?;
        let secret = Sha256::new().chain_update("countersign:records:").chain_update(seed);
        Ok(Self {
            signing: SigningKey::from_bytes(&seed),
            authenticating: Hmac::new_from_slice(&secret.finalize()).map_err(io::Error::other)?,
        })
    }

    /// Writes a key that only its owner can read, unless another process has just written one.
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
        writeln!(file, "{}", hex::encode(random::<32>()))?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(path) {
            Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => Err(lost.error),
            _ => Self::load(path),
        }
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.signing.verifying_key())
    }

    pub(crate) fn sign(&self, purpose: Purpose, digest: &str) -> String {
        hex::encode(self.signing.sign(purpose.message(digest).as_bytes()).to_bytes())
    }

    /// Authenticates a row, so that one written without the key is noticed when it is read.
    pub(crate) fn tag(&self, parts: &[&str]) -> String {
        hex::encode(self.derive(parts))
    }

    pub(crate) fn derive(&self, parts: &[&str]) -> [u8; 32] {
        self.mac(parts).finalize().into_bytes().into()
    }

    pub(crate) fn vouches_for(&self, parts: &[&str], tag: &str) -> bool {
        hex::decode(tag).is_ok_and(|tag| self.mac(parts).verify_slice(&tag).is_ok())
    }

    fn mac(&self, parts: &[&str]) -> Hmac<Sha256> {
        parts.iter().fold(self.authenticating.clone(), |mac, part| {
            mac.chain_update((part.len() as u64).to_be_bytes()).chain_update(part)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicKey(VerifyingKey);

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

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub(crate) fn random<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}
