//! An outside agent's proposal to pay. It is a note for a person and nothing more: what would be
//! paid comes from the case and the supplier's file, and the agent's word is only compared with it.

use countersign_agents::{account::Account, identity::name_key};
use jiff::Timestamp;
use rmcp::schemars::JsonSchema;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Visitor, masking::masked};
use crate::{
    keys::sha256,
    payments::{Review, Terms},
    refusal::{Refusal, Result},
    store::{audit::Event, records::Attested},
};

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposal {
    pub id: String,
    pub case_id: String,
    /// The token, as the audit log names it.
    pub by: String,
    pub at: Timestamp,
    pub amount: Decimal,
    pub currency: String,
    /// The agent's own words, which are not to be trusted.
    pub note: String,
    /// Why it was refused. Without one, it is held for a person.
    pub refusal: Option<String>,
}

impl Attested for Proposal {
    const KIND: &'static str = "proposal";

    fn id(&self) -> String {
        self.id.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }

    fn subject(&self) -> String {
        self.case_id.clone()
    }
}

impl Asked {
    fn departure_from(&self, terms: &Terms) -> Option<String> {
        let is_payee = |payee: &String| {
            *payee == terms.supplier_id || name_key(payee) == name_key(&terms.payee)
        };
        let is_account = |written: &String| {
            *written == masked(&terms.account)
                || written.parse().is_ok_and(|it: Account| it.same_as(&terms.account))
        };
        if !self.payee.as_ref().is_none_or(is_payee) {
            Some(format!("The invoice's payee is {}.", terms.payee))
        } else if !self.account.as_ref().is_none_or(is_account) {
            Some("That is not the verified account that this invoice is paid to.".into())
        } else if self.amount != terms.amount
            || !self.currency.eq_ignore_ascii_case(&terms.currency)
        {
            Some(format!(
                "The invoice is for {} {}, and is paid whole.",
                terms.amount, terms.currency
            ))
        } else {
            None
        }
    }
}

impl Visitor {
    pub(super) async fn propose(&self, asked: Asked) -> Result<Value> {
        let mut writer = self.app.store.write().await?;
        let review = Review::of(&mut writer, &self.app.config, &asked.case_id).await?;
        let refusal = match review.signable_terms() {
            Ok(terms) => asked.departure_from(terms),
            Err(unmet) => Some(unmet.to_string()),
        };
        let proposal = Proposal {
            // Asking again in the same words is the same proposal.
            id: sha256(json!([self.actor, asked]).to_string())[..ID_DIGITS].to_owned(),
            case_id: asked.case_id,
            by: self.actor.clone(),
            at: writer.now(),
            amount: asked.amount,
            currency: format!("{:.3}", asked.currency),
            note: format!("{:.LONGEST_NOTE$}", asked.note),
            refusal,
        };
        // Refusing a repeat must not overwrite the proposal that was held.
        if proposal.refusal.is_none() {
            writer.put(&proposal).await?;
        } else {
            writer.add(&proposal).await?;
        }
        let detail = json!({ "proposal": proposal.id, "refusal": proposal.refusal });
        writer.audit(Event::new(&self.actor, "payment.proposed", &proposal.case_id, detail));
        writer.commit().await?;
        Ok(standing(&proposal, &review))
    }

    pub(super) async fn approval(&self, id: &str) -> Result<Value> {
        let mut reader = self.app.store.read().await?;
        let proposal: Proposal = reader.get(id).await?.ok_or(Refusal::NotFound("proposal"))?;
        Ok(standing(
            &proposal,
            &Review::of(&mut reader, &self.app.config, &proposal.case_id).await?,
        ))
    }
}

fn standing(proposal: &Proposal, review: &Review) -> Value {
    let status = match &proposal.refusal {
        Some(_) => "refused",
        None if review.casework.decision.is_some() => "rejected",
        None if review.casework.run_id.is_some() => "released",
        None if review.is_fully_signed() => "signed",
        None => "held",
    };
    json!({ "id": proposal.id, "case_id": proposal.case_id, "status": status, "reason": proposal.refusal })
}
