//! Domestic numbers that are an IBAN without its first four characters, and prove themselves by
//! check digits of their own: the French RIB, the Spanish CCC and the Belgian account number.

use countersign_domain::account::Account;

use super::{Search, iban::HEAD};
use crate::prelude::*;

/// How many words of caption may stand between two fields, as in "00001 N° de compte 1234…".
const CAPTION_WORDS: usize = 3;
const MODULUS: u64 = 97;

struct Notation {
    country: &'static str,
    /// The lengths of the groups in which it is printed.
    fields: &'static [usize],
    checks_out: fn(&str) -> bool,
    /// Short enough to be a telephone number, so it counts only with a dash between its fields.
    is_dashed: bool,
}

static NOTATIONS: [Notation; 3] = [
    Notation { country: "FR", fields: &[5, 5, 11, 2], checks_out: is_rib, is_dashed: false },
    Notation { country: "ES", fields: &[4, 4, 2, 10], checks_out: is_ccc, is_dashed: false },
    Notation { country: "BE", fields: &[3, 7, 2], checks_out: is_belgian, is_dashed: true },
];

/// The part of an IBAN that its country's people write alone, if it is one that we read so.
pub(in crate::accounts) fn domestic_part(iban: &str) -> Option<&str> {
    let (country, number) = (iban.get(..2)?, iban.get(HEAD..)?);
    let is_read = NOTATIONS.iter().any(|notation| notation.country == country);
    (is_read && Account::from_domestic(country, number) == Account::Iban(iban.to_owned()))
        .then_some(number)
}

impl Search<'_, '_> {
    pub(super) fn domestic_numbers(&mut self) {
        for start in (0..self.passage.len()).filter(|&at| self.passage.is_number(at)) {
            let found = NOTATIONS.iter().find_map(|notation| self.domestic(notation, start));
            if let Some((account, words)) = found {
                self.sight(account, words);
            }
        }
    }

    fn domestic(&self, notation: &Notation, start: usize) -> Option<(Account, Vec<usize>)> {
        let words = self.in_fields(notation, start).or_else(|| self.regrouped(notation, start))?;
        let number = self.passage.joined(words.iter().copied());
        if !(notation.checks_out)(&number) {
            return None;
        }
        // Monaco has RIBs too, so an IBAN beside the number says best what its country is.
        let beside = self.latest_accounts().find(|account| {
            matches!(account, Account::Iban(iban) if iban[HEAD..].eq_ignore_ascii_case(&number))
        });
        let derived = || Account::from_domestic(notation.country, &number);
        Some((beside.cloned().unwrap_or_else(derived), words))
    }

    /// A word for each field, with or without captions between them.
    fn in_fields(&self, notation: &Notation, start: usize) -> Option<Vec<usize>> {
        let passage = self.passage;
        let next_figure = |&at: &usize| {
            let next = (at + 1..=at + 1 + CAPTION_WORDS).find(|&at| passage.has_digit(at))?;
            (!notation.is_dashed || passage.after(at) == "-").then_some(next)
        };
        let figures = core::iter::successors(Some(start), next_figure).zip(notation.fields);
        let fitting = figures
            .take_while(|&(at, &length)| self.is_free(at) && passage.word(at).len() == length);
        let words: Vec<usize> = fitting.map(|(at, _)| at).collect();
        (words.len() == notation.fields.len()).then_some(words)
    }

    /// Grouped in any other way, or not at all, it needs a caption.
    fn regrouped(&self, notation: &Notation, start: usize) -> Option<Vec<usize>> {
        if notation.is_dashed || !self.is_captioned(start) {
            return None;
        }
        let groups = self.digit_groups(start);
        (self.length(&groups) == notation.fields.iter().sum::<usize>()).then(|| groups.collect())
    }
}

/// With each letter as a digit, the whole is a multiple of 97.
fn is_rib(number: &str) -> bool {
    const LETTERS: &[u8; 26] = b"12345678912345678923456789";
    let value = |byte: u8| match byte {
        b'0'..=b'9' => Some(byte - b'0'),
        b'a'..=b'z' => Some(LETTERS[usize::from(byte - b'a')] - b'0'),
        _ => None,
    };
    let rest = |rest: u64, byte| Some((rest * 10 + u64::from(value(byte)?)) % MODULUS);
    !is_blank(number) && number.bytes().try_fold(0, rest) == Some(0)
}

/// The first check digit covers the bank and the branch, and the second the account.
fn is_ccc(number: &str) -> bool {
    const WEIGHTS: [u32; 10] = [1, 2, 4, 8, 5, 10, 9, 7, 3, 6];
    let check = |digits: &[u32]| {
        let weighted = digits.iter().rev().zip(WEIGHTS.iter().rev());
        match weighted.map(|(digit, weight)| digit * weight).sum::<u32>() % 11 {
            rest @ (0 | 1) => rest,
            rest => 11 - rest,
        }
    };
    let digits: Vec<u32> = number.chars().filter_map(|c| c.to_digit(10)).collect();
    digits.len() == 20
        && !is_blank(number)
        && digits[8..10] == [check(&digits[..8]), check(&digits[10..])]
}

/// The last two digits are what is left of the rest, with 97 for nothing.
fn is_belgian(number: &str) -> bool {
    number.parse::<u64>().is_ok_and(|all| (all / 100 + MODULUS - 1) % MODULUS + 1 == all % 100)
}

/// A form's row of zeros passes any sum.
fn is_blank(number: &str) -> bool {
    number.bytes().all(|byte| byte == b'0')
}
