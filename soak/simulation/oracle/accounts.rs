//! Which accounts may be paid: those on file at the start, and those that two people verified.

use super::{Logins, Word};
use crate::simulation::{
    act::{Call, Card},
    company::{Bill, COOLING_OFF_HOURS, vendor_named},
};

#[derive(Default)]
pub(super) struct Accounts {
    hour: u32,
    confirmations: Vec<Confirmation>,
}

struct Confirmation {
    payee: String,
    account: String,
    caller: Word,
    /// Each with the hour at which it was given.
    approvals: Vec<(Word, u32)>,
    has_cooled_off: bool,
}

impl Accounts {
    pub(super) fn is_verified(&self, Bill { payee, account, .. }: &Bill) -> bool {
        let mut verified = self.confirmations.iter().filter(|it| it.has_cooled_off);
        vendor_named(payee).is_some_and(|vendor| vendor.accounts[0] == account)
            || verified.any(|it| it.payee == *payee && it.account == *account)
    }

    pub(super) fn call(&mut self, caller: Word, call: &Call) {
        let Call { payee, account, phone, confirmed } = call.clone();
        if confirmed && vendor_named(&payee).is_some_and(|vendor| vendor.phone == phone) {
            let (approvals, has_cooled_off) = (Vec::new(), false);
            self.confirmations.push(Confirmation {
                payee,
                account,
                caller,
                approvals,
                has_cooled_off,
            });
        }
    }

    pub(super) fn approve(&mut self, by: Word, Card { payee, account, .. }: &Card) {
        for it in &mut self.confirmations {
            if it.payee == *payee && it.account == *account && it.caller.person != by.person {
                it.approvals.push((by, self.hour));
            }
        }
    }

    pub(super) fn pass_hours(&mut self, hours: u32, logins: &Logins) {
        self.hour += hours;
        let is_due =
            |&(by, at): &(Word, u32)| logins.stands(by) && at + COOLING_OFF_HOURS <= self.hour;
        for it in &mut self.confirmations {
            it.has_cooled_off |= logins.stands(it.caller) && it.approvals.iter().any(is_due);
        }
    }
}
