//! The second factor: six-digit codes by RFC 6238.

use countersign_store::random;
use data_encoding::BASE32_NOPAD;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha1::Sha1;

use super::User;
use crate::key::Keys;

const STEP_SECONDS: i64 = 30;

/// The secret is derived from the ledger's key, so a copy of the database yields no codes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SecondFactor {
    nonce: String,
    /// A code that has been used, or an older one, is not taken again.
    last_step: i64,
    /// The secret itself, encrypted, once the key that it was derived from is retired.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sealed: Option<String>,
}

/// What a person types or scans into an authenticator app.
#[derive(Clone, Debug)]
pub struct Authenticator {
    /// To be sent back with the first code.
    pub nonce: String,
    /// In base 32.
    pub secret: String,
    pub url: String,
}

impl Authenticator {
    pub(crate) fn offer(user: &User, keys: &Keys) -> Self {
        let nonce = random::hex::<16>();
        let secret = SecondFactor::new(nonce.clone()).secret(&user.name, keys);
        let label = user.name.replace('+', "%2B");
        let url = format!("otpauth://totp/Countersign:{label}?secret={secret}&issuer=Countersign");
        Self { nonce, secret, url }
    }
}

impl SecondFactor {
    pub(crate) fn new(nonce: String) -> Self {
        Self { nonce, last_step: 0, sealed: None }
    }

    pub(crate) fn carry_over(&mut self, name: &str, old: &Keys, new: &Keys) {
        self.sealed = Some(new.seal(&self.nonce, self.secret(name, old).as_bytes()));
    }

    /// Allows a step either way, for a phone whose clock is off.
    pub(crate) fn spend(&mut self, code: &str, name: &str, keys: &Keys, now: Timestamp) -> bool {
        let (secret, code) = (self.secret(name, keys), code.replace(' ', ""));
        let step = now.as_second() / STEP_SECONDS;
        let mut unused = (step - 1..=step + 1).filter(|step| *step > self.last_step);
        let matched = unused.find(|step| code_for(&secret, *step).as_ref() == Some(&code));
        matched.inspect(|step| self.last_step = *step).is_some()
    }

    fn secret(&self, name: &str, keys: &Keys) -> String {
        const BYTES: usize = 20;
        let kept = self
            .sealed
            .as_ref()
            .and_then(|sealed| String::from_utf8(keys.unseal(&self.nonce, sealed)?).ok());
        kept.unwrap_or_else(|| {
            BASE32_NOPAD.encode(&keys.derive(&["totp", name, &self.nonce])[..BYTES])
        })
    }
}

/// What an authenticator app shows. `None` if the secret is not base 32.
pub fn code_at(secret: &str, time: Timestamp) -> Option<String> {
    code_for(secret, time.as_second() / STEP_SECONDS)
}

fn code_for(secret: &str, step: i64) -> Option<String> {
    let mac = Hmac::<Sha1>::new_from_slice(&BASE32_NOPAD.decode(secret.as_bytes()).ok()?).ok()?;
    let digest = mac.chain_update(step.to_be_bytes()).finalize().into_bytes();
    let offset = usize::from(digest.last()? & 0x0f);
    let number = u32::from_be_bytes(*digest[offset..].first_chunk()?) & 0x7fff_ffff;
    Some(format!("{:06}", number % 1_000_000))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_agree_with_the_standard() {
        let secret = BASE32_NOPAD.encode(b"12345678901234567890");
        let code = |second| code_at(&secret, Timestamp::from_second(second).unwrap()).unwrap();
        assert_eq!(code(59), "287082");
        assert_eq!(code(1_111_111_109), "081804");
        assert_eq!(code(20_000_000_000), "353130");
    }
}
