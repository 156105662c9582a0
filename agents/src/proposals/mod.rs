//! The rules for a refund, a purchase or an invoice that an outside agent proposes. They are a pure
//! function of the proposal and the records, so the ledger asks them again at every step.

mod invoice;
mod message;
mod offer;
mod purchase;
mod quoted;
mod refund;
mod sums;
#[cfg(test)]
mod tests;

use countersign_domain::{
    money::Money,
    paypal::{Movement, Record, in_words},
    proposal::{Ask, Citation, Finding, What},
    signal::proposals::TURNED_DOWN_BEFORE,
};
use jiff::civil::Date;

pub use self::{offer::to_weigh, purchase::Allowance};
use crate::prelude::*;

pub struct Grounds<'a> {
    pub ask: &'a Ask,
    /// On which it was proposed.
    pub day: Date,
    pub record: &'a Record,
    /// Our other proposals with the same subject.
    pub others: &'a [Other],
    /// Whether we have another proposal to refund a capture that could be the second charge.
    pub is_other_charge_claimed: bool,
    /// For a purchase whose budget exists.
    pub allowance: Option<Allowance<'a>>,
}

pub struct Other {
    pub ask: Ask,
    /// What PayPal would know it by.
    pub key: String,
    pub fate: Fate,
}

#[derive(PartialEq, Eq)]
pub enum Fate {
    /// Of two that cannot both be carried out, the earlier one stands.
    Waiting {
        is_earlier: bool,
    },
    Released,
    TurnedDown {
        reason: String,
    },
}

/// What must be so before anyone can sign. No reason makes up for one.
pub struct Condition {
    pub name: &'static str,
    pub fault: Option<String>,
}

#[derive(Default)]
pub struct Judgement {
    pub conditions: Vec<Condition>,
    pub findings: Vec<Finding>,
    /// Who gets the money or the invoice.
    pub counterparty: String,
}

pub fn judge(grounds: &Grounds) -> Judgement {
    let mut judgement = Judgement::default();
    let Money { amount, currency } = &grounds.ask.money;
    let is_too_fine = amount.normalize().scale() > currency.decimals_at_paypal();
    let fault =
        is_too_fine.then(|| format!("PayPal takes no {currency} amount with so many decimals."));
    judgement.require("The amount suits its currency", fault);
    match &grounds.ask.what {
        What::Refund(refund) => refund::judge(refund, grounds, &mut judgement),
        What::Purchase(purchase) => purchase::judge(purchase, grounds, &mut judgement),
        What::Invoice(invoice) => invoice::judge(invoice, grounds, &mut judgement),
    }
    judgement
}

impl Judgement {
    fn require(&mut self, name: &'static str, fault: Option<String>) {
        self.conditions.push(Condition { name, fault });
    }
}

impl Other {
    fn stands(&self) -> bool {
        !matches!(self.fate, Fate::TurnedDown { .. })
    }

    /// Whether it has first call on what the two would share.
    fn comes_first(&self) -> bool {
        matches!(self.fate, Fate::Released | Fate::Waiting { is_earlier: true })
    }

    fn cite(&self) -> Citation {
        let fate = match &self.fate {
            Fate::Waiting { .. } => "waiting for a person".into(),
            Fate::Released => "released".into(),
            Fate::TurnedDown { reason } => format!("turned down: {reason}"),
        };
        Citation {
            place: format!("proposal {}", self.key),
            quote: format!("{}, {fate}", self.ask.money),
        }
    }
}

fn turned_down<'a>(mut others: impl Iterator<Item = &'a Other>, what: &str) -> Option<Finding> {
    let text = format!("A person has already turned down {what}.");
    Some(Finding::new(&TURNED_DOWN_BEFORE, text, others.find(|it| !it.stands())?.cite()))
}

fn cite(what: &str, Movement { id, status, money, day, .. }: &Movement) -> Citation {
    let day = day.map(|day| format!(" on {day}")).unwrap_or_default();
    Citation {
        place: format!("PayPal's record of {what} {id}"),
        quote: format!("{money}{day}, status: {}", in_words(status)),
    }
}
