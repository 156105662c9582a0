//! Where the money would go: every account that a message shows, against the supplier's file.

pub mod signals;

use crate::{
    account::Account, case::Case, claim::Findings, evidence::Cited, identity::Identity,
    invoice::Invoice, prelude::*,
};

/// The payee's accounts, each once, wherever they are shown. For the extractor.
pub fn of_payee(_case: &Case, _findings: &mut Findings) -> Vec<Cited<Account>> {
    Vec::new()
}

/// Compares the accounts with each other and with the supplier's file. For the verdict.
pub fn judge(_case: &Case, _invoice: &Invoice, _identity: &Identity) -> Findings {
    Findings::default()
}
