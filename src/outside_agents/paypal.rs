//! An outside agent's tools for PayPal. It never holds PayPal's credentials, and sees no address whole.

use countersign_domain::{
    account::Account,
    id::CompanyId,
    paypal::{Movement, Order},
    proposal::Ask,
};
use countersign_ledger::{
    payments::PaymentState,
    proposals::{Fate, ProposalReview, Status},
    refusal::Result,
};
use rmcp::schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Visitor, masking::masked};

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(deny_unknown_fields)]
pub(super) struct Lookup {
    /// PayPal's.
    id: String,
    /// The id of our company, if it is not the main one.
    company: Option<String>,
}

impl Lookup {
    fn company(&self) -> CompanyId {
        self.company.as_deref().map_or_else(CompanyId::main, CompanyId::from)
    }
}

impl Visitor {
    pub(super) async fn order(&self, lookup: Lookup) -> Result<Value> {
        Ok(order(&self.services.proposals.order(&lookup.company(), &lookup.id).await?))
    }

    pub(super) async fn capture(&self, lookup: Lookup) -> Result<Value> {
        let payment = self.services.proposals.capture(&lookup.company(), &lookup.id).await?;
        let mut reply = movement(&payment.movement);
        reply["order"] = payment.order.as_ref().map(order).into();
        Ok(reply)
    }

    pub(super) async fn budgets(&self) -> Result<Value> {
        let budgets = self.services.proposals.budgets().await?.into_iter().map(|budget| {
            json!({
                "id": budget.id,
                "company": budget.company,
                "supplier": budget.supplier_id,
                "amount": budget.money.amount,
                "currency": budget.money.currency,
                "purpose": budget.purpose,
                "expires_at": budget.expires_at(),
            })
        });
        Ok(json!({ "budgets": Vec::from_iter(budgets) }))
    }

    pub(super) async fn file(&self, ask: Result<Ask, String>) -> Result<Value> {
        let (proposals, fleet) = (&self.services.proposals, &self.services.fleet);
        let draft = match ask {
            Ok(ask) => proposals.draft(&self.actor, ask).await?,
            Err(why) => return Ok(json!({ "id": null, "status": Status::Refused, "reason": why })),
        };
        let opinions = match draft.to_weigh() {
            Some(passages) => fleet.hear(passages).await,
            None => Vec::new(),
        };
        Ok(standing(&proposals.file(draft, opinions).await?))
    }
}

/// It does not say what was found, or an agent could reword a message until nothing is.
pub(super) fn standing(review: &ProposalReview) -> Value {
    let proposed = &review.proposed;
    let (reason, is_done) = match &proposed.fate {
        Fate::Refused { why } => (Some(why), false),
        Fate::TurnedDown(no) => (Some(&no.reason), false),
        Fate::Released(released) => match &released.state {
            PaymentState::Failed { why } => (Some(why), false),
            state => (None, !state.is_unsettled()),
        },
        Fate::Open | Fate::Expired => (None, false),
    };
    let kind = proposed.ask.kind().name();
    json!({ "id": proposed.id, "kind": kind, "status": review.status(), "reason": reason, "done": is_done })
}

fn movement(Movement { id, status, money, day, parent_id, .. }: &Movement) -> Value {
    let mut reply = json!({ "id": id, "status": status, "amount": money.amount, "currency": money.currency, "date": day });
    if let Some(id) = parent_id {
        reply["capture_id"] = id.as_str().into();
    }
    reply
}

fn order(order: &Order) -> Value {
    let all = |movements: &[Movement]| Vec::from_iter(movements.iter().map(movement));
    json!({
        "id": order.id,
        "status": order.status,
        "payer": order.payer.clone().map(|address| masked(&Account::PayPal(address))),
        "items": order.items,
        "captures": all(&order.captures),
        "refunds": all(&order.refunds),
        "parcels": order.parcels,
    })
}
