//! What keeps this crate from the world.

use crate::prelude::*;

/// A new dependency could bring I/O with it, so adding one means changing this list too.
#[test]
fn the_crate_depends_on_nothing_that_reaches_the_world() {
    let manifest: toml::Table = toml::from_str(include_str!("../Cargo.toml")).unwrap();
    let dependencies = manifest["dependencies"].as_table().unwrap().keys().map(String::as_str);
    let pure = "countersign-letters futures-util hex iban_validate idna iso_currency jiff once_cell psl rust_decimal serde serde_json sha2 strsim thiserror toml unicode-normalization";
    assert_eq!(dependencies.collect::<Vec<_>>(), pure.split(' ').collect::<Vec<_>>());
}

#[test]
fn nor_does_the_one_crate_of_ours_below_it() {
    let manifest: toml::Table = toml::from_str(include_str!("../../letters/Cargo.toml")).unwrap();
    let dependencies = manifest["dependencies"].as_table().unwrap().keys();
    assert_eq!(Vec::from_iter(dependencies), ["unicode-normalization", "unicode-security"]);
}
