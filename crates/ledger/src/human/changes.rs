//! Changing the supplier file: asking for a change, seconding it and turning it down.

use countersign_domain::id::{ChangeId, SupplierId};
use jiff::SignedDuration;
use serde_json::json;

use super::Human;
use crate::{
    cases::Review,
    ledger::Writer,
    people::{Act, Role, User},
    refusal::{Refusal, Result, require, stated},
    suppliers,
    suppliers::{Change, ChangeState, Detail, Edit, Merger, Seconding},
};

impl Human {
    pub async fn request_change(
        &self,
        supplier_id: &SupplierId,
        mut edits: Vec<Edit>,
    ) -> Result<Change> {
        let (mut writer, supplier) = self.begin_on_supplier(supplier_id).await?;
        edits.retain(|edit| !edit.is_met_by(&supplier));
        require(!edits.is_empty(), "That changes nothing.")?;
        let change = Change::request(&supplier, edits, &self.user.actor(), writer.now());
        for edit in &change.edits {
            match edit {
                Edit::Add(Detail::Holder { account, .. }) => require(
                    supplier.holds(account) || change.adds(account),
                    "That account is not on this supplier’s file.",
                ),
                Edit::Add(detail) => detail.vet(),
                Edit::Merge(_) => Err(Refusal::Invalid(
                    "Ask for the merge on its own, without other changes.".into(),
                )),
                Edit::Remove(_) | Edit::Unblock => Ok(()),
            }?;
        }
        let change = change.file(&mut writer).await?;
        writer.commit().await.map(|()| change)
    }

    /// Asks for the record with `other_id` to become a part of this one.
    pub async fn request_merge(
        &self,
        kept_id: &SupplierId,
        other_id: &SupplierId,
    ) -> Result<Change> {
        let (mut writer, kept) = self.begin_on_supplier(kept_id).await?;
        let unknown = || Refusal::Invalid(format!("No supplier on file has the id {other_id}."));
        let other = writer.supplier(other_id).await?.ok_or_else(unknown)?;
        require(
            other.id != kept.id,
            "That is this supplier’s own id. Give the id of the other record.",
        )?;
        let merger = Merger::of(&kept, &other);
        if let Some(why) = merger.obstacle(&mut writer, kept_id).await? {
            return Err(Refusal::Conflict(why));
        }
        let edits = vec![Edit::Merge(merger)];
        let differ = suppliers::have_other_tax_ids(&kept, &other);
        let change = Change {
            phones_on_file: Merger::phones_to_call(&mut writer, &kept, &other).await?,
            cautions: Vec::from_iter(differ.then(|| "Their tax numbers differ.".into())),
            ..Change::request(&kept, edits, &self.user.actor(), writer.now())
        };
        let change = change.file(&mut writer).await?;
        writer.commit().await.map(|()| change)
    }

    pub async fn second_change(
        &self,
        change_id: &ChangeId,
        digest: Option<&str>,
    ) -> Result<Change> {
        let mut writer = self.begin(Role::Approver).await?;
        let mut change = as_seen(&mut writer, change_id, digest).await?;
        if let Some(lapsed) = change.lapse_if_unbacked(&mut writer).await? {
            writer.commit().await?;
            return Err(Refusal::Conflict(lapsed));
        }
        change.require_open()?;
        let has_lapsed = change.state == ChangeState::AwaitingCallback
            && change.callbacks.iter().any(|call| call.lapsed);
        require(
            !has_lapsed,
            "The call has lapsed, because the caller's login has been disabled or reset since. Call the supplier again.",
        )?;
        let ready = change.state == ChangeState::AwaitingApproval;
        require(ready, "Only a change that a callback has confirmed can be approved.")?;
        let why = "The second person cannot be whoever asked or called.";
        let authors = User::all_named(&mut writer, &change.authors()).await?;
        let single_approver = self.stand_apart(&authors, why)?;

        let cooling_off =
            SignedDuration::from_hours(self.ledger.settings.people.cooling_off_hours.into());
        let (by, at) = (self.user.name.clone(), writer.now());
        let proof = self.proof(&mut writer, Act::ApproveChange, vec![change.substance()]).await?;
        let seconding = Seconding {
            by,
            at,
            effective_at: at + cooling_off,
            single_approver,
            passkey: proof.given(),
        };
        proof.require()?;
        let detail = json!({ "change": change.id, "seconding": seconding });
        writer.audit(self.event("change.seconded", &change.supplier_id, detail));
        (change.seconding, change.state) = (Some(seconding), ChangeState::CoolingOff);
        writer.put(&change).await?;
        let change = change.apply_if_due(&mut writer).await?;
        writer.commit().await?;
        Ok(change)
    }

    /// Anyone who reviews can stop a change, up to the end of its cooling-off period.
    pub async fn reject_change(
        &self,
        change_id: &ChangeId,
        digest: Option<&str>,
        reason: &str,
    ) -> Result<()> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let mut change = as_seen(&mut writer, change_id, digest).await?;
        change.require_open()?;
        let stamp = self.stamp(&writer, &stated(reason, "a reason")?);
        change.end(&mut writer, ChangeState::Rejected, stamp).await?;
        writer.commit().await
    }

    /// A fraud that is found while its account cools off must not end up verified. A change that
    /// came with another case may still be true, so its second person decides, knowing of this.
    pub(super) async fn reject_changes_of(
        &self,
        writer: &mut Writer,
        rejected: &Review,
        reason: &str,
    ) -> Result<()> {
        for listed in rejected.changes.iter().filter(|change| change.is_open()) {
            let (mut change, stamp) = (listed.clone(), self.stamp(writer, reason));
            if change.case_id.as_ref() == Some(rejected.case_id()) {
                change.end(writer, ChangeState::Rejected, stamp).await?;
                continue;
            }
            let (name, by) = (rejected.name(), &self.user.name);
            change
                .cautions
                .push(format!("{name} showed this account, and {by} rejected it: “{reason}”"));
            if change.seconding.take().is_some() {
                change.state = ChangeState::AwaitingApproval;
                let detail = json!({ "change": change.id, "reason": reason });
                writer.audit(self.event("change.lapsed", &change.supplier_id, detail));
            }
            writer.put(&change).await?;
        }
        Ok(())
    }
}

impl Change {
    pub(super) fn require_open(&self) -> Result<()> {
        let why = self.ending.as_ref().map_or("", |ending| &ending.reason);
        require(self.is_open(), format!("This change is decided already. {why}").trim_end())
    }
}

/// The change, unless it has changed since the person saw it with this digest.
pub(super) async fn as_seen(
    writer: &mut Writer,
    change_id: &ChangeId,
    digest: Option<&str>,
) -> Result<Change> {
    let change: Change = writer.get(change_id).await?.ok_or(Refusal::NotFound("change"))?;
    if digest.is_some_and(|seen| seen != change.digest()) {
        return Err(Refusal::Changed("change"));
    }
    Ok(change)
}
