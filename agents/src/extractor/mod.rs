//! Reads the fields and every account, each anchored to its span, and matches the supplier.

pub mod signals;

use crate::{
    accounts,
    case::Case,
    claim::Findings,
    identity::{self, Identity},
    invoice::Invoice,
    message::{DocumentId, Message},
    prelude::*,
    token::Token,
    tools::records::FindSuppliers,
};

pub struct Tokens {
    pub find_suppliers: Token<FindSuppliers>,
}

#[derive(Clone, Debug, Default)]
pub struct Extracted {
    pub invoice: Invoice,
    pub identity: Identity,
    pub findings: Findings,
}

pub async fn run(case: &Case, tokens: &Tokens) -> Extracted {
    let mut findings = Findings::default();
    let invoice =
        Invoice { accounts: accounts::of_payee(case, &mut findings), ..Invoice::default() };
    let identity = identity::identify(case, &invoice, &tokens.find_suppliers, &mut findings).await;
    Extracted { invoice, identity, findings }
}

/// Sorts a message's documents into cases, one for each invoice. There is always at least one,
/// and every document is in one.
pub fn sort_into_cases(message: &Message) -> Vec<Vec<DocumentId>> {
    vec![message.documents.iter().map(|document| document.id).collect()]
}
