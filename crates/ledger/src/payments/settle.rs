//! What becomes of a PayPal payout.

use countersign_rails::paypal::Instruction;
use countersign_store::{
    audit::{Event, SYSTEM},
    records::{Attested, Listing},
};
use serde_json::json;

use super::{Freeze, Occasion, Payment, PaymentState};
use crate::{
    cases::Casework,
    ledger::{Affected, Ledger, Writer},
    payables::Allocation,
    refusal::{Result, is_one_case_alone},
};

impl Ledger {
    /// The first try, straight after the release.
    pub(crate) async fn settle_new(&self, payment: Payment) {
        if payment.state.is_unsettled()
            && let Err(error) = self.advance(payment, Occasion::Release).await
        {
            tracing::warn!("could not send a payout: {error}");
        }
    }

    /// Takes up every payout whose outcome is not final.
    pub async fn settle_payouts(&self) -> Result<()> {
        let mut reader = self.read().await?;
        let open: Vec<Payment> = reader.list(Listing::in_state(Payment::UNSETTLED)).await?;
        let is_frozen = Freeze::is_on(&mut reader).await?;
        drop(reader);
        for payment in open {
            self.advance(payment, Occasion::Later { is_frozen }).await?;
        }
        Ok(())
    }

    async fn advance(&self, payment: Payment, occasion: Occasion) -> Result<()> {
        let paypal = self.settings.rails_of(&payment.terms.company).paypal()?;
        let transfer = payment.transfer(None, []);
        let payout = Instruction::Payout(&transfer);
        let age = self.clock().now().duration_since(payment.released_at);
        let state = payment.state.advanced(&paypal, &payout, occasion, age).await;
        if state == payment.state { Ok(()) } else { self.record_outcome(payment, state).await }
    }

    async fn record_outcome(&self, was: Payment, state: PaymentState) -> Result<()> {
        let mut writer = self.write().await?;
        let stored: Option<Payment> = writer.get(&was.id()).await?;
        // Another process may have got further.
        if !stored.is_some_and(|it| it.state == was.state) {
            return Ok(());
        }
        restate(&mut writer, was, state, SYSTEM).await?;
        writer.commit().await
    }
}

/// A payment that has failed gives up its allocation, and its case opens again.
pub(crate) async fn restate(
    writer: &mut Writer,
    was: Payment,
    state: PaymentState,
    actor: &str,
) -> Result<()> {
    let payment = Payment { state, ..was };
    writer.put(&payment).await?;
    let case_id = &payment.terms.case_id;
    if payment.has_failed()
        && let Some(mut casework) = writer.get::<Casework>(case_id).await?
    {
        Allocation::undo(writer, &payment.end_to_end_id).await?;
        // The signatures were for one use.
        casework.run_id = None;
        casework.begin_round();
        casework.save(writer).await?;
        // No chore looks at a line that says "released", so it changes in this transaction. But
        // a case that cannot be read must not keep a return off the record.
        if let Err(refusal) = writer.restage(case_id).await
            && !is_one_case_alone(&refusal)
        {
            return Err(refusal);
        }

        writer.affects(Affected::Numbered(
            payment.terms.supplier_id.clone(),
            payment.terms.invoice_number.clone(),
        ));
        writer.affects(Affected::Signed(None));
        for (credit, _) in payment.deductions.iter().filter_map(|it| it.credit.clone()) {
            writer.affects(Affected::Case(credit));
        }
    }
    let mut detail = json!(payment.state);
    (detail["run"], detail["terms"]) = (json!(payment.run_id), json!(payment.terms));
    writer.audit(Event::new(actor, "payment.updated", case_id, detail));
    Ok(())
}
