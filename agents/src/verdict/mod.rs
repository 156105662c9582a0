//! Compares the case with the supplier's file and history, and fuses every claim into a level.

pub mod signals;

use crate::{
    accounts,
    case::Case,
    claim::{Claim, Findings},
    extractor::Extracted,
    prelude::*,
    signal::Level,
    token::Token,
    tools::records::ReadHistory,
};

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
    _tokens: &Tokens,
) -> Judged {
    let findings = accounts::judge(case, &extracted.invoice, &extracted.identity);
    let claims: Vec<Claim> = earlier.claims.iter().chain(&findings.claims).cloned().collect();
    Judged { verdict: fuse(&claims), findings }
}

/// The same claims always give the same verdict.
pub fn fuse(claims: &[Claim]) -> Verdict {
    let leading = claims.iter().max_by_key(|claim| claim.signal().weight);
    Verdict {
        level: Level::of(claims.iter().map(|claim| claim.signal().weight)),
        reason: leading.map_or("Nothing adverse was found.", Claim::text).to_owned(),
        next_step: leading.map_or("None.", |claim| claim.signal().next_step).to_owned(),
    }
}
