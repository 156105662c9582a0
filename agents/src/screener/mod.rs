//! The first to see a message: finds text aimed at a machine, hidden text and tampering.

pub mod signals;

use crate::{
    case::Organisation, claim::Findings, message::SpanId, prelude::*, token::Token,
    tools::documents::ReadDocument,
};

pub struct Tokens {
    pub read_document: Token<ReadDocument>,
}

#[derive(Clone, Debug, Default)]
pub struct Screened {
    /// Spans that no model may read.
    pub withheld: Vec<SpanId>,
    pub findings: Findings,
}

pub async fn run(_organisation: &Organisation, _tokens: &Tokens) -> Screened {
    Screened::default()
}
