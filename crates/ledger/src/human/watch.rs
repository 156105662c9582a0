//! Beginning a watch when a fraud is confirmed, and ending it.

use countersign_domain::{
    id::WatchId,
    watch::{Cause, Ending, Traces, Watch},
};
use countersign_store::random;
use serde_json::json;

use super::Human;
use crate::{
    cases::Review,
    ledger::{Affected, Writer},
    people::Role,
    refusal::{Refusal, Result, stated},
    suppliers::{Change, ChangeState},
};

impl Human {
    /// Its accounts and domains stay known.
    pub async fn end_watch(&self, id: &WatchId, reason: &str) -> Result<()> {
        let mut writer = self.begin(Role::Approver).await?;
        let watch = writer.watch(id).await?.ok_or(Refusal::NotFound("watch"))?;
        if watch.ending.is_some() {
            return Err(Refusal::Changed("watch"));
        }
        let reason = stated(reason, "how you know that their mail is safe again")?;
        writer.audit(self.event("watch.ended", id, json!({ "reason": reason })));
        let ending = Some(Ending { by: self.user.name.clone(), at: writer.now(), reason });
        writer.save_watch(&Watch { ending, ..watch }).await?;
        writer.affects(Affected::Undecided(None));
        writer.commit().await
    }

    pub(super) async fn watch_after_denial(
        &self,
        writer: &mut Writer,
        denied: &Change,
    ) -> Result<()> {
        let of_case = match &denied.case_id {
            Some(case_id) => writer.review(case_id).await?.traces(),
            None => Traces::default(),
        };
        let watch = Watch {
            id: random::hex::<8>().into(),
            since: writer.now(),
            cause: Cause::DeniedCallback,
            case: denied.case_id.clone(),
            supplier_name: Some(denied.supplier_name.clone()),
            traces: Traces {
                supplier_id: Some(denied.supplier_id.clone()),
                accounts: denied.new_accounts().cloned().collect(),
                ..of_case
            },
            ending: None,
        };
        self.begin_watch(writer, &watch).await
    }

    /// A denied callback may have begun one for this case already.
    pub(super) async fn watch_after_fraud(
        &self,
        writer: &mut Writer,
        review: &Review,
    ) -> Result<()> {
        let watch = Watch {
            id: random::hex::<8>().into(),
            since: writer.now(),
            cause: Cause::Fraud,
            case: Some(review.case_id().clone()),
            supplier_name: review.supplier.as_ref().map(|supplier| supplier.name.clone()),
            traces: review.traces(),
            ending: None,
        };
        let has_one = review.watches.iter().any(|it| it.case == watch.case && it.ending.is_none());
        if has_one || watch.traces == Traces::default() {
            return Ok(());
        }
        self.begin_watch(writer, &watch).await
    }

    /// To open the case again is to say that it was no fraud. A supplier's denial stands.
    pub(super) async fn withdraw_watch(&self, writer: &mut Writer, review: &Review) -> Result<()> {
        let is_its =
            |it: &&Watch| it.cause == Cause::Fraud && it.case.as_ref() == Some(review.case_id());
        for watch in review.watches.iter().filter(is_its) {
            writer.remove_watch(&watch.id).await?;
            writer.audit(self.event("watch.withdrawn", &watch.id, json!({ "case": watch.case })));
            writer.affects(Affected::Undecided(None));
        }
        Ok(())
    }

    async fn begin_watch(&self, writer: &mut Writer, watch: &Watch) -> Result<()> {
        writer.save_watch(watch).await?;
        writer.audit(self.event("watch.begun", &watch.id, json!(watch)));
        // The mailbox or the account may have been used in any supplier's name.
        writer.affects(Affected::Undecided(None));
        let why = format!("Its account is known from a fraud: {}.", watch.cause.phrase());
        for mut change in Change::open(writer, None).await? {
            if watch.traces.accounts.iter().any(|account| change.adds(account)) {
                let stamp = self.stamp(writer, &why);
                change.end(writer, ChangeState::Rejected, stamp).await?;
            }
        }
        Ok(())
    }
}
