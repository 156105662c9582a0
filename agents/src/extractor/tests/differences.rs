//! A page against its XML and its payment code, and an XML against itself.

use countersign_domain::{
    message::{Channel, Span},
    signal::{
        Signal,
        extractor::{
            AMOUNT_DUE_UNEXPLAINED, AMOUNTS_TO_PAY_DIFFER, CURRENCIES_DIFFER,
            INVOICE_NUMBERS_DIFFER, PAYMENT_VALUES_DIFFER,
        },
    },
};

use super::{xml::xml, *};
use crate::{extractor::sort_into_cases, testing::phrase};

const PAGE: &str = "\
Brindle Tools Ltd
VAT no. IE1234567T

Invoice
Invoice number: BT-77
Order no. 4500

Net      1,125.00
VAT      225.00
Total    €1,350.00

Payment reference: 88 1077";
const DATA: &str = "\
ID = BT-77
InvoiceTypeCode = 380
DocumentCurrencyCode = EUR
AccountingSupplierParty/Party/PartyName/Name = Brindle Tools Ltd
AccountingSupplierParty/Party/PartyTaxScheme/CompanyID = IE1234567T
PaymentMeans/PaymentID = 881077
LegalMonetaryTotal/TaxInclusiveAmount = 1350.00
LegalMonetaryTotal/PayableAmount = 1350.00";
const DUE: &str = "PayableAmount = 1350.00";

static DIFFERENCES: [&Signal; 4] =
    [&AMOUNTS_TO_PAY_DIFFER, &CURRENCIES_DIFFER, &INVOICE_NUMBERS_DIFFER, &PAYMENT_VALUES_DIFFER];

fn said(signals: &[&Signal], documents: Vec<Document>) -> Vec<String> {
    let claims = extract(&case(Vec::new(), documents)).findings.claims;
    claims
        .iter()
        .filter(|it| signals.contains(&it.signal()))
        .map(|it| it.text().to_owned())
        .collect()
}

/// What is said of a page and its XML, which is the same whether that is embedded or attached.
fn differences(text: &str, data: &str) -> Vec<String> {
    let beside = vec![page(text), xml("Invoice", data)];
    let mut hybrid = page(text);
    hybrid.spans.extend(xml("Invoice", data).spans);
    let found = said(&DIFFERENCES, vec![hybrid]);
    assert_eq!(said(&DIFFERENCES, beside), found);
    found
}

#[test]
fn each_payment_value_in_the_xml_must_be_the_pages() {
    let gives = |what: &str, page: &str, xml: &str| {
        format!("The page gives {what} as {page}, but the invoice's XML says {xml}.")
    };
    for (honest, altered, claim) in [
        (DUE, "PayableAmount = 913500.00", gives("the amount to pay", "1350.00", "913500.00")),
        (DUE, "PayableAmount = 1125.00", gives("the amount to pay", "1350.00", "1125.00")),
        ("EUR", "GBP", gives("the currency", "EUR", "GBP")),
        ("BT-77", "BT-7", gives("the invoice number", "BT-77", "BT-7")),
        ("BT-77", "BT-77-1", gives("the invoice number", "BT-77", "BT-77-1")),
        ("BT-77", "4500", gives("the invoice number", "BT-77", "4500")),
        ("881077", "881078", gives("the payment reference", "88 1077", "881078")),
        ("380", "381", "The page is an invoice to pay, but its XML is a credit note.".into()),
    ] {
        assert_eq!(differences(PAGE, &DATA.replace(honest, altered)), [claim]);
    }
    let another = DATA.replace("Brindle Tools", "Quillon Signs").replace("1234567T", "7654321W");
    assert_eq!(
        differences(PAGE, &another),
        [gives("the supplier", "Brindle Tools Ltd", "Quillon Signs Ltd")]
    );
    assert_eq!(
        differences(&PAGE.replace("Invoice", "Credit note"), DATA),
        ["The page is a credit note, but its XML is an invoice to pay."]
    );
}

#[test]
fn a_value_that_the_page_shows_as_something_else_is_still_a_difference() {
    let inflated = DATA.replace("1350.00", "913500.00");
    assert_eq!(differences(&format!("{PAGE}\nShare capital €913,500.00"), &inflated).len(), 1);
    let in_crowns = format!("{}\nWe also keep an account in EUR.", PAGE.replace('€', "CZK "));
    assert_eq!(differences(&in_crowns, DATA).len(), 1);
    let part_paid = PAGE.replace("1,350.00", "1,350.00\nPaid     €350.00\nBalance due  €1,000.00");
    assert_eq!(differences(&part_paid, DATA).len(), 1);
    assert_eq!(
        differences("Invoice BT-77\nKopsumma  135,00", DATA),
        ["The page nowhere shows the 1350.00 that the invoice's XML asks for."]
    );
}

