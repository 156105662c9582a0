//! Answering a hold with a reason, where no act can settle it.

use serde_json::json;

use super::{Human, Seen};
use crate::{
    cases::{Answer, Entered, Hold, Signable, Terms},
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
        let answer = self.enter_answer::<Terms>(
            &mut writer,
            &seen.case_id,
            hold,
            stated(reason, "a reason")?,
        );
        review.casework.answers.push(answer);
        review.casework.save(&mut writer).await?;
        writer.restage(&seen.case_id).await?;
        writer.commit().await
    }

    pub(super) fn enter_answer<T: Signable>(
        &self,
        writer: &mut Writer,
        subject: &str,
        hold: &Hold,
        reason: String,
    ) -> Entered<Answer> {
        let answer = Answer { signal: hold.signal.clone(), text: hold.text.clone() };
        let detail = json!({ "hold": answer, "reason": reason });
        writer.audit(self.event(&format!("{}.answered", T::OF), subject, detail));
        self.entered(writer, answer, reason)
    }
}
