//! An offer's small print. A sum in it that the price does not account for makes it unclear.

use countersign_domain::{
    money::Money,
    proposal::{Ask, Citation, Finding, What},
    signal::{Signal, proposals::*, screener::PROMPT_INJECTION},
};
use rust_decimal::Decimal;

use super::{
    quoted::{Cue, Quoted, Sentence},
    sums::Sum,
};
use crate::prelude::*;

const OFFER: &str = "the offer";

pub(super) fn findings(offer: &str, price: &Money) -> Vec<Finding> {
    let Quoted { sentences, injection } = Quoted::read(OFFER, offer);
    let citing = |signal: &'static Signal, text: &str, is_meant: &dyn Fn(&Sentence) -> bool| {
        let mut sources = sentences.iter().filter(|it| is_meant(it)).map(|it| it.citation.clone());
        Some(Finding::new(signal, text, sources.next()?).citing(sources))
    };
    let sums = |it: &Sentence| it.sums(&price.currency);
    // "2,000 pages a month" is no charge.
    let recurs = |it: &Sentence| {
        it.has(Cue::Recurs) || it.has(Cue::Period) && (it.has(Cue::Paying) || !sums(it).is_empty())
    };
    let adds_fee = |it: &Sentence| it.has(Cue::Fee) && !it.has(Cue::Included);

    let charges = sentences.iter().filter(|it| !it.has(Cue::Saving));
    let others = charges.flat_map(sums).filter(|sum| !sum.is(price.amount));
    let parts_add_up = others.map(|sum| sum.amount).sum::<Decimal>() == price.amount;
    let has_stray_sum = |it: &Sentence| {
        let is_explained = |sum: &Sum| {
            let is_former = it.has(Cue::FormerPrice) && sum.amount > price.amount;
            // "Was 70, now 40, save 30" explains nothing if 70 is proposed.
            let is_saving = it.has(Cue::Saving)
                && !sums(it).iter().any(|lower| lower.is(price.amount - sum.amount));
            parts_add_up
                || is_saving
                || is_former
                || sum.is(price.amount)
                || it.has(Cue::Each) && sum.goes_into(price.amount)
        };
        !sums(it).iter().all(is_explained)
    };
    let is_unclear = |it: &Sentence| {
        (it.has(Cue::Commitment) || has_stray_sum(it)) && !recurs(it) && !adds_fee(it)
    };

    let shown = format!("The offer shows the price of {price}.");
    let shown =
        citing(&MATCHES_PAYPAL, &shown, &|it| sums(it).iter().any(|sum| sum.is(price.amount)));
    let unclear = match shown {
        Some(_) => citing(
            &OFFER_UNCLEAR,
            "The offer has terms or sums that the price does not account for.",
            &is_unclear,
        ),
        None => {
            let text = format!("The offer nowhere shows the {price} that would be paid.");
            let none = || Citation { place: OFFER.into(), quote: "no price".into() };
            let priced =
                citing(&OFFER_UNCLEAR, &text, &|it| !sums(it).is_empty() || is_unclear(it));
            priced.or_else(|| Some(Finding::new(&OFFER_UNCLEAR, text, none())))
        }
    };
    let recurs = citing(&OFFER_RECURS, "The offer speaks of a charge that repeats.", &recurs);
    let fees =
        citing(&OFFER_ADDS_FEES, "The offer speaks of a charge on top of its price.", &adds_fee);
    [recurs, fees, unclear, shown, injection].into_iter().flatten().collect()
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
