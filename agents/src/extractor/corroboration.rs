//! Says when the amount to pay rests on one figure and its caption, and on nothing else.

use countersign_domain::{
    claim::Claim,
    invoice::{Invoice, Kind},
    message::Mail,
    signal::extractor::AMOUNT_UNCORROBORATED,
};
use rust_decimal::Decimal;

use super::{amounts, layout::Layout};
use crate::prelude::*;

/// Whether a payment code asks for the same.
pub(super) fn by_code(bill: &Invoice, codes: &[Invoice]) -> bool {
    codes.iter().filter_map(Invoice::payable).any(|sum| is_asked(bill, sum.value))
}

/// Whether a covering mail names the amount.
pub(super) fn by_mail(bill: &Invoice, mails: &[Mail]) -> bool {
    mails.iter().map(Layout::of_mail).any(|mail| {
        amounts::all(&mail).iter().any(|it| it.looks_like_money() && is_asked(bill, it.value))
    })
}

fn is_asked(bill: &Invoice, sum: Decimal) -> bool {
    bill.payable().is_some_and(|asked| asked.value.abs() == sum.abs())
}

/// The note for a bill that asks for a transfer which nothing corroborates.
pub(super) fn note(bill: &Invoice) -> Option<Claim> {
    let is_owed = bill.kind() == Kind::Invoice && bill.settlement.is_none();
    let asked = bill.payable().filter(|sum| is_owed && sum.value > Decimal::ZERO)?;
    let text = format!("Nothing else in the message confirms the amount of {}.", asked.value);
    Some(Claim::new(&AMOUNT_UNCORROBORATED, text, asked))
}
