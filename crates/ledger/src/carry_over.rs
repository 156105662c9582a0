//! What a merge moves from the record that goes to the one that stays. Dossiers, signatures and the
//! ERP's bills never change, so they keep the old id, and are found under the record's other ids.

use countersign_domain::{id::SupplierId, supplier::Supplier, watch::Traces};
use countersign_store::{Result, records::Listing};

use crate::{
    ledger::{Affected, Writer},
    payables::Payable,
    suppliers::Change,
};

impl Writer {
    pub(crate) async fn carry_over(&mut self, from: &SupplierId, to: &Supplier) -> Result<()> {
        for mut payable in Payable::of_supplier(self, from).await? {
            payable.debt.supplier_id = to.id.clone();
            payable.save(self).await?;
            // It may be a copy of another credit now, and no chore looks at its closed case.
            if payable.is_credit {
                self.affects(Affected::Case(payable.debt.case_id));
            }
        }
        // Whoever added an account still cannot release to it.
        for change in self.list::<Change>(Listing::about(from)).await? {
            self.put(&Change { supplier_id: to.id.clone(), ..change }).await?;
        }
        let theirs = Traces { supplier_id: Some(from.clone()), ..Traces::default() };
        for mut watch in self.watches_sharing(&theirs).await? {
            watch.traces.supplier_id = Some(to.id.clone());
            self.save_watch(&watch).await?;
        }
        self.move_habits(from, &to.id).await?;
        self.move_cases(from, to).await
    }
}
