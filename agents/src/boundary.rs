//! What an agent cannot reach through a dependency.

use crate::prelude::*;

/// A new dependency could bring I/O with it, so adding one means changing this list too.
#[test]
fn the_crate_depends_on_nothing_that_reaches_the_world() {
    let manifest: toml::Table = toml::from_str(include_str!("../Cargo.toml")).unwrap();
    let dependencies = manifest["dependencies"].as_table().unwrap().keys().map(String::as_str);
    let pure = "compact_str countersign-domain countersign-letters futures-util iban_validate iso_currency jiff once_cell percent-encoding psl rust_decimal serde serde_json strsim toml unicode-normalization";
    assert_eq!(dependencies.collect::<Vec<_>>(), pure.split(' ').collect::<Vec<_>>());
}
