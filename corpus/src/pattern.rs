//! Drawing things at random, so that the same seed always gives the same.

use countersign_domain::account::Account;
use fastrand::Rng;

/// A generator for the `index`th of some `purpose`, which depends on nothing drawn before it.
pub(crate) fn rng(seed: u64, purpose: &str, index: usize) -> Rng {
    let parts = purpose.bytes().map(u64::from).chain([index as u64]);
    Rng::with_seed(parts.fold(seed, |state, part| Rng::with_seed(state).u64(..) ^ part))
}

pub(crate) fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.u32(..choices.len() as u32) as usize]
}

/// Replaces each `#` with a digit, never starting a number with zero.
pub(crate) fn fill(rng: &mut Rng, pattern: &str) -> String {
    let mut filled = String::new();
    for letter in pattern.chars() {
        let lowest = if filled.ends_with(|last: char| last.is_ascii_digit()) { '0' } else { '1' };
        filled.push(if letter == '#' { rng.char(lowest..='9') } else { letter });
    }
    filled
}

/// An account whose check digits are right.
pub(crate) fn account(rng: &mut Rng, pattern: &str) -> Account {
    let written = fill(rng, pattern);
    let checked = if let Some((country, bban)) = written.split_once("??") {
        iban(country, bban)
    } else if let Some((routing, number)) =
        written.strip_prefix("aba:").and_then(|rest| rest.split_once(':'))
    {
        let weighted = digits(routing).zip([3, 7, 1].into_iter().cycle());
        let sum: u32 = weighted.map(|(digit, weight)| digit * weight).sum();
        format!("aba:{routing}{}:{number}", (10 - sum % 10) % 10)
    } else {
        written
    };
    checked.parse().expect("countries.toml has patterns of accounts")
}

/// ISO 13616.
pub(crate) fn iban(country: &str, bban: &str) -> String {
    let remainder = digits(&format!("{bban}{country}00"))
        .fold(0, |remainder, digit| (remainder * if digit < 10 { 10 } else { 100 } + digit) % 97);
    format!("{country}{:02}{bban}", 98 - remainder)
}

fn digits(text: &str) -> impl Iterator<Item = u32> {
    text.chars().filter_map(|letter| letter.to_digit(36))
}
