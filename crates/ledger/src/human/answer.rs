//! Answering a hold with a reason, where no act can settle it.

use serde_json::json;

use super::{Human, Seen};
use crate::{
    cases::{Answer, Casework, Hold},
    ledger::Writer,
    people::Role,
    refusal::{Refusal, Result, require, stated},
};

impl Human {
    /// For a number that is paid already this is the exception, and takes an approver.
    pub async fn answer(&self, seen: &Seen, hold_id: &str, reason: &str) -> Result<()> {
        let (mut writer, mut review) = self.begin_as_seen(seen, Role::Reviewer).await?;
        review.require_undecided()?;
        let hold = review.assessment.open_holds().find(|hold| hold.id == hold_id);
        let hold = hold.ok_or(Refusal::Changed("case"))?;
        if hold.needs_exception() {
            self.require(Role::Approver)?;
        } else {
            require(
                hold.needs_reason(),
                format!("Giving a reason is not enough for this. {}", hold.advice()),
            )?;
        }
        self.enter_answer(&mut writer, &mut review.casework, hold, stated(reason, "a reason")?);
        review.casework.save(&mut writer).await?;
        writer.restage(&seen.case_id).await?;
        writer.commit().await
    }

    pub(super) fn enter_answer(
        &self,
        writer: &mut Writer,
        casework: &mut Casework,
        hold: &Hold,
        reason: String,
    ) {
        let answer = Answer { signal: hold.signal.clone(), text: hold.text.clone() };
        let detail = json!({ "hold": answer, "reason": reason });
        writer.audit(self.event("case.answered", &casework.case_id, detail));
        casework.answers.push(self.entered(writer, answer, reason));
    }
}
