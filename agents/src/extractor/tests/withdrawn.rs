use super::{assert_each, bill_saying, extract};
use crate::{
    extractor::{Link, withdrawn},
    prelude::*,
    testing::{case, mail},
};

fn taken_back(body: &str) -> String {
    let case = case(vec![mail(&[("Subject", "Our account")], body)], Vec::new());
    let numbers = withdrawn(&case.message, &extract(&case).invoice);
    Vec::from_iter(numbers.into_iter().map(|it| it.value)).join(" ")
}

#[test]
fn a_mail_takes_back_the_old_bill_and_not_its_successor() {
    let rows = [
        ("Invoice K-310 has been cancelled and replaced by invoice K-344.", "K-310"),
        ("Our invoice K-344 replaces K-310 of 3 March 2026.", "K-310"),
        ("K-344 cancels and replaces K-310.", "K-310"),
        ("Please disregard invoice no. K-310 and pay K-344.", "K-310"),
        ("Invoices K-310 and K-311 were raised in error.", "K-310 K-311"),
        ("As agreed invoice K-310 is void.", "K-310"),
        ("Invoice K-310 is cancelled. Invoice K-290 is overdue, please pay.", "K-310"),
        ("Would you kindly book K-344 in place of K-310?", "K-310"),
        ("Take notice that this invoice is void:\n\nNumber: K-310\nDate: 3 March 2026", "K-310"),
        ("We got invoice K-310 wrong. Please do not pay it.", "K-310"),
        ("Invoice K-310 for order 88120 is void.", "K-310"),
        ("Die Rechnung Nr. 2026-310 wurde storniert und durch 2026-344 ersetzt.", "2026-310"),
        ("Rechnung 2026-310 wird durch Rechnung 2026-344 ersetzt.", "2026-310"),
        ("Factuur 26310 is vervangen door factuur 26344.", "26310"),
        ("Merci de ne pas tenir compte de la facture F-310.", "F-310"),
        ("La factura A-310 queda anulada.", "A-310"),
        ("La fattura 310/26 è sostituita dalla fattura 344/26.", "310/26"),
        ("We write about invoice K-310 which has been cancelled.", "K-310"),
        ("A note regarding invoice K-310 - cancelled today", "K-310"),
        ("This is our notice of cancellation for invoice K-310, void as of today.", "K-310"),
        ("Faktura FV-310 została anulowana.", "FV-310"),
    ];
    assert_each(&rows, taken_back);
}

#[test]
fn what_is_denied_supposed_or_said_of_something_else_takes_no_bill_back() {
    let rows = [
        "Invoice K-310 has not been cancelled.",
        "Invoice K-344 does not replace K-310.",
        "Was invoice K-310 cancelled?",
        "Invoice K-310 is due. If you have paid it, please disregard this mail.",
        "Invoice K-310 is due next month. Please ignore our reminder.",
        "Please ignore the reminder for invoice K-310.",
        "Thank you for asking about invoice K-310. Our open day is cancelled.",
        "Invoice K-310 was paid today, so please disregard our reminder.",
        "Visit cancelled, and a question about invoice K-310",
        "The valves on invoice K-310 were replaced.",
        "The call about invoice K-310 is cancelled.",
        "The seals from our invoice K-310 will be replaced next week.",
        "Eva replaces Jan as the contact for invoice K-310.",
        "Das Gespräch zur Rechnung 2026-310 wurde storniert.",
        "Order 88120 is cancelled.",
        "The pump was replaced, see invoice K-310.",
        "> Invoice K-310 is cancelled.",
    ];
    assert_each(&rows.map(|text| (text, "")), taken_back);
}

#[test]
fn a_covering_mail_says_what_its_invoice_replaces() {
    let rows = [
        ("Please find attached invoice 1042, which replaces invoice 1009.", "1009"),
        ("Attached is the corrected invoice. Please disregard invoice 1009.", "1009"),
        ("Please disregard the first copy of invoice 1042.", ""),
        ("Here is invoice 1042. Invoice 1009 is still open.", ""),
    ];
    assert_each(&rows, |body| {
        let case = case(vec![mail(&[], body)], vec![bill_saying("")]);
        extract(&case).names_bills(Link::Replaced).join(" ")
    });
}
