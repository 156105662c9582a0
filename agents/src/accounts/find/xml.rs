//! The accounts that UBL, CII and ZUGFeRD 1 keep in elements of their own.

use alloc::collections::BTreeMap;
use core::ops::Range;

use countersign_domain::{
    account::{Account, Scheme},
    message::{Channel, Place},
};

use super::Search;
use crate::prelude::*;

/// The values under one payment means.
#[derive(Default)]
struct Means {
    ibans: Vec<Range<usize>>,
    numbers: Vec<Range<usize>>,
    banks: Vec<Range<usize>>,
}

enum Field {
    Iban,
    Number,
    Bank,
    Debtor,
}

/// What a path holds, and the path of the payment means that it belongs to.
fn field_at(path: &str) -> Option<(&str, Field)> {
    let leaf = path.rsplit('/').next()?.split('[').next()?;
    if path.contains("/PayerFinancialAccount") || path.contains("/PayerPartyDebtorFinancialAccount")
    {
        return matches!(leaf, "ID" | "IBANID" | "ProprietaryID").then_some((path, Field::Debtor));
    }
    let (means, rest) =
        path.split_once("/Payee").or_else(|| path.split_once("/FinancingFinancial"))?;
    let field = match leaf {
        "BICID" | "GermanBankleitzahlID" => Field::Bank,
        "ID" if rest.contains("FinancialInstitution") && !rest.contains("Address") => Field::Bank,
        "IBANID" => Field::Iban,
        "ID" | "ProprietaryID" if rest.split('/').next()?.contains("Account") => Field::Number,
        _ => return None,
    };
    Some((means, field))
}

impl Search<'_, '_> {
    pub(super) fn xml_accounts(&mut self) {
        let passage = self.passage;
        if passage.channel != Channel::Xml {
            return;
        }
        let mut all_means = BTreeMap::<&str, Means>::new();
        for start in (0..passage.len()).filter(|&at| passage.line(at).start == at) {
            let Place::Xml { path } = &passage.span(start).place else { continue };
            let Some((means, field)) = field_at(path) else { continue };
            let (means, words) = (all_means.entry(means).or_default(), passage.line(start));
            match field {
                Field::Iban => means.ibans.push(words),
                Field::Number => means.numbers.push(words),
                Field::Bank => means.banks.push(words),
                Field::Debtor => self.taken.extend(words),
            }
        }
        let is_australian = (0..passage.len()).any(|at| passage.span(at).text == "AUD");
        all_means.into_values().for_each(|means| self.read_means(means, is_australian));
    }

    fn read_means(&mut self, means: Means, is_australian: bool) {
        // ZUGFeRD 1 repeats an IBAN in its domestic form.
        let is_repeated = !means.ibans.is_empty();
        for words in means.ibans.into_iter().chain(means.numbers) {
            let written = self.passage.joined(words.clone());
            if let Some(iban) = Account::iban(written.trim_start_matches("iban")) {
                self.sight(iban, words.collect());
            } else if is_repeated && self.passage.is_number(words.start) {
                self.taken.extend(words);
            } else if let Some((account, bank)) =
                self.at_one_of(&means.banks, &written, is_australian)
            {
                self.sight(account, bank.chain(words).collect());
            } else if words.clone().any(|at| self.passage.has_digit(at)) {
                self.fragment(words);
            }
        }
    }

    fn at_one_of(
        &self,
        banks: &[Range<usize>],
        number: &str,
        is_australian: bool,
    ) -> Option<(Account, Range<usize>)> {
        let is_number = number.contains(|c: char| c.is_ascii_digit());
        banks.iter().take(2).filter(|_| is_number).find_map(|words| {
            let bank = self.passage.joined(words.clone());
            let account = Account::numbered(
                scheme_of(&bank, is_australian || self.passage.word(words.start).len() == 3),
                &bank,
                number,
            )?;
            Some((account, words.clone()))
        })
    }
}

/// The XML does not name the scheme, so the code's form has to.
fn scheme_of(bank: &str, is_australian: bool) -> Scheme {
    match bank.len() {
        6 if is_australian => Scheme::Bsb,
        6 => Scheme::SortCode,
        8 if bank.starts_with(|c: char| c.is_ascii_digit()) => Scheme::Blz,
        9 => Scheme::Aba,
        11 if bank.get(4..5) == Some("0") => Scheme::Ifsc,
        _ => Scheme::Swift,
    }
}
