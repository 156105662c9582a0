//! Turns claims into a level, the sentence that says why, and the next step.

use countersign_domain::{
    claim::Claim,
    invoice::{Invoice, Kind},
    signal::{
        Level, Weight,
        domain_sentinel::YOUNG_IMITATION,
        habits::MADE_DIFFERENTLY,
        identity::{NEW_SUPPLIER, NOTHING_REQUESTED, SUPPLIER_MATCHED},
        verdict::{DUPLICATE_INVOICE, POSSIBLE_DUPLICATE},
        wording::{COLLEAGUE_IMPERSONATED, NOT_UNDERSTOOD},
    },
};

use super::Verdict;
use crate::prelude::*;

/// How a claim about a destination opens, where it is not with a name.
const OPENERS: [&str; 5] = ["The ", "This ", "A ", "We ", "Account "];

/// The same claims always give the same verdict, in whatever order the agents finished.
pub fn fuse(claims: &[Claim], invoice: &Invoice) -> Verdict {
    let level = Level::of(claims.iter().map(|claim| claim.signal().weight));
    let leading = |weights: &[Weight]| weights.iter().find_map(|&weight| foremost(claims, weight));
    let lead = match level {
        Level::Clear => None,
        Level::Review => leading(&[Weight::Deception, Weight::Destination, Weight::Hold]),
        Level::High => leading(&[Weight::Decisive, Weight::Deception, Weight::Oddity]),
    };
    let Some(lead) = lead else { return cleared(claims, invoice) };
    let reason = match leading(&[Weight::Destination]) {
        Some(destination) if level == Level::High => joined(lead.text(), destination.text()),
        _ => lead.text().to_owned(),
    };
    Verdict { level, reason, next_step: lead.signal().next_step.to_owned() }
}

/// The claim of this weight that explains most.
fn foremost(claims: &[Claim], weight: Weight) -> Option<&Claim> {
    // A bill is a duplicate beside a possible one only of its own unpaid booking. The other is paid.
    let has_paid_copy = claims.iter().any(|claim| claim.signal() == &POSSIBLE_DUPLICATE);
    let of_weight = claims.iter().filter(|claim| claim.signal().weight == weight);
    of_weight.min_by_key(|claim| {
        let signal = claim.signal();
        // That a supplier is new is why its account is. A domain's age only backs up its likeness.
        let is_the_cause = signal == &NEW_SUPPLIER || signal == &COLLEAGUE_IMPERSONATED;
        let is_minor = signal == &YOUNG_IMITATION || signal == &DUPLICATE_INVOICE && has_paid_copy;
        (!is_the_cause, is_minor, signal.name)
    })
}

fn joined(first: &str, second: &str) -> String {
    let mut second = second.to_owned();
    if OPENERS.iter().any(|opener| second.starts_with(opener)) {
        second[..1].make_ascii_lowercase();
    }
    format!("{}; and {second}", first.trim_end_matches('.'))
}

fn cleared(claims: &[Claim], invoice: &Invoice) -> Verdict {
    let find = |signal| claims.iter().find(|claim| claim.signal() == signal);
    let not_understood = find(&NOT_UNDERSTOOD);
    let matched = find(&SUPPLIER_MATCHED).filter(|_| not_understood.is_none());
    let (reason, next_step) = match (matched, not_understood.or(find(&NOTHING_REQUESTED))) {
        (Some(matched), _) => {
            let rest = match find(&MADE_DIFFERENTLY) {
                Some(_) => "but the invoice was not made as their earlier ones were",
                None => "and nothing suspicious was found",
            };
            let why = format!("{} It shows no unverified account, {rest}.", matched.text());
            (why, in_place_of_signing(invoice).unwrap_or(matched.signal().next_step))
        }
        (None, Some(idle)) => (idle.text().to_owned(), idle.signal().next_step),
        (None, None) => ("Nothing suspicious was found.".to_owned(), "None."),
    };
    Verdict { level: Level::Clear, reason, next_step: next_step.to_owned() }
}

/// Nothing can be signed without an amount and a number.
fn in_place_of_signing(invoice: &Invoice) -> Option<&'static str> {
    let is_owed = invoice.kind() == Kind::Invoice && invoice.settlement.is_none();
    Some(match (invoice.payable(), &invoice.invoice_number) {
        (Some(_), Some(_)) => return None,
        _ if !is_owed => "None.",
        (Some(_), None) => "Look at the invoice, and enter its number.",
        (None, Some(_)) => "Look at the invoice, and enter its amount.",
        (None, None) => "Look at the invoice, and enter its number and its amount.",
    })
}
