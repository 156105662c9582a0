//! An audit of the supplier file, since its baseline is trusted as it comes. It changes nothing.

mod concern;
mod history;
mod records;
mod sanctions;

use countersign_domain::{id::SupplierId, supplier::Supplier};
use countersign_ledger::Ledger;
use serde::Serialize;

pub(crate) use self::concern::Concern;

#[derive(Default, Serialize)]
pub(crate) struct Audit {
    pub(crate) suppliers: usize,
    /// The gravest concerns first.
    pub(crate) findings: Vec<Finding>,
    /// What could not be looked into, and why.
    pub(crate) not_checked: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) concern: Concern,
    pub(crate) suppliers: Vec<SupplierId>,
    pub(crate) text: String,
}

impl Audit {
    pub(crate) async fn of(
        ledger: &Ledger,
        lookups: &countersign_lookups::Config,
    ) -> anyhow::Result<Self> {
        let mut reader = ledger.read().await?;
        let suppliers = reader.suppliers("", None, i64::MAX).await?;
        let mut audit = Self { suppliers: suppliers.len(), ..Self::default() };
        let namesakes = audit.find_namesakes(&mut reader, &suppliers).await?;
        audit.search_history(&mut reader, &suppliers, &namesakes, ledger.clock().today()).await?;
        drop(reader);
        audit.find_shared_accounts(&suppliers);
        suppliers.iter().filter(|it| !it.blocked).for_each(|it| audit.look_over(it));
        audit.screen(&suppliers, lookups).await;
        audit.findings.sort_by_key(|finding| finding.concern);
        Ok(audit)
    }

    pub(crate) fn by_concern(&self) -> Vec<(Concern, &[Finding])> {
        let groups = self.findings.chunk_by(|one, other| one.concern == other.concern);
        groups.map(|findings| (findings[0].concern, findings)).collect()
    }

    fn report(&mut self, concern: Concern, suppliers: &[&Supplier], text: String) {
        let suppliers = suppliers.iter().map(|supplier| supplier.id.clone()).collect();
        self.findings.push(Finding { concern, suppliers, text });
    }
}
