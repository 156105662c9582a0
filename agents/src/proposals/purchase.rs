//! A purchase, beside its budget, the supplier's file and the offer.

use countersign_domain::{
    account::Account,
    money::Money,
    name::name_key,
    paypal::{Payment, in_words},
    proposal::{Ask, Citation, Finding, Purchase, What},
    signal::{proposals::*, screener::PROMPT_INJECTION, watch::UNDER_WATCH},
    supplier::Supplier,
};

use super::{
    Grounds, Judgement, cite,
    quoted::{Cue, Quoted, Sentence},
};
use crate::prelude::*;

const OFFER: &str = "the offer";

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
    let offer = Quoted::read(OFFER, &purchase.offer);
    findings.extend(in_offer(&offer, grounds.ask));
    let description = Quoted::read("the agent's description", &purchase.description);
    findings.extend([offer.injection, description.injection].into_iter().flatten());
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

fn in_offer(offer: &Quoted, ask: &Ask) -> Vec<Finding> {
    let citing = |signal, text: &str, is_meant: &dyn Fn(&Sentence) -> bool| {
        let mut sources =
            offer.sentences.iter().filter(|it| is_meant(it)).map(|it| it.citation.clone());
        Some(Finding::new(signal, text, sources.next()?).citing(sources))
    };
    let recurs = citing(&OFFER_RECURS, "The offer speaks of a charge that repeats.", &|it| {
        it.has(Cue::Recurs)
    });
    let fees =
        citing(&OFFER_ADDS_FEES, "The offer speaks of a charge on top of its price.", &|it| {
            it.has(Cue::Fee) && !it.has(Cue::Included)
        });
    let terms = citing(
        &OFFER_UNCLEAR,
        "The offer has terms that may commit us to more than this purchase.",
        &|it| it.has(Cue::Commitment) && !it.has(Cue::Recurs) && !it.has(Cue::Fee),
    );
    let text = format!("The offer shows the price of {}.", ask.money);
    let Money { amount, currency } = &ask.money;
    let shows_price = |it: &Sentence| {
        it.sums(currency).iter().any(|sum| !sum.is_foreign && sum.amount == *amount)
    };
    let price = citing(&MATCHES_PAYPAL, &text, &shows_price).unwrap_or_else(|| {
        let text = format!("The offer nowhere shows the {} that would be paid.", ask.money);
        let priced = offer.sentences.iter().find(|it| !it.sums(currency).is_empty());
        let none = || Citation { place: OFFER.into(), quote: "no price".into() };
        Finding::new(&OFFER_UNCLEAR, text, priced.map_or_else(none, |it| it.citation.clone()))
    });
    [recurs, fees, terms, Some(price)].into_iter().flatten().collect()
}

/// What a model is to weigh, if the purchase is unclear. It is shown no offer that gives it orders.
pub fn to_weigh(ask: &Ask, findings: &[Finding]) -> Option<Vec<Citation>> {
    let has = |signal| findings.iter().any(|it| it.signal == signal);
    let What::Purchase(purchase) = &ask.what else { return None };
    (has(&OFFER_UNCLEAR) && !has(&PROMPT_INJECTION)).then(|| {
        let found = findings
            .iter()
            .map(|it| Citation { place: "our checks".into(), quote: it.text.clone() });
        found
            .chain(Quoted::read(OFFER, &purchase.offer).sentences.into_iter().map(|it| it.citation))
            .collect()
    })
}
