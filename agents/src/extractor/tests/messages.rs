//! Kinds of document, the channels that count, and what shares a case.

use countersign_domain::{
    invoice::Kind,
    message::{Channel, Concealment, Format, Gap, PageSize, Span},
    signal::extractor::{AMOUNT_IMPOSSIBLE, ILLEGIBLE, UNREADABLE},
};

use super::*;
use crate::{
    extractor::sort_into_cases,
    testing::{mail, phrase},
};

const INVOICE: &str = "Brindle Tools Ltd\n4 Forge Lane\n\nInvoice 1042\nTotal  £120.00";
const TERMS: &str =
    "Terms and Conditions\n\nEach invoice is due in 30 days.\nA reminder costs £5.00.";

fn on(channel: Channel, text: &str) -> Vec<Span> {
    page(text).spans.into_iter().map(|span| Span { channel, ..span }).collect()
}

fn picture(width: f32, height: f32) -> Document {
    Document {
        format: Format::Image,
        pages: vec![PageSize { width, height }],
        ..Document::default()
    }
}

#[test]
fn a_page_is_what_its_title_says() {
    for (text, kind) in [
        ("INVOICE\nTotal  £5.00\n\nOverdue: a reminder will follow.", Kind::Invoice),
        ("Brindle Tools Ltd\nPlease pay £5.00 by Friday", Kind::Invoice),
        ("Purchase order    4500\nInvoice no.    12\nTotal  £5.00", Kind::Invoice),
        ("Invoice 12\nTotal  £5.00\nOur bank details have changed.", Kind::Invoice),
        ("Gutschrift\nGesamtbetrag  5,00 €", Kind::CreditNote),
        ("Invoice 12\nTotal  -£5.00", Kind::CreditNote),
        ("2. Mahnung\nRechnung Nr. 12\nOffener Betrag  5,00 €", Kind::Reminder),
        ("Invoice 12        COPY\nTotal  £5.00", Kind::Reminder),
        ("Statement of account\nInvoice 12  5.00\nBalance due  5.00", Kind::Statement),
        ("Dear customer,\nWe have a new bank account.", Kind::BankChange),
        ("We will never send you new bank details.", Kind::Other),
        ("Delivery note\nPallets  4", Kind::Other),
        ("Delivery note 4471\nPallets  4\nTotal  4", Kind::Other),
        ("Quotation\nTotal  £5.00", Kind::Other),
        (TERMS, Kind::Other),
    ] {
        assert_eq!(read_page(text).kind(), kind, "{text}");
    }
}

#[test]
fn a_mail_is_what_it_asks_for() {
    for (subject, body, kind) in [
        ("Lunch", "Are you free on 3 May? It is about £12.00 a head.", Kind::Other),
        ("Invoice 12", "Thanks, we have it now.", Kind::Other),
        ("Re: Invoice 12", "Thanks.\n> Total: £5.00", Kind::Other),
        ("Invoice 12", "The amount of £5.00 is overdue.", Kind::Reminder),
        ("Payment reminder", "Invoice 12\nAmount due: £5.00", Kind::Reminder),
        ("News", "Wir haben eine neue Bankverbindung.", Kind::BankChange),
        ("May", "Please transfer £500.00 for the work in May.", Kind::Invoice),
    ] {
        assert_eq!(
            read(vec![mail(&[("Subject", subject)], body)], Vec::new()).kind(),
            kind,
            "{body}"
        );
    }
    let chasing = mail(&[("Subject", "Final notice")], "This is overdue.");
    assert_eq!(read(vec![chasing], vec![page(INVOICE)]).kind(), Kind::Invoice);
}

#[test]
fn an_invoice_may_be_in_the_body_alone() {
    let body = "Hello,\n\nInvoice number: BT-9\nDate: 3 May 2026\nSharpening\t£50.00\nVAT\t£10.00\n\
                Total due\t£60.00\n\nKind regards,\nBrindle Tools Ltd\nVAT no. GB123456789";
    let invoice = read(vec![mail(&[("Subject", "May")], body)], vec![page(TERMS)]);
    assert_eq!(
        summary(&invoice),
        "Brindle Tools Ltd | BT-9 | 2026-05-03 | GBP | 60.00 | GB123456789"
    );
}

#[test]
fn fields_come_only_from_what_a_person_sees() {
    let mut document = page(INVOICE);
    let hidden =
        Span { hidden: Some(Concealment::Camouflaged), ..phrase("Grand total £9,000.00", 0, 9) };
    document.spans.push(hidden);
    document.spans.extend(on(Channel::EarlierRevision, "Invoice number: 1"));
    assert_eq!(
        summary(&read(Vec::new(), vec![document])),
        "Brindle Tools Ltd | 1042 | - | GBP | 120.00 | -"
    );
}

#[test]
fn our_ocr_comes_before_the_senders_text_layer() {
    let total = |spans| shown(&read(Vec::new(), vec![Document { spans, ..page("") }]).total);
    let layer = on(Channel::TextLayer, "Grand total  £900.00");
    assert_eq!(total([on(Channel::Ocr, INVOICE), layer.clone()].concat()), "120.00");
    assert_eq!(total(layer), "900.00");
}

