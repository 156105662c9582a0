//! Working on a case together: handing it over, commenting, and asking whether the goods came.
//! An entry's `notify` is the address to which the outbox sends word of it.

use serde_json::{Value, json};

use super::{Human, Seen};
use crate::{
    cases::{Enquiry, Review},
    ledger::Writer,
    people::{Role, User},
    refusal::{Refusal, Result, require, stated},
};

impl Human {
    /// `None` hands it back to the whole team.
    pub async fn assign(&self, seen: &Seen, to: Option<&str>) -> Result<()> {
        let (mut writer, mut review) = self.begin_as_seen(seen, Role::Reviewer).await?;
        review.require_undecided()?;
        if review.casework.assignee.as_deref() == to {
            return Ok(());
        }
        let notify = match to {
            Some(name) => colleague(&mut writer, &review, name, Role::Reviewer).await?.email,
            None => None,
        };
        review.casework.assignee = to.map(str::to_owned);
        let notify = notify.filter(|_| to != Some(&self.user.name));
        self.note(writer, review, "case.assigned", json!({ "to": to, "notify": notify })).await
    }

    /// It goes in the log, from which nobody can take it.
    pub async fn comment(&self, seen: &Seen, words: &str) -> Result<()> {
        let mut writer = self.begin_on([&seen.case_id], Role::Viewer).await?;
        self.review_in(&mut writer, &seen.case_id).await?;
        let detail = json!({ "reason": stated(words, "your comment")? });
        writer.audit(self.event("case.commented", &seen.case_id, detail));
        writer.commit().await
    }

    /// Holds the case until they say yes.
    pub async fn ask_about_goods(&self, seen: &Seen, of: &str, note: &str) -> Result<()> {
        let (mut writer, mut review) = self.begin_as_seen(seen, Role::Reviewer).await?;
        review.require_undecided()?;
        let User { name: of, email, .. } =
            colleague(&mut writer, &review, of, Role::Viewer).await?;
        require(of != self.user.name, "Ask someone other than yourself.")?;
        let note = optional(note)?;
        let detail = json!({ "of": of, "reason": note, "notify": email });
        review.casework.enquiries.push(Enquiry {
            by: self.user.name.clone(),
            of,
            note,
            answer: None,
        });
        self.note(writer, review, "goods.asked", detail).await
    }

    pub async fn say_whether_goods_came(&self, seen: &Seen, came: bool, note: &str) -> Result<()> {
        let (mut writer, mut review) = self.begin_as_seen(seen, Role::Viewer).await?;
        review.require_undecided()?;
        let note = if came { optional(note)? } else { stated(note, "a note on what is missing")? };
        let enquiry = review.casework.enquiries.last_mut();
        let enquiry = enquiry.filter(|it| it.answer.is_none() && it.of == self.user.name);
        let enquiry = enquiry
            .ok_or_else(|| Refusal::Conflict("No question on this case waits for you.".into()))?;
        let asker = User::named(&mut writer, &enquiry.by).await?;
        let detail = json!({ "came": came, "reason": note, "notify": asker.email.filter(|_| !asker.disabled) });
        enquiry.answer = Some(self.entered(&writer, came, note));
        self.note(writer, review, "goods.answered", detail).await
    }

    async fn note(
        &self,
        mut writer: Writer,
        Review { mut casework, .. }: Review,
        action: &str,
        detail: Value,
    ) -> Result<()> {
        writer.audit(self.event(action, &casework.case_id, detail));
        casework.save(&mut writer).await?;
        writer.restage(&casework.case_id).await?;
        writer.commit().await
    }
}

async fn colleague(writer: &mut Writer, review: &Review, name: &str, role: Role) -> Result<User> {
    let user = User::named(writer, name).await?;
    let is_able =
        !user.disabled && user.role >= role && user.acts_for(review.dues.company.as_ref());
    require(is_able, format!("{name} cannot work on this case. Choose someone else."))
        .map(|()| user)
}

fn optional(note: &str) -> Result<String> {
    if note.trim().is_empty() { Ok(String::new()) } else { stated(note, "a note") }
}
