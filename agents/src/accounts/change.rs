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
    wording::{Doubt, Sentence, Wording},
};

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
    let meaning = |doubt, sentence: Sentence| -> Option<(&'static Signal, _)> {
        Some(match doubt {
            // Suppliers print a notice for months or years after we have verified its account.
            Doubt::Assignment if pays_as_before => return None,
            Doubt::Change if pays_as_before && sentence.points_at_what_is_shown() => (
                &BANK_CHANGE_CONFIRMED,
                "A change to an account that is already verified is announced",
            ),
            Doubt::Assignment | Doubt::Change | Doubt::Closure => {
                (&BANK_CHANGE_REQUEST, "We are asked to change where we pay")
            }
            _ if is_held_anyway => return None,
            Doubt::Departure => (&POSSIBLE_BANK_CHANGE, "We may be asked to pay somewhere else"),
            Doubt::Interference => (
                &POSSIBLE_BANK_CHANGE,
                "We may be asked to hold a payment, or to make it otherwise",
            ),
            Doubt::Unexplained => (
                &POSSIBLE_BANK_CHANGE,
                "The sender speaks of its bank or account, and we could not tell why",
            ),
        })
    };
    let doubts = wording.doubts(is_suppliers).into_iter().rev();
    let habits = habits.filter(|_| !is_held_anyway);
    let said = doubts.filter_map(|(doubt, sentence)| {
        let (signal, lead) = meaning(doubt, sentence)?;
        let stands = habits.is_some_and(|it| it.value.standing_sentences.contains(&sentence.key()));
        let standing = (&STANDING_SENTENCE, "The supplier's earlier invoices said this too");
        Some((
            if stands && signal.weight > Weight::Note { standing } else { (signal, lead) },
            sentence,
        ))
    });
    let ((signal, lead), sentence) = said.max_by_key(|((signal, _), _)| signal.weight)?;
    let claim = Claim::new(signal, format!("{lead}: “{}”.", sentence.quote()), sentence.cite());
    Some(habits.into_iter().filter(|_| signal == &STANDING_SENTENCE).fold(claim, Claim::citing))
}

/// For mail with no bill, about which there is nothing else to say.
pub(super) fn not_understood(wording: &Wording) -> Option<Claim> {
    let text = "We found no bill and nothing about paying, but could not tell what this is about.";
    (!wording.is_everyday()).then(|| Claim::new(&NOT_UNDERSTOOD, text, Source::Message))
}
