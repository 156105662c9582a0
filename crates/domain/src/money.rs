//! Sums of money: exact, and never apart from their currency.

use core::{fmt, ops::Deref, str::FromStr};

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// Twelve digits leave room for any real invoice in any currency, and fit an ISO 20022 file.
const MOST_WHOLE_DIGITS: usize = 12;
const THOUSANDS: usize = 3;

/// An ISO 4217 code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Currency(String);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Money {
    pub amount: Decimal,
    pub currency: Currency,
}

/// Why a value cannot be paid, and what to write instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unpayable {
    #[error("Write the currency as its three-letter code, such as EUR.")]
    Currency,
    #[error("Write the amount in digits, such as 1234.50 or 1.234,50.")]
    Notation,
    #[error("That could mean {whole} or {fraction}. Write it as {whole}.00 or as {fraction}.")]
    Ambiguous { whole: Decimal, fraction: Decimal },
    #[error("An amount to pay must be above zero. If nothing is owed, close the case.")]
    NotPositive,
    #[error("That amount is too large to be paid. Check its digits.")]
    TooLarge,
    #[error("{0} has more decimals than its currency does.")]
    TooFine(Money),
}

impl Currency {
    /// PayPal takes three currencies whole, whatever ISO 4217 says.
    pub fn decimals_at_paypal(&self) -> u32 {
        let is_whole = matches!(self.0.as_str(), "HUF" | "JPY" | "TWD");
        self.decimals().filter(|_| !is_whole).unwrap_or_default().into()
    }

    fn decimals(&self) -> Option<u16> {
        iso_currency::Currency::from_code(&self.0)?.exponent()
    }
}

impl FromStr for Currency {
    type Err = Unpayable;

    fn from_str(written: &str) -> Result<Self, Unpayable> {
        let currency = Self(written.trim().to_uppercase());
        currency.decimals().map(|_| currency).ok_or(Unpayable::Currency)
    }
}

impl Deref for Currency {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Money {
    /// A sum that a bank could transfer.
    pub fn payable(amount: Decimal, currency: Currency) -> Result<Self, Unpayable> {
        let decimals = currency.decimals().ok_or(Unpayable::Currency)?;
        let money = Self { amount: within_bounds(amount)?, currency };
        if amount.normalize().scale() > decimals.into() {
            return Err(Unpayable::TooFine(money));
        }
        Ok(money)
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.currency, self.amount)
    }
}

fn within_bounds(amount: Decimal) -> Result<Decimal, Unpayable> {
    if amount <= Decimal::ZERO {
        Err(Unpayable::NotPositive)
    } else if amount >= Decimal::from(10_u64.pow(MOST_WHOLE_DIGITS as u32)) {
        Err(Unpayable::TooLarge)
    } else {
        Ok(amount)
    }
}

/// An amount to pay as a person types it, in any usual notation that has only one meaning.
pub fn typed_amount(typed: &str) -> Result<Decimal, Unpayable> {
    // German writes a whole amount as `900,-`.
    let typed = typed.trim().trim_end_matches(",-").trim_end_matches(".-");
    if typed.starts_with(['-', '−', '(']) || typed.ends_with('-') {
        return Err(Unpayable::NotPositive);
    }
    let (whole, fraction) = match typed.rfind(['.', ',']).map(|at| typed.split_at(at)) {
        // A mark that comes twice parts thousands.
        Some((whole, rest)) if !whole.contains(&rest[..1]) => (whole, &rest[1..]),
        _ => (typed, "00"),
    };
    let digits = ungrouped(whole).filter(|_| is_digits(fraction)).ok_or(Unpayable::Notation)?;
    let exact = |text: String| Decimal::from_str_exact(&text).map_err(|_| Unpayable::TooLarge);
    let mut amount = exact(format!("{digits}.{fraction}"))?.normalize();
    amount.rescale(amount.scale().max(2));

    let may_be_thousands = whole.len() <= THOUSANDS && !whole.starts_with('0');
    if may_be_thousands && fraction.len() == THOUSANDS {
        // A fourth decimal tells three decimals from thousands.
        amount.rescale(if amount.scale() == 3 { 4 } else { 2 });
        let whole = exact(format!("{digits}{fraction}"))?;
        return Err(Unpayable::Ambiguous { whole, fraction: amount });
    }
    within_bounds(amount)
}

/// The digits of a whole number, if they are in one piece or grouped as thousands or lakhs are.
fn ungrouped(whole: &str) -> Option<String> {
    let is_mark = |c: char| matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace();
    let groups: Vec<_> = whole.split(is_mark).collect();
    let is_grouped = match &groups[..] {
        [first, middle @ .., last] => {
            first.len() <= THOUSANDS
                && middle.iter().all(|group| matches!(group.len(), 2 | THOUSANDS))
                && last.len() == THOUSANDS
        }
        _ => true,
    };
    (is_grouped && groups.iter().all(|group| is_digits(group))).then(|| groups.concat())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_taken_in_every_notation_that_has_one_meaning() {
        for (typed, meant) in [
            ("5.831,00", "5831.00"),
            ("5,831.00", "5831.00"),
            ("5 831,5", "5831.50"),
            ("5\u{202f}831", "5831.00"),
            ("5'831.05", "5831.05"),
            ("1.234.567", "1234567.00"),
            ("12,34,567.89", "1234567.89"),
            ("1250", "1250.00"),
            ("900,-", "900.00"),
            ("1250.125", "1250.125"),
            ("1.2550", "1.255"),
            ("0,750", "0.75"),
        ] {
            assert_eq!(typed_amount(typed).unwrap().to_string(), meant, "{typed}");
        }
    }

    #[test]
    fn an_ambiguous_or_impossible_amount_is_refused_with_its_cause() {
        for (typed, cause) in [
            ("1.250", "Write it as 1250.00 or as 1.25."),
            ("91,000", "91000 or 91.00"),
            ("-5", "above zero"),
            ("0.00", "above zero"),
            ("12345678901234567890123", "too large"),
            ("1234567890123456789012345678901234", "too large"),
            ("1,2,3", "in digits"),
            ("12.50.", "in digits"),
            ("1e5", "in digits"),
            ("", "in digits"),
        ] {
            let refusal = typed_amount(typed).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{typed}: {refusal}");
        }
    }

    #[test]
    fn a_sum_has_no_more_decimals_than_its_currency() {
        let money =
            |amount: &str, code: &str| Money::payable(amount.parse().unwrap(), code.parse()?);
        assert!(money("1.255", "kwd").is_ok() && money("1200.00", "JPY").is_ok());
        assert!(matches!(money("1.255", "EUR"), Err(Unpayable::TooFine(_))));
        assert_eq!(money("1.00", "EURO"), Err(Unpayable::Currency));
    }
}
