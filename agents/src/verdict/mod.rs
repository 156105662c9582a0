//! Compares the case with the supplier's file and history, and fuses every claim into a level.

mod duplicates;
mod fuse;
mod history;
pub mod signals;
#[cfg(test)]
mod tests;

pub use fuse::fuse;
use rust_decimal::Decimal;

use crate::{
    accounts,
    case::Case,
    claim::{Claim, Findings},
    extractor::Extracted,
    invoice::Invoice,
    prelude::*,
    signal::Level,
    token::Token,
    tools::records::ReadHistory,
};

/// Totals are rounded, in some countries to a whole unit.
const ROUNDING: Decimal = Decimal::ONE;

pub struct Tokens {
    pub read_history: Token<ReadHistory>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub level: Level,
    /// One sentence that says why.
    pub reason: String,
    pub next_step: String,
}

#[derive(Clone, Debug)]
pub struct Judged {
    pub verdict: Verdict,
    /// This agent's own. The host keeps the others', so none can be dropped here.
    pub findings: Findings,
}

/// `earlier` is everything that the agents before this one found.
pub async fn run(
    case: &Case,
    extracted: &Extracted,
    earlier: &Findings,
    tokens: &Tokens,
) -> Judged {
    let mut findings = accounts::judge(case, &extracted.invoice, &extracted.identity);
    findings.merge(history::judge(case, extracted, &tokens.read_history).await);
    if let Some(claim) = arithmetic(&extracted.invoice) {
        findings.claim(claim);
    }
    let claims: Vec<Claim> = earlier.claims.iter().chain(&findings.claims).cloned().collect();
    Judged { verdict: fuse(&claims), findings }
}

/// A total that was raised by hand leaves the lines above it as they were.
fn arithmetic(invoice: &Invoice) -> Option<Claim> {
    let (net, tax, total) = (invoice.net.as_ref()?, invoice.tax.as_ref()?, invoice.total.as_ref()?);
    let sum = net.value.abs().checked_add(tax.value.abs())?;
    let text = format!(
        "The net amount of {} and the tax of {} come to {sum}, but the total is {}.",
        net.value, tax.value, total.value
    );
    let claim = Claim::new(&signals::TOTALS_DO_NOT_ADD_UP, text, total).citing(net).citing(tax);
    ((sum - total.value.abs()).abs() > ROUNDING).then_some(claim)
}
