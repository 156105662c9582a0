//! The claims about what a message says of paying, as against the accounts that it shows.

use countersign_domain::{
    claim::{Claim, Findings},
    evidence::{Cited, Source},
    habits::Habits,
    signal::{
        Signal, Weight,
        accounts::{BANK_CHANGE_CONFIRMED, BANK_CHANGE_REQUEST, POSSIBLE_BANK_CHANGE},
        habits::STANDING_SENTENCE,
        wording::NOT_UNDERSTOOD,
    },
};

use super::judge::Shown;
use crate::{
    prelude::*,
    wording::{Doubt, Sentence, Wording, suspicion::Writer},
};

/// A signal, and the words that lead up to the quotation.
type Meaning = (&'static Signal, &'static str);

const CONFIRMED: Meaning =
    (&BANK_CHANGE_CONFIRMED, "The mail announces a new account, which we have already verified");
const STANDING: Meaning = (&STANDING_SENTENCE, "The supplier's earlier invoices said this too");
const REQUEST: Meaning = (&BANK_CHANGE_REQUEST, "We are asked to change where we pay");
const DEPARTURE: Meaning = (&POSSIBLE_BANK_CHANGE, "This may ask us to pay somewhere else");
const INTERFERENCE: Meaning =
    (&POSSIBLE_BANK_CHANGE, "This may ask us to delay a payment, or to make it in another way");
const UNEXPLAINED: Meaning =
    (&POSSIBLE_BANK_CHANGE, "The sender speaks of its bank or account, and we could not tell why");
const HINT: Meaning = (
    &POSSIBLE_BANK_CHANGE,
    "This reads like the mail that fraudsters send before a false change of bank",
);

/// One claim, for the first of the sentences that weigh most.
pub(super) fn claim(
    wording: &Wording,
    is_suppliers: bool,
    habits: Option<&Cited<Habits>>,
    shown: &[Shown],
    others: &Findings,
) -> Option<Claim> {
    let is_held_anyway = others.claims.iter().any(|it| it.signal().weight == Weight::Destination);
    let pays_as_before = !shown.is_empty() && shown.iter().all(|shown| shown.verified.is_some());
    let habits = habits.filter(|_| !is_held_anyway);
    let stands = |sentence: Sentence| {
        habits.is_some_and(|it| it.value.standing_sentences.contains(&sentence.key()))
    };
    let writer = if is_suppliers { Writer::Supplier } else { Writer::Stranger };
    let is_news = |it: Sentence| !(stands(it) || pays_as_before && it.only_gives_an_account());
    let suspicion = wording.suspicion(writer, is_news);
    let is_excused = |sentence: Sentence| suspicion.as_ref().is_some_and(|it| it.excuses(sentence));

    let meaning = |doubt, sentence: Sentence| match doubt {
        // Suppliers print a notice for months or years after we have verified its account.
        Doubt::Assignment if pays_as_before => None,
        Doubt::Change if pays_as_before && sentence.points_at_what_is_shown() => Some(CONFIRMED),
        _ if stands(sentence) => Some(STANDING),
        Doubt::Assignment | Doubt::Change | Doubt::Closure if is_suppliers || !shown.is_empty() => {
            Some(REQUEST)
        }
        _ if is_excused(sentence) => None,
        Doubt::Assignment | Doubt::Change | Doubt::Closure => Some(REQUEST),
        _ if is_held_anyway => None,
        Doubt::Departure => Some(DEPARTURE),
        Doubt::Interference => Some(INTERFERENCE),
        Doubt::Unexplained => Some(UNEXPLAINED),
    };
    let doubts = wording.doubts(is_suppliers);
    let is_old_news = pays_as_before && doubts.iter().any(|(doubt, _)| *doubt >= Doubt::Assignment);
    let hint = suspicion.as_ref().filter(|it| it.is_suspect() && is_suppliers);
    let hint = hint.filter(|_| !is_held_anyway && !is_old_news).map(|it| (HINT, it.sentence));
    let said = doubts.into_iter().rev().filter_map(|(doubt, it)| Some((meaning(doubt, it)?, it)));
    let ((signal, lead), sentence) =
        hint.into_iter().chain(said).max_by_key(|((it, _), _)| it.weight)?;
    let claim = Claim::new(signal, format!("{lead}: “{}”.", sentence.quote()), sentence.cite());
    Some(habits.into_iter().filter(|_| signal == &STANDING_SENTENCE).fold(claim, Claim::citing))
}

/// For mail with no bill, about which there is nothing else to say.
pub(super) fn not_understood(wording: &Wording) -> Option<Claim> {
    let text = "We found no bill and nothing about paying, but could not tell what this is about.";
    (!wording.is_everyday()).then(|| Claim::new(&NOT_UNDERSTOOD, text, Source::Message))
}
