//! Drafts the callback sheet for an account that is not verified.

use crate::{
    claim::Findings, extractor::Extracted, prelude::*, signal::Weight, token::Token,
    tools::documents::GenerateCallbackSheet,
};

pub struct Tokens {
    pub generate_callback_sheet: Token<GenerateCallbackSheet>,
}

/// The sheet itself stays with the host, which fills in the contacts from the file.
pub async fn run(extracted: &Extracted, earlier: &Findings, tokens: &Tokens) -> Findings {
    let supplier = extracted.identity.supplier.as_ref().map(|supplier| &supplier.value);
    let shown = extracted.invoice.accounts.iter().map(|account| &account.value);
    let unverified_accounts: Vec<_> = shown
        .filter(|account| !supplier.is_some_and(|supplier| supplier.holds(account)))
        .cloned()
        .collect();
    // The claims decide, since a letter can announce a change and name no account yet.
    let diverted = earlier.claims.iter().any(|claim| claim.signal().weight == Weight::Destination);

    let mut findings = Findings::default();
    if diverted {
        let supplier_id = supplier.map(|supplier| supplier.id.clone());
        let request = GenerateCallbackSheet { supplier_id, unverified_accounts };
        if let Err(error) = tokens.generate_callback_sheet.call(request).await {
            findings.skip("callback_sheet", error);
        }
    }
    findings
}
