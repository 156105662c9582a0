//! Putting a verified change into effect, once its cooling-off period is over.

use countersign_domain::supplier::{Stamp, Supplier};
use countersign_store::{
    audit::{Event, SYSTEM},
    records::Listing,
};
use serde_json::json;

use super::{Change, ChangeState, Detail, Edit, Merger, Restriction, lapse_open_changes};
use crate::{
    ledger::{Ledger, Writer},
    refusal::{Refusal, Result},
};

pub(crate) async fn apply_due_changes(ledger: &Ledger) -> Result<()> {
    let cooling = Listing::in_state(ChangeState::CoolingOff.name());
    let waiting: Vec<Change> = ledger.read().await?.list(cooling).await?;
    if !waiting.iter().any(|change| change.is_due(ledger.clock().now())) {
        return Ok(());
    }
    let mut writer = ledger.write().await?;
    for listed in writer.list::<Change>(cooling).await?.into_iter().rev() {
        // One before it may have made it lapse.
        if let Some(change) = writer.get::<Change>(&listed.id).await? {
            change.apply_if_due(&mut writer).await?;
        }
    }
    writer.commit().await
}

/// Saves one record, and brings the changes that wait into step with it.
pub(crate) async fn revise(writer: &mut Writer, supplier: &Supplier) -> Result<()> {
    writer.save_suppliers(std::slice::from_ref(supplier)).await?;
    lapse_open_changes(writer).await?;
    for mut change in Change::open(writer, Some(&supplier.id)).await? {
        if change.edits.iter().all(|edit| edit.is_met_by(supplier)) && !change.edits.is_empty() {
            change.lapse(writer, "The record says this already.").await?;
        } else if change.state == ChangeState::AwaitingCallback {
            // A number that was taken off the file may be a fraudster's by now.
            change.phones_on_file.retain(|phone| supplier.phones.contains(phone));
            if change.phones_on_file.is_empty() {
                change.phones_on_file.clone_from(&supplier.phones);
            }
            change.accounts_on_file.clone_from(&supplier.accounts);
            writer.put(&change).await?;
        }
    }
    Ok(())
}

impl Change {
    fn is_due(&self, now: jiff::Timestamp) -> bool {
        self.state == ChangeState::CoolingOff
            && self.seconding.as_ref().is_some_and(|seconding| seconding.effective_at <= now)
    }

    pub(crate) async fn apply_if_due(mut self, writer: &mut Writer) -> Result<Self> {
        self.lapse_if_unbacked(writer).await?;
        if self.is_due(writer.now())
            && let Some(supplier) = self.apply(writer).await?
        {
            revise(writer, &supplier).await?;
        }
        Ok(self)
    }

    /// Returns the changed record, for the caller to save.
    pub(super) async fn apply(&mut self, writer: &mut Writer) -> Result<Option<Supplier>> {
        let Some(mut supplier) = writer.supplier(&self.supplier_id).await? else { return Ok(None) };
        self.state = ChangeState::Applied;
        writer.put(self).await?;
        let detail = json!({ "change": self.id, "edits": self.edits });
        writer.audit(Event::new(SYSTEM, "change.applied", &self.supplier_id, detail));
        for edit in &self.edits {
            self.make(edit, writer, &mut supplier).await?;
        }
        Ok(Some(supplier))
    }

    async fn make(&self, edit: &Edit, writer: &mut Writer, supplier: &mut Supplier) -> Result<()> {
        match edit {
            Edit::Add(detail) => detail.clone().add_to(supplier),
            Edit::Remove(detail) => {
                let reason = "The supplier confirmed that it is replaced.".into();
                let stamp = Stamp { by: self.requested_by.clone(), at: writer.now(), reason };
                match detail {
                    Detail::Account(account) if supplier.holds(account) => {
                        Restriction::Retire(account.clone())
                            .impose(writer, supplier, &stamp)
                            .await?;
                    }
                    _ => detail.take_from(supplier, &stamp),
                }
            }
            Edit::Unblock => (supplier.blocked, supplier.blocked_by) = (false, None),
            Edit::Merge(merger) => merge(merger, writer, supplier).await?,
        }
        Ok(())
    }
}

async fn merge(merger: &Merger, writer: &mut Writer, kept: &mut Supplier) -> Result<()> {
    let other = merger.other(writer, &kept.id).await?.ok_or(Refusal::Changed("supplier"))?;
    // Each was asked of one record, and would now act on both.
    let mut overtaken = Change::open(writer, Some(&kept.id)).await?;
    overtaken.retain(|change| {
        other.blocked && change.has(&Edit::Unblock)
            || other.retired.iter().any(|retired| change.adds(&retired.account))
    });
    overtaken.extend(Change::open(writer, Some(&other.id)).await?);
    for mut change in overtaken {
        change
            .lapse(writer, "Its record has been merged. Ask again if it is still wanted.")
            .await?;
    }
    merger.absorb(kept, &other, writer.now());
    writer.delist_supplier(&other.id).await?;
    writer.carry_over(&other.id, kept).await?;
    writer.audit(Event::new(SYSTEM, "supplier.merged", &other.id, json!({ "into": kept.id })));
    Ok(())
}
