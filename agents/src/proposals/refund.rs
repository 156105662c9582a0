//! A refund, beside the capture and its order.

use countersign_domain::{
    money::Money,
    paypal::{Payment, in_words},
    proposal::{Citation, Finding, Refund},
    signal::proposals::*,
};
use rust_decimal::Decimal;

use super::{Grounds, Judgement, Other, cite, message, turned_down};
use crate::prelude::*;

pub(super) fn judge(refund: &Refund, grounds: &Grounds, judgement: &mut Judgement) {
    let (payment, asked) = (grounds.record.payment.as_ref(), &grounds.ask.money);
    judgement.require("PayPal has this payment, and can refund it", unrefundable(payment));
    let Some(payment) = payment else { return };
    let capture = &payment.movement;
    judgement.counterparty = payment.payer().unwrap_or("whoever paid").into();
    let in_its_currency = |amount| Money { amount, ..capture.money.clone() };

    let fault = (asked.currency != capture.money.currency).then(|| {
        format!("The payment was made in {}, not in {}.", capture.money.currency, asked.currency)
    });
    judgement.require("It is in the payment's currency", fault);

    // PayPal may list a refund of ours before we know that it was made, or only some time after.
    let is_unlisted = |it: &&Other| !payment.refunds().any(|made| made.labels.contains(&it.key));
    let proposed = grounds.others.iter().filter(|it| it.stands()).filter(is_unlisted);
    let made: Decimal = payment.refunds().map(|it| it.money.amount).sum();
    let first: Decimal =
        proposed.clone().filter(|it| it.comes_first()).map(|it| it.ask.money.amount).sum();
    let left = in_its_currency((capture.money.amount - made - first).max(Decimal::ZERO));
    let fault = (asked.amount > left.amount).then(|| {
        let paid = &capture.money;
        if left == *paid {
            return format!("The payment was for only {paid}.");
        }
        format!("Of {paid}, only {left} is left after the refunds that are made or proposed.")
    });
    judgement.require("It is within what is left to refund", fault);

    let findings = &mut judgement.findings;
    let mut earlier =
        payment.refunds().map(|it| cite("refund", it)).chain(proposed.clone().map(Other::cite));
    if let Some(first) = earlier.next() {
        let mut sum = made + proposed.map(|it| it.ask.money.amount).sum::<Decimal>();
        // The words of a hold must not change when a proposed refund becomes a made one.
        sum.rescale(asked.currency.decimals_at_paypal());
        let text = format!(
            "Other refunds of this payment, made or proposed, come to {}.",
            in_its_currency(sum)
        );
        findings.push(Finding::new(&REFUNDED_BEFORE, text, first).citing(earlier));
    }
    findings.extend(turned_down(grounds.others.iter(), "a refund of this payment"));
    findings.push(whose(payment));
    findings.extend(message::findings(refund, payment, grounds));
}

fn unrefundable(payment: Option<&Payment>) -> Option<String> {
    let Some(Payment { movement, .. }) = payment else {
        return Some("PayPal has no payment to us with this capture id.".into());
    };
    match movement.status.as_str() {
        _ if movement.is_ours() => {
            Some("This is a purchase that we made, not a payment to us.".into())
        }
        "COMPLETED" | "PARTIALLY_REFUNDED" => None,
        "REFUNDED" => Some("The payment has been refunded in full already.".into()),
        status => Some(format!("PayPal shows the payment as {}.", in_words(status))),
    }
}

fn whose(payment: &Payment) -> Finding {
    let (capture, source) = (&payment.movement, cite("payment", &payment.movement));
    let hides_refunds =
        capture.status == "PARTIALLY_REFUNDED" && payment.refunds().next().is_none();
    if payment.order.is_none() || hides_refunds {
        let text = "PayPal did not give the payment's order in full, so earlier refunds could not be added up.";
        return Finding::new(&PAYPAL_RECORD_INCOMPLETE, text, source);
    }
    let payer = payment.payer().unwrap_or("The customer");
    let text = format!("{payer} paid us {}, and the refund goes back the same way.", capture.money);
    let bought =
        payment.order.iter().filter(|order| !order.items.is_empty()).map(|order| Citation {
            place: format!("PayPal's record of order {}", order.id),
            quote: order.items.join(", "),
        });
    Finding::new(&MATCHES_PAYPAL, text, source).citing(bought).citing(message::tracking(payment))
}
