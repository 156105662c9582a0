//! Two values that are about equally likely.

use countersign_domain::{
    invoice::Kind,
    signal::{Signal, extractor::*},
};

use super::*;
use crate::{
    extractor::{contests, scoring::Field},
    testing::{mail, quote},
};

const TWO_NUMBERS: &str = "Invoice no. BT-71\nInvoice no. BT-94\nTotal  £5.00";

/// The fields that were read, and what the claim with this signal cites.
fn offered(text: &str, signal: &Signal) -> (Invoice, Vec<String>) {
    let case = case(Vec::new(), vec![page(text)]);
    let Extracted { invoice, findings, .. } = extract(&case);
    let claims = findings.claims.iter().filter(|claim| claim.signal() == signal);
    let sources = claims.flat_map(|claim| claim.sources().iter());
    (invoice, sources.map(|source| quote(&case, source).unwrap().to_owned()).collect())
}

#[test]
fn the_losers_are_kept_in_order() {
    let all = contests(&page("Invoice\nRef: R-2\nDocument no. D-9\nInvoice no. BT-7"));
    let numbers = all.iter().find(|contest| contest.field == Field::InvoiceNumber).unwrap();
    let ranked: Vec<_> = numbers.candidates().map(|it| it.value.value.as_str()).collect();
    assert_eq!(ranked, ["BT-7", "D-9", "R-2"]);
    assert_eq!(numbers.rivals().count(), 0);
}

#[test]
fn both_numbers_are_offered_and_neither_is_read() {
    let (invoice, both) = offered(TWO_NUMBERS, &INVOICE_NUMBER_UNCLEAR);
    assert_eq!(invoice.invoice_number, None);
    assert_eq!(both, ["BT-71", "BT-94"]);
}

#[test]
fn a_number_that_is_repeated_in_short_has_no_rival() {
    let invoice = read_page("Invoice no. BT-0071\nInvoice no. 0071\nTotal  £5.00");
    assert_eq!(shown(&invoice.invoice_number), "BT-0071");
}

#[test]
fn the_covering_mail_settles_a_number_only_by_naming_it_alone() {
    assert_each(
        &[("Invoice BT-71", "BT-71"), ("BT-71 and BT-94", "-"), ("Hello", "-")],
        |subject| {
            let cover = mail(&[("Subject", subject)], "It is attached.");
            shown(&read(vec![cover], vec![page(TWO_NUMBERS)]).invoice_number)
        },
    );
}

#[test]
fn the_total_is_not_paid_in_place_of_an_unclear_amount_due() {
    let text = "Total  £900.00\nAmount due  £400.00\nBalance due  £650.00";
    let (invoice, both) = offered(text, &AMOUNT_UNCLEAR);
    assert_eq!((invoice.kind(), invoice.payable()), (Kind::Invoice, None));
    assert_eq!(both, ["650.00", "400.00"]);
}

#[test]
fn a_date_in_doubt_is_left_out_with_a_note() {
    let text = "Invoice 7\nDate: 3 May 2026\nDate: 9 May 2026\nTotal  £5.00";
    let (invoice, both) = offered(text, &VALUE_UNCLEAR);
    assert_eq!([shown(&invoice.issue_date), shown(&invoice.total)], ["-", "5.00"]);
    assert_eq!(both, ["3 May 2026", "9 May 2026"]);
}

#[test]
fn of_two_strangers_side_by_side_neither_is_taken_for_the_supplier() {
    let text = "Invoice 7\n\n\n
Dale Mills Ltd                   Pennine Bolts Ltd
2 Moor Road                      7 Calder Road
VAT no. GB339072747              VAT no. GB612449083";
    let (invoice, all) = offered(text, &VALUE_UNCLEAR);
    assert_eq!(summary(&invoice), "- | 7 | - | - | - | -");
    assert_eq!(all, ["Dale Mills Ltd", "Pennine Bolts Ltd", "GB339072747", "GB612449083"]);
}

#[test]
fn a_total_that_is_only_a_part_of_a_later_sum_is_held() {
    let text = "Invoice no. BT-71\nWares  £700.00\nLevy total  £140.00\nYours to find  £840.00";
    assert_eq!(offered(text, &AMOUNT_UNCLEAR).1, ["140.00", "840.00"]);
}
