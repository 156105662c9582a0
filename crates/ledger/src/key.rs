//! The ledger's key, which is kept outside the database.

use std::{fs, io, io::Write, path::Path};

use aws_lc_rs::{
    aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    signature::{Ed25519KeyPair, KeyPair},
};
use countersign_store::{
    bookmarks,
    notary::{Keyring, Notary, PublicKey, Purpose},
    random,
};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

/// Its file has the secret on its first line. Each further line is of a retired key: the last entry
/// of the log that it signed, and its public half.
pub(crate) struct Keys {
    signing: Ed25519KeyPair,
    authenticating: Hmac<Sha256>,
    keyring: Keyring,
}

impl Keys {
    pub(crate) fn load(path: &Path) -> io::Result<Self> {
        let invalid = |why| io::Error::new(io::ErrorKind::InvalidData, why);
        let (text, mut seed) = (fs::read_to_string(path)?, [0; 32]);
        let mut lines = text.trim().lines().map(str::trim);
        hex::decode_to_slice(lines.next().unwrap_or_default(), &mut seed)
            .map_err(|_| invalid("it is not 64 hex digits"))?;
        let retired = lines.map(|line| {
            let (last, key) = line.split_once(' ')?;
            last.parse().ok().zip(key.parse().ok())
        });
        let retired = retired
            .collect::<Option<_>>()
            .ok_or_else(|| invalid("a retired key in it is garbled"))?;
        let signing = Ed25519KeyPair::from_seed_unchecked(&seed).map_err(io::Error::other)?;
        let current = hex::encode(signing.public_key()).parse().map_err(io::Error::other)?;
        let secret = Sha256::new().chain_update("countersign:records:").chain_update(seed);
        Ok(Self {
            keyring: Keyring { current, retired },
            signing,
            authenticating: Hmac::new_from_slice(&secret.finalize()).map_err(io::Error::other)?,
        })
    }

    /// Writes a key that only its owner can read, unless another process has just written one.
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        Self::write(path, &[])
    }

    /// Writes the key that follows this one, which has signed the log up to `last_entry`.
    pub(crate) fn create_successor(&self, path: &Path, last_entry: i64) -> io::Result<Self> {
        Self::write(path, &[&self.keyring.retired[..], &[(last_entry, self.public())]].concat())
    }

    fn write(path: &Path, retired: &[(i64, PublicKey)]) -> io::Result<Self> {
        let directory =
            path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = tempfile::NamedTempFile::new_in(directory)?;
        writeln!(file, "{}", random::hex::<32>())?;
        retired.iter().try_for_each(|(last, key)| writeln!(file, "{last} {key}"))?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(path) {
            Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => Err(lost.error),
            _ => fs::File::open(directory)?.sync_all().and_then(|()| Self::load(path)),
        }
    }

    pub(crate) fn public(&self) -> PublicKey {
        self.keyring.current
    }

    pub(crate) fn sign(&self, purpose: Purpose, digest: &str) -> String {
        hex::encode(self.signing.sign(purpose.message(digest).as_bytes()))
    }

    /// Authenticates a row, so that one written without the key is noticed when it is read.
    pub(crate) fn tag(&self, parts: &[&str]) -> String {
        hex::encode(self.derive(parts))
    }

    pub(crate) fn derive(&self, parts: &[&str]) -> [u8; 32] {
        self.mac(parts).finalize().into_bytes().into()
    }

    /// Encrypts a secret for the row that `place` names, so that a copy of the database lacks it.
    pub(crate) fn seal(&self, place: &str, secret: &[u8]) -> String {
        let (nonce, mut sealed) = (random::bytes::<NONCE_LEN>(), secret.to_vec());
        let key = self.sealing_key(place);
        key.seal_in_place_append_tag(
            Nonce::assume_unique_for_key(nonce),
            Aad::empty(),
            &mut sealed,
        )
        .expect("a token is far shorter than AES-GCM's limit");
        hex::encode([&nonce, &sealed[..]].concat())
    }

    pub(crate) fn unseal(&self, place: &str, sealed: &str) -> Option<Vec<u8>> {
        let mut bytes = hex::decode(sealed).ok()?;
        let (nonce, rest) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
        let nonce = Nonce::assume_unique_for_key(*nonce);
        self.sealing_key(place).open_in_place(nonce, Aad::empty(), rest).ok().map(|it| it.to_vec())
    }

    fn sealing_key(&self, place: &str) -> LessSafeKey {
        let key = UnboundKey::new(&AES_256_GCM, &self.derive(&["sealing", place]));
        LessSafeKey::new(key.expect("it has 256 bits"))
    }

    fn mac(&self, parts: &[&str]) -> Hmac<Sha256> {
        parts.iter().fold(self.authenticating.clone(), |mac, part| {
            mac.chain_update((part.len() as u64).to_be_bytes()).chain_update(part)
        })
    }
}

impl Notary for Keys {
    fn keyring(&self) -> &Keyring {
        &self.keyring
    }

    fn sign_entry(&self, hash: &str) -> String {
        self.sign(Purpose::AuditEntry, hash)
    }

    fn sign_end_of_log(&self, digest: &str) -> String {
        self.sign(Purpose::AuditHead, digest)
    }

    fn vouches_for(&self, parts: &[&str], tag: &str) -> bool {
        hex::decode(tag).is_ok_and(|tag| self.mac(parts).verify_slice(&tag).is_ok())
    }

    fn tag_bookmark(&self, parts: &[&str]) -> Option<String> {
        bookmarks::KINDS.contains(parts.first()?).then(|| self.tag(parts))
    }
}
