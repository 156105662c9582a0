//! What every call that leaves the machine needs: a secret from the configuration, and an HTTP
//! client that goes nowhere but where it was sent.
//!
//! Internal to Countersign: nothing here is a stable API.

mod client;
mod retry;
mod secret;

pub use client::{
    BodyError, Clients, client_builder, describe, is_local, is_this_machine, read_body, under,
};
pub use retry::retry_after;
pub use secret::{Secret, SecretError, SecretValue};
