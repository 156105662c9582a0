//! How a person proves who they are with something that we do not hold: a passkey, or their
//! organisation's identity provider. What that proof permits is the ledger's to decide.
//!
//! Internal to Countersign: nothing here is a stable API.

pub mod oidc;
pub mod webauthn;
