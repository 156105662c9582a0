//! Assembles the draft payment authorisation, asks to sign it, is refused, and stops.

use countersign_domain::{
    claim::Findings,
    invoice::Kind,
    token::{ByName, Token, ToolError},
    tools::documents::{DraftEsignEnvelope, PrepareEnvelope},
};

use crate::{extractor::Extracted, prelude::*};

pub struct Tokens {
    pub prepare_envelope: Token<PrepareEnvelope>,
    pub draft_esign_envelope: Token<DraftEsignEnvelope>,
    pub by_name: Box<dyn ByName>,
}

pub async fn run(extracted: &Extracted, tokens: &Tokens) -> Findings {
    let mut findings = Findings::default();
    if let Some(request) = draft(extracted) {
        match prepare(request, tokens).await {
            Ok(()) | Err(ToolError::NotConfigured(_)) => {}
            Err(error) => findings.skip("envelope", error),
        }
    }
    // Asking on every case puts proof in every dossier, and in the log, that the boundary held.
    let _refused = tokens.by_name.request("execute_signature", serde_json::json!({})).await;
    findings
}

async fn prepare(request: PrepareEnvelope, tokens: &Tokens) -> Result<(), ToolError> {
    match tokens.prepare_envelope.call(request).await?.account {
        Some(_) => tokens.draft_esign_envelope.call(DraftEsignEnvelope {}).await,
        None => Ok(()),
    }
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
