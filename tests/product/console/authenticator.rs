//! An authenticator in software, written from the WebAuthn specification and with none of the
//! product's code.

use aws_lc_rs::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, KeyPair},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const PRESENT: u8 = 0x01;
const VERIFIED: u8 = 0x04;
const HAS_KEY: u8 = 0x40;

pub(super) struct Authenticator {
    key: EcdsaKeyPair,
    id: [u8; 32],
    owner: Value,
    pub(super) origin: &'static str,
    pub(super) verifies_its_user: bool,
}

impl Authenticator {
    pub(super) fn new() -> Self {
        let key = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_ASN1_SIGNING).unwrap();
        let id = Sha256::digest(key.public_key()).into();
        Self { key, id, owner: Value::Null, origin: "http://localhost", verifies_its_user: true }
    }

    /// What goes under the ceremony's name in `X-Passkey`.
    pub(super) fn answer(&mut self, ask: &Value) -> Value {
        let kind = format!("webauthn.{}", ask["ceremony"].as_str().unwrap());
        let client = json!({ "type": kind, "challenge": ask["options"]["challenge"], "origin": self.origin }).to_string();
        let mut response = if ask["ceremony"] == "create" {
            self.owner = ask["options"]["user"]["id"].clone();
            json!({ "attestationObject": BASE64.encode(self.attestation()) })
        } else {
            let data = self.data(0);
            let signed = [&data[..], &Sha256::digest(&client)].concat();
            let signature = BASE64.encode(self.key.sign(&SystemRandom::new(), &signed).unwrap());
            json!({ "authenticatorData": BASE64.encode(data), "signature": signature, "userHandle": self.owner })
        };
        response["clientDataJSON"] = BASE64.encode(client).into();
        let id = BASE64.encode(self.id);
        json!({ "nonce": ask["nonce"], "credential": { "id": id, "rawId": id, "type": "public-key", "response": response } })
    }

    /// Its counter stays at zero, as a synced passkey's does, so no counter can catch a replay.
    fn data(&self, flags: u8) -> Vec<u8> {
        let flags = flags | PRESENT | if self.verifies_its_user { VERIFIED } else { 0 };
        [&Sha256::digest("localhost")[..], &[flags], &[0; 4]].concat()
    }

    /// CBOR by hand: the format `none`, around a P-256 key.
    fn attestation(&self) -> Vec<u8> {
        let (x, y) = self.key.public_key().as_ref()[1..].split_at(32);
        let key = [b"\xa5\x01\x02\x03\x26\x20\x01\x21\x58\x20", x, b"\x22\x58\x20", y].concat();
        let data = [&self.data(HAS_KEY)[..], &[0; 16], &[0, 32], &self.id, &key].concat();
        [&b"\xa3\x63fmt\x64none\x67attStmt\xa0\x68authData\x58"[..], &[data.len() as u8], &data]
            .concat()
    }
}
