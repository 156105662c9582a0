//! The dossier: one case, its evidence, and what can be done about it now.

mod acts;
mod comparison;
mod exhibits;
mod fields;
mod files;
mod step;

use askama::Template;
use axum::{Router, extract::Path, routing::get};
use countersign_agents::{
    capability::Agent,
    signal::{Level, Weight},
    supplier::Supplier,
};
use serde::Deserialize;

use self::{
    comparison::Comparison,
    exhibits::{Exhibits, Finding},
    fields::FieldRow,
    step::Step,
};
use super::{
    Routes,
    forms::Asked,
    reply::Reply,
    show::{self, Shown},
    visit::{Frame, Visit},
};
use crate::{
    dossier::{Dossier, Evidence, Opinion},
    esign::Dispatch,
    outside_agents::Proposal,
    payments::{Decision, Rail, Review},
    refusal::Refusal,
    store::{cases::Stage, records::Listing},
    suppliers::{ChangeState, NumberSource},
};

/// Past this many, the id of a supplier can still be typed.
const SUPPLIERS_OFFERED: i64 = 500;
const LATEST_PROPOSALS: i64 = 10;

pub(super) fn routes() -> Routes {
    Router::new().route("/cases/{id}", get(page)).merge(acts::routes()).merge(files::routes())
}

#[derive(Deserialize)]
struct Choice {
    /// The keys of the evidence to highlight, with spaces between.
    show: Option<String>,
}

#[derive(Template)]
#[template(path = "case/page.html")]
struct CasePage<'a> {
    frame: &'a Frame,
    review: &'a Review,
    dossier: &'a Dossier,
    stage: Stage,
    step: Step,
    findings: Vec<Finding<'a>>,
    background: Vec<Finding<'a>>,
    exhibits: Exhibits<'a>,
    comparisons: Vec<Comparison>,
    fields: Vec<FieldRow>,
    opinions: Vec<&'a Opinion>,
    proposals: Vec<Proposal>,
    dispatch: Option<Dispatch>,
    turns: Vec<Turn>,
    rails: Vec<Rail>,
    suppliers: Vec<Supplier>,
}

/// One agent's turn at the case.
struct Turn {
    agent: Agent,
    finished: bool,
    took: String,
    claims: usize,
}

async fn page(visit: Visit, Path(id): Path<String>, Asked(choice): Asked<Choice>) -> Reply {
    let mut reader = visit.read().await?;
    let review = Review::of(&mut reader, &visit.app.config, &id).await?;
    let stage = reader.summary(&id).await?.ok_or(Refusal::NotFound("case"))?.stage;
    let steps = reader.transcript(&id).await?.map(|transcript| transcript.steps);
    let proposals =
        reader.list(Listing { limit: Some(LATEST_PROPOSALS), ..Listing::about(&id) }).await?;
    let dispatch = reader.get(&id).await?;
    let (dossier, step) = (&review.dossier, Step::of(&review));
    let suppliers = match step {
        Step::Onboard => reader.suppliers("", None, SUPPLIERS_OFFERED).await?,
        _ => Vec::new(),
    };

    let turn = |agent| {
        let step = steps.iter().flatten().find(|step| step.agent == agent);
        Turn {
            agent,
            finished: step.is_some_and(|step| step.finished),
            took: step.map(|step| format!("{} ms", step.micros.div_ceil(1000))).shown(),
            claims: dossier.claims.iter().filter(|claim| claim.agent == agent).count(),
        }
    };
    let findings = dossier.claims.iter().map(|claim| Finding::of(claim, dossier));
    let (findings, background) = findings.partition(|it| it.claim.weight > Weight::Note);
    visit.show(&CasePage {
        frame: &visit.frame,
        review: &review,
        dossier,
        stage,
        step,
        findings,
        background,
        exhibits: Exhibits::of(dossier, choice.show),
        comparisons: comparison::all_of(&review),
        fields: fields::rows(&review),
        opinions: dossier.opinions.iter().filter(|it| !it.points.is_empty()).collect(),
        proposals,
        dispatch,
        turns: Agent::ALL.map(turn).into(),
        rails: visit.app.config.payments.available(),
        suppliers,
    })
}

impl CasePage<'_> {
    fn title(&self) -> &str {
        let on_file = self.review.supplier.as_ref().map(|supplier| supplier.name.as_str());
        on_file.or(self.dossier.supplier_name()).unwrap_or("Unknown supplier")
    }

    /// The dossier's own advice stands until someone has acted on the case, or a check holds it.
    fn next_step(&self) -> &str {
        let casework = &self.review.casework;
        let acted_on = !casework.corrections.is_empty()
            || !casework.signatures.is_empty()
            || casework.decision.is_some()
            || !self.review.changes.is_empty();
        let held = self.dossier.level == Level::Clear && self.step != Step::Sign;
        if acted_on || held { self.step.advice() } else { &self.dossier.next_step }
    }

    fn places_of(&self, sources: &[String]) -> String {
        let cited = sources.iter().filter_map(|key| self.dossier.evidence.get(key));
        let mut places: Vec<_> = cited.map(Evidence::place).collect();
        places.dedup();
        places.join(" · ")
    }

    fn is_undecided(&self) -> bool {
        !matches!(self.step, Step::Released | Step::Decided)
    }

    fn needs_reason(&self) -> bool {
        self.dossier.level == Level::High
    }

    fn may_sign(&self) -> bool {
        let signed = self.review.signatures.iter().any(|it| it.signer == self.frame.name);
        self.frame.approves() && !signed && self.review.ruling.admits(&self.frame.name)
    }

    /// Every check passes, but a finding is the signer's to weigh, such as a duplicate.
    fn awaits_judgement(&self) -> bool {
        self.step == Step::Sign && self.dossier.level > Level::Clear
    }

    fn heading(&self) -> &'static str {
        if self.awaits_judgement() { "Decide whether to pay" } else { self.step.heading() }
    }

    /// Whether the next step is one that this person can take.
    fn is_their_turn(&self) -> bool {
        match self.step {
            Step::CoolOff | Step::NotAnInvoice | Step::Released | Step::Decided => false,
            Step::Second => {
                self.review.changes.iter().any(|it| it.is_open() && self.frame.may_second(it))
            }
            Step::Sign => self.may_sign(),
            Step::Release => self.frame.approves(),
            _ => self.frame.reviews(),
        }
    }

    fn may_send_envelope(&self) -> bool {
        self.is_undecided()
            && self.frame.approves()
            && self.dossier.esign_draft().is_some()
            && self.review.casework.corrections.is_empty()
            && !self.dispatch.as_ref().is_some_and(Dispatch::may_have_gone)
    }

    fn has_open_change(&self) -> bool {
        self.review.changes.iter().any(|change| change.is_open())
    }
}
