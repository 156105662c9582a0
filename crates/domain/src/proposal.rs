//! What an outside agent asks us to do through PayPal, and what is found about it.

use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Serialize};

use crate::{id::CompanyId, money::Money, prelude::*, signal::Signal, tools::model::Task};

/// What a signature can be for, as policy tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Of a supplier's invoice.
    Payment,
    Refund,
    Purchase,
    Invoice,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Payment, Self::Refund, Self::Purchase, Self::Invoice];

    pub fn name(self) -> &'static str {
        match self {
            Self::Payment => "payment",
            Self::Refund => "refund",
            Self::Purchase => "purchase",
            Self::Invoice => "invoice",
        }
    }
}

/// All of it is the agent's word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ask {
    pub company: CompanyId,
    #[serde(flatten)]
    pub money: Money,
    pub what: What,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum What {
    Refund(Refund),
    Purchase(Purchase),
    Invoice(Invoice),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refund {
    pub capture_id: String,
    pub other_capture_id: Option<String>,
    pub reason: String,
    pub customer_message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Purchase {
    pub budget_id: String,
    /// Its name or id.
    pub supplier: String,
    pub description: String,
    pub offer: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invoice {
    /// A mail address, in lower case.
    pub recipient: String,
    pub recipient_name: String,
    pub reference: String,
    pub note: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub quantity: Decimal,
    pub unit_amount: Decimal,
    pub tax_percent: Decimal,
}

impl Ask {
    pub fn kind(&self) -> Kind {
        match self.what {
            What::Refund(_) => Kind::Refund,
            What::Purchase(_) => Kind::Purchase,
            What::Invoice(_) => Kind::Invoice,
        }
    }

    /// The capture, the budget or the recipient. Proposals that share it are weighed together.
    pub fn subject(&self) -> &str {
        match &self.what {
            What::Refund(refund) => &refund.capture_id,
            What::Purchase(purchase) => &purchase.budget_id,
            What::Invoice(invoice) => &invoice.recipient,
        }
    }
}

impl Item {
    /// With its tax, each rounded half up to this many decimals.
    pub fn total(&self, decimals: u32) -> Option<Decimal> {
        let rounded = |sum: Decimal| {
            sum.round_dp_with_strategy(decimals, RoundingStrategy::MidpointAwayFromZero)
        };
        let net = rounded(self.quantity.checked_mul(self.unit_amount)?);
        net.checked_add(rounded(net.checked_mul(self.tax_percent)? / Decimal::ONE_HUNDRED))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Citation {
    /// In our words, such as "the offer".
    pub place: String,
    pub quote: String,
}

/// A claim about a proposal. It cannot be made without a source.
#[derive(Clone, Debug)]
pub struct Finding {
    pub signal: &'static Signal,
    pub text: String,
    sources: Vec<Citation>,
}

impl Finding {
    pub fn new(signal: &'static Signal, text: impl Into<String>, source: Citation) -> Self {
        Self { signal, text: text.into(), sources: vec![source] }
    }

    pub fn citing(mut self, more: impl IntoIterator<Item = Citation>) -> Self {
        self.sources.extend(more);
        self
    }

    pub fn sources(&self) -> &[Citation] {
        &self.sources
    }
}

/// What a model said as prosecutor, defender or judge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opinion {
    pub task: Task,
    /// Each with all that it cites.
    pub points: Vec<(String, Vec<Citation>)>,
    pub concern: bool,
}
