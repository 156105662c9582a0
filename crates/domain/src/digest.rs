//! The one digest that names contents everywhere.

use sha2::{Digest, Sha256};

use crate::prelude::*;

/// In hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// For telling things apart where a whole digest would take too much room.
pub fn short_key(bytes: impl AsRef<[u8]>) -> u64 {
    let digest = Sha256::digest(bytes);
    u64::from_be_bytes(core::array::from_fn(|index| digest[index]))
}
