//! The audit log's entries, how each is tied to the one before, and how that is checked.

use countersign_domain::digest::sha256;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Event;
use crate::notary::{Keyring, Notary, PublicKey, Purpose};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Counted from 1, with no gaps.
    pub seq: i64,
    pub at: Timestamp,
    pub actor: String,
    pub action: String,
    pub subject: String,
    pub detail: Box<RawValue>,
    /// The hash of the entry before.
    pub previous: String,
    pub hash: String,
    pub signature: String,
}

impl Entry {
    pub(super) fn after(
        previous: &Link,
        at: Timestamp,
        event: Event,
        sign: impl FnOnce(&str) -> String,
    ) -> Self {
        let Event { actor, action, subject, detail } = event;
        let mut entry = Self {
            seq: previous.seq + 1,
            at,
            actor,
            action,
            subject,
            detail,
            previous: previous.hash.clone(),
            hash: String::new(),
            signature: String::new(),
        };
        entry.hash = entry.digest();
        entry.signature = sign(&entry.hash);
        entry
    }

    fn digest(&self) -> String {
        let Self { seq, at, actor, action, subject, detail, previous, .. } = self;
        let at = at.as_millisecond();
        sha256(
            serde_json::json!([seq, at, actor, action, subject, detail.get(), previous])
                .to_string(),
        )
    }

    /// Its detail, to look things up in.
    pub fn facts(&self) -> serde_json::Value {
        serde_json::from_str(self.detail.get()).unwrap_or_default()
    }

    /// Checks the entry alone, whatever its neighbours.
    pub fn check(&self, keys: &Keyring) -> Result<(), Break> {
        if self.digest() != self.hash {
            Err(Break::Edited(self.seq))
        } else if !keys.at(self.seq).signed(Purpose::AuditEntry, &self.hash, &self.signature) {
            Err(Break::Unsigned(self.seq))
        } else {
            Ok(())
        }
    }

    pub(super) fn link(&self) -> Link {
        Link { seq: self.seq, hash: self.hash.clone() }
    }
}

/// A place in the chain. The default is the place before the first entry.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub seq: i64,
    pub hash: String,
}

/// The signed end of the log. A copy kept elsewhere shows if the log is later cut short.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    #[serde(flatten)]
    pub end: Link,
    pub signature: String,
}

impl Checkpoint {
    pub(super) fn at(end: Link, notary: &dyn Notary) -> Self {
        Self { signature: notary.sign_end_of_log(&Self::digest(&end)), end }
    }

    pub(super) fn is_signed_by(&self, key: &PublicKey) -> bool {
        key.signed(Purpose::AuditHead, &Self::digest(&self.end), &self.signature)
    }

    fn digest(end: &Link) -> String {
        format!("{}:{}", end.seq, end.hash)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Break {
    #[error("entry {0} was edited")]
    Edited(i64),
    #[error("entry {0} was not signed with this key")]
    Unsigned(i64),
    #[error("entry {0} is missing or out of order")]
    OutOfPlace(i64),
    #[error("the log ends at entry {end}, but it once reached entry {reached}")]
    CutShort { end: i64, reached: i64 },
    #[error("entry {0} is not the one that the checkpoint names")]
    Rewritten(i64),
    #[error("the checkpoint was not signed with this key")]
    FalseCheckpoint,
}

/// Follows a log from its first entry, past each checkpoint.
pub struct Verifier {
    keys: Keyring,
    checkpoints: Vec<Link>,
    last: Link,
}

impl Verifier {
    pub fn new(keys: Keyring, checkpoints: Vec<Checkpoint>) -> Result<Self, Break> {
        if !checkpoints
            .iter()
            .all(|checkpoint| checkpoint.is_signed_by(keys.at(checkpoint.end.seq)))
        {
            return Err(Break::FalseCheckpoint);
        }
        let checkpoints = checkpoints.into_iter().map(|checkpoint| checkpoint.end).collect();
        Ok(Self { keys, checkpoints, last: Link::default() })
    }

    pub fn follow(&mut self, entry: &Entry) -> Result<(), Break> {
        if entry.seq != self.last.seq + 1 || entry.previous != self.last.hash {
            return Err(Break::OutOfPlace(self.last.seq + 1));
        }
        entry.check(&self.keys)?;
        self.last = entry.link();
        if self.checkpoints.iter().any(|end| end.seq == entry.seq && end.hash != entry.hash) {
            return Err(Break::Rewritten(entry.seq));
        }
        Ok(())
    }

    /// The number of entries, if the log reaches every checkpoint.
    pub fn finish(self) -> Result<i64, Break> {
        match self.checkpoints.iter().find(|end| end.seq > self.last.seq) {
            Some(end) => Err(Break::CutShort { end: self.last.seq, reached: end.seq }),
            None => Ok(self.last.seq),
        }
    }
}
