//! The remittance advice: what one run pays to one account.

use std::collections::BTreeMap;

use countersign_domain::{id::RunId, money::Money};
use countersign_paper::Remittance;
use rust_decimal::Decimal;

use crate::{
    ledger::Ledger,
    payments::{Outgoing, Run},
    refusal::{Refusal, Result},
};

impl Ledger {
    /// A PDF for the payee of this transfer. A payment that has come back is left out.
    pub async fn remittance_advice(&self, run_id: &RunId, transfer_id: &str) -> Result<Vec<u8>> {
        let mut reader = self.read().await?;
        let run = Run::numbered(&mut reader, run_id).await?;
        let mut transfers = Outgoing::of_run(&mut reader, run_id).await?;
        transfers.retain(|transfer| !transfer.has_failed());
        let named =
            transfers.iter().find(|it| it.id == transfer_id).ok_or(Refusal::NotFound("payment"))?;
        // A factor's account may be several suppliers', and none is told of another's invoices.
        let supplier = &named.payments[0].terms.supplier_id;
        let to_account = transfers.iter().filter(|it| it.account.same_as(&named.account));
        let payments =
            to_account.flat_map(|it| &it.payments).filter(|it| it.terms.supplier_id == *supplier);

        let (mut rows, mut totals) = (Vec::new(), BTreeMap::<_, Decimal>::new());
        for payment in payments {
            let money = &payment.terms.money;
            rows.push((format!("Invoice {}", payment.terms.invoice_number), money.to_string()));
            for taken in payment.deductions.iter().filter(|it| !it.is_on_invoice) {
                let what = match &taken.credit {
                    Some((_, number)) => format!("Less credit note {number}"),
                    None => "Less discount for early payment".into(),
                };
                rows.push((what, Money { amount: -taken.amount, ..money.clone() }.to_string()));
            }
            *totals.entry(money.currency.clone()).or_default() += payment.transferred();
        }
        let totals =
            totals.into_iter().map(|(currency, amount)| Money { amount, currency }.to_string());
        let advice = countersign_paper::remittance_advice(&Remittance {
            payer: self.settings.company(&run.company)?.name(),
            payee: &named.payee,
            account: &named.account,
            day: run.execution_date.strftime("%-d %B %Y").to_string(),
            run_id,
            rows,
            totals: totals.collect(),
        });
        advice.map_err(|why| Refusal::Conflict(format!("The advice could not be written: {why}.")))
    }
}
