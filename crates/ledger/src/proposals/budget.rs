//! Money that a person has set aside at PayPal for one purchase from one supplier.

use countersign_domain::{
    account::Account,
    id::{CompanyId, SupplierId},
    money::Money,
};
use countersign_store::{
    Reader,
    audit::{Event, SYSTEM},
    records::{Attested, Listing},
};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Fate, Proposed};
use crate::{
    ledger::{Ledger, Writer},
    refusal::{Refusal, Result},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Budget {
    pub id: String,
    pub company: CompanyId,
    pub supplier_id: SupplierId,
    /// The supplier's verified PayPal address.
    pub account: Account,
    pub money: Money,
    pub purpose: String,
    pub by: String,
    pub at: Timestamp,
    pub order_id: String,
    pub state: BudgetState,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BudgetState {
    /// A person has still to approve it on this page of PayPal's.
    ToApprove {
        page: String,
    },
    Held {
        hold_id: String,
    },
    /// A purchase was released. It is held again if that fails.
    Spent {
        hold_id: String,
    },
    /// It has ended, and PayPal has yet to confirm that nothing is held.
    ToFree {
        why: String,
    },
    Freed {
        why: String,
    },
}

impl Budget {
    /// For so long does PayPal promise to honour a hold.
    const LIFETIME: SignedDuration = SignedDuration::from_hours(3 * 24);
    const UNFINISHED: &str = "unfinished";

    pub async fn numbered(reader: &mut Reader, id: &str) -> Result<Self> {
        reader.get(id).await?.ok_or(Refusal::NotFound("budget"))
    }

    pub async fn unfinished(reader: &mut Reader) -> Result<Vec<Self>> {
        Ok(reader.list(Listing::in_state(Self::UNFINISHED)).await?)
    }

    pub fn expires_at(&self) -> Timestamp {
        self.at + Self::LIFETIME
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, BudgetState::ToApprove { .. } | BudgetState::Held { .. })
    }

    pub(super) fn hold_id(&self) -> Option<&str> {
        match &self.state {
            BudgetState::Held { hold_id } | BudgetState::Spent { hold_id } => Some(hold_id),
            _ => None,
        }
    }

    /// Why nothing can be bought from it at this time.
    pub(super) fn obstacle(&self, now: Timestamp) -> Option<String> {
        match &self.state {
            BudgetState::Held { .. } if now < self.expires_at() => None,
            BudgetState::Held { .. } => Some("The budget has run out of time.".into()),
            BudgetState::ToApprove { .. } => {
                Some("The budget has not been approved at PayPal yet.".into())
            }
            BudgetState::Spent { .. } => Some("The budget has paid for another purchase.".into()),
            BudgetState::ToFree { why } | BudgetState::Freed { why } => {
                Some(format!("The budget has ended. {why}"))
            }
        }
    }

    pub(crate) async fn set_spent(mut self, writer: &mut Writer, is_spent: bool) -> Result<()> {
        let hold_id = self.hold_id().ok_or(Refusal::Changed("budget"))?.to_owned();
        self.state =
            if is_spent { BudgetState::Spent { hold_id } } else { BudgetState::Held { hold_id } };
        Ok(writer.put(&self).await?)
    }

    /// Whatever was proposed from it expires with it. [`Ledger::free_budgets`] then voids its hold.
    pub(crate) async fn end(mut self, writer: &mut Writer, actor: &str, why: &str) -> Result<()> {
        for proposed in Proposed::about(writer, &self.company, &self.id).await? {
            if proposed.is_open() {
                writer.audit(Event::new(
                    SYSTEM,
                    "proposal.expired",
                    &proposed.id,
                    json!({ "reason": why }),
                ));
                writer.put(&Proposed { fate: Fate::Expired, ..proposed }).await?;
            }
        }
        self.state = BudgetState::ToFree { why: why.into() };
        writer.audit(Event::new(actor, "budget.ended", &self.id, json!({ "reason": why })));
        Ok(writer.put(&self).await?)
    }
}

impl Attested for Budget {
    const KIND: &'static str = "budget";

    fn id(&self) -> String {
        self.id.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }

    fn state(&self) -> &'static str {
        match self.state {
            BudgetState::Spent { .. } | BudgetState::Freed { .. } => "",
            _ => Self::UNFINISHED,
        }
    }
}

impl Ledger {
    /// Ends the budgets whose time is over or whose hold is gone, and voids the holds of all that have ended. One that
    /// PayPal does not void now is tried again next time.
    pub(crate) async fn free_budgets(&self) -> Result<()> {
        let unfinished = Budget::unfinished(&mut self.read().await?).await?;
        for budget in &unfinished {
            let why = if !budget.is_open() || self.clock().now() >= budget.expires_at() {
                "Its three days were over."
            } else if self.has_lost_its_hold(budget).await {
                "PayPal no longer held the money."
            } else {
                continue;
            };
            let mut writer = self.write().await?;
            let current = Budget::numbered(&mut writer, &budget.id).await?;
            if current.is_open() {
                current.end(&mut writer, SYSTEM, why).await?;
            }
            let ended = Budget::numbered(&mut writer, &budget.id).await?;
            writer.transaction.commit().await?;

            let BudgetState::ToFree { why } = ended.state.clone() else { continue };
            let paypal = self.settings.rails_of(&ended.company).paypal()?;
            if let Err(failure) = paypal.free_holds(&ended.order_id).await {
                tracing::warn!("could not free the hold of budget {}: {failure}", ended.id);
                continue;
            }
            let mut writer = self.write().await?;
            if Budget::numbered(&mut writer, &ended.id).await?.state == ended.state {
                writer.audit(Event::new(SYSTEM, "budget.freed", &ended.id, json!({})));
                writer.put(&Budget { state: BudgetState::Freed { why }, ..ended }).await?;
            }
            writer.transaction.commit().await?;
        }
        Ok(())
    }

    /// Only on PayPal's word, and not because it cannot be asked.
    async fn has_lost_its_hold(&self, budget: &Budget) -> bool {
        let paypal = self.settings.rails_of(&budget.company).paypal().ok();
        let Some((paypal, id)) = paypal.zip(budget.hold_id()) else { return false };
        matches!(paypal.hold(id).await, Ok(Some(hold)) if !hold.movement.stands())
    }
}
