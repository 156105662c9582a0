//! Tells a slip of OCR from a different account.

use countersign_domain::{account::Account, message::Channel};

use super::find::{as_digit, domestic_parts};
use crate::{prelude::*, text::folded};

/// Characters that OCR takes for one another.
const CONFUSED: [&str; 10] =
    ["0ODQ", "1IL7T", "2Z7", "38B", "5S6", "53", "6G8", "089", "06", "4A1"];
const MOST_SLIPS: usize = 2;
/// Two accounts that differ in more places than this are not one account, however badly read.
const MOST_GARBLED: usize = 4;

pub(super) fn is_read_from_pixels(channel: Channel) -> bool {
    matches!(channel, Channel::Ocr | Channel::TextLayer)
}

/// Whether OCR's usual slips turn `printed` into `read`: look-alikes, or a character lost or added.
pub(crate) fn is_slip_of(read: &Account, printed: &Account) -> bool {
    let (read, printed) = match (read, printed) {
        (Account::Iban(read), Account::Iban(printed)) => (read.clone(), printed.clone()),
        _ => (read.key(), printed.key()),
    };
    if read.len() != printed.len() {
        return strsim::levenshtein(&read, &printed) == 1;
    }
    let mut slips = read.chars().zip(printed.chars()).filter(|(a, b)| a != b);
    let is_usual = |(a, b)| CONFUSED.iter().any(|alike| alike.contains(a) && alike.contains(b));
    (1..=MOST_SLIPS).contains(&slips.clone().count()) && slips.all(is_usual)
}

/// Close enough that a poor scan explains the difference, so that it is no sign of tampering.
pub(super) fn could_be_garbled(a: &Account, b: &Account) -> bool {
    let is_proven = |account: &Account| matches!(account, Account::Iban(_)) && account.checks_out();
    !(is_proven(a) && is_proven(b)) && strsim::levenshtein(&a.key(), &b.key()) <= MOST_GARBLED
}

/// Whether text spells an account, given the separators and look-alikes that the search allows.
/// For reading an account back from its excerpts, where `5l` may rightly stand for `51`.
pub fn is_written_in(account: &Account, text: &str) -> bool {
    let shape = |text: &str| folded(text).chars().map(as_digit).collect::<String>();
    let written = shape(text);
    let parts: &[&str] = match account {
        Account::Iban(iban) => &domestic_parts(iban).unwrap_or_else(|| vec![iban]),
        Account::Numbered { bank, number, .. } => &[bank, number],
        Account::PayPal(address) => &[address],
    };
    parts.iter().all(|part| written.contains(&shape(part)))
}
