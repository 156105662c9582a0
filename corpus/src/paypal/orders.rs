//! Orders, each with at most one hold and one capture. All that belongs to an order begins with its id.

use serde_json::{Value, json};

use super::{Answer, Effect, PayPal, cents, money, not_found, require, text};

const API: &str = "https://api-m.paypal.example/v2";
const MADE: &str = "2026-03-16T09:00:00Z";
const OURS: &str = "shop@harbourlinefoods.example";

#[derive(Default)]
pub(super) struct Order {
    id: String,
    status: &'static str,
    payer: String,
    payee: String,
    cents: u64,
    currency: String,
    /// Its status.
    hold: Option<&'static str>,
    capture: Option<Part>,
    refunds: Vec<Part>,
    is_shipped: bool,
}

struct Part {
    cents: u64,
    /// `custom_id` and `invoice_id`, as they were given.
    labels: Value,
}

impl PayPal {
    /// A customer pays us. Returns the capture's id.
    pub fn sell(&mut self, payer: &str, cents: u64, currency: &str) -> String {
        let order = self.add_order(payer, OURS, cents, currency);
        (order.status, order.capture) = ("COMPLETED", Some(Part { cents, labels: Value::Null }));
        format!("{}C", order.id)
    }

    /// Adds tracking to the order of this capture.
    pub fn ship(&mut self, capture_id: &str) {
        self.order_of(capture_id).into_iter().for_each(|order| order.is_shipped = true);
    }

    /// Someone refunds on PayPal's own site.
    pub fn refund_by_hand(&mut self, capture_id: &str, cents: u64) {
        for order in self.order_of(capture_id).into_iter() {
            order.refunds.push(Part { cents, labels: Value::Null });
        }
    }

    /// A person approves an order on PayPal's own site.
    pub fn approve(&mut self, order_id: &str) {
        self.order_of(order_id).into_iter().for_each(|order| order.status = "APPROVED");
    }

    /// In cents, over all orders.
    pub fn held(&self) -> u64 {
        self.orders.iter().map(Order::held).sum()
    }

    fn add_order(&mut self, payer: &str, payee: &str, cents: u64, currency: &str) -> &mut Order {
        let (id, status) = (format!("5O{:015}", self.orders.len()), "PAYER_ACTION_REQUIRED");
        let (payer, payee, currency) = (payer.into(), payee.into(), currency.into());
        self.orders.push_mut(Order {
            id,
            status,
            payer,
            payee,
            cents,
            currency,
            ..Order::default()
        })
    }

    pub(super) fn order_of(&mut self, id: &str) -> Result<&mut Order, Answer> {
        self.orders.iter_mut().find(|order| id.starts_with(&order.id)).ok_or_else(not_found)
    }

    pub(super) fn create_order(&mut self, body: &Value) -> Result<Answer, Answer> {
        require(body["intent"] == "AUTHORIZE", "ACTION_DOES_NOT_MATCH_INTENT")?;
        let unit = &body["purchase_units"][0];
        let (payee, currency) =
            (text(&unit["payee"]["email_address"]), text(&unit["amount"]["currency_code"]));
        Ok((200, self.add_order(OURS, &payee, cents(&unit["amount"]), &currency).shown()))
    }

    pub(super) fn authorize(&mut self, id: &str) -> Result<Answer, Answer> {
        let order = self.order_of(id)?;
        require(order.hold.is_none(), "ORDER_ALREADY_AUTHORIZED")?;
        require(order.status == "APPROVED", "ORDER_NOT_APPROVED")?;
        (order.status, order.hold) = ("COMPLETED", Some("CREATED"));
        Ok((201, order.shown()))
    }

    pub(super) fn void(&mut self, id: &str) -> Result<Answer, Answer> {
        let order = self.order_of(id)?;
        require(order.hold != Some("VOIDED"), "PREVIOUSLY_VOIDED")?;
        require(order.held() > 0, "PREVIOUSLY_CAPTURED")?;
        order.hold = Some("VOIDED");
        Ok((200, order.hold().into()))
    }

    pub(super) fn capture(&mut self, id: &str, body: &Value) -> Result<Answer, Answer> {
        let order = self.order_of(id)?;
        require(order.hold != Some("VOIDED"), "AUTHORIZATION_VOIDED")?;
        require(order.hold == Some("CREATED"), "AUTHORIZATION_ALREADY_CAPTURED")?;
        let part = order.part(body, order.cents, "AUTH_CAPTURE_CURRENCY_MISMATCH")?;
        require(part.cents <= order.cents, "MAX_CAPTURE_AMOUNT_EXCEEDED")?;
        let effect =
            Effect { to: order.payee.clone(), cents: part.cents, currency: order.currency.clone() };
        let is_final = body["final_capture"] == true || part.cents == order.cents;
        (order.hold, order.capture) =
            (Some(if is_final { "CAPTURED" } else { "PARTIALLY_CAPTURED" }), Some(part));
        let made = order.capture();
        self.effects.push(effect);
        Ok((201, made.into()))
    }

