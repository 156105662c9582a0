//! The console, over HTTP and in a browser.

mod agents;
mod api;
mod authenticator;
mod browser;
mod day;
mod guards;
mod pages;
mod passkeys;
mod visitor;

pub(crate) use self::visitor::{Page, Visitor};
use crate::support::{NAME_SENDER, NOT_ON_FILE, invoice, mail};

/// From the supplier's own address, to an account that is not on file.
fn bank_change() -> Vec<u8> {
    mail(NAME_SENDER, &invoice("INV-2001", NOT_ON_FILE))
}
