//! Accounts that are written as a bank's code and a number, and which number goes with which code.

use core::ops::Range;

use countersign_domain::account::{Account, Scheme};

use super::{Caption, Search};
use crate::{
    prelude::*,
    text::{around, leading_to},
};

/// How far apart a code and its number may stand, in heights of a page.
const REACH: f32 = 0.2;
/// How many values before and after one are considered as its partner.
const CANDIDATES: usize = 8;
/// How many words away a mention of a bank still makes a bare number a bank account's.
const CONTEXT_REACH: usize = 10;
/// How many words may stand between a code and a number that has no caption of ours.
const UNCAPTIONED_REACH: usize = 6;
const SHORTEST_BRITISH_NUMBER: usize = 7;
/// Few bank accounts have a shorter number, and few customers a longer one.
const SHORTEST_USUAL_NUMBER: usize = 8;
const CODE_CAPTIONS: &[Caption] =
    &[Caption::Aba, Caption::SortCode, Caption::Bsb, Caption::Ifsc, Caption::Blz, Caption::Swift];
const NUMBER_CAPTIONS: &[Caption] = &[Caption::Number, Caption::BankNumber, Caption::Yours];

struct Code {
    scheme: Scheme,
    words: Range<usize>,
}

impl Caption {
    fn scheme(self) -> Option<Scheme> {
        match self {
            Self::Aba => Some(Scheme::Aba),
            Self::SortCode => Some(Scheme::SortCode),
            Self::Bsb => Some(Scheme::Bsb),
            Self::Ifsc => Some(Scheme::Ifsc),
            Self::Blz => Some(Scheme::Blz),
            Self::Swift => Some(Scheme::Swift),
            _ => None,
        }
    }
}

impl Search<'_, '_> {
    pub(super) fn numbered_accounts(&mut self) {
        self.accounts_in_our_notation();
        let in_ibans = self.taken.clone();
        let (mut bics, codes): (Vec<_>, Vec<_>) =
            self.codes().into_iter().partition(|code| code.scheme == Scheme::Swift);
        // A BIC beside an IBAN belongs to it.
        bics.retain(|bic| in_ibans.range(around(&bic.words, CONTEXT_REACH)).next().is_none());
        let mut numbers = self.numbers();
        self.set_customer_numbers_aside(&mut numbers, &codes, !in_ibans.is_empty());
        let (near, rest): (Vec<_>, Vec<_>) =
            numbers.into_iter().partition(|number| self.code_for(number, &codes).is_some());
        self.pair(&codes, &near);

        for number in rest {
            match self.code_for(&number, &bics) {
                Some(bic) if !self.repeats_an_account(&number) => self.sight_pair(bic, &number),
                _ => {
                    let is_specimen = !in_ibans.is_empty() && self.is_specimen(&number);
                    let is_payees = self.is_at_a_bank(&number) && !is_specimen;
                    self.fragment(number).is_payees &= is_payees;
                }
            }
        }
    }

    /// `uk:200000:55779911`, as our own claims and exports write it.
    fn accounts_in_our_notation(&mut self) {
        let passage = self.passage;
        for start in 0..passage.len().saturating_sub(2) {
            if passage.after(start) == ":"
                && passage.after(start + 1) == ":"
                && let Ok(account) = passage.quote(start..start + 3).parse()
            {
                self.sight(account, vec![start + 1, start + 2]);
            }
        }
    }

    fn codes(&mut self) -> Vec<Code> {
        let mut codes = Vec::new();
        for caption in self.captions(CODE_CAPTIONS) {
            let Some(scheme) = caption.meaning.scheme() else { continue };
            if let Some(words) = self.value_of(caption, |start| self.bank_code(scheme, start)) {
                self.taken.extend(words.clone());
                codes.push(Code { scheme, words });
            }
        }
        for start in 0..self.passage.len() {
            if let Some(words) = self.bare_sort_code(start) {
                self.taken.extend(words.clone());
                codes.push(Code { scheme: Scheme::SortCode, words });
            }
        }
        codes.sort_by_key(|code| code.words.start);
        codes
    }

