//! Whether a bill leaves us anything to transfer.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{
    invoice::{Kind, Settlement},
    supplier::PaymentMethod,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owing {
    /// A transfer is to be made.
    Owed,
    /// The supplier takes it, by direct debit or from a card.
    Collected,
    /// It is paid already, or nothing is due.
    Settled,
    /// It is in our favour.
    Credit,
}

impl Owing {
    pub const ALL: [Self; 4] = [Self::Owed, Self::Collected, Self::Settled, Self::Credit];

    /// `None` for what is no bill. The document's word comes before the supplier's file.
    pub fn of(
        kind: Kind,
        to_pay: Option<Decimal>,
        settlement: Option<Settlement>,
        method: Option<PaymentMethod>,
    ) -> Option<Self> {
        Some(match (kind, to_pay, settlement, method) {
            (Kind::CreditNote, ..) => Self::Credit,
            (kind, ..) if kind != Kind::Invoice => return None,
            (_, Some(amount), ..) if amount < Decimal::ZERO => Self::Credit,
            (_, _, Some(Settlement::Collected), _) => Self::Collected,
            (_, _, Some(Settlement::Paid), _) => Self::Settled,
            (_, Some(amount), ..) if amount.is_zero() => Self::Settled,
            (.., Some(PaymentMethod::DirectDebit | PaymentMethod::Card)) => Self::Collected,
            _ => Self::Owed,
        })
    }

    /// As forms and JSON write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Owed => "owed",
            Self::Collected => "collected",
            Self::Settled => "settled",
            Self::Credit => "credit",
        }
    }

    /// Completes "It is".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Owed => "to be paid by us",
            Self::Collected => "collected by direct debit or card",
            Self::Settled => "paid already",
            Self::Credit => "a credit in our favour",
        }
    }
}
