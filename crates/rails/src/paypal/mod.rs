//! PayPal: payouts, refunds, purchases from a hold, invoices, and the records behind them.

mod holds;
mod instruction;
mod invoices;
mod payouts;
mod records;
#[cfg(test)]
mod tests;
mod webhook;

use countersign_domain::money::Money;
use countersign_outbound::Secret;
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

pub use self::{holds::HoldRequest, instruction::Instruction, webhook::Notification};
use crate::{
    Failure, Service,
    service::{Protocol, Reply, Session},
};

static PROTOCOL: Protocol = Protocol {
    name: "PayPal",
    token_path: Some(&["v1", "oauth2", "token"]),
    credentials: |request, id, secret| {
        request.basic_auth(id, Some(secret)).form(&[("grant_type", "client_credentials")])
    },
};
const LONGEST_ID: usize = 64;

/// The `[payments.paypal]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct App {
    /// Has no default, so that nobody reaches the live service by leaving it out.
    pub url: String,
    pub client_id: String,
    pub client_secret: Secret,
    /// Without it, no webhook is believed.
    pub webhook_id: Option<String>,
}

pub struct PayPal {
    session: Session,
    webhook_id: Option<String>,
}

/// What PayPal made, or why it will not.
type Verdict<Made> = Result<Made, String>;

/// Where an instruction stands. Only [`Status::Done`] means that the money or the invoice has gone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Done,
    /// Ask again later. A payout that nobody claims comes back after 30 days.
    Pending(String),
    /// The money never left, or has come back.
    Failed(String),
}

impl PayPal {
    /// Reads the secret, and calls nothing.
    pub fn new(app: &App) -> Result<Self, Failure> {
        let App { url, client_id, client_secret, webhook_id } = app.clone();
        let session = Session::new(&Service { url, client_id, client_secret }, &PROTOCOL)?;
        Ok(Self { session, webhook_id })
    }

    /// Finds out whether PayPal takes our id and secret, and pays nothing.
    pub async fn log_in(&self) -> Result<(), Failure> {
        self.session.log_in().await
    }

    /// `None` if PayPal has nothing of ours under that id.
    async fn get(&self, collection: [&str; 3], id: &str) -> Result<Option<Value>, Failure> {
        // An agent chooses some of these, and must not choose the path.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
        if !(1..=LONGEST_ID).contains(&id.len()) || !id.chars().all(is_plain) {
            return Ok(None);
        }
        let path = [&collection[..], &[id]].concat();
        let reply = self.session.call_idempotent(Method::GET, &path, |request| request).await?;
        if reply.status == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        self.accepted("would not give its record", reply).map(Some)
    }

    /// PayPal answers a repeat under the same `key` as it did the first time.
    async fn post(&self, path: &[&str], key: &str, body: &Value) -> Result<Reply, Failure> {
        let complete = |request: reqwest::RequestBuilder| {
            request
                .header("PayPal-Request-Id", key)
                .header("Prefer", "return=representation")
                .json(body)
        };
        self.session.call_idempotent(Method::POST, path, complete).await
    }

    fn verdict(&self, otherwise: &str, reply: Reply) -> Result<Verdict<Value>, Failure> {
        let is_of_request = reply.status == StatusCode::UNPROCESSABLE_ENTITY;
        match self.accepted(otherwise, reply) {
            Err(Failure::Refused(why)) if is_of_request => Ok(Err(why)),
            answer => answer.map(Ok),
        }
    }

    fn accepted(&self, otherwise: &str, reply: Reply) -> Result<Value, Failure> {
        if reply.status.is_success() {
            return Ok(reply.body);
        }
        let is_refusal = reply.status.is_client_error() && reply.body["name"].is_string();
        let failure = Failure::Refused(self.session.explain(otherwise, &reply));
        Err(if is_refusal && !reply.after_doubt { failure } else { failure.into_unknown() })
    }
}

fn amount(Money { amount, currency }: &Money) -> Value {
    let decimals = currency.decimals_at_paypal() as usize;
    json!({ "currency_code": currency, "value": format!("{amount:.decimals$}") })
}

fn unreadable() -> Failure {
    Failure::Unknown("PayPal gave an answer that we cannot read".into())
}

fn id_in(body: &Value) -> Result<String, Failure> {
    body["id"].as_str().map(str::to_owned).ok_or_else(unreadable)
}