    /// `20-00-00` next to eight digits. One that could be a date also needs a word about paying.
    fn bare_sort_code(&self, start: usize) -> Option<Range<usize>> {
        use Caption::{Bank, BankNumber, Number, Payment, Transfer};
        let passage = self.passage;
        let is_shaped = passage.word(start).len() == 2 && passage.after(start) == "-";
        let words = is_shaped.then(|| self.bank_code(Scheme::SortCode, start))??;
        let is_number = |at| {
            !words.contains(&at) && self.account_number(at).is_some_and(|it| self.length(&it) == 8)
        };
        let is_month = |at| matches!(passage.word(at).parse(), Ok(1..=12_u8));
        let is_day = |at| matches!(passage.word(at).parse(), Ok(1..=31_u8));
        let could_be_date = (is_month(start + 1) && (is_day(start) || is_day(start + 2)))
            || (is_month(start) && is_day(start + 1));
        let is_about_paying = self
            .terms
            .has(&[Bank, BankNumber, Number, Payment, Transfer], leading_to(start, CONTEXT_REACH));
        // Without that word, the end of a longer number must not pass for a code.
        let stands_alone =
            !passage.before(start).ends_with('-') && passage.after(words.end - 1) != "-";
        (around(&words, 2).any(is_number)
            && (is_about_paying || (stands_alone && !could_be_date))
            && !self.terms.has(&[Caption::Unrelated], leading_to(start, 2)))
        .then_some(words)
    }

    fn numbers(&mut self) -> Vec<Range<usize>> {
        let mut numbers = Vec::new();
        for caption in self.captions(NUMBER_CAPTIONS) {
            let Some(words) = self.value_of(caption, |start| self.account_number(start)) else {
                continue;
            };
            let sentence = self.passage.sentence_around(&words, CONTEXT_REACH);
            if caption.meaning == Caption::Yours && !self.terms.has(&[Caption::Debit], sentence) {
                // "Quote your account number" stands beside the bank details of many a bill.
                self.fragment(words).is_payees = false;
            } else {
                self.taken.extend(words.clone());
                numbers.push(words);
            }
        }
        numbers.sort_by_key(|words| words.start);
        numbers
    }

    /// A short "Account no." is the customer's, if the bank details are whole without it.
    fn set_customer_numbers_aside(
        &mut self,
        numbers: &mut Vec<Range<usize>>,
        codes: &[Code],
        has_iban: bool,
    ) {
        let (short, usual): (Vec<_>, Vec<_>) =
            numbers.drain(..).partition(|number| self.could_be_customers(number));
        let has_usual_number = |code: &Code| {
            let index = usual.partition_point(|number| number.start < code.words.start);
            nearest(&usual, index, |number| self.distance(code, number)).is_some()
        };
        let is_whole = (has_iban || !codes.is_empty())
            && usual.len() + short.len() > codes.len()
            && codes.iter().all(has_usual_number);
        *numbers = usual;
        if is_whole {
            short.into_iter().for_each(|number| self.fragment(number).is_payees = false);
        } else {
            numbers.extend(short);
            numbers.sort_by_key(|words| words.start);
        }
    }

    fn could_be_customers(&self, number: &Range<usize>) -> bool {
        let sentence = self.passage.sentence_around(number, CONTEXT_REACH);
        let is_a_banks = [Caption::Bank, Caption::BankNumber, Caption::Transfer];
        self.length(number) < SHORTEST_USUAL_NUMBER
            && !self.terms.has(&is_a_banks, sentence.clone())
            && !self.terms.has(CODE_CAPTIONS, sentence)
    }

