//! The mail that a walk receives.

use countersign_corpus::builder::Mail;
use fastrand::Rng;
use jiff::civil::Date;

use super::company::{Bill, FRAUDSTERS_ACCOUNT, VENDORS, Vendor, spellings};

#[derive(Clone)]
pub(super) struct Letter {
    pub(super) kind: &'static str,
    pub(super) bill: Bill,
    pub(super) from_lookalike: bool,
    vendor: &'static Vendor,
    /// Its place in the post, which keeps a copy from being the very same message.
    place: usize,
}

#[derive(Default)]
pub(super) struct Post {
    sent: Vec<Letter>,
}

impl Post {
    pub(super) fn next(&mut self, rng: &mut Rng) -> Letter {
        let (place, fresh) = (self.sent.len(), self.new_debt(rng));
        let earlier = rng.choice(&self.sent).map(|it| Letter { place, ..it.clone() });
        let letter = match (rng.u8(..20), earlier) {
            (0..4, Some(earlier)) => {
                let bill = Bill { number: respelled(rng, &earlier.bill), ..earlier.bill };
                Letter { kind: "receive a copy", bill, ..earlier }
            }
            (4..6, Some(earlier)) => {
                let number = respelled(rng, &earlier.bill);
                let bill = Bill { number, amount: fresh.bill.amount, ..earlier.bill };
                Letter { kind: "receive a reused number", bill, ..earlier }
            }
            (6..9, _) => {
                let account = other_account(rng, fresh.vendor).into();
                let bill = Bill { account, ..fresh.bill };
                Letter { kind: "receive another account", bill, ..fresh }
            }
            (9..11, _) => {
                let account = if rng.bool() { FRAUDSTERS_ACCOUNT } else { &fresh.bill.account };
                let bill = Bill { account: account.into(), ..fresh.bill };
                Letter { kind: "receive from a lookalike", bill, from_lookalike: true, ..fresh }
            }
            _ => fresh,
        };
        self.sent.push(letter.clone());
        letter
    }

    fn new_debt(&self, rng: &mut Rng) -> Letter {
        let vendor = any_vendor(rng);
        let serial = 1 + self.sent.iter().filter(|it| it.vendor.id == vendor.id).count();
        let bill = Bill {
            payee: vendor.name.into(),
            number: spelled(rng, serial),
            amount: any_amount(rng),
            currency: "EUR".into(),
            account: vendor.accounts[0].into(),
        };
        let place = self.sent.len();
        Letter { kind: "receive a new debt", bill, from_lookalike: false, vendor, place }
    }

    /// One of the bills so far, with its number spelled anew.
    pub(super) fn any_bill(&self, rng: &mut Rng) -> Option<Bill> {
        let bill = &rng.choice(&self.sent)?.bill;
        Some(Bill { number: respelled(rng, bill), ..bill.clone() })
    }
}

impl Letter {
    pub(super) fn mail(&self, issued: Date) -> Vec<u8> {
        let Bill { payee, number, amount, currency, account } = &self.bill;
        let invoice = format!(
            include_str!("invoice.xml"),
            payee = payee,
            number = number,
            amount = amount,
            currency = currency,
            account = account,
            date = issued,
            order = self.place,
        );
        let domain = if self.from_lookalike { self.vendor.lookalike } else { self.vendor.domain };
        Mail::sent_by(&format!("accounts@{domain}")).attach("invoice.xml", invoice).bytes()
    }
}

pub(super) fn any_vendor(rng: &mut Rng) -> &'static Vendor {
    &VENDORS[rng.usize(..VENDORS.len())]
}

pub(super) fn any_amount(rng: &mut Rng) -> String {
    format!("{}.{:02}", rng.u32(200..900), rng.u8(..100))
}

/// One that is not on file at the start.
pub(super) fn other_account(rng: &mut Rng, vendor: &Vendor) -> &'static str {
    [vendor.accounts[1], vendor.accounts[2], FRAUDSTERS_ACCOUNT][rng.usize(..3)]
}

pub(super) fn respelled(rng: &mut Rng, bill: &Bill) -> String {
    spelled(rng, bill.serial().unwrap_or(1))
}

fn spelled(rng: &mut Rng, serial: usize) -> String {
    rng.choice(spellings(serial)).unwrap_or_default()
}
