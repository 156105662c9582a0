//! Passwords, kept as Argon2id hashes.

use std::sync::LazyLock;

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc},
};
use countersign_store::random;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use crate::refusal::{Refusal, Result};

const LENGTHS: std::ops::RangeInclusive<usize> = 12..=256;
const HASHES_AT_ONCE: usize = 2;

/// Each hash takes 19 MiB, and anyone can ask for one at the login page.
static HASHING: Semaphore = Semaphore::const_new(HASHES_AT_ONCE);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PasswordHash(String);

impl PasswordHash {
    pub(crate) async fn of(password: &str) -> Result<Self> {
        if !LENGTHS.contains(&password.chars().count()) {
            let (least, most) = LENGTHS.into_inner();
            return Err(Refusal::Invalid(format!("A password has {least} to {most} characters.")));
        }
        let password = password.to_owned();
        let hash = off_thread(move || hash(&password)).await;
        hash.map(Self).ok_or_else(|| Refusal::Invalid("That password cannot be used.".into()))
    }

    /// With no hash it takes as long to say no, so the time does not tell which logins exist.
    pub(crate) async fn accepts(known: Option<&Self>, password: &str) -> bool {
        static DECOY: LazyLock<Option<String>> = LazyLock::new(|| hash(&generate_password()));
        let (known, password) = (known.map(|hash| hash.0.clone()), password.to_owned());
        let verify = move || {
            let hash = phc::PasswordHash::new(known.as_ref().or_else(|| DECOY.as_ref())?).ok()?;
            Argon2::default().verify_password(password.as_bytes(), &hash).ok()
        };
        off_thread(verify).await.is_some()
    }
}

impl std::fmt::Debug for PasswordHash {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("PasswordHash(..)")
    }
}

fn hash(password: &str) -> Option<String> {
    Some(Argon2::default().hash_password(password.as_bytes()).ok()?.to_string())
}

async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Option<T> + Send + 'static,
) -> Option<T> {
    let place = HASHING.acquire().await.ok()?;
    // The work holds the place, since it goes on when a caller hangs up.
    let in_place = move || {
        let _place = place;
        work()
    };
    tokio::task::spawn_blocking(in_place).await.ok()?
}

/// 100 random bits, in letters that are easy to read out.
pub fn generate_password() -> String {
    const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    let letters = random::bytes::<20>().map(|byte| char::from(ALPHABET[usize::from(byte) % 32]));
    letters.chunks(5).map(String::from_iter).collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_caller_who_hangs_up_frees_no_place_until_the_hash_is_done() {
        let (finish, finished) = std::sync::mpsc::channel::<()>();
        assert!(off_thread(move || finished.recv().ok()).now_or_never().is_none());
        assert!(HASHING.available_permits() < HASHES_AT_ONCE);
        drop(finish);
    }
}
