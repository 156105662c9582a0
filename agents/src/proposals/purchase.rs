//! A purchase, beside its budget and the supplier's file.

use countersign_domain::{
    account::Account,
    name::name_key,
    paypal::{Payment, in_words},
    proposal::{Citation, Finding, Purchase},
    signal::{proposals::*, watch::UNDER_WATCH},
    supplier::Supplier,
};

use super::{Grounds, Judgement, cite, offer, quoted::Quoted};
use crate::prelude::*;

/// A budget that a person has authorised, as our own records have it today.
pub struct Allowance<'a> {
    pub supplier: &'a Supplier,
    /// Why nothing can be bought from it now.
    pub obstacle: Option<String>,
    pub is_supplier_watched: bool,
}

pub(super) fn judge(purchase: &Purchase, grounds: &Grounds, judgement: &mut Judgement) {
    let (hold, asked) = (grounds.record.payment.as_ref(), &grounds.ask.money);
    let obstacle = match &grounds.allowance {
        Some(allowance) => allowance.obstacle.clone().or_else(|| not_held(hold)),
        None => Some("This company has no budget with that id.".into()),
    };
    judgement.require("A person has authorised the budget, and PayPal holds it", obstacle);
    let Some(Allowance { supplier, is_supplier_watched, .. }) = grounds.allowance else { return };
    judgement.counterparty = supplier.name.clone();
    let Some(hold) = hold else { return };

    judgement.require(
        "It pays the budget's supplier, on a verified account",
        wrong_payee(purchase, supplier, hold),
    );
    let budget = &hold.movement.money;
    let fault = if asked.currency != budget.currency || asked.amount > budget.amount {
        Some(format!("The budget is {budget}, which does not cover {asked}."))
    } else {
        let is_taken = grounds.others.iter().any(|it| it.comes_first());
        is_taken
            .then(|| "A budget pays for one purchase, and another proposal has this one.".into())
    };
    judgement.require("The budget covers it", fault);

    let findings = &mut judgement.findings;
    let text = format!("PayPal holds {budget} for {}. What is not spent is freed.", supplier.name);
    findings.push(Finding::new(&MATCHES_PAYPAL, text, cite("hold", &hold.movement)));
    if is_supplier_watched {
        let source = Citation { place: "the supplier's file".into(), quote: "under watch".into() };
        findings.push(Finding::new(
            &UNDER_WATCH,
            format!("{} is under watch.", supplier.name),
            source,
        ));
    }
    findings.extend(offer::findings(&purchase.offer, asked));
    findings.extend(Quoted::read("the agent's description", &purchase.description).injection);
}

fn not_held(hold: Option<&Payment>) -> Option<String> {
    match hold.map(|it| it.movement.status.as_str()) {
        Some("CREATED") => None,
        Some(status) => Some(format!("PayPal shows the budget's hold as {}.", in_words(status))),
        None => Some("PayPal no longer has the budget's hold.".into()),
    }
}

fn wrong_payee(purchase: &Purchase, supplier: &Supplier, hold: &Payment) -> Option<String> {
    let (name, named) = (&supplier.name, &purchase.supplier);
    let payee = hold.order.as_ref().and_then(|order| order.payee.clone());
    if !supplier.is_known_as(&named.as_str().into()) && name_key(named) != name_key(name) {
        Some(format!("The budget is for {name}, and can pay nobody else."))
    } else if supplier.blocked {
        Some(format!("{name} is blocked for payment."))
    } else {
        let is_verified = payee.is_some_and(|address| supplier.holds(&Account::PayPal(address)));
        (!is_verified)
            .then(|| format!("The hold pays a PayPal address that is not verified for {name}."))
    }
}
