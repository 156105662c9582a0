//! What the ledger does as time passes. A worker does none of it, since all of it takes the key.

use crate::{
    ledger::{Affected, Ledger},
    refusal::Result,
    suppliers,
};

impl Ledger {
    /// Takes in what workers have done, and puts supplier changes into effect when they are due.
    pub async fn catch_up(&self) -> Result<()> {
        // Each is tried, whether or not the one before it failed.
        let signed = self.store().chain_pending().await;
        let applied = suppliers::apply_due_changes(self).await;
        self.admit_waiting().await.and(applied).and(signed.map_err(Into::into))
    }

    /// A rule on the day's total stops applying at midnight, with no act to notice it.
    pub async fn restage_signed(&self) -> Result<()> {
        self.follow([Affected::Signed(None)].into()).await
    }
}
