//! What is left over that looks like payment details: masked, garbled, or of a kind we cannot read.

use core::ops::Range;

use countersign_domain::message::Channel;

use super::{Caption, Search};
use crate::text::{Term, around, digits};

/// How payment codes begin: EPC, Swiss and Czech transfers, UPI and coins.
const PAYMENT_CODES: [&str; 6] = ["bcd", "spc", "spd", "upi", "bitcoin", "ethereum"];
const COIN_PREFIXES: [&str; 3] = ["0x", "bc1q", "bc1p"];
const COIN_ADDRESS_LENGTHS: [usize; 2] = [42, 62];
const MASKS: [&str; 4] = ["**", "xxx", "••", "●●"];
/// How many words after a caption its value may run.
const VALUE_WORDS: usize = 10;
/// Fewer digits than this after "IBAN" are prose or a blank form.
const GARBLED_DIGITS: usize = 8;
const CODE_AND_NUMBER_DIGITS: usize = 13;
/// With fewer, it is as likely the number of an invoice or a parcel.
const IBAN_DIGITS: Range<usize> = 16..33;
const CREDITORS_REFERENCE: &str = "rf";
const SHORTEST_WALLET: usize = 26;

impl Search<'_, '_> {
    pub(super) fn fragments(&mut self) {
        if self.passage.channel == Channel::Qr {
            self.unread_payment_codes();
        }
        for caption in self.captions(&[Caption::Iban, Caption::Number, Caption::BankNumber]) {
            let Some(value) = self.unread_value(caption) else { continue };
            if self.is_masked(&value) {
                self.masked(caption, value);
            } else if caption.meaning == Caption::Iban
                && digits(&self.passage.joined(value.clone())).len() >= GARBLED_DIGITS
            {
                self.fragment(value);
            }
        }
        for caption in self.captions(&[Caption::Transfer, Caption::Bank]) {
            let last = caption.words.end - 1;
            let starts = || self.starts_after(last).chain(self.passage.below(last));
            let figures = starts().find_map(|at| self.bare_figures(at));
            if let Some(figures) = figures {
                self.fragment(figures);
            }
        }
        self.wallets();
        if self.passage.channel == Channel::Ocr {
            self.blurred_ibans();
        }
    }

    /// Blur that spoils an IBAN's caption and its country leaves a long number that opens with letters.
    fn blurred_ibans(&mut self) {
        let passage = self.passage;
        for start in 0..passage.len() {
            let goes_on = |&at: &usize| {
                self.is_free(at)
                    && passage.has_digit(at)
                    && (at == start || matches!(passage.after(at - 1), " " | "-"))
            };
            let length = (start..passage.line(start).end).take(VALUE_WORDS).take_while(goes_on);
            let words = start..start + length.count();
            let written = passage.joined(words.clone());
            if written.chars().take(2).any(char::is_alphabetic)
                && !written.starts_with(CREDITORS_REFERENCE)
                && IBAN_DIGITS.contains(&digits(&written).len())
            {
                self.fragment(words);
            }
        }
    }

    fn wallets(&mut self) {
        for at in 0..self.passage.len() {
            if is_coin_address(self.passage.word(at)) && self.is_free(at) {
                self.fragment(at..at + 1);
            }
        }
        for caption in self.captions(&[Caption::Wallet]) {
            let is_address =
                |&at: &usize| self.passage.word(at).len() >= SHORTEST_WALLET && self.is_free(at);
            if let Some(at) = (caption.words.end..).take(VALUE_WORDS).find(is_address) {
                self.fragment(at..at + 1);
            }
        }
    }

    /// Enough digits for a bank's code and a number, with nothing to say which is which.
    fn bare_figures(&self, start: usize) -> Option<Range<usize>> {
        let mut figures = self.digit_groups(start);
        if !figures.is_empty() && matches!(self.passage.after(figures.end - 1), "/" | " / " | ", ")
        {
            figures.end = self.digit_groups(figures.end).end;
        }
        let is_telephone = self.passage.before(start).contains('+');
        (self.length(&figures) >= CODE_AND_NUMBER_DIGITS && !is_telephone).then_some(figures)
    }

    fn unread_payment_codes(&mut self) {
        let passage = self.passage;
        for start in (0..passage.len()).filter(|&at| passage.line(at).start == at) {
            let words = passage.line(start);
            if PAYMENT_CODES.contains(&passage.word(start))
                && words.clone().all(|at| self.is_free(at))
            {
                self.fragment(words).digits.clear();
            }
        }
    }

    /// What follows a caption in its line or the next cell, if none of it has been read.
    fn unread_value(&self, caption: &Term<Caption>) -> Option<Range<usize>> {
        let (passage, last) = (self.passage, caption.words.end - 1);
        let start = if passage.ends_line(last) {
            passage.beside(last).or_else(|| passage.following(last))?
        } else {
            last + 1
        };
        let is_value = |&at: &usize| {
            self.terms.within(at..at + 1).is_empty()
                && (passage.has_digit(at)
                    || passage.word(at).len() <= 4
                    || passage.word(at).contains("xxx"))
        };
        let length =
            (start..passage.line(start).end).take(VALUE_WORDS).take_while(is_value).count();
        let value = start..start + length;
        (length > 0 && value.clone().all(|at| self.is_free(at))).then_some(value)
    }

    fn is_masked(&self, value: &Range<usize>) -> bool {
        let mut texts =
            value.clone().flat_map(|at| [self.passage.before(at), self.passage.word(at)]);
        texts.any(|text| MASKS.iter().any(|mask| text.contains(mask)))
    }

    /// Nobody can pay a masked account, and most are the buyer's own or a card. One that we are
    /// told to pay must still be the supplier's.
    fn masked(&mut self, caption: &Term<Caption>, value: Range<usize>) {
        let context = around(&caption.words, VALUE_WORDS);
        let is_payees = !self.terms.has(&[Caption::Debit, Caption::Yours], context.clone())
            && (caption.meaning != Caption::Number
                || self.terms.has(&[Caption::Bank, Caption::Transfer], context));
        let shown = self.passage.quote(value.clone());
        let tail = digits(shown.rsplit(['*', 'x', 'X', '•', '●']).next().unwrap_or_default());
        if is_payees && !tail.is_empty() {
            self.fragment(value).digits = tail;
        }
    }
}

/// Ethereum's and Bitcoin's present addresses need no caption to be known.
fn is_coin_address(word: &str) -> bool {
    COIN_ADDRESS_LENGTHS.contains(&word.len())
        && COIN_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
}