#[test]
fn an_honest_pair_is_not_held_even_if_the_page_is_misread() {
    let part_paid = DATA.replace(DUE, "PayableAmount = 1000.00");
    for (text, data) in [
        (PAGE.to_owned(), DATA.to_owned()),
        (PAGE.into(), DATA.replace("BT-77", "bt/0077").replace("881077", "Our ref. 881077")),
        (PAGE.into(), DATA.replace(DUE, "PayableAmount = 0.00")),
        (PAGE.into(), DATA.replace("Brindle Tools Ltd", "BT Holdings Ltd")),
        (PAGE.replace('€', "$"), DATA.replace("EUR", "CAD")),
        (PAGE.replace("Invoice number: BT-77", "Arve BT-77\nNo. 5512"), DATA.into()),
        (
            PAGE.replace("Total    €1,350.00", "Kokku    1,350.00\nCapital £9.00, €1.00"),
            DATA.into(),
        ),
        ("Invoice for motor policy no. 77\nTotal  €1,350.00".into(), DATA.into()),
        ("Beitragsrechnung zur Hausratversicherung Nr. 77\nSumme  1.350,00 €".into(), DATA.into()),
        (format!("{PAGE}\nEttemaks  350.00\nTasuda  1,000.00"), part_paid),
        ("Invoice BT-77\nThe figures are in the attached data.".into(), DATA.into()),
    ] {
        assert_eq!(differences(&text, &data), [""; 0], "{text}\n{data}");
    }
}

#[test]
fn a_page_and_an_xml_with_one_total_and_two_numbers_share_a_case() {
    let count = |documents| sort_into_cases(&case(Vec::new(), documents).message).len();
    let next = || xml("Invoice", &DATA.replace("BT-77", "BT-78"));
    assert_eq!(count(vec![page(PAGE), next()]), 1);
    assert_eq!(count(vec![next(), page(PAGE)]), 1);
    assert_eq!(count(vec![next(), page(PAGE), xml("Invoice", DATA)]), 2);
}

#[test]
fn two_xml_files_of_one_invoice_must_agree() {
    let beside =
        |copy: &str| said(&DIFFERENCES, vec![xml("Invoice", DATA), xml("Invoice", copy)]).len();
    assert_eq!(beside(DATA), 0);
    assert_eq!(beside(&DATA.replace(DUE, "PayableAmount = 350.00")), 1);
}

#[test]
fn an_xml_may_not_ask_for_more_than_its_total_leaves() {
    for (due, other, is_held) in [
        ("913500.00", "PrepaidAmount = 0", true),
        ("1350.00", "PrepaidAmount = 350.00", true),
        ("2350.00", "PrepaidAmount = -1000.00", true),
        ("2350.00", "PayableRoundingAmount = 1000.00", true),
        ("1350.00", "PayableAmount/@currencyID = GBP", true),
        ("1000.00", "PrepaidAmount = 350.00", false),
        ("1355.00", "PayableRoundingAmount = 5.00", false),
        ("1200.00", "PayableAmount/@currencyID = EUR", false),
    ] {
        let data = DATA.replace(DUE, &format!("PayableAmount = {due}\nLegalMonetaryTotal/{other}"));
        let claims = said(&[&AMOUNT_DUE_UNEXPLAINED], vec![xml("Invoice", &data)]);
        assert_eq!(!claims.is_empty(), is_held, "{due} with {other}");
    }
}

#[test]
fn a_page_that_asks_for_arrears_too_explains_them() {
    let data = DATA.replace(DUE, "PayableAmount = 2700.00");
    let beside = |line: &str| {
        let documents = vec![page(&format!("{PAGE}\n{line}")), xml("Invoice", &data)];
        said(&[&AMOUNT_DUE_UNEXPLAINED], documents).len()
    };
    assert_eq!(beside("Previous balance  €1,350.00\nAmount due  €2,700.00"), 0);
    assert_eq!(beside("Share capital  €2,700.00"), 1);
}

#[test]
fn a_payment_code_must_ask_for_what_the_page_does() {
    let with_codes = |text: &str, sums: &[&str]| {
        let mut document = page(text);
        document.spans.extend(sums.iter().map(|sum| Span {
            text: format!("BCD\n002\n1\nSCT\n\nBrindle Tools Ltd\nDE02120300000000202051\n{sum}"),
            channel: Channel::Qr,
            ..phrase("", 0, 0)
        }));
        said(&DIFFERENCES, vec![document])
    };
    assert_eq!(
        with_codes(PAGE, &["EUR9350"]),
        ["The page gives the amount to pay as 1350.00, but the QR code says 9350."]
    );
    assert_eq!(
        with_codes(&PAGE.replace('€', "£"), &["EUR1350"]),
        ["The page gives the currency as GBP, but the QR code says EUR."]
    );
    for honest in [&["EUR1350"][..], &[""], &["EUR675", "EUR1350"]] {
        assert_eq!(with_codes(PAGE, honest), [""; 0]);
    }
}