    fn pair(&mut self, codes: &[Code], numbers: &[Range<usize>]) {
        let in_turn = codes.iter().zip(numbers);
        let belong = |(code, number): (&Code, &Range<usize>)| self.distance(code, number).is_some();
        if codes.len() == numbers.len() && in_turn.clone().all(belong) {
            return in_turn.for_each(|(code, number)| self.sight_pair(code, number));
        }
        // One number may have two codes, for ACH and for wires, and one code two numbers.
        for code in codes {
            let index = numbers.partition_point(|number| number.start < code.words.start);
            let captioned = nearest(numbers, index, |number| self.distance(code, number));
            match captioned.cloned().or_else(|| self.number_next_to(code)) {
                Some(number) => self.sight_pair(code, &number),
                None => _ = self.fragment(code.words.clone()),
            }
        }
        for number in numbers {
            // On a remittance slip, the customer's number stands right by the bank's.
            let could_be_second = |code: &&Code| {
                code.scheme != Scheme::SortCode || self.length(number) >= SHORTEST_BRITISH_NUMBER
            };
            let code = self.code_for(number, codes).filter(could_be_second);
            if let Some(code) = code.filter(|_| !self.repeats_an_account(number)) {
                self.sight_pair(code, number);
            }
        }
    }

    fn number_next_to(&self, code: &Code) -> Option<Range<usize>> {
        let after = self.passage.following(code.words.end - 1);
        let mut starts = after.into_iter().chain(leading_to(code.words.start, 3).rev());
        // A code that is on file must not excuse a number whose caption we do not know.
        let mut further = (code.words.end..self.passage.len())
            .take(UNCAPTIONED_REACH)
            .take_while(|&at| !self.terms.has(&[Caption::Unrelated], at..at + 1));
        let mut read = |start| self.account_number(start);
        starts.find_map(&mut read).or_else(|| further.find_map(read))
    }

    fn code_for<'c>(&self, number: &Range<usize>, codes: &'c [Code]) -> Option<&'c Code> {
        let index = codes.partition_point(|code| code.words.start < number.start);
        nearest(codes, index, |code| self.distance(code, number))
    }

    fn distance(&self, code: &Code, number: &Range<usize>) -> Option<f32> {
        Some(self.passage.distance(code.words.start, number.start)).filter(|&apart| apart <= REACH)
    }

    fn sight_pair(&mut self, code: &Code, number: &Range<usize>) {
        let [bank, digits] = [&code.words, number].map(|words| self.passage.joined(words.clone()));
        match Account::numbered(code.scheme, &bank, &digits) {
            Some(account) => {
                self.sight(account, code.words.clone().chain(number.clone()).collect())
            }
            None => _ = self.fragment(number.clone()),
        }
    }

    /// A number that is printed again inside an IBAN is no second account.
    fn repeats_an_account(&self, number: &Range<usize>) -> bool {
        let digits = self.passage.joined(number.clone());
        self.latest_accounts().any(|account| account.contains_number(&digits))
    }

    /// `1234567` or `0000000`, as a template leaves it.
    fn is_specimen(&self, number: &Range<usize>) -> bool {
        let digits = self.passage.joined(number.clone());
        "01234567890".contains(&digits) || digits.as_bytes().windows(2).all(|it| it[0] == it[1])
    }

    /// With no bank in sight, "Account no." is the customer's number.
    fn is_at_a_bank(&self, number: &Range<usize>) -> bool {
        let nearby = around(number, CONTEXT_REACH);
        let sentence = self.passage.sentence_around(number, CONTEXT_REACH);
        self.terms.has(&[Caption::Bank, Caption::BankNumber], nearby.clone())
            || self.terms.has(CODE_CAPTIONS, nearby)
            || self.terms.has(&[Caption::Transfer], sentence)
    }
}

/// The closest of the items around `index`.
fn nearest<T>(items: &[T], index: usize, distance: impl Fn(&T) -> Option<f32>) -> Option<&T> {
    let candidates = items[index.saturating_sub(CANDIDATES)..].iter().take(2 * CANDIDATES);
    let measured = candidates.filter_map(|item| Some((item, distance(item)?)));
    measured.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(item, _)| item)
}
