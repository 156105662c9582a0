//! Changing the supplier file: asking for a change, seconding it and turning it down.

use countersign_domain::{
    id::{ChangeId, SupplierId},
    supplier::Supplier,
};
use countersign_store::{random, records::Listing};
use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::json;

use super::{Human, Seen, callback::require_phone};
use crate::{
    cases::Correction,
    ledger::Writer,
    people::{Role, User},
    refusal::{Refusal, Result, require, stated},
    suppliers,
    suppliers::{Change, ChangeState, Detail, Edit, ImportReport, Seconding},
};

/// A supplier that a case brings, and that is not on file yet.
#[derive(Clone, Debug, Deserialize)]
pub struct Newcomer {
    pub name: String,
    /// The ERP's id for it. Without one, it gets a random one.
    #[serde(default)]
    pub id: String,
    /// The address that its invoices come from.
    #[serde(default)]
    pub email: String,
}

impl Human {
    /// With `commit` false it is a preview.
    pub async fn import_suppliers(
        &self,
        imported: &[Supplier],
        commit: bool,
    ) -> Result<ImportReport> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let report = suppliers::import(&mut writer, imported, &self.user.actor()).await?;
        if report.baseline {
            // Nobody checks a baseline, so it takes the role that could do most harm anyway.
            self.require(Role::Administrator)?;
        }
        if commit {
            writer.commit().await?;
        }
        Ok(report)
    }

    pub async fn request_change(
        &self,
        supplier_id: &SupplierId,
        edits: Vec<Edit>,
    ) -> Result<Change> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let supplier = writer.supplier(supplier_id).await?.ok_or(Refusal::NotFound("supplier"))?;
        let mut changed = supplier.clone();
        edits.iter().for_each(|edit| edit.apply(&mut changed));
        require(changed != supplier, "That changes nothing.")?;
        for edit in &edits {
            if let Edit::Add(Detail::Phone(number)) = edit {
                require_phone(number)?;
            }
            if let Edit::Add(Detail::Holder { account, .. }) = edit {
                require(changed.holds(account), "That account is not on this supplier’s file.")?;
            }
        }
        let change = Change::request(&supplier, edits, &self.user.actor(), writer.now());
        let change = change.file(&mut writer).await?;
        writer.commit().await?;
        Ok(change)
    }

    /// Files the newcomer with nothing verified, and asks for its accounts to be.
    pub async fn onboard(&self, seen: &Seen, newcomer: &Newcomer) -> Result<Change> {
        let (mut writer, review) = self.begin_as_seen(seen, Role::Reviewer).await?;
        let case_id = &seen.case_id;
        require(review.supplier.is_none(), "This case has a supplier on file already.")?;
        let id = SupplierId::from(match newcomer.id.trim() {
            "" => format!("S-{}", random::hex::<4>()),
            id => stated(id, "an id")?,
        });
        require(
            writer.supplier(&id).await?.is_none(),
            format!("A supplier has the id {id} already."),
        )?;

        let fields = &review.dossier.fields;
        let email = Some(newcomer.email.trim().to_lowercase()).filter(|email| email.contains('@'));
        let (bare, edits) = Edit::split_newcomer(&Supplier {
            id: id.clone(),
            name: stated(&newcomer.name, "the supplier's name")?,
            address: fields.supplier_address.as_ref().map(|address| address.value.clone()),
            tax_ids: fields.tax_id.iter().map(|tax_id| tax_id.value.clone()).collect(),
            emails: email.into_iter().collect(),
            accounts: review.particulars.shown_accounts.clone(),
            ..Supplier::default()
        });
        writer.save_suppliers(std::slice::from_ref(&bare)).await?;
        writer.audit(self.event("supplier.added", &id, json!({ "case": case_id })));
        self.amend(&mut writer, review, Correction::Supplier(id), "A new supplier.").await?;

        let change = Change::request(&bare, edits, &self.user.actor(), writer.now());
        let change =
            Change { case_id: Some(case_id.to_owned()), ..change }.file(&mut writer).await?;
        writer.commit().await?;
        Ok(change)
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
        let has_lapsed = change.state == ChangeState::AwaitingCallback
            && change.callbacks.iter().any(|call| call.lapsed);
        require(
            !has_lapsed,
            "The call has lapsed, because the caller's login has been disabled or reset since. Call the supplier again.",
        )?;
        let ready = change.state == ChangeState::AwaitingApproval;
        require(ready, "Only a change that a callback has confirmed can be approved.")?;
        let why = "The second person cannot be whoever asked or called, or a login with a creator in common.";
        let authors = User::all_named(&mut writer, &change.authors()).await?;
        let single_approver = self.stand_apart(&authors, why)?;

        let cooling_off =
            SignedDuration::from_hours(self.ledger.settings.people.cooling_off_hours.into());
        let (by, at) = (self.user.name.clone(), writer.now());
        let seconding = Seconding { by, at, effective_at: at + cooling_off, single_approver };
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
        let change = as_seen(&mut writer, change_id, digest).await?;
        require(change.is_open(), "This change is decided already.")?;
        let reason = stated(reason, "a reason")?;
        self.stop_changes(&mut writer, &change.supplier_id, |it| it.id == change.id, &reason)
            .await?;
        writer.commit().await
    }

    pub(super) async fn stop_changes(
        &self,
        writer: &mut Writer,
        supplier_id: &SupplierId,
        is_concerned: impl Fn(&Change) -> bool,
        reason: &str,
    ) -> Result<()> {
        for change in writer.list::<Change>(Listing::about(supplier_id)).await? {
            if change.is_open() && is_concerned(&change) {
                let detail = json!({ "change": change.id, "reason": reason });
                writer.audit(self.event("change.rejected", supplier_id, detail));
                writer.put(&Change { state: ChangeState::Rejected, ..change }).await?;
            }
        }
        Ok(())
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
