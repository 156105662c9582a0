//! One case on its way through the agents. The host trusts none of them: it vets each report as
//! it arrives, and keeps the claims itself, so that no agent can drop another's.

use std::{fmt::Display, sync::Arc, time::Instant};

use countersign_agents::{
    accounts, extractor,
    extractor::{Extracted, Perusal},
    verdict,
};
use countersign_domain::{
    capability::{Agent, Capability},
    claim::{Claim, Findings},
    dossier::Flaw,
    evidence::Source,
    id::CaseId,
    invoice::PastInvoice,
    signal::INCOMPLETE,
};
use countersign_store::{StoreError, dossiers::Investigated, history::Horizon};
use serde_json::json;
use tracing::{Span, field, info_span};

use super::{
    Briefing, Fleet,
    actor::{Actor, Failure},
    notebook::Notebook,
    transcript::{Transcript, Turn},
};
use crate::seal::Draft;

pub struct Inquiry<'a> {
    fleet: &'a Fleet,
    notebook: Arc<Notebook>,
    perusal: Perusal,
    /// The root of the case's trace.
    span: Span,
    extracted: Arc<Extracted>,
    claims: Vec<(Agent, Claim)>,
    findings: Findings,
    turns: Vec<Turn>,
}

impl<'a> Inquiry<'a> {
    /// Screens and extracts: the part that needs no other case.
    pub(super) async fn open(fleet: &'a Fleet, notebook: Notebook) -> Self {
        let mut inquiry = Self {
            fleet,
            span: info_span!(parent: None, "case", case.id = notebook.id.as_str(), case.level = field::Empty),
            perusal: Perusal::of(notebook.case.clone()),
            notebook: Arc::new(notebook),
            extracted: Arc::default(),
            claims: Vec::new(),
            findings: Findings::default(),
            turns: Vec::new(),
        };
        if let Some(screened) = inquiry.take(inquiry.ask(&fleet.screener).await) {
            if fleet.grants.allow(Agent::Screener, Capability::DocumentRead) {
                inquiry.notebook.entries().withheld = Some(screened.withheld.into_iter().collect());
            }
            inquiry.admit(Agent::Screener, screened.findings);
        }
        if let Some(extracted) = inquiry.take(inquiry.ask(&fleet.extractor).await) {
            inquiry.admit_extraction(extracted);
        }
        inquiry.insist(Agent::Extractor, extractor::gaps(&inquiry.notebook.case.message));
        inquiry
    }

    pub fn id(&self) -> &CaseId {
        &self.notebook.id
    }

    pub fn perusal(&self) -> &Perusal {
        &self.perusal
    }

    /// This invoice as later cases will see it in the history.
    pub fn as_past_invoice(&self) -> PastInvoice {
        self.extracted.as_past_invoice(self.id())
    }

    /// Runs the other five agents, and seals the dossier.
    pub async fn conclude(mut self, horizon: Horizon) -> Result<Investigated, StoreError> {
        let fleet = self.fleet;
        self.notebook.entries().horizon = Some(horizon);

        let (record, domains) =
            tokio::join!(self.ask(&fleet.public_record), self.ask(&fleet.domain_sentinel));
        self.admit_turn(record);
        self.admit_turn(domains);

        self.admit_turn(self.ask(&fleet.verdict).await);
        let Extracted { invoice, identity, .. } = &*self.extracted;
        self.insist(Agent::Verdict, accounts::standing(&self.notebook.case, invoice, identity));

        self.admit_turn(self.ask(&fleet.verification_docs).await);
        self.admit_turn(self.ask(&fleet.envelope_preparer).await);

        let outage = self.notebook.entries().outage.take();
        match outage {
            Some(outage) => Err(outage),
            None => self.seal(),
        }
    }

