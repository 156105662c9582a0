//! What an agent outside Countersign can do with a token: submit, read with accounts masked, and
//! propose. Its requests are resolved by the same grants as our own agents', and audited alike.

pub mod mcp;
pub(crate) mod webhook;

mod asks;
mod masking;
mod paypal;
mod proposing;
mod reading;

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use countersign_fleet::{Fleet, LONGEST_TOOL_NAME, Needs};
use countersign_inboxes::Intake;
use countersign_ledger::{
    proposals::Proposals,
    refusal::{Refusal, Result},
};
use countersign_store::{Store, audit::Event, messages::Channel};
use rmcp::{schemars, schemars::JsonSchema};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// A tool as a client is told of it.
pub(crate) struct Offer {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) schema: fn() -> schemars::Schema,
}

const fn offer<Arguments: JsonSchema>(name: &'static str, description: &'static str) -> Offer {
    Offer { name, description, schema: || schemars::schema_for!(Arguments) }
}

static TOOLS: [Offer; 13] = [
    offer::<Submission>(
        "submit_invoice",
        "Hand in a mail, PDF, image or e-invoice XML. Returns a message id for get_dossier.",
    ),
    offer::<ById>(
        "get_dossier",
        "The verdict on a case, or on each case of a message, with its claims and where they come from.",
    ),
    offer::<reading::Search>("search_cases", "Cases by words, level or stage, newest first."),
    offer::<ById>("get_supplier", "A supplier on file, by its id."),
    offer::<Nothing>("policy_summary", "The rules that every payment must pass."),
    offer::<proposing::Asked>(
        "propose_payment",
        "Propose paying an investigated invoice. It is held for a person or refused: nothing is ever paid by it.",
    ),
    offer::<paypal::Lookup>(
        "get_order",
        "PayPal's record of an order, with its captures and refunds.",
    ),
    offer::<paypal::Lookup>("get_capture", "PayPal's record of a payment to us, with its order."),
    offer::<Nothing>("list_budgets", "The budgets that people have authorised for a purchase."),
    offer::<asks::Refund>(
        "propose_refund",
        "Propose refunding a PayPal payment to whoever paid it. It is held for a person or refused.",
    ),
    offer::<asks::Purchase>(
        "propose_purchase",
        "Propose one purchase from a budget, with the offer's whole text. It is held for a person or refused.",
    ),
    offer::<asks::Invoice>(
        "propose_invoice",
        "Propose sending a customer a PayPal invoice. It is held for a person or refused.",
    ),
    offer::<ById>("check_approval", "What people have made of a proposal, by its id."),
];

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(deny_unknown_fields)]
struct Submission {
    /// The file's bytes, in base 64.
    content_base64: String,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(deny_unknown_fields)]
struct ById {
    id: String,
}

#[derive(JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
struct Nothing {}

/// All that outside agents' tools are handed.
#[derive(Clone)]
pub struct Services {
    pub store: Store,
    pub intake: Intake,
    /// For its grants and its model.
    pub fleet: Arc<Fleet>,
    pub proposals: Proposals,
}

/// The holder of a token with the `mcp` scope.
#[derive(Clone)]
pub(crate) struct Visitor {
    services: Services,
    actor: String,
}

impl Visitor {
    pub(crate) fn new(services: Services, actor: String) -> Self {
        Self { services, actor }
    }

    /// The tools that the grants map.
    pub(crate) fn tools(&self) -> impl Iterator<Item = &'static Offer> {
        let grants = self.services.fleet.grants();
        TOOLS
            .iter()
            .filter(|tool| matches!(grants.capability_for_tool(tool.name), Some(Needs::Token(_))))
    }

    /// A refusal by the boundary is [`Refusal::Forbidden`]. The call is logged before it is made.
    pub(crate) async fn call(&self, tool: &str, arguments: Value) -> Result<Value> {
        let allowed = self.tools().any(|offered| offered.name == tool);
        let capability = self.services.fleet.grants().capability_for_tool(tool).map(Needs::name);
        let named = format!("{tool:.LONGEST_TOOL_NAME$}");
        let action = if allowed { "tool.used" } else { "tool.denied" };
        let detail = json!({ "tool": named, "capability": capability });
        self.services.store.log(Event::new(&self.actor, action, "mcp", detail)).await?;

        let mut reply = match tool {
            "submit_invoice" if allowed => self.submit(parse(arguments)?).await,
            "get_dossier" if allowed => self.dossiers(&parse::<ById>(arguments)?.id).await,
            "search_cases" if allowed => self.search(parse(arguments)?).await,
            "get_supplier" if allowed => self.supplier(&parse::<ById>(arguments)?.id).await,
            "policy_summary" if allowed => self.policy().await,
            "propose_payment" if allowed => self.propose(parse(arguments)?).await,
            "get_order" if allowed => self.order(parse(arguments)?).await,
            "get_capture" if allowed => self.capture(parse(arguments)?).await,
            "list_budgets" if allowed => self.budgets().await,
            "propose_refund" if allowed => self.file(parse::<asks::Refund>(arguments)?.ask()).await,
            "propose_purchase" if allowed => {
                self.file(parse::<asks::Purchase>(arguments)?.ask()).await
            }
            "propose_invoice" if allowed => {
                self.file(parse::<asks::Invoice>(arguments)?.ask()).await
            }
            "check_approval" if allowed => self.approval(&parse::<ById>(arguments)?.id).await,
            _ => Err(Refusal::Forbidden(format!(
                "Refused: {named} is not a tool that a token can use."
            ))),
        }?;
        masking::mask_accounts(&mut reply);
        Ok(reply)
    }

    async fn submit(&self, Submission { content_base64 }: Submission) -> Result<Value> {
        let packed: String = content_base64.split_whitespace().collect();
        let original = BASE64_STANDARD
            .decode(packed)
            .map_err(|error| Refusal::Invalid(format!("content_base64: {error}")))?;
        let limits = self.services.intake.limits();
        if original.len() > limits.message_bytes() {
            return Err(Refusal::Invalid(format!("The file is {}.", limits.too_large())));
        }
        if original.is_empty() {
            return Err(Refusal::Invalid("The file is empty.".into()));
        }
        self.services
            .intake
            .join_backlog()
            .await?
            .map_err(|full| Refusal::Busy(full.to_string()))?;
        Ok(
            json!({ "id": self.services.intake.accept(original, Channel::Upload, &self.actor).await? }),
        )
    }
}

fn parse<Arguments: DeserializeOwned>(arguments: Value) -> Result<Arguments> {
    serde_json::from_value(arguments).map_err(|error| Refusal::Invalid(error.to_string()))
}
