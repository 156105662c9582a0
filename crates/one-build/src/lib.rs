//! Holds no code. Its manifest asks for the features that only the tests' dependencies need.
//!
//! Cargo joins the features of all default members, so `cargo run` builds every library as
//! `cargo test` wants it, and neither compiles it again. A release names its package with `-p`,
//! and so goes without them. `.ci/one-build.sh` says when a feature is missing here.
