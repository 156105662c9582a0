//! Every invoice here is invented.

mod billed;
mod bundles;
mod close_calls;
mod corroboration;
mod differences;
mod languages;
mod layouts;
mod messages;
mod national;
mod notation;
mod owed;
mod read_back;
mod rivals;
mod settlement;
mod terms;
mod withdrawn;
mod xml;

use countersign_domain::{
    case::Case,
    evidence::Cited,
    invoice::Invoice,
    message::{Document, Mail},
};

use super::{Extracted, Perusal, Tokens, drop_misquoted, run};
use crate::{
    prelude::*,
    testing::{case, finish, page, token},
};

/// Whatever a test extracts must also survive being read back.
fn extract(case: &Case) -> Extracted {
    let extracted = finish(run(
        &Perusal::of(case.clone()),
        &Tokens { find_suppliers: token(|_| Ok(Vec::new())), read_habits: token(|_| Ok(None)) },
    ));
    let misquoted = drop_misquoted(&mut extracted.invoice.clone(), &case.message);
    assert!(misquoted.is_empty(), "{misquoted:?} of {:?}", extracted.invoice);
    extracted
}

fn read(mails: Vec<Mail>, documents: Vec<Document>) -> Invoice {
    extract(&case(mails, documents)).invoice
}

fn read_page(text: &str) -> Invoice {
    read(Vec::new(), vec![page(text)])
}

/// An invoice of 10 November 2026 for 1,200.00, with these words under its total.
fn bill_saying(words: &str) -> Document {
    page(&format!(
        "Brindle Tools Ltd\n\nInvoice 1042\nDate: 10 November 2026\nTotal  £1,200.00\n\n\n\n\n{words}"
    ))
}

/// Fails with every text that is read as something else than it should be.
#[track_caller]
fn assert_each(rows: &[(&str, &str)], read: impl Fn(&str) -> String) {
    let misread = rows.iter().filter_map(|(text, expected)| {
        let found = read(text);
        (found != *expected).then(|| format!("{text}\n  is {found}, not {expected}"))
    });
    let misread: Vec<_> = misread.collect();
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

fn shown<T: ToString>(field: &Option<Cited<T>>) -> String {
    field.as_ref().map_or("-".to_owned(), |field| field.value.to_string())
}

/// Supplier, number, date, currency, total and tax id, with `-` for a field that is left out.
fn summary(invoice: &Invoice) -> String {
    let fields = [
        shown(&invoice.supplier_name),
        shown(&invoice.invoice_number),
        shown(&invoice.issue_date),
        shown(&invoice.currency),
        shown(&invoice.total),
        shown(&invoice.tax_id),
    ];
    fields.join(" | ")
}
