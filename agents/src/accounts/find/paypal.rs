//! PayPal addresses.

use countersign_domain::account::Account;

use super::{Caption, Search};
use crate::prelude::*;

/// How many words after "PayPal" an address's `@` may stand.
const REACH: usize = 7;
/// The most words that either half of an address is made of.
const LONGEST_HALF: usize = 6;
const LONGEST_ADDRESS: usize = 254;

impl Search<'_, '_> {
    pub(super) fn paypal_addresses(&mut self) {
        let passage = self.passage;
        let is_joined = |at: usize| {
            !passage.ends_line(at) && matches!(passage.after(at), "." | "-" | "_" | "+")
        };
        for caption in self.captions(&[Caption::Paypal]) {
            let sentence = passage.sentence_around(&caption.words, REACH);
            let mut following = caption.words.end..sentence.end;
            let at_sign = following.find(|&at| passage.after(at) == "@" && !passage.ends_line(at));
            let Some(at_sign) = at_sign else { continue };
            let user = (caption.words.end..at_sign).rev().take_while(|&at| is_joined(at)).count();
            let host = (at_sign + 1..).take(LONGEST_HALF).take_while(|&at| is_joined(at)).count();
            let words = at_sign - user..at_sign + host + 2;
            // PayPal's own addresses are in the headers and footers of all that it sends.
            let is_own = self.terms.has(&[Caption::Paypal], at_sign + 1..words.end);
            let is_contact = self.terms.has(&[Caption::Unrelated], caption.words.end..words.start);
            let address = passage.quote(words.clone()).to_lowercase();
            if host > 0 && !is_own && !is_contact && address.len() <= LONGEST_ADDRESS {
                self.sight(Account::PayPal(address), words.collect::<Vec<_>>());
            }
        }
    }
}
