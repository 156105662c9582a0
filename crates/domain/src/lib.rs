//! The words that every other crate speaks: messages, invoices, suppliers, evidence, claims and tokens.
//!
//! This crate is `no_std`, so it cannot name a file, a socket, a process, the environment or the
//! clock. The agents depend on it, and so gain no way to the world through it.
//!
//! Internal to Countersign: nothing here is a stable API.

#![no_std]
#![forbid(clippy::disallowed_methods)]

extern crate alloc;
#[cfg(test)]
extern crate std;

pub mod account;
pub mod capability;
pub mod case;
pub mod claim;
pub mod digest;
pub mod dossier;
pub mod evidence;
pub mod habits;
pub mod id;
pub mod invoice;
pub mod message;
pub mod money;
pub mod order;
pub mod owing;
pub mod paypal;
pub mod proposal;
pub mod record;
pub mod signal;
pub mod supplier;
pub mod token;
pub mod tools;
pub mod watch;

pub mod host;
pub mod name;
pub mod number;
pub mod screening;
pub mod text;

#[cfg(test)]
mod boundary;

/// What `std` would have put in scope.
mod prelude {
    pub(crate) use alloc::{
        borrow::ToOwned,
        boxed::Box,
        format,
        string::{String, ToString},
        vec,
        vec::Vec,
    };
}
