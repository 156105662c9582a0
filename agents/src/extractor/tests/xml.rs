//! Electronic invoices, alone and beside a page.

use countersign_domain::{
    invoice::Kind,
    message::{Channel, Format, Place, Span},
    signal::extractor::{TOTALS_DIFFER, UNKNOWN_XML},
};

use super::*;
use crate::extractor::sort_into_cases;

const UBL: &str = "\
ID = BT-77
IssueDate = 2026-03-05+01:00
DocumentCurrencyCode = EUR
BillingReference/InvoiceDocumentReference/ID = BT-12
AccountingSupplierParty/Party/PartyName/Name = Brindle
AccountingSupplierParty/Party/PostalAddress/StreetName = 4 Forge Lane
AccountingSupplierParty/Party/PostalAddress/CityName = Cork
AccountingSupplierParty/Party/PartyTaxScheme/CompanyID = 12/345
AccountingSupplierParty/Party/PartyTaxScheme/TaxScheme/ID = FC
AccountingSupplierParty/Party/PartyTaxScheme[2]/CompanyID = IE 1234567T
AccountingSupplierParty/Party/PartyTaxScheme[2]/TaxScheme/ID = VAT
AccountingSupplierParty/Party/PartyLegalEntity/RegistrationName = Brindle Tools Ltd
AccountingCustomerParty/Party/PartyLegalEntity/RegistrationName = Saltmarsh Ltd
TaxTotal/TaxAmount = 17.00
TaxTotal/TaxAmount/@currencyID = GBP
TaxTotal[2]/TaxAmount = 20.00
TaxTotal[2]/TaxAmount/@currencyID = EUR
LegalMonetaryTotal/TaxExclusiveAmount = 100.00
LegalMonetaryTotal/TaxInclusiveAmount = 120.00
LegalMonetaryTotal/PayableAmount = 70.00";
const UBL_SUMMARY: &str = "Brindle Tools Ltd | BT-77 | 2026-03-05 | EUR | 120.00 | IE1234567T";

/// A document of `path = value` lines under this root.
pub(super) fn xml(root: &str, values: &str) -> Document {
    let span = |line: &str| {
        let (path, value) = line.split_once(" = ").unwrap();
        Span::new(value, Channel::Xml, Place::Xml { path: format!("/{root}/{path}") })
    };
    Document {
        format: Format::Xml,
        spans: values.lines().map(span).collect(),
        ..Document::default()
    }
}

fn hybrid(text: &str) -> Document {
    let mut document = page(text);
    document.spans.extend(xml("Invoice", UBL).spans);
    document
}

#[test]
fn ubl_is_read_with_or_without_an_envelope() {
    for root in ["Invoice", "StandardBusinessDocument/Invoice"] {
        let invoice = read(Vec::new(), vec![xml(root, UBL)]);
        assert_eq!(summary(&invoice), UBL_SUMMARY);
        assert_eq!(
            [&invoice.net, &invoice.tax, &invoice.amount_due].map(shown),
            ["100.00", "20.00", "70.00"]
        );
        assert_eq!(shown(&invoice.supplier_address), "4 Forge Lane, Cork");
        assert_eq!(invoice.kind(), Kind::Invoice);
    }
}

#[test]
fn a_ubl_credit_note_is_no_payable() {
    assert_eq!(read(Vec::new(), vec![xml("CreditNote", UBL)]).kind(), Kind::CreditNote);
    let by_code = xml("Invoice", &format!("{UBL}\nInvoiceTypeCode = 381"));
    assert_eq!(read(Vec::new(), vec![by_code]).kind(), Kind::CreditNote);
}

#[test]
fn cii_is_read_under_the_names_of_both_zugferd_versions() {
    for (root, header, trade, sums) in [
        (
            "CrossIndustryInvoice",
            "ExchangedDocument",
            "SupplyChainTradeTransaction/ApplicableHeaderTrade",
            "SpecifiedTradeSettlementHeaderMonetarySummation",
        ),
        (
            "CrossIndustryDocument",
            "HeaderExchangedDocument",
            "SpecifiedSupplyChainTradeTransaction/ApplicableSupplyChainTrade",
            "SpecifiedTradeSettlementMonetarySummation",
        ),
    ] {
        let values = format!(
            "{header}/ID = R-5
{header}/IssueDateTime/DateTimeString = 20260305
Transaction/IncludedSupplyChainTradeLineItem/{sums}/GrandTotalAmount = 1.00
{trade}Agreement/SellerTradeParty/Name = Kranz GmbH
{trade}Agreement/SellerTradeParty/SpecifiedTaxRegistration/ID = 20/113/40209
{trade}Agreement/SellerTradeParty/SpecifiedTaxRegistration[2]/ID = DE811111119
{trade}Agreement/SellerTradeParty/SpecifiedTaxRegistration[2]/ID/@schemeID = VA
{trade}Settlement/InvoiceCurrencyCode = EUR
{trade}Settlement/{sums}/GrandTotalAmount = 119.00"
        );
        let invoice = read(Vec::new(), vec![xml(root, &values)]);
        assert_eq!(summary(&invoice), "Kranz GmbH | R-5 | 2026-03-05 | EUR | 119.00 | DE811111119");
    }
}

