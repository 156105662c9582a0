//! The sums of money that a sentence names.

use countersign_domain::money::{Currency, Unpayable, typed_amount};
use rust_decimal::Decimal;

use crate::prelude::*;

pub(super) const CURRENCY_SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];
/// Each sign and word, with those of PayPal's currencies that it can mean.
const CURRENCY_NAMES: [(&[&str], &str); 6] = [
    (&["$", "dollar"], "USD CAD AUD NZD SGD HKD MXN TWD BRL"),
    (&["€", "euro"], "EUR"),
    (&["£", "pound"], "GBP"),
    (&["¥", "yen"], "JPY CNY"),
    (&["₹", "rupee"], "INR"),
    (&["kr", "kronor", "kroner"], "SEK NOK DKK"),
];

const UNITS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

pub(super) struct Sum {
    pub(super) amount: Decimal,
    /// Whether it is in another currency than the proposal.
    pub(super) is_foreign: bool,
}

impl Sum {
    pub(super) fn is(&self, amount: Decimal) -> bool {
        !self.is_foreign && self.amount == amount
    }

    /// Whether it could be the price of each of several things that come to this.
    pub(super) fn goes_into(&self, total: Decimal) -> bool {
        !self.is_foreign && (total % self.amount).is_zero()
    }
}

/// Each figure that stands beside a currency, in every way that it can be read.
pub(super) fn sums_in(sentence: &str, currency: &Currency) -> Vec<Sum> {
    let words = Vec::from_iter(sentence.split_whitespace());
    let read = |(at, word): (usize, &&str)| {
        // Its own sign says most, and then the word after it. Another figure's sign says nothing.
        let beside = [Some(at + 1), at.checked_sub(1)].into_iter().filter_map(|at| words.get(at?));
        let beside = beside.filter(|it| !it.contains(|c: char| c.is_ascii_digit()));
        let named = [word].into_iter().chain(beside).find_map(|it| names_currency(it, currency));
        let amounts = match typed_amount(word.trim_matches(|c: char| !c.is_ascii_digit())) {
            Ok(amount) => vec![amount],
            Err(Unpayable::Ambiguous { whole, fraction }) => vec![whole, fraction],
            Err(_) => Vec::from_iter(spelt_out(&words[..=at])),
        };
        let amounts = amounts.into_iter().filter(|amount| !amount.is_zero());
        amounts.filter_map(move |amount| Some(Sum { amount, is_foreign: !named? }))
    };
    words.iter().enumerate().flat_map(read).collect()
}

/// The English number in which these words end.
fn spelt_out(words: &[&str]) -> Option<Decimal> {
    const LONGEST: usize = 6;
    let add = |sum: usize, word: &str| {
        let place = |list: &str| list.split(' ').position(|it| it.eq_ignore_ascii_case(word));
        match word {
            "and" if sum > 0 => Some(sum),
            "hundred" => Some(sum.max(1) * 100),
            _ => place(UNITS).map(|at| sum + at + 1).or(place(TENS).map(|at| sum + (at + 2) * 10)),
        }
    };
    let last = words.iter().skip(words.len().saturating_sub(LONGEST));
    let parts = last.flat_map(|word| word.split('-')).take(2 * LONGEST);
    let sum = parts.fold(0_usize, |sum, word| add(sum.min(9999), word).unwrap_or_default());
    (sum > 0).then(|| sum.into())
}

/// `None` if the word names no currency, and otherwise whether it can be this one.
fn names_currency(word: &str, currency: &Currency) -> Option<bool> {
    let letters = String::from_iter(word.matches(char::is_alphabetic));
    if letters.parse::<Currency>().is_ok_and(|code| *code == letters || code == *currency) {
        return Some(letters.eq_ignore_ascii_case(currency));
    }
    let (sign, name) = (word.matches(CURRENCY_SIGNS).next(), letters.to_lowercase());
    // As in CA$ and A$.
    if sign == Some("$") && !letters.is_empty() && word.contains(&format!("{letters}$")) {
        return Some(currency.starts_with(&letters) || letters == "R" && &**currency == "BRL");
    }
    let name = sign.unwrap_or(name.trim_end_matches('s'));
    let (_, codes) = CURRENCY_NAMES.iter().find(|(names, _)| names.contains(&name))?;
    Some(codes.contains(&**currency))
}
