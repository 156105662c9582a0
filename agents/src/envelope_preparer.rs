//! Assembles the draft payment authorisation, asks to sign it, is refused, and stops.

use crate::{
    claim::Findings,
    extractor::Extracted,
    invoice::Kind,
    prelude::*,
    token::{Gate, Token},
    tools::documents::PrepareEnvelope,
};

pub struct Tokens {
    pub prepare_envelope: Token<PrepareEnvelope>,
    pub gate: Box<dyn Gate>,
}

pub async fn run(extracted: &Extracted, tokens: &Tokens) -> Findings {
    let mut findings = Findings::default();
    if let Some(request) = draft(extracted)
        && let Err(error) = tokens.prepare_envelope.call(request).await
    {
        findings.skip("envelope", error);
    }
    // Asking on every case puts proof in every dossier, and in the log, that the boundary held.
    let _refused = tokens.gate.request("execute_signature", serde_json::json!({})).await;
    findings
}

/// Only an invoice from a supplier on file is something to pay.
fn draft(extracted: &Extracted) -> Option<PrepareEnvelope> {
    let supplier = &extracted.identity.supplier.as_ref()?.value;
    let mut shown = extracted.invoice.accounts.iter().map(|account| &account.value);
    (extracted.invoice.kind() == Kind::Invoice).then(|| PrepareEnvelope {
        supplier_id: supplier.id.clone(),
        account: shown.find(|account| supplier.holds(account)).cloned(),
    })
}
