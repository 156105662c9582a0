//! What an outside agent may read. It may be a model itself, so it gets no evidence, and our
//! sentences are masked as they are for a prompt.

use countersign_domain::{
    capability::Agent,
    dossier::{Dossier, Evidence, SealedClaim},
    id::CaseId,
    signal,
    signal::{Level, Weight},
};
use countersign_fleet::mask;
use countersign_ledger::{
    policy::Policy,
    refusal::{Refusal, Result},
};
use countersign_store::cases::{CaseFilter, Stage, Summary};
use rmcp::schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Visitor, masking::masked};

const PAGE: usize = 25;

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    /// Words of the supplier's name, the invoice number or the amount.
    #[serde(default)]
    query: String,
    /// clear, review or high.
    #[schemars(with = "Option<String>")]
    level: Option<Level>,
    /// open, signed, released, rejected or closed.
    #[schemars(with = "Option<String>")]
    stage: Option<Stage>,
    /// The id of the last case of the page before.
    #[schemars(with = "Option<String>")]
    after: Option<CaseId>,
}

impl Visitor {
    pub(super) async fn dossiers(&self, id: &str) -> Result<Value> {
        let mut reader = self.services.store.read().await?;
        if let Some(dossier) = reader.dossier(&id.into()).await? {
            return Ok(json!({ "status": "done", "dossiers": [summed_up(&dossier)] }));
        }
        let id = &id.into();
        let status = reader.status(id).await?.ok_or(Refusal::NotFound("case or message"))?;
        let dossiers: Vec<_> = reader.dossiers_of(id).await?.iter().map(summed_up).collect();
        Ok(json!({ "status": status, "dossiers": dossiers }))
    }

    pub(super) async fn search(
        &self,
        Search { query, level, stage, after }: Search,
    ) -> Result<Value> {
        let words = query.to_lowercase();
        let mut filter = CaseFilter { search: query, level, stage, after, ..CaseFilter::default() };
        // The store also searches accounts, which would let a caller guess one digit by digit.
        let is_matched_openly = |case: &Summary| {
            let open = json!([case.id, case.supplier_name, case.invoice_number, case.amount]);
            let open = open.to_string().to_lowercase();
            words.split_whitespace().all(|word| open.contains(word))
        };
        let (mut reader, mut cases) = (self.services.store.read().await?, Vec::new());
        while cases.len() < PAGE
            && let found = reader.cases(&filter, PAGE as i64).await?
            && let Some(last) = found.last()
        {
            filter.after = Some(last.id.clone());
            cases.extend(found.into_iter().filter(is_matched_openly));
        }
        let lines = cases.into_iter().take(PAGE).map(|case| {
            json!({
                "id": case.id,
                "received_at": case.received_at,
                "level": case.level,
                "stage": case.stage,
                "supplier": { "id": case.supplier_id, "name": case.supplier_name },
                "invoice_number": case.invoice_number,
                "amount": case.amount,
                "currency": case.currency,
                "signals": case.signals,
            })
        });
        Ok(json!({ "cases": lines.collect::<Vec<_>>() }))
    }

    pub(super) async fn supplier(&self, id: &str) -> Result<Value> {
        let supplier = self.services.store.read().await?.supplier(&id.into()).await?;
        let supplier = supplier.ok_or(Refusal::NotFound("supplier"))?;
        Ok(json!({
            "id": supplier.id,
            "name": supplier.name,
            "country": supplier.country,
            "domains": supplier.domains,
            "blocked": supplier.blocked,
            "accounts": supplier.accounts.iter().map(masked).collect::<Vec<_>>(),
        }))
    }

    pub(super) async fn policy(&self) -> Result<Value> {
        let policy = Policy::in_force(&mut self.services.store.read().await?).await?;
        Ok(json!({
            "always": "A person signs and releases each invoice, once, to an account verified on the supplier's file.",
            "version": policy.version,
            "rules": policy.rules,
        }))
    }
}

fn summed_up(dossier: &Dossier) -> Value {
    // Where the screener found something, any sentence may quote it.
    let tainted =
        dossier.claims.iter().any(|it| it.agent == Agent::Screener && it.weight >= Weight::Hold);
    let words = |claim: &SealedClaim| match signal::named(&claim.signal) {
        Some(signal) if tainted || claim.agent == Agent::Screener => signal.meaning.to_owned(),
        _ => mask::identifiers(&claim.text),
    };
    let claims = dossier.claims.iter().map(|claim| {
        let cited = claim.sources.iter().filter_map(|key| dossier.evidence.get(key));
        json!({ "signal": claim.signal, "text": words(claim), "sources": cited.map(Evidence::place).collect::<Vec<_>>() })
    });
    let fields = &dossier.fields;
    json!({
        "id": dossier.id,
        "level": dossier.level,
        "reason": dossier.claims.first().filter(|_| tainted).map_or(mask::identifiers(&dossier.reason), words),
        "next_step": dossier.next_step,
        "kind": dossier.kind(),
        "supplier": { "id": dossier.supplier.as_ref().map(|it| &it.id), "name": dossier.supplier_name() },
        "invoice_number": fields.invoice_number.as_ref().map(|it| &it.value),
        "issue_date": fields.issue_date.as_ref().map(|it| it.value),
        "amount": fields.payable().map(|it| it.value),
        "currency": fields.currency.as_ref().map(|it| &it.value),
        "accounts": fields.accounts.iter().map(|it| masked(&it.value)).collect::<Vec<_>>(),
        "claims": claims.collect::<Vec<_>>(),
        "not_checked": dossier.not_checked,
    })
}
