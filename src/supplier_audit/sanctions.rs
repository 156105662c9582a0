//! Screens every record against the configured sanctions lists, by the rule that screens a case.

use countersign_agents::public_record::Screened;
use countersign_domain::{record::Receipts, supplier::Supplier};
use countersign_lookups::{Config, LookUp, Lookups};

use super::{Audit, Concern};

impl Audit {
    pub(super) async fn screen(&mut self, suppliers: &[Supplier], config: &Config) {
        let gaps =
            self.find_listed(suppliers, config).await.unwrap_or_else(|why| vec![why.to_string()]);
        self.not_checked.extend(gaps.iter().map(|why| format!("Sanctions: {why}.")));
    }

    /// Returns why any list could not be searched, which is the same for every supplier.
    async fn find_listed(
        &mut self,
        suppliers: &[Supplier],
        config: &Config,
    ) -> anyhow::Result<Vec<String>> {
        let (lists, mut gaps) = (Lookups::open_sanctions(config).await?, Vec::new());
        for supplier in suppliers {
            let screened = Screened::of(supplier);
            let screening = lists.look_up(&screened.question(), &mut Receipts::default()).await?;
            for text in screening.candidates.iter().filter_map(|it| screened.matches(&it.value)) {
                self.report(Concern::Sanctions, &[supplier], text);
            }
            gaps = screening.gaps;
            // The lists are in memory, so nothing else here would let other requests run.
            tokio::task::yield_now().await;
        }
        Ok(gaps)
    }
}
