//! What PayPal has on record. A proposal is checked against this, and never against an agent's word.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{money::Money, prelude::*};

/// Opens the key of all that we ask PayPal for, by which we know it again.
pub const OUR_MARK: &str = "CS-";

/// All that one proposal rests on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The capture to refund, or the hold to draw on. `None` if PayPal does not know it.
    pub payment: Option<Payment>,
    /// The capture that the agent calls a second charge.
    pub other_payment: Option<Payment>,
    /// Our latest, and those to this recipient.
    pub invoices: Vec<Invoice>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Payment {
    pub movement: Movement,
    pub order: Option<Order>,
}

/// A capture, a refund or a hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Movement {
    pub id: String,
    /// As PayPal writes it.
    pub status: String,
    pub money: Money,
    pub day: Option<Date>,
    /// The ids that whoever made it gave it.
    pub labels: Vec<String>,
    /// For a refund, the capture that it gives back.
    pub parent_id: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    pub id: String,
    pub status: String,
    pub payer: Option<String>,
    pub payee: Option<String>,
    pub items: Vec<String>,
    pub holds: Vec<Movement>,
    pub captures: Vec<Movement>,
    pub refunds: Vec<Movement>,
    /// The status of each parcel.
    pub parcels: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invoice {
    pub id: String,
    pub number: String,
    pub status: String,
    pub recipient: String,
    pub reference: String,
    pub money: Money,
    pub day: Option<Date>,
}

impl Record {
    /// The ids of the payment's refunds, and of the invoices to this recipient, that are not ours.
    pub fn made_by_others(&self, recipient: &str) -> Vec<&str> {
        let refunds = self.payment.iter().flat_map(Payment::refunds).filter(|it| !it.is_ours());
        let invoices = self.invoices.iter().filter(|it| {
            it.was_sent() && it.recipient == recipient && !it.number.starts_with(OUR_MARK)
        });
        refunds.map(|it| it.id.as_str()).chain(invoices.map(|it| it.id.as_str())).collect()
    }
}

impl Movement {
    /// Whether money has moved by it, or may yet. A status that we do not know counts.
    pub fn stands(&self) -> bool {
        !matches!(
            self.status.as_str(),
            "CANCELLED" | "DECLINED" | "DENIED" | "EXPIRED" | "FAILED" | "VOIDED"
        )
    }

    pub fn is_ours(&self) -> bool {
        self.labels.iter().any(|label| label.starts_with(OUR_MARK))
    }
}

impl Payment {
    pub fn payer(&self) -> Option<&str> {
        self.order.as_ref()?.payer.as_deref()
    }

    /// One that does not say which of the order's captures it is for counts against each.
    pub fn refunds(&self) -> impl Iterator<Item = &Movement> {
        let of_order = self.order.iter().flat_map(|order| &order.refunds);
        of_order.filter(|it| it.stands() && it.parent_id.iter().all(|id| *id == self.movement.id))
    }
}

impl Invoice {
    pub fn was_sent(&self) -> bool {
        !matches!(self.status.as_str(), "DRAFT" | "CANCELLED")
    }
}

/// `PARTIALLY_REFUNDED` as "partially refunded".
pub fn in_words(status: &str) -> String {
    status.to_lowercase().replace('_', " ")
}
