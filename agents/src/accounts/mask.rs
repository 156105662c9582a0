//! Takes the accounts out of text that is about to leave.

use countersign_domain::account::Account;

use super::find::Details;
use crate::{
    prelude::*,
    text::{Passage, digits, lines_of},
};

const KEPT: usize = 4;
/// More digits than a VAT id has.
const DIGITS_OF_AN_IBAN: usize = 13;

/// Replaces all but the last four characters of every account with `*`.
pub fn mask(text: &str) -> String {
    let lines = lines_of(text);
    let passage = Passage::new(lines.iter().collect());
    let Details { sightings, fragments, .. } = Details::of([&passage]);
    let has_ibans_shape = |&at: &usize| {
        let word = passage.word(at);
        Account::iban(word).is_some() && digits(word).len() >= DIGITS_OF_AN_IBAN
    };
    let accounts = (sightings.into_iter().map(|sighting| sighting.excerpts))
        .chain(fragments.into_iter().map(|fragment| fragment.excerpts))
        .chain((0..passage.len()).filter(has_ibans_shape).map(|at| passage.excerpts([at])));

    let mut masked: Vec<Vec<bool>> =
        lines.iter().map(|line| vec![false; line.text.len()]).collect();
    for excerpts in accounts {
        let characters = excerpts.iter().flat_map(|(span, bytes)| {
            let written = span.text[bytes.clone()].char_indices();
            let kept = written.filter(|(_, c)| c.is_alphanumeric());
            kept.map(|(at, _)| (span.id.0 as usize, bytes.start + at))
        });
        characters.rev().skip(KEPT).for_each(|(line, at)| masked[line][at] = true);
    }
    let characters = lines.iter().zip(&masked).flat_map(|(line, masked)| {
        line.text.char_indices().map(|(at, c)| if masked[at] { '*' } else { c })
    });
    characters.collect()
}
