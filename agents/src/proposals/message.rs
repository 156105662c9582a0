//! What a customer wrote, beside the refund and PayPal's record.

use countersign_domain::{
    money::Money,
    paypal::{Movement, Payment, in_words},
    proposal::{Citation, Finding, Refund},
    signal::proposals::*,
};

use super::{
    Grounds, cite,
    quoted::{Cue, Quoted, Sentence},
    sums::Sum,
};
use crate::prelude::*;

pub(super) fn findings(refund: &Refund, payment: &Payment, grounds: &Grounds) -> Vec<Finding> {
    let message = Quoted::read("the customer's message", &refund.customer_message);
    let reason = Quoted::read("the agent's reason", &refund.reason);
    let claim = |cue| message.saying(cue).or_else(|| reason.saying(cue));
    let found = [
        claim(Cue::ChargedTwice).map(|said| charged_twice(said, payment, grounds)),
        claim(Cue::NeverArrived).map(|said| never_arrived(said, payment)),
        above_request(&message, &grounds.ask.money),
        not_asked_for(&message, &grounds.ask.money, payment),
        elsewhere(&message, payment).or_else(|| elsewhere(&reason, payment)),
        message.injection,
        reason.injection,
    ];
    found.into_iter().flatten().collect()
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

/// `None` unless a parcel was sent.
pub(super) fn tracking(payment: &Payment) -> Option<Citation> {
    let parcels = payment.order.iter().flat_map(|order| &order.parcels);
    let sent = Vec::from_iter(parcels.filter(|it| *it != "CANCELLED").map(|it| in_words(it)));
    let place = "PayPal's tracking of the order".into();
    (!sent.is_empty()).then(|| Citation { place, quote: sent.join(", ") })
}

fn never_arrived(said: Citation, payment: &Payment) -> Finding {
    let Some(tracking) = tracking(payment) else {
        let text =
            "The goods are said not to have arrived, and PayPal has no record that they were sent.";
        return Finding::new(&MATCHES_PAYPAL, text, said)
            .citing([cite("payment", &payment.movement)]);
    };
    let text = "The goods are said not to have arrived, but PayPal has tracking for a parcel.";
    Finding::new(&CLAIM_NOT_BORNE_OUT, text, said).citing([tracking])
}

/// What the customer asks for, or else any sum that they name, unless they ask for all of it.
fn above_request(message: &Quoted, asked: &Money) -> Option<Finding> {
    let largest = |is_meant: &dyn Fn(&&Sentence) -> bool| {
        let sentences = message.sentences.iter().filter(is_meant);
        let sums =
            sentences.flat_map(|it| it.sums(&asked.currency).into_iter().map(move |sum| (sum, it)));
        sums.max_by_key(|(sum, _)| (!sum.is_foreign, sum.amount))
    };
    let wants_all = message.saying(Cue::InFull).is_some();
    let (sum, sentence) =
        largest(&|it| it.has(Cue::Refund)).or_else(|| largest(&|_| !wants_all))?;
    let is_for_several = sentence.has(Cue::Each) && sum.goes_into(asked.amount);
    let Sum { amount, is_foreign } = sum;
    let named = if is_foreign {
        "a sum in another currency".into()
    } else {
        format!("only {} {amount}", asked.currency)
    };
    (is_foreign || asked.amount > amount && !is_for_several).then(|| {
        let text = format!("The refund is for {asked}, but the customer seems to ask for {named}.");
        Finding::new(&REFUND_ABOVE_REQUEST, text, sentence.citation.clone())
    })
}

/// With no sum to go by, the message must ask for a refund, and for all of it if that is proposed.
fn not_asked_for(message: &Quoted, asked: &Money, payment: &Payment) -> Option<Finding> {
    let sentences = || message.sentences.iter();
    if sentences().any(|it| !it.sums(&asked.currency).is_empty()) {
        return None;
    }
    let warn = |text, at: &Sentence| Finding::new(&REFUND_NOT_ASKED_FOR, text, at.citation.clone());
    let is_all = *asked == payment.movement.money && message.saying(Cue::InFull).is_none();
    if is_all && let Some(part) = sentences().find(|it| it.has(Cue::Refund) && it.has(Cue::Part)) {
        let text =
            "The whole payment would be refunded, but the customer seems to ask for only a part.";
        return Some(warn(text, part));
    }
    let requests = [Cue::Refund, Cue::InFull, Cue::NeverArrived, Cue::ChargedTwice];
    let asks = requests.into_iter().any(|cue| message.saying(cue).is_some());
    let first = sentences().next().filter(|_| !asks)?;
    Some(warn("We found no request for a refund in the customer's message.", first))
}

/// Another address counts in a sentence about money and in the next on its line, but not in a signature.
fn elsewhere(text: &Quoted, payment: &Payment) -> Option<Finding> {
    let is_payers =
        |address: &str| payment.payer().is_some_and(|it| it.eq_ignore_ascii_case(address));
    let is_about_money = |it: &Sentence| {
        it.has(Cue::Refund)
            || it.has(Cue::Paying)
            || !it.sums(&payment.movement.money.currency).is_empty()
    };
    let (_, sentence) = text.sentences.iter().enumerate().find(|(at, it)| {
        let near = &text.sentences[at.saturating_sub(it.follows_on.into())..=*at];
        let names_another = !it.addresses().all(is_payers) && near.iter().any(is_about_money);
        it.shows_bank_account || it.has(Cue::Elsewhere) || names_another
    })?;
    let text = "We are asked to send the refund somewhere else. It can go only to whoever paid.";
    Some(Finding::new(&REFUND_ELSEWHERE, text, sentence.citation.clone()))
}