    pub(super) fn refund(&mut self, id: &str, body: &Value) -> Result<Answer, Answer> {
        let order = self.order_of(id)?;
        let left = order.capture.as_ref().ok_or_else(not_found)?.cents - order.refunded();
        require(left > 0, "CAPTURE_FULLY_REFUNDED")?;
        let part = order.part(body, left, "REFUND_CAPTURE_CURRENCY_MISMATCH")?;
        require(part.cents <= left, "REFUND_AMOUNT_EXCEEDED")?;
        let effect =
            Effect { to: order.payer.clone(), cents: part.cents, currency: order.currency.clone() };
        order.refunds.push(part);
        let made = order.refunds().last();
        self.effects.push(effect);
        Ok((201, made.into()))
    }
}

impl Order {
    /// A request with no amount takes all that there is.
    fn part(&self, body: &Value, all: u64, mismatch: &str) -> Result<Part, Answer> {
        let amount = body.get("amount");
        require(amount.is_none_or(|it| it["currency_code"] == self.currency), mismatch)?;
        Ok(Part { cents: amount.map_or(all, cents), labels: body.clone() })
    }

    fn refunded(&self) -> u64 {
        self.refunds.iter().map(|refund| refund.cents).sum()
    }

    fn held(&self) -> u64 {
        match self.hold {
            Some("CREATED" | "PARTIALLY_CAPTURED") => {
                self.cents - self.capture.as_ref().map_or(0, |it| it.cents)
            }
            _ => 0,
        }
    }

    fn hold(&self) -> Option<Value> {
        let whole = Part { cents: self.cents, labels: Value::Null };
        Some(self.show(&whole, "A", self.hold?, &format!("checkout/orders/{}", self.id)))
    }

    fn capture(&self) -> Option<Value> {
        let capture = self.capture.as_ref()?;
        let status = match self.refunded() {
            0 => "COMPLETED",
            refunded if refunded < capture.cents => "PARTIALLY_REFUNDED",
            _ => "REFUNDED",
        };
        Some(self.show(capture, "C", status, &format!("checkout/orders/{}", self.id)))
    }

    fn refunds(&self) -> impl Iterator<Item = Value> {
        let up = format!("payments/captures/{}C", self.id);
        self.refunds
            .iter()
            .enumerate()
            .map(move |(nth, it)| self.show(it, &format!("R{nth}"), "COMPLETED", &up))
    }

    fn show(&self, part: &Part, suffix: &str, status: &str, up: &str) -> Value {
        let mut shown = json!({
            "id": format!("{}{suffix}", self.id),
            "status": status,
            "amount": money(part.cents, &self.currency),
            "create_time": MADE,
            "links": [{ "rel": "up", "method": "GET", "href": format!("{API}/{up}") }],
        });
        for label in
            ["custom_id", "invoice_id"].into_iter().filter(|it| part.labels[it].is_string())
        {
            shown[label] = part.labels[label].clone();
        }
        shown
    }

    pub(super) fn movement(&self, id: &str) -> Option<Value> {
        self.hold()
            .into_iter()
            .chain(self.capture())
            .chain(self.refunds())
            .find(|it| it["id"] == id)
    }

    pub(super) fn shown(&self) -> Value {
        let payments = json!({
            "authorizations": Vec::from_iter(self.hold()),
            "captures": Vec::from_iter(self.capture()),
            "refunds": Vec::from_iter(self.refunds()),
        });
        let trackers = Vec::from_iter(
            self.is_shipped.then(|| json!({ "id": "443844607820", "status": "SHIPPED" })),
        );
        let page = format!("https://www.paypal.example/checkoutnow?token={}", self.id);
        json!({
            "id": self.id,
            "status": self.status,
            "payer": { "email_address": self.payer },
            "purchase_units": [{
                "amount": money(self.cents, &self.currency),
                "payee": { "email_address": self.payee },
                "items": [{ "name": "Smoked trout hamper", "quantity": "1", "unit_amount": money(self.cents, &self.currency) }],
                "shipping": { "trackers": trackers },
                "payments": payments,
            }],
            "links": [{ "rel": "payer-action", "method": "GET", "href": page }],
        })
    }
}
