//! What an agent cannot even compile.

use crate::prelude::*;

/// The programs see this crate and its dependencies, which is all that an agent sees.
#[test]
fn an_agent_cannot_sign_pay_seal_or_claim_without_a_source() {
    trybuild::TestCases::new().compile_fail("compile_fail/*.rs");
}

/// A new dependency could bring I/O with it, so adding one means changing this list too.
#[test]
fn the_crate_depends_on_nothing_that_reaches_the_world() {
    let manifest: toml::Table = toml::from_str(include_str!("../Cargo.toml")).unwrap();
    let dependencies = manifest["dependencies"].as_table().unwrap().keys().map(String::as_str);
    let pure = "countersign-domain futures-util iban_validate iso_currency jiff once_cell percent-encoding psl rust_decimal serde serde_json strsim toml unicode-normalization unicode-security";
    assert_eq!(dependencies.collect::<Vec<_>>(), pure.split(' ').collect::<Vec<_>>());
}
