//! Seeing a PayPal payout through. The payment is on record before the first call, and every later
//! call carries the same key, so a crash at any point pays once.

use countersign_rails::{Failure, paypal::Status};
use countersign_store::{
    audit::{Event, SYSTEM},
    records::{Attested, Listing},
};
use jiff::SignedDuration;
use serde_json::json;

use super::{Freeze, Payment, PaymentState};
use crate::{
    cases::Casework,
    ledger::{Affected, Ledger, Writer},
    payables::Allocation,
    refusal::{Result, is_one_case_alone},
};

/// Longer than a first try and its retries can take. Were a second try to overlap it, a refusal of
/// the first would no longer mean that nothing was paid.
const FIRST_TRY: SignedDuration = SignedDuration::from_mins(15);
/// A first try that began later could still be going when its time is over.
const LATEST_START: SignedDuration = SignedDuration::from_mins(5);

impl Ledger {
    /// The first try, straight after the release.
    pub(crate) async fn settle_new(&self, payment: Payment) {
        let in_time = self.clock().now() < payment.released_at + LATEST_START;
        if payment.state() == Payment::UNSETTLED
            && in_time
            && let Err(error) = self.advance(payment, true).await
        {
            tracing::warn!("could not send a payout: {error}");
        }
    }

    /// Takes up every payout whose outcome is not final.
    pub async fn settle_payouts(&self) -> Result<()> {
        let mut reader = self.read().await?;
        let open: Vec<Payment> = reader.list(Listing::in_state(Payment::UNSETTLED)).await?;
        let frozen = Freeze::is_on(&mut reader).await?;
        drop(reader);
        for payment in open {
            let first_try_is_over = self.clock().now() >= payment.released_at + FIRST_TRY;
            if matches!(payment.state, PaymentState::Pending { .. })
                || (first_try_is_over && !frozen)
            {
                self.advance(payment, false).await?;
            }
        }
        Ok(())
    }

    async fn advance(&self, payment: Payment, first_try: bool) -> Result<()> {
        let (paypal, transfer) =
            (self.settings.rails_of(&payment.terms.company).paypal()?, payment.transfer(None, []));
        let age = self.clock().now().duration_since(payment.released_at);
        let payout = match &payment.state {
            PaymentState::Pending { payout_id, .. } => Ok(payout_id.clone()),
            _ if first_try => paypal.pay(&transfer).await,
            _ => paypal.resume(&transfer, age).await,
        };
        let state = match payout {
            Err(Failure::Refused(why)) => PaymentState::Failed { why },
            Err(Failure::Unknown(why)) => PaymentState::Sending { doubt: Some(why) },
            Ok(payout_id) => match paypal.status(&payout_id).await {
                Ok(Status::Paid { .. }) => PaymentState::Paid { payout_id },
                Ok(Status::Failed(why)) => PaymentState::Failed { why },
                Ok(Status::Pending(status)) => PaymentState::Pending { payout_id, status },
                Err(_) => PaymentState::Pending { payout_id, status: "not known yet".into() },
            },
        };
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
