//! The seven agents and their rules.
//!
//! This crate is `no_std`, so it cannot name a file, a socket, a process, the environment or the
//! clock. An agent reaches the world only through the tokens that the host hands it.
//!
//! Internal to Countersign: nothing here is a stable API.

#![no_std]
#![forbid(clippy::disallowed_methods)]

extern crate alloc;
#[cfg(test)]
extern crate std;

pub mod domain_sentinel;
pub mod envelope_preparer;
pub mod extractor;
pub mod public_record;
pub mod screener;
pub mod verdict;
pub mod verification_docs;

pub mod accounts;
pub mod advice;
pub mod habits;
pub mod identity;
mod mentions;
pub mod proposals;
mod text;
mod wording;
mod xml_formats;

pub use self::wording::suspicion;

#[cfg(test)]
mod boundary;
#[cfg(test)]
mod testing;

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
