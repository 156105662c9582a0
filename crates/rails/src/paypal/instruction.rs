//! The calls that move money or send an invoice. Each has a key, which the caller records first.

use countersign_domain::{
    money::Money,
    paypal::{Movement, in_words},
    proposal::Invoice,
};
use jiff::SignedDuration;
use serde_json::json;

use super::{
    PayPal, Status, Verdict, amount, id_in,
    records::{AUTHORIZATIONS, CAPTURES, REFUNDS, text},
    unreadable,
};
use crate::{Failure, Transfer};

/// PayPal forgets the key of a refund or a capture after 45 days.
const KEY_LIFETIME: SignedDuration = SignedDuration::from_hours(44 * 24);

pub enum Instruction<'a> {
    Payout(&'a Transfer),
    /// To whoever paid the capture. PayPal offers no other way.
    Refund {
        key: String,
        capture_id: &'a str,
        money: &'a Money,
    },
    /// Takes this much of a hold, and frees the rest.
    Capture {
        key: String,
        hold_id: &'a str,
        money: &'a Money,
    },
    Invoice {
        key: String,
        invoice: &'a Invoice,
        total: &'a Money,
    },
}

impl PayPal {
    /// For the first time. Returns PayPal's id, which [`Self::outcome`] takes.
    pub async fn send(&self, instruction: &Instruction<'_>) -> Result<String, Failure> {
        self.attempt(instruction).await?.map_err(Failure::Refused)
    }

    /// The inner error is PayPal's verdict on the instruction itself, and the outer any other.
    async fn attempt(&self, instruction: &Instruction<'_>) -> Result<Verdict<String>, Failure> {
        let (path, key, body) = match instruction {
            Instruction::Payout(transfer) => return self.pay(transfer).await.map(Ok),
            Instruction::Invoice { key, invoice, total } => {
                return self.send_invoice(key, invoice, total).await;
            }
            // Without an amount, PayPal would refund or capture everything.
            Instruction::Refund { key, capture_id, money } => (
                [&CAPTURES[..], &[capture_id, "refund"]].concat(),
                key,
                json!({ "amount": amount(money), "custom_id": key }),
            ),
            Instruction::Capture { key, hold_id, money } => (
                [&AUTHORIZATIONS[..], &[hold_id, "capture"]].concat(),
                key,
                json!({ "amount": amount(money), "invoice_id": key, "final_capture": true }),
            ),
        };
        match self.verdict("refused it", self.post(&path, key, &body).await?)? {
            Ok(made) => id_in(&made).map(Ok),
            Err(why) => Ok(Err(why)),
        }
    }

    /// Looks for what an earlier try may have made, and changes nothing. A payout cannot be looked for.
    pub async fn find(&self, instruction: &Instruction<'_>) -> Result<Option<String>, Failure> {
        let among = |made: Vec<Movement>, key| {
            made.into_iter().find(|it| it.labels.contains(key)).map(|it| it.id)
        };
        let found = async {
            Ok(match instruction {
                Instruction::Payout(_) => None,
                Instruction::Refund { key, capture_id, .. } => {
                    self.capture(capture_id).await?.and_then(|it| among(it.order?.refunds, key))
                }
                Instruction::Capture { key, hold_id, .. } => {
                    self.hold(hold_id).await?.and_then(|it| among(it.order?.captures, key))
                }
                Instruction::Invoice { key, .. } => self
                    .invoice_numbered(key)
                    .await?
                    .filter(|it| it.status != "DRAFT")
                    .map(|it| it.id),
            })
        };
        found.await.map_err(Failure::into_unknown)
    }

    /// Sends again, under the same key, what was first tried `age` ago and cannot be found.
    pub async fn send_again(
        &self,
        instruction: &Instruction<'_>,
        age: SignedDuration,
    ) -> Result<String, Failure> {
        match instruction {
            Instruction::Payout(transfer) => self.resume(transfer, age).await,
            _ if age >= KEY_LIFETIME => Err(Failure::Unknown(
                "PayPal no longer knows its key; look for it in the PayPal account".into(),
            )),
            // Had the first try worked, PayPal would repeat that answer. So a refusal of the
            // instruction itself is final, and one that never reached PayPal says nothing.
            _ => self
                .attempt(instruction)
                .await
                .map_err(Failure::into_unknown)?
                .map_err(Failure::Refused),
        }
    }

    /// A failure to ask says nothing of the instruction.
    pub async fn outcome(
        &self,
        instruction: &Instruction<'_>,
        id: &str,
    ) -> Result<Status, Failure> {
        let collection = match instruction {
            Instruction::Payout(_) => return self.status(id).await,
            Instruction::Invoice { .. } => return self.invoice_status(id).await,
            Instruction::Refund { .. } => REFUNDS,
            Instruction::Capture { .. } => CAPTURES,
        };
        let status = self.get(collection, id).await?.and_then(|body| text(&body, "/status"));
        Ok(match status.ok_or_else(unreadable)?.as_str() {
            "COMPLETED" | "PARTIALLY_REFUNDED" | "REFUNDED" => Status::Done,
            status @ ("CANCELLED" | "DECLINED" | "FAILED") => {
                Status::Failed(format!("PayPal reports it as {}", in_words(status)))
            }
            status => Status::Pending(in_words(status)),
        })
    }
}
