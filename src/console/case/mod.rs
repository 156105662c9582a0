//! The dossier: one case, its evidence, and what can be done about it now.

mod acts;
mod colleagues;
mod comparison;
mod cutting;
mod exhibits;
mod fields;
mod files;
mod pointing;
mod step;

use std::{cmp::Reverse, collections::BTreeMap};

use askama::Template;
use axum::{Router, extract::Path, routing::get};
use countersign_domain::{
    account::Account,
    capability::Agent,
    dossier::{Dossier, Evidence, Opinion},
    habits::Teachable,
    id::CaseId,
    owing::Owing,
    signal,
    signal::Level,
    supplier::Supplier,
};
use countersign_fleet::Transcript;
use countersign_ledger::{
    Rail,
    cases::{Correctable, Decision, DueSource, Hold, Obstacle, Review, Standing, Step},
    envelopes::Dispatch,
    history::Happening,
    payments::{PaymentLine, Run},
    people::Role,
    proposals::Proposal,
    suppliers::{CallbackOutcome, ChangeState, NumberSource, namesakes},
};
use countersign_store::{cases::Stage, records::Listing};
use serde::Deserialize;

pub(super) use self::cutting::Cutting;
use self::{
    acts::Mistake,
    comparison::Comparison,
    exhibits::{Exhibits, Finding},
    fields::FieldRow,
};
use super::{
    Routes,
    forms::Asked,
    list::Whereabouts,
    reply::Reply,
    show,
    show::Shown,
    visit::{Frame, Visit},
};

/// Past this many, the id of a supplier can still be typed.
const SUPPLIERS_OFFERED: i64 = 500;
const LATEST_PROPOSALS: i64 = 10;
const TYPED_FIELDS: [Correctable; 7] = [
    Correctable::Amount,
    Correctable::Currency,
    Correctable::InvoiceNumber,
    Correctable::PaymentReference,
    Correctable::Supplier,
    Correctable::IssueDate,
    Correctable::DueDate,
];

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/cases/{id}", get(page))
        .merge(acts::routes())
        .merge(colleagues::routes())
        .merge(files::routes())
        .merge(pointing::routes())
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
    /// Every form sends it back, so that nobody acts on a page that is out of date.
    state: String,
    step: Step,
    whereabouts: Whereabouts,
    findings: Vec<Finding<'a>>,
    background: Vec<Finding<'a>>,
    exhibits: Exhibits<'a>,
    comparisons: Vec<Comparison>,
    /// Of the cases that holds say this one may repeat.
    other_stages: BTreeMap<CaseId, Stage>,
    fields: Vec<FieldRow>,
    mistake: Option<Mistake>,
    opinions: Vec<&'a Opinion>,
    proposals: Vec<Proposal>,
    payment: Option<PaymentLine>,
    dispatch: Option<Dispatch>,
    history: Vec<Happening>,
    agents: Vec<AgentRow>,
    rails: Vec<Rail>,
    bank_may_refuse: Option<String>,
    suppliers: Vec<Supplier>,
    /// Its supplier, and the other records that a newcomer with its name would be taken for.
    namesakes: Vec<Supplier>,
}

/// A line of the page for each agent.
struct AgentRow {
    agent: Agent,
    finished: bool,
    took: String,
    claims: usize,
}

async fn page(visit: Visit, Path(id): Path<CaseId>, Asked(choice): Asked<Choice>) -> Reply {
    show_case(&visit, &id, choice.show, None).await
}

async fn show_case(
    visit: &Visit,
    id: &CaseId,
    chosen: Option<String>,
    mistake: Option<Mistake>,
) -> Reply {
    let review = visit.ledger().review(id).await?;
    let whereabouts = Whereabouts::of(visit, id, review.line().need).await?;
    let mut reader = visit.read().await?;
    // A worker wrote it, and nothing rests on it.
    let transcript: Option<Transcript> = reader.transcript(id).await.unwrap_or_default();
    let proposals =
        reader.list(Listing { limit: Some(LATEST_PROPOSALS), ..Listing::about(id) }).await?;
    let (dossier, step) = (&review.dossier, review.step());
    let suppliers = match step {
        Step::Onboard => reader.suppliers("", None, SUPPLIERS_OFFERED).await?,
        _ => Vec::new(),
    };
    let named = Supplier { name: name_on(dossier).to_owned(), ..Supplier::default() };
    let mut namesakes = namesakes(&mut reader, &review.as_newcomer(named)).await?;
    namesakes.extend(review.supplier.clone().filter(|matched| !namesakes.contains(matched)));
    let payments = match &review.casework.run_id {
        Some(run_id) => Run::numbered(&mut reader, run_id).await?.payments(&mut reader).await?,
        None => Vec::new(),
    };

    let mut other_stages = BTreeMap::new();
    for other in review.assessment.holds.iter().filter_map(|hold| hold.other_case.as_ref()) {
        other_stages.extend(reader.summary(other).await?.map(|line| (line.id, line.stage)));
    }

    let row = |agent| {
        let turn = transcript.iter().flat_map(|it| &it.turns).find(|turn| turn.agent == agent);
        AgentRow {
            agent,
            finished: turn.is_some_and(|turn| turn.finished),
            took: turn.map(|turn| format!("{} ms", turn.micros.div_ceil(1000))).shown(),
            claims: dossier.claims.iter().filter(|claim| claim.agent == agent).count(),
        }
    };
    let findings = dossier.claims.iter().map(|claim| Finding::of(claim, dossier));
    let (findings, background) = findings.partition(Finding::deserves_a_look);
    visit.show(&CasePage {
        frame: &visit.frame,
        review: &review,
        dossier,
        state: review.state(),
        step,
        whereabouts,
        findings,
        background,
        exhibits: Exhibits::of(dossier, chosen),
        comparisons: comparison::all_of(&review),
        other_stages,
        fields: fields::rows(&review),
        mistake,
        opinions: dossier.opinions.iter().filter(|it| !it.points.is_empty()).collect(),
        proposals,
        payment: payments.into_iter().find(|payment| payment.terms.case_id == *id),
        dispatch: reader.get(id).await?,
        history: review.history(&mut reader).await?,
        agents: Agent::ALL.map(row).into(),
        rails: review.rails(visit.ledger().settings()),
        bank_may_refuse: review.pain001_warning(visit.ledger().settings()),
        suppliers,
        namesakes,
    })
}

