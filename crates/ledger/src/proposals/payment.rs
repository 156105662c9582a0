//! An outside agent's proposal to pay. It is a note for a person and nothing more: what would be
//! paid comes from the case and the supplier's file.

use countersign_domain::id::CaseId;
use countersign_store::{audit::Event, records::Attested};
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Proposals, Status};
use crate::{
    cases::{Review, Step, Terms},
    refusal::{Refusal, Result},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposal {
    pub id: String,
    pub case_id: CaseId,
    /// The token, as the audit log names it.
    pub by: String,
    pub at: Timestamp,
    pub amount: Decimal,
    pub currency: String,
    /// The agent's own words, which are not to be trusted.
    pub note: String,
    /// Why it was refused. Without one, it is held for a person.
    pub refusal: Option<String>,
}

impl Attested for Proposal {
    const KIND: &'static str = "proposal";

    fn id(&self) -> String {
        self.id.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }

    fn subject(&self) -> String {
        self.case_id.to_string()
    }
}

impl Proposals {
    /// It is refused unless the case could be signed, and `departure` finds no fault with its terms.
    pub async fn submit(
        &self,
        proposal: Proposal,
        departure: impl FnOnce(&Terms) -> Option<String>,
    ) -> Result<(Proposal, Status)> {
        let review = self.0.review(&proposal.case_id).await?;
        let refusal =
            review.signable_terms().map_or_else(|unmet| Some(unmet.to_string()), departure);
        let proposal = Proposal { refusal, ..proposal };

        let mut writer = self.0.write().await?;
        // Refusing a repeat must not overwrite the proposal that was held.
        if proposal.refusal.is_none() {
            writer.put(&proposal).await?;
        } else {
            writer.add(&proposal).await?;
        }
        let detail = json!({ "proposal": proposal.id, "refusal": proposal.refusal });
        writer.audit(Event::new(&proposal.by, "payment.proposed", &proposal.case_id, detail));
        writer.commit().await.map(|()| with_status(proposal, &review))
    }

    pub async fn status(&self, id: &str) -> Result<(Proposal, Status)> {
        let proposal: Option<Proposal> = self.0.read().await?.get(id).await?;
        let proposal = proposal.ok_or(Refusal::NotFound("proposal"))?;
        let review = self.0.review(&proposal.case_id).await?;
        Ok(with_status(proposal, &review))
    }
}

fn with_status(proposal: Proposal, review: &Review) -> (Proposal, Status) {
    let status = match review.step() {
        _ if proposal.refusal.is_some() => Status::Refused,
        Step::Decided => Status::Rejected,
        Step::Released => Status::Released,
        Step::Release => Status::Signed,
        _ => Status::Held,
    };
    (proposal, status)
}