    async fn ask<Report: Send + 'static>(
        &self,
        actor: &Actor<Report>,
    ) -> (Turn, Result<Report, Failure>) {
        let briefing = Briefing {
            case: self.notebook.case.clone(),
            perusal: self.perusal.clone(),
            extracted: self.extracted.clone(),
            earlier: self.findings.clone(),
            desk: self.fleet.desk(actor.agent, self.notebook.clone()),
        };
        let began = Instant::now();
        let report = actor.ask(briefing, &self.span).await;
        let micros = began.elapsed().as_micros().try_into().unwrap_or(u64::MAX);
        (Turn { agent: actor.agent, micros, finished: report.is_ok() }, report)
    }

    fn take<Report>(&mut self, (turn, report): (Turn, Result<Report, Failure>)) -> Option<Report> {
        let agent = turn.agent;
        self.turns.push(turn);
        report.map_err(|failure| self.hold(agent, "did not finish", &failure)).ok()
    }

    fn admit_turn(&mut self, (turn, report): (Turn, Result<Findings, Failure>)) {
        let agent = turn.agent;
        if let Some(findings) = self.take((turn, report)) {
            self.admit(agent, findings);
        }
    }

    fn admit(&mut self, agent: Agent, Findings { claims, not_checked }: Findings) {
        for claim in claims {
            let name = claim.signal().name;
            match self.notebook.with_collected(|collected| collected.check(name, claim.sources())) {
                Ok(()) => self.keep(agent, claim),
                Err(flaw) => self.reject(agent, &flaw),
            }
        }
        self.findings.merge(Findings { claims: Vec::new(), not_checked });
    }

    fn admit_extraction(&mut self, mut extracted: Extracted) {
        self.admit(Agent::Extractor, std::mem::take(&mut extracted.findings));
        let flaws = self.notebook.with_collected(|collected| {
            let mut flaws = collected.vet_invoice(&mut extracted.invoice);
            let mut is_true =
                |it: &_| collected.check_supplier(it).map_err(|flaw| flaws.push(flaw)).is_ok();
            extracted.identity.supplier.take_if(|supplier| !is_true(supplier));
            extracted.identity.others.retain(is_true);
            flaws
        });
        flaws.iter().for_each(|flaw| self.reject(Agent::Extractor, flaw));
        self.notebook.entries().invoice = extracted.invoice.clone();
        self.extracted = Arc::new(extracted);
    }

    /// Adds claims that the host works out itself, so that an agent's silence cannot clear a case.
    fn insist(&mut self, agent: Agent, claims: Vec<Claim>) {
        claims.into_iter().for_each(|claim| self.keep(agent, claim));
    }

    fn keep(&mut self, agent: Agent, claim: Claim) {
        if !self.findings.claims.contains(&claim) {
            self.findings.claims.push(claim.clone());
            self.claims.push((agent, claim));
        }
    }

    fn reject(&mut self, agent: Agent, flaw: &Flaw) {
        self.hold(agent, "reported something that was rejected", flaw);
    }

    /// Unread is not clear, and neither is unchecked.
    fn hold(&mut self, agent: Agent, what: &str, why: &dyn Display) {
        self.notebook.log(agent, "report.rejected", json!({ "why": why.to_string() }));
        let text = format!("The {agent} agent {what}: {why}.");
        self.keep(agent, Claim::new(&INCOMPLETE, text, Source::Message));
    }

    fn seal(self) -> Result<Investigated, StoreError> {
        let verdict = verdict::fuse(&self.findings.claims, &self.extracted.invoice);
        self.span.record("case.level", verdict.level.name());

        let Notebook { id, arrival, case, .. } = &*self.notebook;
        let mut entries = self.notebook.entries();
        // Two agents run side by side, and the digest must not depend on which was first.
        entries.denied.sort();
        entries.denied.dedup();
        entries.answers.sort_by_key(|(task, _)| *task);
        let draft = Draft {
            id: id.clone(),
            received_at: arrival.received_at,
            verdict,
            invoice: std::mem::take(&mut entries.invoice),
            picked: std::mem::take(&mut entries.picked),
            answers: std::mem::take(&mut entries.answers),
            supplier: self.extracted.identity.supplier.clone(),
            claims: self.claims,
            not_checked: self.findings.not_checked,
            denied: std::mem::take(&mut entries.denied),
            callback_sheet: entries.callback_sheet.take(),
            envelope: entries.envelope.take(),
        };
        let transcript = Transcript {
            organisation: (*case.organisation).clone(),
            today: case.today,
            trusted_authserv: case.trusted_authserv.clone(),
            documents: case.message.documents.iter().map(|document| document.portion()).collect(),
            calls: std::mem::take(&mut entries.calls),
            records: entries.records.values().cloned().collect(),
            turns: self.turns,
        };
        let events = std::mem::take(&mut entries.events);
        drop(entries);
        let dossier = self
            .notebook
            .with_collected(|collected| draft.seal(collected))
            .map_err(StoreError::Dossier)?;
        Ok(Investigated { dossier, transcript: serde_json::to_string(&transcript)?, events })
    }
}
