//! Payment references with check digits, which banks carry in a field of their own.

use std::ops::RangeInclusive;

use countersign_domain::account::Account;

const RF_LENGTHS: RangeInclusive<usize> = 5..=25;
const QRR_LENGTH: usize = 27;
const QRR_CARRIES: [u32; 10] = [0, 9, 4, 6, 8, 2, 7, 1, 3, 5];
/// The bank numbers that Switzerland keeps for QR-IBANs.
const QR_BANKS: RangeInclusive<u32> = 30_000..=31_999;

/// An ISO 11649 creditor reference, without its spaces.
pub(crate) fn rf(written: &str) -> Option<String> {
    let reference = compact(written);
    let (head, body) = reference.split_at_checked(4)?;
    let mut values = body.chars().chain(head.chars()).map(|c| c.to_digit(36));
    let remainder = values.try_fold(0, |sum, value| {
        value.map(|value| (sum * if value < 10 { 10 } else { 100 } + value) % 97)
    })?;
    let shaped = head.strip_prefix("RF").is_some_and(|check| check.parse::<u8>().is_ok());
    (shaped && RF_LENGTHS.contains(&reference.len()) && remainder == 1).then_some(reference)
}

/// A Swiss QR reference, without its spaces.
pub(crate) fn qrr(written: &str) -> Option<String> {
    let reference = compact(written);
    let digits: Vec<_> = reference.chars().map(|c| c.to_digit(10)).collect::<Option<_>>()?;
    let (check, body) = digits.split_last()?;
    let carry = body.iter().fold(0, |carry, digit| QRR_CARRIES[(carry + digit) as usize % 10]);
    let shaped = digits.len() == QRR_LENGTH && digits.iter().any(|digit| *digit != 0);
    (shaped && (10 - carry) % 10 == *check).then_some(reference)
}

pub(crate) fn is_qr_iban(account: &Account) -> bool {
    let Account::Iban(iban) = account else { return false };
    let bank = iban.get(4..9).and_then(|digits| digits.parse().ok());
    matches!(iban.get(..2), Some("CH" | "LI")) && bank.is_some_and(|bank| QR_BANKS.contains(&bank))
}

fn compact(written: &str) -> String {
    written.split_whitespace().collect::<String>().to_uppercase()
}
