//! Holds a bill whose values show that it was not read as it is printed.

use countersign_domain::{
    claim::Claim,
    evidence::Source,
    invoice::{Invoice, Kind},
    message::{Channel, Message},
    money::{Money, Unpayable},
    signal::extractor::{AMOUNT_IMPOSSIBLE, ILLEGIBLE},
};

use crate::prelude::*;

/// Mostly a thousands separator that was taken for the decimal mark.
pub(super) fn too_many_decimals(bill: &Invoice) -> Option<Claim> {
    let asked = bill.payable().filter(|_| is_owed(bill))?;
    let currency = bill.currency.as_ref()?.value.parse().ok()?;
    let Err(Unpayable::TooFine(money)) = Money::payable(asked.value, currency) else { return None };
    let text = format!("The amount reads as {money}, which has more decimals than its currency.");
    Some(Claim::new(&AMOUNT_IMPOSSIBLE, text, asked))
}

/// Every invoice shows an amount. OCR that missed it may have missed the account too.
pub(super) fn scan_without_amount(bill: &Invoice, message: &Message) -> Option<Claim> {
    if !is_owed(bill) || bill.payable().is_some() || !bill.accounts.is_empty() {
        return None;
    }
    let Source::Excerpt { span, .. } = bill.kind.as_ref()?.sources.first() else { return None };
    let title = message.span(*span).filter(|title| title.channel == Channel::Ocr)?;
    let text = "We could not read an amount or an account in the scanned invoice, so it may \
                show an account that was not checked.";
    Some(Claim::new(&ILLEGIBLE, text, Source::Document(message.document_of(title.id)?.id)))
}

fn is_owed(bill: &Invoice) -> bool {
    bill.kind() == Kind::Invoice && bill.settlement.is_none()
}
