//! Keeping proposals in step with PayPal: reading its record again, and seeing a release through.

use countersign_domain::{id::CompanyId, proposal::What};
use countersign_rails::paypal::Notification;
use countersign_store::audit::{Event, SYSTEM};
use serde_json::json;

use super::{Budget, Fate, Proposals, Proposed, Released, unanswered};
use crate::{
    ledger::{Affected, Ledger},
    payables::Outlay,
    payments::{Freeze, Occasion, PaymentState},
    refusal::Result,
};

impl Proposals {
    /// Returns whether PayPal sent it. Nothing in it is believed: it is only a cue to ask.
    pub async fn heed(&self, company: &CompanyId, notification: &Notification<'_>) -> Result<bool> {
        let ledger = &self.0;
        let paypal = ledger.settings.rails_of(company).paypal()?;
        if !paypal.sent(notification).await.map_err(unanswered)? {
            return Ok(false);
        }
        let unfinished = Proposed::unfinished(&mut ledger.read().await?).await?;
        for proposed in unfinished.iter().filter(|it| it.is_open()) {
            if proposed.record.payment.iter().any(|it| notification.mentions(&it.movement.id)) {
                ledger.read_paypal_again(&proposed.id).await?;
            }
        }
        ledger.follow_paypal().await.map(|()| true)
    }
}

impl Ledger {
    /// Takes up every payout, proposal and budget whose outcome is not final.
    pub async fn follow_paypal(&self) -> Result<()> {
        // Each is tried, whether or not the one before it failed.
        let payouts = self.settle_payouts().await;
        let proposals = self.settle_proposals().await;
        self.free_budgets().await.and(payouts).and(proposals)
    }

    async fn settle_proposals(&self) -> Result<()> {
        let mut reader = self.read().await?;
        let (unfinished, is_frozen) =
            (Proposed::unfinished(&mut reader).await?, Freeze::is_on(&mut reader).await?);
        drop(reader);
        for proposed in &unfinished {
            let occasion = match proposed.released().map(|it| &it.state) {
                Some(PaymentState::Sending { .. }) => match self.is_overtaken(proposed).await {
                    Ok(true) => Occasion::Overtaken,
                    Ok(false) => Occasion::Later { is_frozen },
                    Err(_) => continue,
                },
                _ => Occasion::Later { is_frozen },
            };
            self.advance_proposal(proposed, occasion).await?;
        }
        Ok(())
    }

    /// Whether PayPal now has a refund or an invoice, not of our making, that the signer did not see.
    async fn is_overtaken(&self, Proposed { ask, record, .. }: &Proposed) -> Result<bool> {
        let (seen, now) = (record.made_by_others(ask.subject()), self.ask_paypal(ask).await?);
        Ok(now.made_by_others(ask.subject()).iter().any(|id| !seen.contains(id)))
    }

    /// Keeps what PayPal says now. A signature lapses if that changes the terms.
    pub(crate) async fn read_paypal_again(&self, id: &str) -> Result<()> {
        let asked = Proposed::numbered(&mut self.read().await?, id).await?;
        if !asked.is_open() {
            return Ok(());
        }
        let read_at = self.clock().now();
        let record = self.ask_paypal(&asked.ask).await?;
        let mut writer = self.write().await?;
        let proposed = Proposed::numbered(&mut writer, id).await?;
        if proposed.is_open() && proposed.read_at <= read_at {
            writer.put(&Proposed { record, read_at, ..proposed }).await?;
        }
        writer.commit().await
    }

    pub(crate) async fn advance_proposal(
        &self,
        proposed: &Proposed,
        occasion: Occasion,
    ) -> Result<()> {
        let Some((was, instruction)) = proposed.released().zip(proposed.instruction()) else {
            return Ok(());
        };
        let paypal = self.settings.rails_of(&proposed.ask.company).paypal()?;
        let age = self.clock().now().duration_since(was.at);
        let state = was.state.advanced(&paypal, &instruction, occasion, age).await;
        if state == was.state {
            return Ok(());
        }

        let mut writer = self.write().await?;
        let stored = Proposed::numbered(&mut writer, &proposed.id).await?;
        // Another process may have got further.
        if stored.released().is_none_or(|it| it.state != was.state) {
            return Ok(());
        }
        if let PaymentState::Failed { .. } = state {
            writer.remove::<Outlay>(&stored.id).await?;
            writer.affects(Affected::Signed(None));
            if let What::Purchase(purchase) = &stored.ask.what {
                Budget::numbered(&mut writer, &purchase.budget_id)
                    .await?
                    .set_spent(&mut writer, false)
                    .await?;
            }
        }
        writer.audit(Event::new(SYSTEM, "proposal.updated", &stored.id, json!(state)));
        writer
            .put(&Proposed { fate: Fate::Released(Released { state, ..was.clone() }), ..stored })
            .await?;
        writer.commit().await
    }
}
