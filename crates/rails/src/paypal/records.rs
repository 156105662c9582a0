//! Reads captures, holds and orders. A record that is only partly understood is an error, since a
//! refund that was passed over would leave more to refund than there is.

use countersign_domain::{
    money::Money,
    paypal::{Movement, Order, Payment},
};
use jiff::civil::Date;
use serde_json::Value;

use super::{PayPal, unreadable};
use crate::Failure;

pub(super) const AUTHORIZATIONS: [&str; 3] = ["v2", "payments", "authorizations"];
pub(super) const CAPTURES: [&str; 3] = ["v2", "payments", "captures"];
pub(super) const REFUNDS: [&str; 3] = ["v2", "payments", "refunds"];
pub(super) const ORDERS: [&str; 3] = ["v2", "checkout", "orders"];

impl PayPal {
    pub async fn order(&self, id: &str) -> Result<Option<Order>, Failure> {
        let body = self.get(ORDERS, id).await?;
        body.map(|body| order(&body).ok_or_else(unreadable)).transpose()
    }

    /// With its order, if PayPal names one and still has it.
    pub async fn capture(&self, id: &str) -> Result<Option<Payment>, Failure> {
        self.with_order(CAPTURES, id).await
    }

    pub async fn hold(&self, id: &str) -> Result<Option<Payment>, Failure> {
        self.with_order(AUTHORIZATIONS, id).await
    }

    async fn with_order(
        &self,
        collection: [&str; 3],
        id: &str,
    ) -> Result<Option<Payment>, Failure> {
        let Some(body) = self.get(collection, id).await? else { return Ok(None) };
        let movement = movement(&body).ok_or_else(unreadable)?;
        let order_id = text(&body, "/supplementary_data/related_ids/order_id");
        let order = match order_id.or_else(|| parent(&body, "orders")) {
            Some(id) => self.order(&id).await?,
            None => None,
        };
        Ok(Some(Payment { movement, order }))
    }
}

pub(super) fn text(body: &Value, path: &str) -> Option<String> {
    body.pointer(path)?.as_str().map(str::to_owned)
}

pub(super) fn each<'a>(
    body: &'a Value,
    path: &str,
) -> impl Iterator<Item = &'a Value> + Clone + use<'a> {
    body.pointer(path).and_then(Value::as_array).map_or(&[][..], Vec::as_slice).iter()
}

pub(super) fn money(amount: &Value) -> Option<Money> {
    Some(Money {
        amount: amount["value"].as_str()?.parse().ok()?,
        currency: amount["currency_code"].as_str()?.parse().ok()?,
    })
}

pub(super) fn day(body: &Value, path: &str) -> Option<Date> {
    text(body, path)?.get(.."2026-01-31".len())?.parse().ok()
}

/// The id in the link to what it belongs to. The link itself is never followed.
fn parent(body: &Value, collection: &str) -> Option<String> {
    let link = text(each(body, "/links").find(|link| link["rel"] == "up")?, "/href")?;
    let (rest, id) = link.rsplit_once('/')?;
    rest.ends_with(collection).then(|| id.to_owned())
}

fn movement(body: &Value) -> Option<Movement> {
    Some(Movement {
        id: text(body, "/id")?,
        status: text(body, "/status")?,
        money: money(&body["amount"])?,
        day: day(body, "/create_time"),
        labels: ["/custom_id", "/invoice_id"].iter().filter_map(|path| text(body, path)).collect(),
        parent_id: parent(body, "captures"),
    })
}

pub(super) fn order(body: &Value) -> Option<Order> {
    let units = each(body, "/purchase_units");
    let within = |path: &'static str| units.clone().flat_map(move |unit| each(unit, path));
    let movements = |path| within(path).map(movement).collect::<Option<Vec<_>>>();
    let address = |path| text(body, path).map(|address| address.to_lowercase());
    Some(Order {
        id: text(body, "/id")?,
        status: text(body, "/status")?,
        payer: address("/payer/email_address")
            .or_else(|| address("/payment_source/paypal/email_address")),
        payee: address("/purchase_units/0/payee/email_address"),
        items: within("/items").filter_map(|item| text(item, "/name")).collect(),
        holds: movements("/payments/authorizations")?,
        captures: movements("/payments/captures")?,
        refunds: movements("/payments/refunds")?,
        parcels: within("/shipping/trackers")
            .map(|it| text(it, "/status").unwrap_or("SHIPPED".into()))
            .collect(),
    })
}