#[test]
fn a_seller_may_be_named_and_identified_in_the_rarer_ways() {
    let ubl = "ID = 7
AccountingSupplierParty/Party/PartyIdentification/ID = 4000001123452
AccountingSupplierParty/Party/PartyIdentification[2]/ID = NL812734561B01
AccountingSupplierParty/Party/PartyIdentification[2]/ID/@schemeID = NL:VAT
AccountingSupplierParty/Party/Person/FirstName = Ayla
AccountingSupplierParty/Party/Person/FamilyName = Demir
IssueDate = 2026-03-05";
    let cii = "ExchangedDocument/ID = 7
ExchangedDocument/IssueDateTime/DateTime = 2026-03-05T10:00:00
SellerTradeParty/SpecifiedLegalOrganization/TradingBusinessName = Ayla Demir
SellerTradeParty/SpecifiedTaxRegistration/ID = 20/113/40209
SellerTradeParty/SpecifiedTaxRegistration[2]/ID = NL812734561B01
SellerTradeParty/SpecifiedTaxRegistration[2]/ID/@schemeID = VAT";
    for document in [xml("FreightInvoice", ubl), xml("CrossIndustryInvoice", cii)] {
        let invoice = read(Vec::new(), vec![document]);
        assert_eq!(summary(&invoice), "Ayla Demir | 7 | 2026-03-05 | - | - | NL812734561B01");
    }
}

#[test]
fn in_a_hybrid_the_xml_leads_and_the_page_fills_in() {
    let invoice =
        read(Vec::new(), vec![hybrid("Brindle\nInvoice BT 77\nOrder no. 4500\nTotal  120.00")]);
    assert_eq!(summary(&invoice), UBL_SUMMARY);
    assert_eq!(shown(&invoice.order_number), "4500");
    assert_eq!(invoice.total.unwrap().sources.iter().count(), 2);
}

#[test]
fn a_placeholder_in_the_xml_yields_to_the_page() {
    let mut document = page("VAT no. IE7654321T\nTotal  120.00");
    document.spans.extend(
        xml("Invoice", &UBL.replace("IE 1234567T", "IE...").replace("12/345", "n/a")).spans,
    );
    assert_eq!(shown(&read(Vec::new(), vec![document]).tax_id), "IE7654321T");

    let alone = xml("Invoice", &UBL.replace("IE 1234567T", "IE...").replace("12/345", "n/a"));
    let invoice = read(Vec::new(), vec![alone]);
    assert_eq!((shown(&invoice.tax_id).as_str(), invoice.telling_tax_id()), ("IE...", None));
}

#[test]
fn only_a_page_that_plainly_states_another_total_holds_a_hybrid() {
    let is_held =
        |text| extract(&case(Vec::new(), vec![hybrid(text)])).findings.has(&TOTALS_DIFFER);
    assert!(is_held("Net  10.00\nVAT  2.00\nTotal  12.00"));
    assert!(!is_held("Net  100.00\nVAT  20.00\nTotal  120.00"));
    assert!(!is_held("Invoice total  €70.00"));
    assert!(!is_held("Amount  12.00"));
}

#[test]
fn a_page_and_its_xml_share_a_case_and_are_compared() {
    let documents =
        vec![page("Invoice BT-77\nNet  10.00\nVAT  2.00\nTotal  12.00"), xml("Invoice", UBL)];
    let case = case(Vec::new(), documents);
    assert_eq!(sort_into_cases(&case.message).len(), 1);
    assert!(extract(&case).findings.has(&TOTALS_DIFFER));
}

#[test]
fn xml_that_we_do_not_read_holds_the_case() {
    let is_held = |documents| extract(&case(Vec::new(), documents)).findings.has(&UNKNOWN_XML);
    let embedding = |mut pdf: Document, embedded: Document| {
        pdf.spans.extend(embedded.spans);
        vec![pdf]
    };
    let pdf = || page("Invoice BT-77\nTotal  120.00");
    let national = || xml("Regning", "Hoved/Nummer = 7\nHoved/Sum = 120.00");
    assert!(is_held(vec![national()]));
    assert!(is_held(vec![pdf(), national()]));
    assert!(is_held(embedding(pdf(), national())));
    assert!(is_held(vec![xml("Invoice", "ID = 7\nSums/ToPay = 120.00")]));

    let mut enveloped = xml("StandardBusinessDocument", "Header/Sender = 0088:1");
    enveloped.spans.extend(xml("StandardBusinessDocument/Invoice", UBL).spans);
    assert!(!is_held(vec![enveloped]));
    assert!(!is_held(embedding(hybrid("Total  120.00"), national())));
    assert!(!is_held(embedding(pdf(), xml("xmpmeta", "RDF/Description/title = Invoice"))));
}
