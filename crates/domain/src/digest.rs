//! The one digest that names contents everywhere.

use sha2::{Digest, Sha256};

use crate::prelude::*;

/// In hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}