/// As the document gives it, whoever that was taken for.
fn name_on(dossier: &Dossier) -> &str {
    dossier.fields.supplier_name.as_ref().map_or("", |name| &name.value)
}

impl CasePage<'_> {
    fn title(&self) -> &str {
        self.review.supplier_name().or(self.review.written_by()).unwrap_or("An uploaded file")
    }

    /// A case in which the agents found nothing can still be held, as by a rule of the policy.
    fn is_clear_but_held(&self) -> bool {
        self.review.assessment.level == Level::Clear && self.step == Step::Held
    }

    fn was_held(&self) -> bool {
        let assessment = &self.review.assessment;
        !assessment.holds.is_empty() && assessment.open_holds().next().is_none()
    }

    fn colleagues(&self, role: Role) -> Vec<&str> {
        self.frame.team.able(role, self.review.dues.company.as_ref(), &[])
    }

    /// Those whose signature would count next.
    fn signers(&self) -> Vec<&str> {
        let signed: Vec<_> = self.review.signatures.iter().map(|it| it.signer.as_str()).collect();
        let mut able =
            self.frame.team.able(Role::Approver, self.review.dues.company.as_ref(), &signed);
        able.retain(|name| self.review.ruling.admits(name) && !signed.contains(name));
        able
    }

    fn is_asked(&self) -> bool {
        self.is_undecided()
            && self.review.casework.open_enquiry().is_some_and(|it| it.of == self.frame.name)
    }

    /// From the catalogue and the state of the case, and never in an agent's words.
    fn next_step(&self) -> String {
        let weightiest = self
            .review
            .assessment
            .open_holds()
            .min_by_key(|hold| Reverse(signal::named(&hold.signal).map(|it| it.weight)));
        let is_untouched = self.is_undecided() && self.review.changes.is_empty();
        weightiest
            .filter(|_| is_untouched)
            .map_or_else(|| step::advice(self.step).to_owned(), Hold::advice)
    }

    fn was_denied(&self) -> bool {
        let mut calls = self.review.changes.iter().flat_map(|change| &change.callbacks);
        self.step == Step::ChangeRejected && calls.any(|it| it.outcome == CallbackOutcome::Denied)
    }

    fn accounts_on_file(&self) -> &[Account] {
        self.review.supplier.as_ref().map_or(&[], |supplier| &supplier.accounts)
    }

    fn is_shut(&self) -> bool {
        matches!(self.review.stage(), Stage::Rejected | Stage::Closed) && self.step != Step::Credit
    }

    fn can_correct(&self) -> bool {
        self.is_undecided() && self.frame.reviews()
    }

    /// The correction that was refused, if it was of this field and a hold has the form for it.
    fn mistake_in(&self, field: &Correctable) -> Option<&Mistake> {
        self.mistake.as_ref().filter(|mistake| mistake.field == *field)
    }

    /// The correction that was refused, unless a hold's own form shows it.
    fn other_mistake(&self) -> Option<&Mistake> {
        let is_asked_for = |field| {
            self.review
                .assessment
                .holds
                .iter()
                .any(|it| it.standing == Standing::NeedsValue { field })
        };
        self.mistake
            .as_ref()
            .filter(|mistake| mistake.field != Correctable::PayNext && !is_asked_for(mistake.field))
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
        self.review.assessment.level == Level::High
    }

    fn may_sign(&self) -> bool {
        let signed = self.review.signatures.iter().any(|it| it.signer == self.frame.name);
        self.frame.approves()
            && (!signed || self.awaits_judgement())
            && self.review.ruling.admits(&self.frame.name)
    }

    /// All else is in order, but a hold is the signer's to weigh, such as a duplicate.
    fn awaits_judgement(&self) -> bool {
        self.step == Step::Sign && self.review.assessment.open_holds().next().is_some()
    }

    fn heading(&self) -> &'static str {
        if self.awaits_judgement() { "Decide whether to pay" } else { step::heading(self.step) }
    }

    /// Whether the next step is one that this person can take.
    fn is_theirs_to_do(&self) -> bool {
        match self.step {
            Step::CoolOff
            | Step::NotAnInvoice
            | Step::NothingOwed
            | Step::Released
            | Step::Decided => false,
            Step::Credit => self.review.credit_obstacle().is_some() && self.frame.reviews(),
            Step::ApproveChange => {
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
