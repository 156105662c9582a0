//! The seven actors, and the boundary around them.

mod actor;
mod crew;
mod desk;
mod grants;
mod grid;
mod inquiry;
mod ledger;
mod transcript;

use std::sync::Arc;

use countersign_agents::{
    capability::Agent, case::Case, claim::Findings, extractor::Extracted, message::Message,
    screener::Screened, verdict::Judged,
};

use self::actor::Actor;
pub use self::{
    crew::{Briefing, Conduct, Crew, conduct},
    desk::Desk,
    grants::{GrantError, Grants, HUMAN_ONLY, Needs},
    grid::{Cell, Reach},
    inquiry::Outcome,
    transcript::{Step, Transcript},
};
pub(crate) use self::{
    inquiry::Inquiry,
    ledger::{LONGEST_TOOL_NAME, Ledger},
};
use crate::{
    dossier::Dossier,
    store::{StoreError, history::Horizon, messages::Arrival},
    tools::Resources,
};

pub struct Fleet {
    grants: Arc<Grants>,
    resources: Arc<Resources>,
    screener: Actor<Screened>,
    extractor: Actor<Extracted>,
    public_record: Actor<Findings>,
    domain_sentinel: Actor<Findings>,
    verdict: Actor<Judged>,
    verification_docs: Actor<Findings>,
    envelope_preparer: Actor<Findings>,
}

impl Fleet {
    pub(crate) fn launch(crew: Crew, grants: Grants, resources: Resources) -> Self {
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

    pub(crate) fn model(&self) -> Option<&countersign_models::Model> {
        self.resources.model.as_ref()
    }

    pub(crate) async fn open(&self, id: String, arrival: Arrival, case: Case) -> Inquiry<'_> {
        Inquiry::open(self, Ledger::new(id, arrival, case, None)).await
    }

    /// Runs the agents again, with every tool answering as it did at the time.
    pub(crate) async fn replay(
        &self,
        id: &str,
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
        let ledger = Ledger::new(id.to_owned(), arrival, case, Some(transcript.calls));
        ledger.entries().records.extend(transcript.records.into_iter().map(|it| (it.id(), it)));
        Ok(Inquiry::open(self, ledger).await.conclude(Horizon::EVERYTHING).await?.dossier)
    }

    fn desk(&self, agent: Agent, ledger: Arc<Ledger>) -> Desk {
        Desk { agent, grants: self.grants.clone(), resources: self.resources.clone(), ledger }
    }
}
