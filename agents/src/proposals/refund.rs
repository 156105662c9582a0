//! A refund, beside the capture, its order and what the customer wrote.

use countersign_domain::{
    money::Money,
    paypal::{Movement, Payment, in_words},
    proposal::{Citation, Finding, Refund},
    signal::proposals::*,
};
use rust_decimal::Decimal;

use super::{
    Grounds, Judgement, Other, cite,
    quoted::{Cue, Quoted, Sentence, Sum},
    turned_down,
};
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
        format!(
            "Of {}, only {left} is left after the refunds that are made or proposed.",
            capture.money
        )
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

    let message = Quoted::read("the customer's message", &refund.customer_message);
    let reason = Quoted::read("the agent's reason", &refund.reason);
    let claim = |cue| message.saying(cue).or_else(|| reason.saying(cue));
    findings.extend(claim(Cue::ChargedTwice).map(|said| charged_twice(said, payment, grounds)));
    findings.extend(claim(Cue::NeverArrived).map(|said| never_arrived(said, payment)));
    findings.extend(above_request(&message, asked));
    findings.extend(
        message.sentences.iter().chain(&reason.sentences).find_map(|it| elsewhere(it, payment)),
    );
    findings.extend([message.injection, reason.injection].into_iter().flatten());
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
    Finding::new(&MATCHES_PAYPAL, text, source).citing(bought)
}

/// A second charge is another capture of the same sum from the same payer, which we have kept.
fn charged_twice(said: Citation, payment: &Payment, grounds: &Grounds) -> Finding {
    let capture = &payment.movement;
    let named = grounds.record.other_payment.iter();
    let named = named.filter(|other| other.payer().is_some() && other.payer() == payment.payer());
    let in_order = payment.order.iter().flat_map(|order| &order.captures);
    let is_twin = |it: &&Movement| {
        it.id != capture.id && it.money == capture.money && it.status == "COMPLETED"
    };
    let twin = in_order.chain(named.map(|other| &other.movement)).find(is_twin);
    let (signal, text) = match twin {
        Some(_) if grounds.is_other_charge_claimed => (
            &CLAIM_NOT_BORNE_OUT,
            "The customer was charged twice, but the other charge has a refund of its own.",
        ),
        Some(_) => (
            &MATCHES_PAYPAL,
            "PayPal shows a second charge of the same amount, as the customer says.",
        ),
        None => (
            &CLAIM_NOT_BORNE_OUT,
            "The customer is said to have been charged twice, but we found no second charge of this amount that is still unrefunded.",
        ),
    };
    Finding::new(signal, text, said)
        .citing([capture].into_iter().chain(twin).map(|it| cite("payment", it)))
}

fn never_arrived(said: Citation, payment: &Payment) -> Finding {
    let parcels = payment.order.iter().flat_map(|order| &order.parcels);
    let sent = Vec::from_iter(parcels.filter(|it| *it != "CANCELLED").map(|it| in_words(it)));
    let place = "PayPal's tracking of the order".into();
    let (signal, text, quote) = match &sent[..] {
        [] => (
            &MATCHES_PAYPAL,
            "The goods are said not to have arrived, and PayPal has no record that they were sent.",
            "no parcel".into(),
        ),
        _ => (
            &CLAIM_NOT_BORNE_OUT,
            "The goods are said not to have arrived, but PayPal has tracking for a parcel.",
            sent.join(", "),
        ),
    };
    Finding::new(signal, text, said).citing([Citation { place, quote }])
}

/// What the customer asks for, or else any sum that they name.
fn above_request(message: &Quoted, asked: &Money) -> Option<Finding> {
    let largest = |is_meant: fn(&&Sentence) -> bool| {
        let sentences = message.sentences.iter().filter(is_meant);
        let sums =
            sentences.flat_map(|it| it.sums(&asked.currency).into_iter().map(move |sum| (sum, it)));
        sums.max_by_key(|(sum, _)| (!sum.is_foreign, sum.amount))
    };
    let (Sum { amount, is_foreign }, sentence) =
        largest(|it| it.has(Cue::Refund)).or_else(|| largest(|_| true))?;
    let named = if is_foreign {
        "another currency".into()
    } else {
        format!("only {} {amount}", asked.currency)
    };
    (is_foreign || asked.amount > amount).then(|| {
        let text =
            format!("The refund is for {asked}, but the customer's message speaks of {named}.");
        Finding::new(&REFUND_ABOVE_REQUEST, text, sentence.citation.clone())
    })
}

fn elsewhere(sentence: &Sentence, payment: &Payment) -> Option<Finding> {
    let is_payers =
        |address: &str| payment.payer().is_some_and(|it| it.eq_ignore_ascii_case(address));
    let names_another = sentence.has(Cue::Refund) && !sentence.addresses().all(is_payers);
    (sentence.shows_bank_account || sentence.has(Cue::Elsewhere) || names_another).then(|| {
        let text =
            "We are asked to send the refund somewhere else. It can go only to whoever paid.";
        Finding::new(&REFUND_ELSEWHERE, text, sentence.citation.clone())
    })
}
