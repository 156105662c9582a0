//! PayPal Payouts, with one payment to a batch so that each has a key and a fate of its own.

use countersign_domain::{account::Account, money::Currency};
use jiff::SignedDuration;
use reqwest::Method;
use serde_json::{Value, json};

use super::{PayPal, Status};
use crate::{Failure, Refusal, Transfer, service::Reply, text, transfer::require};

const PAYOUTS: [&str; 3] = ["v1", "payments", "payouts"];
/// PayPal forgets a key after 30 days, and would then pay again.
pub(super) const KEY_LIFETIME: SignedDuration = SignedDuration::from_hours(29 * 24);
const MAX_RECEIVER: usize = 127;
const MAX_NOTE: usize = 140;

impl PayPal {
    pub fn carries(&self, transfer: &Transfer) -> Result<(), Refusal> {
        payout(transfer).map(drop)
    }

    /// Pays for the first time, and returns PayPal's id for the payout, which [`Self::status`]
    /// takes. The transfer's `end_to_end_id` is the idempotency key: record it before calling.
    pub(super) async fn pay(&self, transfer: &Transfer) -> Result<String, Failure> {
        let body = payout(transfer).map_err(|why| Failure::Refused(why.0))?;
        let key = &transfer.end_to_end_id;
        let complete =
            |request: reqwest::RequestBuilder| request.header("PayPal-Request-Id", key).json(&body);
        self.payout_id(&self.session.call_idempotent(Method::POST, &PAYOUTS, complete).await?)
    }

    /// Settles a payment that was first tried `age` ago and ended in a crash or in
    /// [`Failure::Unknown`]: finds that payout, or makes it. A refusal now says nothing of the
    /// first try, so every failure is `Unknown`.
    pub(super) async fn resume(
        &self,
        transfer: &Transfer,
        age: SignedDuration,
    ) -> Result<String, Failure> {
        if age >= KEY_LIFETIME {
            let why =
                "PayPal no longer knows this payment's key; look for it in the PayPal account";
            return Err(Failure::Unknown(why.into()));
        }
        self.pay(transfer).await.map_err(Failure::into_unknown)
    }

    /// A failure to ask says nothing of the payout, so it is always `Unknown`.
    pub(super) async fn status(&self, payout_id: &str) -> Result<Status, Failure> {
        let path = [&PAYOUTS[..], &[payout_id]].concat();
        let reply = self.session.call_idempotent(Method::GET, &path, |request| request).await;
        let reply = reply.map_err(Failure::into_unknown)?;
        let unread =
            || Failure::Unknown(self.session.explain("did not give the payout's status", &reply));
        status(&reply.body).filter(|_| reply.status.is_success()).ok_or_else(unread)
    }

    fn payout_id(&self, reply: &Reply) -> Result<String, Failure> {
        let mut details = reply.body["details"].as_array().into_iter().flatten();
        let duplicate = details.find(|detail| is_duplicate(detail));
        let id = match duplicate {
            // The link names another host, so only the id is taken from it.
            Some(detail) => {
                detail["link"][0]["href"].as_str().and_then(|url| url.rsplit('/').next())
            }
            None => reply.body["batch_header"]["payout_batch_id"].as_str(),
        };
        if let Some(id) = id.filter(|id| !id.is_empty()) {
            return Ok(id.to_owned());
        }
        let is_refusal = reply.status.is_client_error() && reply.body["name"].is_string();
        Err(if is_refusal && duplicate.is_none() && !reply.after_doubt {
            Failure::Refused(self.session.explain("refused the payment", reply))
        } else {
            Failure::Unknown(self.session.explain("may have made the payment", reply))
        })
    }
}

pub(super) fn payout(transfer: &Transfer) -> Result<Value, Refusal> {
    let Account::PayPal(receiver) = &transfer.account else {
        return Err(Refusal(
            "PayPal pays only a PayPal address, and this is a bank account".into(),
        ));
    };
    require(receiver.len() <= MAX_RECEIVER, "the address is longer than PayPal accepts")?;
    let Transfer { end_to_end_id: key, currency, .. } = transfer;
    text::check_id(key)?;
    let is_whole = currency.parse().is_ok_and(|it: Currency| it.decimals_at_paypal() == 0);
    let amount = if is_whole { transfer.amount_with(0)? } else { transfer.exact_amount()? };
    let mut item = json!({
        "recipient_type": "EMAIL",
        "receiver": receiver,
        "amount": { "currency": currency, "value": amount.to_string() },
        "sender_item_id": key,
    });
    let note = text::sepa(&transfer.remittance_text(), MAX_NOTE);
    if !note.is_empty() {
        item["note"] = note.into();
    }
    Ok(json!({ "sender_batch_header": { "sender_batch_id": key }, "items": [item] }))
}

/// Our keys are always well formed, so a complaint about one means that it was used before.
fn is_duplicate(detail: &Value) -> bool {
    detail["field"].as_str().is_some_and(|field| field.eq_ignore_ascii_case("SENDER_BATCH_ID"))
        || detail["issue"].as_str().is_some_and(|issue| issue.contains("already exists"))
}

/// A batch can be a success while its item is unclaimed, so only the item says "paid".
fn status(payout: &Value) -> Option<Status> {
    let (batch, item) = (payout["batch_header"]["batch_status"].as_str()?, &payout["items"][0]);
    let told = |status: &str| {
        let cause = item["errors"]["name"].as_str().map(|cause| format!(" ({cause})"));
        format!("PayPal reports {status}{}", cause.unwrap_or_default())
    };
    Some(match (item["transaction_status"].as_str(), batch) {
        (Some("SUCCESS"), _) => Status::Done,
        (Some(status @ ("FAILED" | "RETURNED" | "BLOCKED" | "REFUNDED" | "REVERSED")), _)
        | (None, status @ ("DENIED" | "CANCELED")) => Status::Failed(told(status)),
        (Some(status), _) => Status::Pending(told(status)),
        (None, _) => Status::Pending(told("no result yet")),
    })
}
