//! The seven actors, and the boundary around them.
//!
//! Internal to Countersign: nothing here is a stable API.

mod actor;
mod catalogue;
mod crew;
mod desk;
mod grants;
mod grid;
mod inquiry;
mod notebook;
mod read_back;
mod seal;
mod tools;
mod transcript;

use std::sync::Arc;

use countersign_agents::{extractor::Extracted, screener::Screened};
use countersign_domain::{
    capability::{Agent, Capability},
    case::Case,
    claim::Findings,
    dossier::Dossier,
    id::CaseId,
    message::Message,
    proposal::{Citation, Opinion},
};
use countersign_store::{StoreError, history::Horizon, messages::Arrival};
use jiff::Timestamp;

use self::{actor::Actor, notebook::Notebook};
pub use self::{
    crew::{Briefing, Conduct, Crew, conduct},
    desk::Desk,
    grants::{GrantError, Grants, HUMAN_ONLY, Needs},
    grid::{Cell, Reach},
    inquiry::Inquiry,
    notebook::LONGEST_TOOL_NAME,
    tools::{
        Records, Resources, Services,
        model::{mask, object},
    },
    transcript::{Transcript, Turn},
};

pub struct Fleet {
    grants: Arc<Grants>,
    resources: Arc<Resources>,
    screener: Actor<Screened>,
    extractor: Actor<Extracted>,
    public_record: Actor<Findings>,
    domain_sentinel: Actor<Findings>,
    verdict: Actor<Findings>,
    verification_docs: Actor<Findings>,
    envelope_preparer: Actor<Findings>,
}

impl Fleet {
    pub fn launch(crew: Crew, grants: Grants, resources: Resources) -> Self {
        Self {
            grants: Arc::new(grants),
            resources: Arc::new(resources),
            screener: Actor::spawn(Agent::Screener, crew.screener),
            extractor: Actor::spawn(Agent::Extractor, crew.extractor),
            public_record: Actor::spawn(Agent::PublicRecord, crew.public_record),
            domain_sentinel: Actor::spawn(Agent::DomainSentinel, crew.domain_sentinel),
            verdict: Actor::spawn(Agent::Verdict, crew.verdict),
            verification_docs: Actor::spawn(Agent::VerificationDocs, crew.verification_docs),
            envelope_preparer: Actor::spawn(Agent::EnvelopePreparer, crew.envelope_preparer),
        }
    }

    pub fn grants(&self) -> &Grants {
        &self.grants
    }

    /// By the store's clock, if there is a store.
    pub fn now(&self) -> Timestamp {
        self.resources.records.now()
    }

    pub fn model(&self) -> Option<&countersign_models::Model> {
        self.resources.model.as_ref()
    }

    /// Says nothing without a model, or if the verdict agent may not ask one.
    pub async fn hear(&self, passages: Vec<Citation>) -> Vec<Opinion> {
        match self.model().filter(|_| self.grants.allow(Agent::Verdict, Capability::ModelAsk)) {
            Some(model) => tools::model::hear(model, passages).await,
            None => Vec::new(),
        }
    }

    pub async fn open(&self, id: CaseId, arrival: Arrival, case: Case) -> Inquiry<'_> {
        Inquiry::open(self, Notebook::new(id, arrival, case, None)).await
    }

    /// Runs the agents again, with every tool answering as it did at the time.
    pub async fn replay(
        &self,
        id: &CaseId,
        transcript: Transcript,
        arrival: Arrival,
        message: &Message,
    ) -> Result<Dossier, StoreError> {
        let case = Case {
            message: Arc::new(message.only(&transcript.documents)),
            organisation: Arc::new(transcript.organisation),
            today: transcript.today,
            trusted_authserv: transcript.trusted_authserv,
        };
        let notebook = Notebook::new(id.clone(), arrival, case, Some(transcript.calls));
        notebook.entries().records.extend(transcript.records.into_iter().map(|it| (it.id(), it)));
        Ok(Inquiry::open(self, notebook).await.conclude(Horizon::EVERYTHING).await?.dossier)
    }

    fn desk(&self, agent: Agent, notebook: Arc<Notebook>) -> Desk {
        Desk { agent, grants: self.grants.clone(), resources: self.resources.clone(), notebook }
    }
}
