//! Domestic numbers that are an IBAN without its first four characters, and prove themselves by
//! check digits of their own, such as the French RIB and the Spanish CCC.

use countersign_domain::account::{
    Account,
    check_digits::{
        is_belgian, is_blank, is_ccc, is_czech, is_hungarian, is_luhn, is_nib, is_norwegian, is_rib,
    },
};

use super::{Caption, Search, iban::HEAD};
use crate::{
    prelude::*,
    text::{digits, leading_to},
};

/// How many words of caption may stand between two fields, as in "00001 N° de compte 1234…".
const CAPTION_WORDS: usize = 3;

struct Notation {
    country: &'static str,
    /// The lengths of the groups in which it is printed.
    fields: &'static [usize],
    checks_out: fn(&str) -> bool,
    /// What else it takes, where a telephone's or an invoice's number could pass.
    needs: Needs,
}

#[derive(PartialEq)]
enum Needs {
    Nothing,
    Dashes,
    Caption,
}

static NOTATIONS: [Notation; 7] = [
    Notation { country: "FR", fields: &[5, 5, 11, 2], checks_out: is_rib, needs: Needs::Nothing },
    Notation { country: "ES", fields: &[4, 4, 2, 10], checks_out: is_ccc, needs: Needs::Nothing },
    Notation { country: "BE", fields: &[3, 7, 2], checks_out: is_belgian, needs: Needs::Dashes },
    Notation { country: "PT", fields: &[4, 4, 11, 2], checks_out: is_nib, needs: Needs::Nothing },
    Notation { country: "HU", fields: &[8, 8, 8], checks_out: is_hungarian, needs: Needs::Dashes },
    Notation { country: "HU", fields: &[8, 8], checks_out: is_hungarian, needs: Needs::Dashes },
    Notation { country: "NO", fields: &[4, 2, 5], checks_out: is_norwegian, needs: Needs::Caption },
];

/// The countries whose people leave out zeros, and the lengths of the fields that have them.
const PADDED: [(&str, &[usize]); 5] =
    [("AT", &[5, 11]), ("CZ", &[4, 6, 10]), ("DK", &[4, 10]), ("FI", &[6, 1, 7]), ("HU", &[16, 8])];

/// What its country's people write of an IBAN, if it is one that we read so.
pub(in crate::accounts) fn domestic_parts(iban: &str) -> Option<Vec<&str>> {
    let (country, mut number) = (iban.get(..2)?, iban.get(HEAD..)?);
    if country == "PL" {
        return Some(vec![&iban[2..]]);
    }
    if Account::from_domestic(country, number) != Account::Iban(iban.to_owned()) {
        return None;
    }
    let Some((_, fields)) = PADDED.iter().find(|(padded, _)| *padded == country) else {
        return NOTATIONS.iter().any(|notation| notation.country == country).then(|| vec![number]);
    };
    let fields = fields.iter().map(|length| {
        let field;
        (field, number) = number.split_at_checked(*length)?;
        Some(field.trim_start_matches('0'))
    });
    fields.collect::<Option<_>>().filter(|_| number.is_empty())
}

/// The IBAN of a number that is known to be an account in this country.
pub(super) fn in_country(country: &str, bank: &str, written: &str) -> Option<Account> {
    let (bank, number) = (digits(bank), digits(written));
    let (head, tail) = written.split_once('-').unwrap_or(("", written));
    let (head, tail) = (digits(head), digits(tail));
    let domestic = match (country, bank.len(), number.len()) {
        _ if written.contains(char::is_alphabetic) || is_blank(&number) => return None,
        ("PL", _, 26) => return Account::iban(&format!("PL{number}")),
        ("ES", _, 20) if is_ccc(&number) => number,
        ("DK", 4, ..=10) => format!("{bank}{number:0>10}"),
        ("AT", 5, ..=11) => format!("{bank}{number:0>11}"),
        ("CZ", 4, _) if head.len() <= 6 && tail.len() <= 10 => {
            format!("{bank}{head:0>6}{tail:0>10}")
        }
        // Two groups of Finnish banks put the zeros one place further on.
        ("FI", _, 8..=14) => {
            let (front, back) = number.split_at(if number.starts_with(['4', '5']) { 7 } else { 6 });
            Some(format!("{front}{back:0>rest$}", rest = 14 - front.len()))
                .filter(|it| is_luhn(it))?
        }
        _ => return None,
    };
    Some(Account::from_domestic(country, &domestic))
}

