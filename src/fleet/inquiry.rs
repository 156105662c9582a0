//! One case on its way through the agents. The host trusts none of them: it vets each report as
//! it arrives, and keeps the claims itself, so that no agent can drop another's.

use std::{fmt::Display, sync::Arc, time::Instant};

use countersign_agents::{
    capability::{Agent, Capability},
    claim::{Claim, Findings},
    evidence::Source,
    extractor::Extracted,
    invoice::PastInvoice,
    signal::INCOMPLETE,
    verdict::{self, Verdict},
};
use serde_json::json;
use tracing::{Span, field, info_span};

use super::{
    Briefing, Fleet,
    actor::{Actor, Failure},
    ledger::Ledger,
    transcript::{Step, Transcript},
};
use crate::{
    dossier::{Dossier, Draft, Flaw},
    store::{StoreError, audit::Event, history::Horizon},
};

/// All that comes of a case.
pub struct Outcome {
    pub dossier: Dossier,
    pub transcript: Transcript,
    /// Every use and refusal of a tool, for the audit log.
    pub(crate) events: Vec<Event>,
}

pub(crate) struct Inquiry<'a> {
    fleet: &'a Fleet,
    ledger: Arc<Ledger>,
    /// The root of the case's trace.
    span: Span,
    extracted: Arc<Extracted>,
    claims: Vec<(Agent, Claim)>,
    findings: Findings,
    steps: Vec<Step>,
}

/// An agent's report, or the lack of one, and how long it took.
type Turn<Report> = (Step, Result<Report, Failure>);

impl<'a> Inquiry<'a> {
    /// Screens and extracts: the part that needs no other case.
    pub(super) async fn open(fleet: &'a Fleet, ledger: Ledger) -> Self {
        let mut inquiry = Self {
            fleet,
            span: info_span!(parent: None, "case", case.id = ledger.id, case.level = field::Empty),
            ledger: Arc::new(ledger),
            extracted: Arc::default(),
            claims: Vec::new(),
            findings: Findings::default(),
            steps: Vec::new(),
        };
        if let Some(screened) = inquiry.take(inquiry.ask(&fleet.screener).await) {
            if fleet.grants.allow(Agent::Screener, Capability::DocumentRead) {
                inquiry.ledger.entries().withheld = Some(screened.withheld.into_iter().collect());
            }
            inquiry.admit(Agent::Screener, screened.findings);
        }
        if let Some(extracted) = inquiry.take(inquiry.ask(&fleet.extractor).await) {
            inquiry.admit_extraction(extracted);
        }
        inquiry
    }

    pub(crate) fn id(&self) -> &str {
        &self.ledger.id
    }

    /// This invoice as later cases will see it in the history.
    pub(crate) fn as_past_invoice(&self) -> PastInvoice {
        let Extracted { invoice, identity, .. } = &*self.extracted;
        let supplier = identity.supplier.as_ref().map(|supplier| &supplier.value);
        let printed_name = invoice.supplier_name.as_ref().map(|name| &name.value);
        PastInvoice {
            case: Some(self.id().to_owned()),
            kind: invoice.kind(),
            supplier_id: supplier.map(|supplier| supplier.id.clone()),
            supplier_name: supplier.map(|supplier| &supplier.name).or(printed_name).cloned(),
            number: invoice.invoice_number.as_ref().map(|number| number.value.clone()),
            issue_date: invoice.issue_date.as_ref().map(|date| date.value),
            currency: invoice.currency.as_ref().map(|currency| currency.value.clone()),
            total: invoice.total.as_ref().map(|total| total.value),
            accounts: invoice.accounts.iter().map(|account| account.value.clone()).collect(),
            unpaid: false,
        }
    }

