//! Senders whose mail is closed unseen, as long as no money is at stake in it.

use countersign_domain::signal::{Level, domain_sentinel::YOUNG_DOMAIN};
use countersign_store::{
    audit::{Event, SYSTEM},
    cases::Stage,
    records::Attested,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Casework, Decision, Entered, Review, Step};
use crate::{ledger::Writer, people::User, refusal::Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Muted {
    pub sender: String,
    pub reason: String,
    pub by: String,
    pub at: Timestamp,
}

impl Attested for Muted {
    const KIND: &'static str = "muted";

    fn id(&self) -> String {
        self.sender.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }
}

impl Review {
    /// Its sender, if the mail has no bill or account, and nothing that could be about paying. Any
    /// hold may be for a part that was not read, so only one on the sender's young domain is passed.
    pub fn sender_to_mute(&self) -> Option<&str> {
        let is_idle = self.step() == Step::NotAnInvoice
            && self.particulars.shown_accounts.is_empty()
            && self.assessment.level < Level::High
            && self.assessment.holds.iter().all(|hold| hold.signal == YOUNG_DOMAIN.name);
        self.sender().filter(|_| is_idle)
    }

    /// For a case that has just come. The rule lapses with the login that made it.
    /// Returns whether it was closed.
    pub(crate) async fn close_if_muted(&self, writer: &mut Writer) -> Result<bool> {
        let waits = self.stage() == Stage::Open || self.is_unseen();
        let Some(sender) = self.sender_to_mute().filter(|_| waits) else { return Ok(false) };
        let Some(Muted { reason, by, at, .. }) = writer.get(sender).await? else {
            return Ok(false);
        };
        let stands = User::named(writer, &by).await?.has_stood_since(at);
        if stands {
            let detail = json!({ "rule_of": by, "reason": reason });
            writer.audit(Event::new(SYSTEM, "case.closed_by_rule", self.case_id(), detail));
            let reason = format!("Always for this sender: {reason}");
            let decision = Entered { what: Decision::NothingToPay, reason, by, at: writer.now() };
            Casework { decision: Some(decision), ..self.casework.clone() }.save(writer).await?;
        }
        Ok(stands)
    }
}
