//! A PayPal account that keeps state, after PayPal's specifications of Orders, Payments and Invoicing.
//! It shares nothing with our client, so what it says has happened can judge that client.

mod invoices;
mod orders;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use self::orders::Order;

/// The only signature of a webhook that it vouches for.
pub const GENUINE: &str = "signed-by-paypal";

/// A status and a body.
pub type Answer = (u16, Value);

#[derive(Default)]
pub struct PayPal {
    /// All that calls have paid or sent, oldest first.
    pub effects: Vec<Effect>,
    orders: Vec<Order>,
    invoices: Vec<Value>,
    /// By `PayPal-Request-Id`.
    answered: BTreeMap<String, Answer>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// The mail address that got the money or the invoice.
    pub to: String,
    pub cents: u64,
    pub currency: String,
}

impl PayPal {
    pub fn answer(&mut self, method: &str, path: &str, key: Option<&str>, body: &[u8]) -> Answer {
        // Invoicing does not take the header.
        let key = key.filter(|_| !path.starts_with("/v2/invoicing"));
        if let Some((_, first)) = key.and_then(|key| self.answered.get(key)) {
            return (200, first.clone());
        }
        let body = serde_json::from_slice(body).unwrap_or(Value::Null);
        let answer = self.route(method, &Vec::from_iter(path.split('/').skip(1)), &body);
        if let (Some(key), Ok(answer)) = (key, &answer) {
            self.answered.insert(key.into(), answer.clone());
        }
        answer.unwrap_or_else(|refusal| refusal)
    }

    fn route(&mut self, method: &str, path: &[&str], body: &Value) -> Result<Answer, Answer> {
        match (method, path) {
            ("POST", ["v1", "oauth2", "token"]) => Ok((
                200,
                json!({ "access_token": "A21AA", "token_type": "Bearer", "expires_in": 32400 }),
            )),
            ("POST", ["v1", "notifications", "verify-webhook-signature"]) => {
                let status =
                    if body["transmission_sig"] == GENUINE { "SUCCESS" } else { "FAILURE" };
                Ok((200, json!({ "verification_status": status })))
            }
            ("POST", ["v2", "checkout", "orders"]) => self.create_order(body),
            ("GET", ["v2", "checkout", "orders", id]) => Ok((200, self.order_of(id)?.shown())),
            ("POST", ["v2", "checkout", "orders", id, "authorize"]) => self.authorize(id),
            ("GET", ["v2", "payments", "authorizations" | "captures" | "refunds", id]) => {
                Ok((200, self.order_of(id)?.movement(id).ok_or_else(not_found)?))
            }
            ("POST", ["v2", "payments", "authorizations", id, "capture"]) => self.capture(id, body),
            ("POST", ["v2", "payments", "authorizations", id, "void"]) => self.void(id),
            ("POST", ["v2", "payments", "captures", id, "refund"]) => self.refund(id, body),
            ("GET", ["v2", "invoicing", "invoices"]) => Ok(self.search(&Value::Null)),
            ("POST", ["v2", "invoicing", "search-invoices"]) => Ok(self.search(body)),
            ("POST", ["v2", "invoicing", "invoices"]) => self.draft(body),
            ("GET", ["v2", "invoicing", "invoices", id]) => Ok((200, self.invoice(id)?.clone())),
            ("POST", ["v2", "invoicing", "invoices", id, "send"]) => self.send(id),
            _ => Err(not_found()),
        }
    }
}

fn not_found() -> Answer {
    (
        404,
        json!({ "name": "RESOURCE_NOT_FOUND", "message": "The specified resource does not exist.", "debug_id": "0" }),
    )
}

fn require(is_so: bool, issue: &str) -> Result<(), Answer> {
    let message = "The requested action could not be performed, semantically incorrect, or failed business validation.";
    let error = json!({ "name": "UNPROCESSABLE_ENTITY", "message": message, "debug_id": "0", "details": [{ "issue": issue }] });
    if is_so { Ok(()) } else { Err((422, error)) }
}

fn money(cents: u64, currency: &str) -> Value {
    json!({ "currency_code": currency, "value": format!("{}.{:02}", cents / 100, cents % 100) })
}

fn cents(money: &Value) -> u64 {
    (number(&money["value"]) * 100.0).round() as u64
}

fn number(text: &Value) -> f64 {
    text.as_str().and_then(|text| text.parse().ok()).unwrap_or_default()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