    /// Runs the other five agents, and seals the dossier.
    pub(crate) async fn conclude(mut self, horizon: Horizon) -> Result<Outcome, StoreError> {
        let fleet = self.fleet;
        self.ledger.entries().horizon = Some(horizon);

        let (record, domains) =
            tokio::join!(self.ask(&fleet.public_record), self.ask(&fleet.domain_sentinel));
        self.admit_turn(record);
        self.admit_turn(domains);

        let judged = self.take(self.ask(&fleet.verdict).await).map(|judged| {
            self.admit(Agent::Verdict, judged.findings);
            judged.verdict
        });
        self.admit_turn(self.ask(&fleet.verification_docs).await);
        self.admit_turn(self.ask(&fleet.envelope_preparer).await);

        let outage = self.ledger.entries().outage.take();
        match outage {
            Some(outage) => Err(outage),
            None => self.seal(judged).map_err(StoreError::Dossier),
        }
    }

    async fn ask<Report: Send + 'static>(&self, actor: &Actor<Report>) -> Turn<Report> {
        let briefing = Briefing {
            case: self.ledger.case.clone(),
            extracted: self.extracted.clone(),
            earlier: self.findings.clone(),
            desk: self.fleet.desk(actor.agent, self.ledger.clone()),
        };
        let began = Instant::now();
        let report = actor.ask(briefing, &self.span).await;
        let micros = began.elapsed().as_micros().try_into().unwrap_or(u64::MAX);
        (Step { agent: actor.agent, micros, finished: report.is_ok() }, report)
    }

    fn take<Report>(&mut self, (step, report): Turn<Report>) -> Option<Report> {
        let agent = step.agent;
        self.steps.push(step);
        report.map_err(|failure| self.hold(agent, "did not finish", &failure)).ok()
    }

    fn admit_turn(&mut self, turn: Turn<Findings>) {
        let agent = turn.0.agent;
        if let Some(findings) = self.take(turn) {
            self.admit(agent, findings);
        }
    }

    fn admit(&mut self, agent: Agent, Findings { claims, not_checked }: Findings) {
        for claim in claims {
            let name = claim.signal().name;
            match self.ledger.with_collected(|collected| collected.check(name, claim.sources())) {
                Ok(()) => self.keep(agent, claim),
                Err(flaw) => self.reject(agent, &flaw),
            }
        }
        self.findings.merge(Findings { claims: Vec::new(), not_checked });
    }

    fn admit_extraction(&mut self, mut extracted: Extracted) {
        self.admit(Agent::Extractor, std::mem::take(&mut extracted.findings));
        let flaws = self.ledger.with_collected(|collected| {
            let mut flaws = collected.vet_invoice(&mut extracted.invoice);
            let mut is_true =
                |it: &_| collected.check_supplier(it).map_err(|flaw| flaws.push(flaw)).is_ok();
            extracted.identity.supplier.take_if(|supplier| !is_true(supplier));
            extracted.identity.others.retain(is_true);
            flaws
        });
        flaws.iter().for_each(|flaw| self.reject(Agent::Extractor, flaw));
        self.ledger.entries().invoice = extracted.invoice.clone();
        self.extracted = Arc::new(extracted);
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
        self.ledger.log(agent, "report.rejected", json!({ "why": why.to_string() }));
        let text = format!("The {agent} agent {what}: {why}.");
        self.keep(agent, Claim::new(&INCOMPLETE, text, Source::Message));
    }

    fn seal(self, judged: Option<Verdict>) -> Result<Outcome, Flaw> {
        // The agent words the verdict. The claims decide its level.
        let fused = verdict::fuse(&self.findings.claims);
        let verdict = judged.filter(|judged| judged.level == fused.level).unwrap_or(fused);
        self.span.record("case.level", verdict.level.name());

        let Ledger { id, arrival, case, .. } = &*self.ledger;
        let mut entries = self.ledger.entries();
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
            documents: case.message.documents.iter().map(|document| document.id).collect(),
            calls: std::mem::take(&mut entries.calls),
            records: entries.records.values().cloned().collect(),
            steps: self.steps,
        };
        let events = std::mem::take(&mut entries.events);
        drop(entries);
        let dossier = self.ledger.with_collected(|collected| Dossier::seal(draft, collected))?;
        Ok(Outcome { dossier, transcript, events })
    }
}
