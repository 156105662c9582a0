//! The randomness behind every secret and id.

pub fn bytes<const LENGTH: usize>() -> [u8; LENGTH] {
    let mut bytes = [0; LENGTH];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// So many random bytes, in hex.
pub fn hex<const LENGTH: usize>() -> String {
    hex::encode(bytes::<LENGTH>())
}
