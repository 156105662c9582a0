//! What a released version stored must open, whole, in every later one.
//!
//! Each folder of `tests/stores` is a backup that one version wrote, and is never changed. Its
//! key and passwords protect nothing else. These tests go through the binary alone, as whoever
//! upgrades does.

mod busy;
mod expected;
mod installation;
mod intact;
mod person;
mod postgres;
mod refusals;

use std::path::{Path, PathBuf};

fn stores() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stores")
}
