//! What a company is looked for by, in sanctions lists and in the news.

use alloc::collections::BTreeSet;

use crate::{name::legal::Name, prelude::*};

/// A shorter number may be anyone's in another register.
const MIN_UNIQUE_DIGITS: usize = 7;
/// What the news is searched for, and what a headline must then hold.
pub const ADVERSE_WORDS: [&str; 12] = [
    "fraud",
    "scam",
    "laundering",
    "bribery",
    "sanctioned",
    "indicted",
    "insolvency",
    "liquidation",
    "bankruptcy",
    "Betrug",
    "Insolvenz",
    "fraude",
];

/// A registration or tax number, without its punctuation and leading zeros.
pub struct RegisteredNumber {
    letters: String,
    digits: String,
}

impl RegisteredNumber {
    pub fn new(written: &str) -> Self {
        Self {
            letters: written.to_uppercase().chars().filter(|c| c.is_alphabetic()).collect(),
            digits: written
                .chars()
                .filter(char::is_ascii_digit)
                .skip_while(|c| *c == '0')
                .collect(),
        }
    }

    pub fn is_unique(&self) -> bool {
        self.digits.len() >= MIN_UNIQUE_DIGITS
    }

    /// One list writes a long number with its country's prefix, and another without.
    pub fn is(&self, other: &Self) -> bool {
        let one_is_bare = self.letters.is_empty() || other.letters.is_empty();
        !self.digits.is_empty()
            && self.digits == other.digits
            && (self.letters == other.letters || (one_is_bare && self.is_unique()))
    }
}

/// What a sanctions list is indexed by. An entry that could be the supplier shares one with it.
pub fn screening_keys<'a>(
    names: impl Iterator<Item = &'a str>,
    numbers: impl Iterator<Item = &'a str>,
) -> BTreeSet<String> {
    let numbers = numbers
        .map(RegisteredNumber::new)
        .filter(RegisteredNumber::is_unique)
        .map(|number| number.digits);
    names.map(|name| Name::new(name).sound()).chain(numbers).filter(|key| !key.is_empty()).collect()
}
