//! Reads the payee, the amount and the reference from a Swiss or EPC payment QR code.

use countersign_domain::{
    evidence::Cited,
    invoice::{Invoice, Kind},
    message::{Channel, Document, Span},
};
use rust_decimal::Decimal;

use crate::{prelude::*, text::bytes_within};

// The lines of each payload, counted from its header.
const NAME: usize = 5;
const SWISS_AMOUNT: usize = 18;
const SWISS_CURRENCY: usize = 19;
const SWISS_REFERENCE: usize = 28;
const EPC_AMOUNT: usize = 7;
const EPC_REFERENCE: usize = 9;
const EPC_REMITTANCE_TEXT: usize = 10;
const CURRENCY_LETTERS: usize = 3;

/// The fields of each of the document's payment codes.
pub(super) fn read(document: &Document) -> impl Iterator<Item = Invoice> {
    let codes = document.spans.iter().filter(|span| span.channel == Channel::Qr);
    codes.filter(|span| span.hidden.is_none()).filter_map(payload)
}

fn payload(span: &Span) -> Option<Invoice> {
    let line_end = if span.text.contains('\n') { '\n' } else { '\r' };
    let lines = span.text.trim_start().split(line_end).map(str::trim);
    let lines: Vec<&str> = lines.take(SWISS_REFERENCE + 1).collect();
    let line = |at: usize| lines.get(at).copied().filter(|line| !line.is_empty());
    let (currency, amount, reference) = match line(0)? {
        "SPC" => (line(SWISS_CURRENCY), line(SWISS_AMOUNT), line(SWISS_REFERENCE)),
        "BCD" => {
            let (currency, amount) =
                line(EPC_AMOUNT).and_then(|line| line.split_at_checked(CURRENCY_LETTERS)).unzip();
            (currency, amount, line(EPC_REFERENCE).or(line(EPC_REMITTANCE_TEXT)))
        }
        _ => return None,
    };
    let cite =
        |text: &str| Cited::new(text.to_owned(), span.cite_part(bytes_within(&span.text, text)));
    let total =
        amount.and_then(|text| Some(Cited::new(text.parse::<Decimal>().ok()?, &cite(text))));
    Some(Invoice {
        kind: total.as_ref().map(|total| Cited::new(Kind::Invoice, total)),
        supplier_name: line(NAME).map(cite),
        currency: currency
            .filter(|code| iso_currency::Currency::from_code(code).is_some())
            .map(cite),
        payment_reference: reference.map(cite),
        total,
        ..Invoice::default()
    })
}