impl Search<'_, '_> {
    pub(super) fn domestic_numbers(&mut self) {
        for start in (0..self.passage.len()).filter(|&at| self.passage.is_number(at)) {
            let (length, is_captioned) = (self.passage.word(start).len(), self.is_captioned(start));
            let mut possible = NOTATIONS.iter().filter(|it| is_captioned || it.fields[0] == length);
            let found = possible.find_map(|notation| self.domestic(notation, start));
            let czech = || is_captioned.then(|| self.czech(start))?;
            let found = found.or_else(czech).or_else(|| self.danish(start));
            if let Some((account, words)) = found {
                self.sight(account, words);
            }
        }
    }

    fn domestic(&self, notation: &Notation, start: usize) -> Option<(Account, Vec<usize>)> {
        let words = self.in_fields(notation, start).or_else(|| self.regrouped(notation, start))?;
        let number = self.passage.joined(words.iter().copied());
        if !(notation.checks_out)(&number)
            || notation.needs == Needs::Caption && !self.is_captioned(start)
        {
            return None;
        }
        let number = if notation.country == "HU" { format!("{number:0<24}") } else { number };
        // Monaco has RIBs too, so an IBAN beside the number says best what its country is.
        let beside = self.latest_accounts().find(|account| {
            matches!(account, Account::Iban(iban) if iban[HEAD..].eq_ignore_ascii_case(&number))
        });
        let derived = || Account::from_domestic(notation.country, &number);
        Some((beside.cloned().unwrap_or_else(derived), words))
    }

    /// `19-2000145399/0800`: a prefix if there is one, the number and the bank. It takes a caption.
    fn czech(&self, start: usize) -> Option<(Account, Vec<usize>)> {
        let passage = self.passage;
        let last = start + usize::from(passage.after(start) == "-" && passage.is_number(start + 1));
        let (number, bank) = (start..=last, passage.word(last + 1));
        let is_sound = |at| self.is_free(at) && is_czech(passage.word(at));
        let fits = passage.after(last).trim() == "/"
            && passage.is_number(last + 1)
            && number.clone().all(is_sound);
        let account = fits.then(|| in_country("CZ", bank, &passage.quote(number)))??;
        // Slovaks write theirs alike.
        let is_it =
            |known: &&Account| known.to_string().get(HEAD..) == account.to_string().get(HEAD..);
        let beside = self.latest_accounts().find(is_it);
        Some((beside.cloned().unwrap_or(account), (start..=last + 1).collect()))
    }

    /// `Reg. nr. 0040 Konto 440116243`. It has no check digits, so it takes both captions.
    fn danish(&self, start: usize) -> Option<(Account, Vec<usize>)> {
        if self.passage.word(start).len() != 4
            || !self.terms.has(&[Caption::DanishBank], leading_to(start, CAPTION_WORDS + 1))
        {
            return None;
        }
        let at = (start + 1..=start + 1 + CAPTION_WORDS).find(|&at| self.passage.has_digit(at))?;
        let number = self.account_number(at).filter(|_| self.is_captioned(at))?;
        let written = self.passage.joined(number.clone());
        let account = in_country("DK", self.passage.word(start), &written)?;
        Some((account, [start].into_iter().chain(number).collect()))
    }

    /// A word for each field, with or without captions between them.
    fn in_fields(&self, notation: &Notation, start: usize) -> Option<Vec<usize>> {
        let passage = self.passage;
        let next_figure = |&at: &usize| {
            let next = (at + 1..=at + 1 + CAPTION_WORDS).find(|&at| passage.has_digit(at))?;
            (notation.needs != Needs::Dashes || passage.after(at) == "-").then_some(next)
        };
        let figures = core::iter::successors(Some(start), next_figure).zip(notation.fields);
        let fitting = figures
            .take_while(|&(at, &length)| self.is_free(at) && passage.word(at).len() == length);
        let words: Vec<usize> = fitting.map(|(at, _)| at).collect();
        (words.len() == notation.fields.len()).then_some(words)
    }

    /// Grouped in any other way, or not at all, it needs a caption.
    fn regrouped(&self, notation: &Notation, start: usize) -> Option<Vec<usize>> {
        if notation.needs != Needs::Nothing || !self.is_captioned(start) {
            return None;
        }
        let groups = self.digit_groups(start);
        (self.length(&groups) == notation.fields.iter().sum::<usize>()).then(|| groups.collect())
    }
}
