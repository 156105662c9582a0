//! Where the money would go: every account that a message shows, against the supplier's file.

mod change;
mod disagreement;
pub(crate) mod find;
mod judge;
mod mask;
pub(crate) mod misreading;
mod payee;
mod services;
#[cfg(test)]
pub(crate) mod tests;

pub use judge::{judge, standing};
pub use mask::mask;
pub use misreading::is_written_in;
pub(crate) use payee::of_payee;

/// No claim is repeated more often than this, however often a message gives cause.
pub(crate) const MOST_CLAIMS: usize = 12;
