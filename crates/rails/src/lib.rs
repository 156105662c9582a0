//! The ways that money and signatures leave: bank files, PayPal and Foxit eSign.
//!
//! Nothing here knows of approvals or of the database. The caller decides what may be paid, and
//! records it before it calls.
//!
//! | To | Use |
//! |---|---|
//! | Ask whether a rail can carry a [`Transfer`], and why not | `carries` on [`Pain001`], [`Nacha`] or [`paypal::PayPal`] |
//! | Write a [`Batch`] for the bank; the same batch gives the same bytes | [`Pain001::write`], [`Nacha::write`] |
//! | Read the payments in anyone's pain.001, NACHA, Bacs, CSV or xlsx file | [`payment_file::read`] |
//! | Read a bank's statement, status report or returns | [`bank_reply::read`] |
//! | Pay, refund, buy or invoice through PayPal once, and learn what came of it | [`paypal::PayPal`] |
//! | Make a draft envelope, with no means to send it | [`foxit::Drafter`] |
//! | Send a draft, and learn whether it was signed | [`foxit::Sender`] |
//!
//! [`Pain001`], [`Nacha`] and [`Service`] are tables of the configuration; call `check` on the
//! first two at start-up. A call to a service fails with a [`Failure`], which says whether it may
//! have taken effect.
//!
//! Internal to Countersign: nothing here is a stable API.

mod address;
pub mod bank_reply;
mod fixed_width;
pub mod foxit;
mod nacha;
mod pain001;
pub mod payment_file;
pub mod paypal;
mod reference;
mod service;
#[cfg(test)]
mod testing;
mod text;
mod transfer;
mod xml;

pub use address::Address;
pub use nacha::Nacha;
pub use pain001::{Bank, Pain001, Version};
pub use service::{Failure, Service};
pub use transfer::{Batch, Refusal, Transfer};

/// Why a file cannot be read at all.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(String);
