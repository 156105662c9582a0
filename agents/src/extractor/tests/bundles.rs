//! Files of several pages, which may or may not be several invoices.

use countersign_domain::{message::Place, signal::extractor::SEVERAL_INVOICES};

use super::*;

const FIRST: &str = "\
Brindle Tools Ltd          INVOICE
4 Forge Lane               Invoice number: BT-1042

Chisels    £120.00
Total      £120.00";

fn claim_on(pages: &[&str]) -> Option<String> {
    let mut file = Document { pages: Vec::new(), ..page("") };
    for (text, number) in pages.iter().zip(1..) {
        let Document { pages, mut spans, .. } = page(text);
        for span in &mut spans {
            let Place::Page(on_page) = &mut span.place else { unreachable!() };
            on_page.page = number;
        }
        file.pages.extend(pages);
        file.spans.extend(spans);
    }
    let claims = extract(&case(Vec::new(), vec![file])).findings.claims;
    claims.iter().find(|it| it.signal() == &SEVERAL_INVOICES).map(|it| it.text().to_owned())
}

#[test]
fn pages_with_different_invoice_numbers_are_held() {
    let second = FIRST.replace("1042", "1043");
    assert_eq!(
        claim_on(&[FIRST, "Terms and conditions", &second]).unwrap(),
        "This file holds more than one invoice: BT-1042 on page 1, and BT-1043 on page 3."
    );
    for other in [
        &format!("{second}\n\nInvoice BT-1042"),
        &second.replace("INVOICE", ""),
        &second.replace("INVOICE", "INVOICE    COPY"),
        "Kranz GmbH\n\n\n\n\n\nRechnung Nr. 2026-88\nGesamtbetrag  40,00 €",
        "Brindle Tools Ltd\nCredit note CN-7\nTotal  £20.00",
    ] {
        assert!(claim_on(&[FIRST, other]).is_some(), "{other}");
    }
}

#[test]
fn the_further_pages_of_one_invoice_are_not_held() {
    for other in [
        FIRST,
        &FIRST.replace("1042", "1O42"),
        "Invoice 1042        Page 2 of 2\nFiles  £10.00",
        "Files  £10.00\nTotal  £130.00",
        "DELIVERY NOTE\nNo. 7731\nChisels  4",
        "Terms and conditions\nNo. 12\nEach invoice is due in 30 days.",
        "Notes\nThese goods replace those on invoice no. BT-0990, which arrived damaged.",
        "Notes\nPrevious invoice: BT-0990",
        "Advances\nInvoice BT-0990    03.05.2026    £50.00",
        "Invoice BT-1042\n\n\n\n\nInvoice no. BT-0990",
        "Open items\nInvoice no.    Amount\nBT-0990        £50.00",
    ] {
        assert_eq!(claim_on(&[FIRST, other]), None, "{other}");
    }
}

#[test]
fn an_invoice_in_the_middle_of_a_long_file_is_found() {
    let (items, second) = ("Chisel  £1.00\n".repeat(50), FIRST.replace("1042", "1043"));
    let filler = [items.as_str(); 25];
    assert!(claim_on(&[&[FIRST], &filler[..], &[&second], &filler].concat()).is_some());
}
