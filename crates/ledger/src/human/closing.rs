//! Closing several cases at once, and all further idle mail of their senders.

use std::collections::BTreeSet;

use countersign_domain::{id::CaseId, signal::Level};
use serde_json::json;

use super::Human;
use crate::{
    cases::{Decision, Muted, Review, Step},
    people::Role,
    refusal::{Refusal, Result, require, stated},
};

impl Human {
    /// Each comes with the digest of its line or its state, as the person saw it. All are closed,
    /// or none.
    pub async fn close_cases(
        &self,
        shown: &[(CaseId, String)],
        reason: &str,
        always: bool,
    ) -> Result<()> {
        let reason = stated(reason, "a reason")?;
        let case_ids: BTreeSet<_> = shown.iter().map(|(id, _)| id.clone()).collect();
        let mut writer = self.begin_on(&case_ids, Role::Reviewer).await?;
        // Closing one case can change another's line, so all are compared before any is closed.
        for (case_id, digest) in shown {
            let review = self.review_in(&mut writer, case_id).await?;
            review
                .require_closable(digest, always)
                .map_err(|refusal| refusal.about(&review.name()))?;
        }
        for case_id in &case_ids {
            let review = writer.review(case_id).await?;
            if let Some(sender) = review.sender_to_mute().filter(|_| always) {
                let (by, at) = (self.user.name.clone(), writer.now());
                writer
                    .put(&Muted { sender: sender.to_owned(), reason: reason.clone(), by, at })
                    .await?;
                writer.audit(self.event("sender.muted", case_id, json!({ "sender": sender })));
            }
            self.record_decision(&mut writer, review, Some(Decision::NothingToPay), reason.clone())
                .await?;
        }
        writer.commit().await
    }

    pub async fn unmute(&self, sender: &str) -> Result<()> {
        let mut writer = self.begin(Role::Reviewer).await?;
        if writer.remove::<Muted>(sender).await? {
            writer.audit(self.event("sender.unmuted", "", json!({ "sender": sender })));
        }
        writer.commit().await
    }
}

impl Review {
    fn require_closable(&self, seen: &str, always: bool) -> Result<()> {
        self.require_undecided()?;
        if seen != self.line().digest() && seen != self.state() {
            return Err(Refusal::Changed("case"));
        }
        let why = "It may be a fraud. Open it, and reject or close it there.";
        require(self.assessment.level < Level::High && self.step() != Step::ChangeRejected, why)?;
        require(self.signatures.is_empty(), "Someone has signed it. Open it, and close it there.")?;
        let why = "It may be about money. Untick it, or untick “Always”.";
        require(!always || self.sender_to_mute().is_some(), why)
    }
}
