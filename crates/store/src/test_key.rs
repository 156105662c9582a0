//! Stands in for the ledger's key.

use crate::{
    Store,
    notary::{Keyring, Notary, PublicKey, Purpose},
};

/// The one tag that it vouches for.
pub(crate) const TAG: &str = "tagged";

pub(crate) async fn store_with_key() -> Store {
    let key = ed25519_dalek::SigningKey::from_bytes(&[7; 32]);
    let current: PublicKey = hex::encode(key.verifying_key().as_bytes()).parse().unwrap();
    let notary = TestKey(key, Keyring { current, retired: Vec::new() });
    Store::throwaway().await.unwrap().0.with_notary(std::sync::Arc::new(notary))
}

struct TestKey(ed25519_dalek::SigningKey, Keyring);

impl TestKey {
    fn sign(&self, purpose: Purpose, digest: &str) -> String {
        let signature = ed25519_dalek::Signer::sign(&self.0, purpose.message(digest).as_bytes());
        hex::encode(signature.to_bytes())
    }
}

impl Notary for TestKey {
    fn keyring(&self) -> &Keyring {
        &self.1
    }

    fn sign_entry(&self, hash: &str) -> String {
        self.sign(Purpose::AuditEntry, hash)
    }

    fn sign_end_of_log(&self, digest: &str) -> String {
        self.sign(Purpose::AuditHead, digest)
    }

    fn vouches_for(&self, _: &[&str], tag: &str) -> bool {
        tag == TAG
    }

    fn tag_bookmark(&self, _: &[&str]) -> Option<String> {
        None
    }
}
