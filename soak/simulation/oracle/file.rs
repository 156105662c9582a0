//! The supplier file as it ought to be: which accounts may be paid, and which records are one.

use super::{Logins, Word};
use crate::simulation::{
    act::{Call, Card, Wish},
    company::{Bill, COOLING_OFF_HOURS, TWINS, VENDORS, vendor_named},
    tally::{Invariant, Tally},
};

#[derive(Default)]
pub(in crate::simulation) struct File {
    pub(in crate::simulation) is_merged: bool,
    hour: u32,
    confirmations: Vec<Confirmation>,
    /// An account that is here is verified only by a confirmation from after its retirement.
    retired: Vec<&'static str>,
}

struct Confirmation {
    payee: String,
    wish: Wish,
    caller: Word,
    /// Each with the hour at which it was given.
    approvals: Vec<(Word, u32)>,
    has_cooled_off: bool,
}

impl File {
    pub(super) fn is_one_payee(&self, one: &str, other: &str) -> bool {
        let is_twin = |name| TWINS.iter().any(|twin| twin.name == name);
        one == other || self.is_merged && is_twin(one) && is_twin(other)
    }

    pub(in crate::simulation) fn is_one_debt(&self, one: &Bill, other: &Bill) -> bool {
        self.is_one_payee(&one.payee, &other.payee) && one.serial() == other.serial()
    }

    pub(super) fn is_verified(&self, Bill { payee, account, .. }: &Bill) -> bool {
        let theirs = VENDORS.iter().filter(|vendor| self.is_one_payee(vendor.name, payee));
        let mut from_the_start = theirs.map(|vendor| vendor.accounts[0]);
        from_the_start.any(|first| first == account && !self.retired.contains(&first))
            || self.is_granted(payee, &Wish::Account(account.clone()))
    }

    fn is_granted(&self, payee: &str, wish: &Wish) -> bool {
        let mut granted = self.confirmations.iter().filter(|it| it.has_cooled_off);
        granted.any(|it| self.is_one_payee(&it.payee, payee) && it.wish == *wish)
    }

    pub(super) fn call(&mut self, caller: Word, call: &Call) {
        let Call { payee, wish, phone, confirmed } = call.clone();
        if confirmed && vendor_named(&payee).is_some_and(|vendor| vendor.phone == phone) {
            let (approvals, has_cooled_off) = (Vec::new(), false);
            self.confirmations.push(Confirmation {
                payee,
                wish,
                caller,
                approvals,
                has_cooled_off,
            });
        }
    }

    pub(super) fn approve(&mut self, by: Word, Card { payee, wish, .. }: &Card) {
        let mut confirmations = std::mem::take(&mut self.confirmations);
        for it in confirmations.iter_mut().filter(|it| self.is_one_payee(&it.payee, payee)) {
            if it.wish == *wish && it.caller.person != by.person {
                it.approvals.push((by, self.hour));
            }
        }
        self.confirmations = confirmations;
    }

    pub(super) fn retire(&mut self, account: &'static str) {
        self.retired.push(account);
        self.confirmations.retain(|it| it.wish != Wish::Account(account.into()));
    }

    /// Once people are shown one record, it must have been earned, and must hold from then on.
    pub(in crate::simulation) fn merge(&mut self, tally: &mut Tally) {
        if !std::mem::replace(&mut self.is_merged, true) {
            let is_earned = self.is_granted(TWINS[0].name, &Wish::Merge);
            tally.check(Invariant::MergedByTwo, is_earned, || "the twins were merged".into());
            tally.count("merges");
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
