//! Rules, written in CEL, and what they make of a payment. The strictest wins.
//!
//! [`parse_rules`] refuses a draft that cannot mean what its author meant. [`Rules`] evaluates
//! whatever was stored, and holds the payment when it cannot. Nothing here does any I/O.

mod condition;
mod cost;
mod facts;
mod rule;
mod ruling;
#[cfg(test)]
mod tests;
mod validation;

pub use facts::Facts;
pub use rule::Rule;
pub use ruling::{RuleOutcome, Rules, Ruling};
pub use validation::parse_rules;

/// A policy to start from.
pub const EXAMPLE: &str = include_str!("example.toml");
