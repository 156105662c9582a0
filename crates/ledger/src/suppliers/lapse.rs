//! A login that is disabled or reset may have been in other hands. So a change that is not yet in
//! effect goes back to before that person's call or approval. A merge lapses for good if either of
//! its records changes.

use countersign_domain::supplier::Stamp;
use countersign_store::audit::{Event, SYSTEM};
use serde_json::json;

use super::{CallbackOutcome, Change, ChangeState, Detail, Edit, NumberSource};
use crate::{ledger::Writer, people::User, refusal::Result};

pub(crate) async fn lapse_open_changes(writer: &mut Writer) -> Result<()> {
    for mut change in Change::open(writer, None).await? {
        change.lapse_if_unbacked(writer).await?;
    }
    Ok(())
}

impl Change {
    pub(crate) async fn lapse(&mut self, writer: &mut Writer, why: &str) -> Result<()> {
        let stamp = Stamp { by: SYSTEM.into(), at: writer.now(), reason: why.into() };
        Ok(self.end(writer, ChangeState::Lapsed, stamp).await?)
    }

    /// Returns what has lapsed and why, as a sentence, if anything has.
    pub(crate) async fn lapse_if_unbacked(
        &mut self,
        writer: &mut Writer,
    ) -> Result<Option<String>> {
        if !self.is_open() {
            return Ok(None);
        }
        if let Some(merger) = self.merger()
            && let Some(why) = merger.obstacle(writer, &self.supplier_id).await?
        {
            return self.lapse(writer, &why).await.map(|()| Some(why));
        }
        let lapsed = match self.void_call(writer).await? {
            None => self.void_approval(writer).await?,
            call => call,
        };
        if let Some(why) = &lapsed {
            writer.put(self).await?;
            let detail = json!({ "change": self.id, "reason": why });
            writer.audit(Event::new(SYSTEM, "change.lapsed", &self.supplier_id, detail));
        }
        Ok(lapsed)
    }

    async fn void_call(&mut self, writer: &mut Writer) -> Result<Option<String>> {
        let mut calls = self.callbacks.iter_mut();
        let Some(call) = calls.find(|it| it.outcome == CallbackOutcome::Confirmed && !it.lapsed)
        else {
            return Ok(None);
        };
        if User::named(writer, &call.caller).await?.has_stood_since(call.at) {
            return Ok(None);
        }
        call.lapsed = true;
        if call.number_source != NumberSource::OnFile {
            self.edits.retain(|edit| *edit != Edit::Add(Detail::Phone(call.number.clone())));
        }
        (self.state, self.seconding) = (ChangeState::AwaitingCallback, None);
        let caller = &call.caller;
        Ok(Some(format!(
            "The call by {caller} has lapsed, because that login has been disabled or reset since. Call the supplier again."
        )))
    }

    async fn void_approval(&mut self, writer: &mut Writer) -> Result<Option<String>> {
        let Some(seconding) = &self.seconding else { return Ok(None) };
        let approver = User::named(writer, &seconding.by).await?;
        if approver.stands_by(
            seconding.at,
            seconding.passkey.as_ref(),
            &writer.ledger.settings.people,
        ) {
            return Ok(None);
        }
        (self.state, self.seconding) = (ChangeState::AwaitingApproval, None);
        let name = approver.name;
        Ok(Some(format!(
            "The approval by {name} has lapsed, because that login has been disabled, reset or changed since, or the approval lacks a passkey. The change must be approved again."
        )))
    }
}
