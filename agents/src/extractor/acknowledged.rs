//! The bills that a receipt or a note of thanks may be for.

use countersign_domain::{
    invoice::{Invoice, Kind, Settlement},
    message::Message,
};

use super::{
    amounts,
    codes::{MOST_BILLS_SPOKEN_OF, codes_in, may_be_a_bills_number},
    layout::Layout,
    wording::{sentences, settlement},
};
use crate::prelude::*;

/// Every code of a message that tells of a payment. Receipts name their invoice in too many ways to
/// tell which code it is, and one that is no invoice's number does no harm.
pub fn acknowledged(message: &Message, invoice: &Invoice) -> Vec<String> {
    let is_receipt = invoice.settlement.as_ref().is_some_and(|it| it.value == Settlement::Paid);
    let tells_of_payment = |layout: &Layout| match invoice.kind() {
        Kind::Invoice => is_receipt,
        _ => settlement::acknowledges_payment(&sentences(layout, &amounts::all(layout), None)),
    };
    if invoice.kind() != Kind::Other && !(invoice.kind() == Kind::Invoice && is_receipt) {
        return Vec::new();
    }
    let documents = message.documents.iter().map(Layout::of_document);
    let mut numbers: Vec<String> = Vec::new();
    for layout in
        documents.chain(message.mails.iter().map(Layout::of_mail)).filter(tells_of_payment)
    {
        let codes = layout.phrases.iter().flat_map(codes_in).filter(may_be_a_bills_number);
        numbers.extend(codes.take(MOST_BILLS_SPOKEN_OF).map(|code| code.text().to_owned()));
    }
    numbers.truncate(MOST_BILLS_SPOKEN_OF);
    numbers
}