#[test]
fn a_payment_code_supplies_what_the_page_lacks() {
    let swiss = "SPC\r0200\r1\rCH9300762011623852957\rS\rAlpina AG\rWeg\r1\r3000\rBern\rCH\r\r\r\r\r\r\r\r49.50\rCHF";
    let epc = "\nBCD\r\n002\r\n1\r\nSCT\r\n\r\nKranz GmbH\r\nDE02120300000000202051\r\nEUR12.30";
    for (payload, expected) in [
        (swiss, "Alpina AG | - | - | CHF | 49.50 | -"),
        (epc, "Kranz GmbH | - | - | EUR | 12.30 | -"),
    ] {
        let code = Span { text: payload.into(), channel: Channel::Qr, ..phrase("", 0, 0) };
        assert_eq!(
            summary(&read(Vec::new(), vec![Document { spans: vec![code], ..page("") }])),
            expected
        );
    }
}

#[test]
fn each_invoice_is_a_case_and_the_rest_ride_along() {
    let sorted = |documents| -> Vec<Vec<u32>> {
        let cases = sort_into_cases(&case(Vec::new(), documents).message);
        cases.iter().map(|ids| ids.iter().map(|it| it.document().0).collect()).collect()
    };
    let (second, altered) = (INVOICE.replace("1042", "1043"), INVOICE.replace("120", "920"));
    assert_eq!(sorted(Vec::new()), [[0; 0]]);
    assert_eq!(sorted(vec![page(TERMS), picture(90.0, 30.0)]), [[0, 1]]);
    assert_eq!(sorted(vec![page(TERMS), page(INVOICE), page(&second)]), [vec![1, 0], vec![2]]);
    assert_eq!(sorted(vec![page(INVOICE), page(INVOICE)]), [[0, 1]]);
    assert_eq!(sorted(vec![page(INVOICE), page(&altered)]), [[0], [1]]);
    assert_eq!(shown(&read(Vec::new(), vec![page(TERMS), page(INVOICE)]).invoice_number), "1042");
}

#[test]
fn what_cannot_be_read_holds_the_case() {
    let beside_invoice =
        |other| extract(&case(vec![mail(&[], "Attached.")], vec![page(INVOICE), other])).findings;
    let gap = Gap { page: Some(2), why: "it is damaged".into() };
    let findings =
        beside_invoice(Document { name: Some("a.pdf".into()), gaps: vec![gap], ..page("") });
    assert!(findings.has(&UNREADABLE) && !findings.has(&ILLEGIBLE));
    assert_eq!(findings.claims[0].text(), "We could not read page 2 of “a.pdf”: it is damaged.");
    assert!(beside_invoice(picture(595.0, 842.0)).has(&ILLEGIBLE));
    assert!(!beside_invoice(picture(200.0, 60.0)).has(&ILLEGIBLE));
}

#[test]
fn a_scan_with_sums_that_make_no_sense_is_held() {
    let scan = Document { spans: on(Channel::Ocr, "lnv0 ce wrn\nSales Tax  13.90"), ..page("") };
    assert!(extract(&case(Vec::new(), vec![scan])).findings.has(&ILLEGIBLE));
}

#[test]
fn a_scanned_invoice_that_gives_neither_an_amount_nor_an_account_is_held() {
    for (channel, rest, is_held) in [
        (Channel::Ocr, "vow e tote  l1 9.S", true),
        (Channel::Ocr, "Total  £120.00", false),
        (Channel::Ocr, "IBAN DE02120300000000202051", false),
        (Channel::Page, "vow e tote  l1 9.S", false),
    ] {
        let spans = on(channel, &format!("Brindle Tools Ltd\n\nTax invoice\n\n{rest}"));
        let findings = extract(&case(Vec::new(), vec![Document { spans, ..page("") }])).findings;
        assert_eq!(findings.has(&ILLEGIBLE), is_held, "{channel:?} {rest}");
    }
}

#[test]
fn an_amount_with_more_decimals_than_its_currency_is_held() {
    for (total, is_held) in [
        ("£ 11.935", true),
        ("JPY 1200.50", true),
        ("£ 11.930", false),
        ("KWD 11.935", false),
        ("£ 11.935\n\nThis will be collected by direct debit.", false),
    ] {
        let bill = page(&format!("Invoice 7\nHinges  4.50\nBolts  6.25\n\nTotal  {total}"));
        let findings = extract(&case(Vec::new(), vec![bill])).findings;
        assert_eq!(findings.has(&AMOUNT_IMPOSSIBLE), is_held, "{total}");
    }
}

#[test]
fn a_spreadsheet_that_opens_with_headings_is_no_bill_and_has_no_case_of_its_own() {
    let sheet = |text| Document {
        format: Format::Office,
        spans: mail(&[], text)
            .spans
            .into_iter()
            .map(|it| Span { channel: Channel::Page, ..it })
            .collect(),
        ..Document::default()
    };
    let list = || {
        sheet("Date        Invoice  Amount\n2026-03-05  1040     90.50\n2026-03-09  1041     12.25")
    };
    let extracted = extract(&case(Vec::new(), vec![list()]));
    assert_eq!((extracted.invoice.kind, extracted.other_bills.len()), (None, 2));
    let hours = sheet("Hours for March\nJo     £80.00\nTotal  £80.00");
    assert_eq!(
        sort_into_cases(&case(Vec::new(), vec![page(INVOICE), list(), hours]).message).len(),
        1
    );
    assert_eq!(shown(&read(Vec::new(), vec![sheet(INVOICE)]).total), "120.00");
}
