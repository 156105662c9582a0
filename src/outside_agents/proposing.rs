//! An outside agent's word on a payment, which is only compared with the case's terms.

use countersign_domain::{account::Account, digest::sha256, name::name_key};
use countersign_ledger::{
    cases::Terms,
    proposals::{Proposal, Status},
    refusal::{Refusal, Result},
};
use rmcp::schemars::JsonSchema;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Visitor, masking::masked, paypal::standing};

const ID_DIGITS: usize = 24;
const LONGEST_NOTE: usize = 500;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(deny_unknown_fields)]
pub(super) struct Asked {
    /// An investigated invoice.
    case_id: String,
    /// The whole amount due, such as "1250.00".
    #[schemars(with = "String")]
    amount: Decimal,
    currency: String,
    /// The supplier's name or id.
    payee: Option<String>,
    /// In full, or masked as we gave it.
    account: Option<String>,
    /// For the person who decides.
    #[serde(default)]
    note: String,
}

impl Asked {
    fn departure_from(&self, terms: &Terms) -> Option<String> {
        let is_payee = |payee: &String| {
            *payee == *terms.supplier_id || name_key(payee) == name_key(&terms.payee)
        };
        let is_account = |written: &String| {
            *written == masked(&terms.account)
                || written.parse().is_ok_and(|it: Account| it.same_as(&terms.account))
        };
        if !self.payee.as_ref().is_none_or(is_payee) {
            Some(format!("The invoice's payee is {}.", terms.payee))
        } else if !self.account.as_ref().is_none_or(is_account) {
            Some("That is not the verified account that this invoice is paid to.".into())
        } else if self.amount != terms.money.amount
            || !self.currency.eq_ignore_ascii_case(&terms.money.currency)
        {
            Some(format!(
                "The invoice is for {} {}, and is paid whole.",
                terms.money.amount, terms.money.currency
            ))
        } else {
            None
        }
    }
}

impl Visitor {
    pub(super) async fn propose(&self, asked: Asked) -> Result<Value> {
        let proposal = Proposal {
            // Asking again in the same words is the same proposal.
            id: sha256(json!([self.actor, asked]).to_string())[..ID_DIGITS].to_owned(),
            case_id: asked.case_id.as_str().into(),
            by: self.actor.clone(),
            at: self.services.store.clock().now(),
            amount: asked.amount,
            currency: format!("{:.3}", asked.currency),
            note: format!("{:.LONGEST_NOTE$}", asked.note),
            refusal: None,
        };
        self.services
            .proposals
            .submit(proposal, |terms| asked.departure_from(terms))
            .await
            .map(reply)
    }

    pub(super) async fn approval(&self, id: &str) -> Result<Value> {
        match self.services.proposals.review(id).await {
            Err(Refusal::NotFound(_)) => self.services.proposals.status(id).await.map(reply),
            review => Ok(standing(&review?)),
        }
    }
}

fn reply((proposal, status): (Proposal, Status)) -> Value {
    json!({ "id": proposal.id, "case_id": proposal.case_id, "status": status, "reason": proposal.refusal })
}
