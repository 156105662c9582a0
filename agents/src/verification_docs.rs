//! Drafts the callback sheet for an account that is not verified.

use countersign_domain::{
    claim::Findings, signal::Weight, token::Token, tools::documents::GenerateCallbackSheet,
};

use crate::extractor::Extracted;

pub struct Tokens {
    pub generate_callback_sheet: Token<GenerateCallbackSheet>,
}

/// The sheet itself stays with the host, which fills in the contacts from the file.
pub async fn run(extracted: &Extracted, earlier: &Findings, tokens: &Tokens) -> Findings {
    // The claims decide, since a letter can announce a change and name no account yet.
    let diverted = earlier.claims.iter().any(|claim| claim.signal().weight == Weight::Destination);

    let mut findings = Findings::default();
    if diverted {
        let request = GenerateCallbackSheet {
            supplier_id: extracted.identity.supplier.as_ref().map(|it| it.value.id.clone()),
            unverified_accounts: extracted
                .unverified_accounts()
                .map(|it| it.value.clone())
                .collect(),
        };
        if let Err(error) = tokens.generate_callback_sheet.call(request).await {
            findings.skip("callback_sheet", error);
        }
    }
    findings
}
