//! A budget at PayPal: an order that a person approves there, and the hold that is then placed on it.

use countersign_domain::money::Money;
use serde_json::json;

use super::{
    PayPal, amount, id_in,
    records::{AUTHORIZATIONS, ORDERS, each, order, text},
    unreadable,
};
use crate::Failure;

const LONGEST_DESCRIPTION: usize = 127;

pub struct HoldRequest<'a> {
    pub key: &'a str,
    pub money: &'a Money,
    pub payee: &'a str,
    pub purpose: &'a str,
    /// Where PayPal sends the person afterwards.
    pub back: &'a str,
}

impl PayPal {
    /// Holds nothing yet. Returns the order's id, and the page on which a person approves it.
    pub async fn ask_for_hold(
        &self,
        request: &HoldRequest<'_>,
    ) -> Result<(String, String), Failure> {
        let HoldRequest { key, money, payee, purpose, back } = request;
        let experience =
            json!({ "return_url": back, "cancel_url": back, "shipping_preference": "NO_SHIPPING" });
        let body = json!({
            "intent": "AUTHORIZE",
            "purchase_units": [{
                "amount": amount(money),
                "payee": { "email_address": payee },
                "description": format!("{purpose:.LONGEST_DESCRIPTION$}"),
                "custom_id": key,
            }],
            "payment_source": { "paypal": { "experience_context": experience } },
        });
        let made = self.accepted("refused the order", self.post(&ORDERS, key, &body).await?)?;
        let link =
            each(&made, "/links").find(|it| it["rel"] == "payer-action" || it["rel"] == "approve");
        let page =
            link.and_then(|link| text(link, "/href")).filter(|page| page.starts_with("http"));
        Ok((id_in(&made)?, page.ok_or_else(unreadable)?))
    }

    /// Returns the id of the order's hold, which is placed unless it is there already.
    pub async fn place_hold(&self, order_id: &str) -> Result<String, Failure> {
        let mut placed = self.order(order_id).await?.filter(|order| !order.holds.is_empty());
        if placed.is_none() {
            let (path, key) =
                ([&ORDERS[..], &[order_id, "authorize"]].concat(), format!("hold-{order_id}"));
            placed =
                order(&self.accepted("placed no hold", self.post(&path, &key, &json!({})).await?)?);
        }
        let hold = placed.ok_or_else(unreadable)?.holds.into_iter().find(|hold| hold.stands());
        hold.map(|hold| hold.id).ok_or_else(|| Failure::Refused("PayPal denied the hold".into()))
    }

    /// Voids whatever is still held on an order. It can be repeated.
    pub async fn free_holds(&self, order_id: &str) -> Result<(), Failure> {
        for hold in self.order(order_id).await?.into_iter().flat_map(|order| order.holds) {
            if matches!(hold.status.as_str(), "CREATED" | "PENDING") {
                let (path, key) = (
                    [&AUTHORIZATIONS[..], &[&hold.id, "void"]].concat(),
                    format!("void-{}", hold.id),
                );
                self.accepted("did not free the hold", self.post(&path, &key, &json!({})).await?)?;
            }
        }
        Ok(())
    }
}
