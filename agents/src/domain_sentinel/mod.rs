//! How the sender, Reply-To and links relate to the supplier's domains and ours.

pub mod signals;

use serde::Serialize;

use crate::{
    case::Case,
    claim::Findings,
    extractor::Extracted,
    prelude::*,
    token::Token,
    tools::{
        domains::{LookUpDomain, SweepLookalikes, VerifyDkim},
        records::FindSuppliers,
    },
};

pub struct Tokens {
    pub find_suppliers: Token<FindSuppliers>,
    pub look_up_domain: Token<LookUpDomain>,
    pub sweep_lookalikes: Token<SweepLookalikes>,
    pub verify_dkim: Token<VerifyDkim>,
}

pub async fn run(_case: &Case, _extracted: &Extracted, _tokens: &Tokens) -> Findings {
    Findings::default()
}

/// What `domain compare` prints, beside the two names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Comparison {
    pub relation: Relation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Same,
    Subdomain,
    Sibling,
    Lookalike,
    Unrelated,
}

pub fn compare(official: &str, candidate: &str) -> Comparison {
    Comparison {
        relation: if official == candidate { Relation::Same } else { Relation::Unrelated },
    }
}

/// The registrable names that an imitator of this domain is likeliest to choose, likeliest first.
pub fn likeliest_imitations(_domain: &str) -> Vec<String> {
    Vec::new()
}
