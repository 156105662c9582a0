//! Putting a verified change into effect, once its cooling-off period is over.

use countersign_domain::supplier::Supplier;
use countersign_store::{
    audit::{Event, SYSTEM},
    records::Listing,
};
use serde_json::json;

use super::{Change, ChangeState};
use crate::{
    ledger::{Ledger, Writer},
    refusal::Result,
};

pub(crate) async fn apply_due_changes(ledger: &Ledger) -> Result<()> {
    let cooling = Listing::in_state(ChangeState::CoolingOff.name());
    let waiting: Vec<Change> = ledger.read().await?.list(cooling).await?;
    if !waiting.iter().any(|change| change.is_due(ledger.clock().now())) {
        return Ok(());
    }
    let mut writer = ledger.write().await?;
    for change in writer.list::<Change>(cooling).await?.into_iter().rev() {
        change.apply_if_due(&mut writer).await?;
    }
    writer.commit().await
}

/// A number that was taken off the file may be a fraudster's by now, so no waiting change keeps it.
async fn drop_old_numbers(writer: &mut Writer, supplier: &Supplier) -> Result<()> {
    for mut change in writer.list::<Change>(Listing::about(&supplier.id)).await? {
        if change.state == ChangeState::AwaitingCallback {
            change.phones_on_file.retain(|phone| supplier.phones.contains(phone));
            if change.phones_on_file.is_empty() {
                change.phones_on_file.clone_from(&supplier.phones);
            }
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
            && let Some(mut supplier) = writer.supplier(&self.supplier_id).await?
        {
            self.edits.iter().for_each(|edit| edit.apply(&mut supplier));
            writer.save_suppliers(std::slice::from_ref(&supplier)).await?;
            drop_old_numbers(writer, &supplier).await?;
            self.state = ChangeState::Applied;
            writer.put(&self).await?;
            let detail = json!({ "change": self.id, "edits": self.edits });
            writer.audit(Event::new(SYSTEM, "change.applied", &self.supplier_id, detail));
        }
        Ok(self)
    }
}
