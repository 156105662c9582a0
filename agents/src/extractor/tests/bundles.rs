//! Files of several pages, which may or may not be several invoices.

use countersign_domain::{
    message::{Part, Place, Portion},
    signal::extractor::SEVERAL_INVOICES,
};

use super::*;
use crate::extractor::sort_into_cases;

const FIRST: &str = "\
Brindle Tools Ltd          INVOICE
4 Forge Lane               Invoice number: BT-1042

Chisels    £120.00
Total      £120.00";

fn file_of(pages: &[&str]) -> Case {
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
    case(Vec::new(), vec![file])
}

/// The pages of each case, or `whole`.
fn cases_in(pages: &[&str]) -> String {
    let pages_of = |portion: &Portion| match portion {
        Portion::Part(_, Part::Pages(pages)) => format!("{}-{}", pages.start(), pages.end()),
        _ => "whole".to_owned(),
    };
    let case = |portions: &Vec<_>| portions.iter().map(pages_of).collect::<Vec<_>>().join(" ");
    sort_into_cases(&file_of(pages).message).iter().map(case).collect::<Vec<_>>().join(" | ")
}

/// The claim on a file that is read whole.
fn claim_on(pages: &[&str]) -> Option<String> {
    let claims = extract(&file_of(pages)).findings.claims;
    claims.iter().find(|it| it.signal() == &SEVERAL_INVOICES).map(|it| it.text().to_owned())
}

fn invoice(number: &str, net: u32) -> String {
    let sums = format!("Subtotal  £{net}.00\nVAT  £{}.00\nTotal  £{}.00", net / 5, net / 5 * 6);
    FIRST.replace("BT-1042", number).replace("Chisels    £120.00\nTotal      £120.00", &sums)
}

#[test]
fn a_file_is_cut_into_its_documents_and_every_page_is_in_a_case() {
    let (one, two) = (&*invoice("BT-1042", 100), &*invoice("BT-1043", 250));
    let (note, letter) = ("DELIVERY NOTE\nChisels  4", "Dear Jo,\nHere is the week's post.");
    let opening = FIRST.replace("Total      £120.00", "");
    let credit = "Brindle Tools Ltd\nCredit note CN-7\nFor invoice BT-1042\nTotal  £20.00";
    for (pages, cases) in [
        (&[one, two][..], "1-1 | 2-2"),
        (&[one, note, "", two, "Thank you"], "1-1 2-3 | 4-5"),
        (&[letter, one, two], "1-2 | 3-3"),
        (&[note, one], "2-2 1-1"),
        (&[&opening, "Files  £10.00\nTotal  £130.00", two], "1-2 | 3-3"),
        (&[one, one, two, one], "1-2 4-4 | 3-3"),
        (&[one, credit], "1-1 | 2-2"),
        (&[one, "Files  £10.00"], "whole"),
    ] {
        assert_eq!(cases_in(pages), cases, "{pages:?}");
    }
}

#[test]
fn a_file_that_could_be_paid_wrongly_in_pieces_stays_whole_and_is_held() {
    let (one, two) = (&*invoice("BT-1042", 100), &*invoice("BT-1043", 250));
    let no_total = FIRST.replace("1042", "1044").replace("£120.00", "");
    let unnumbered = invoice("", 400).replace("Invoice number:", "");
    let receipt = invoice("K-9", 50).replace("Brindle Tools Ltd", "Kestrel Taxis Ltd");
    for pages in [
        &[one, &no_total][..],
        &[one, two, &unnumbered],
        &[&format!("{unnumbered}{}Invoice number: BT-7", "\n".repeat(40)), one],
        &[one, two, &invoice("BT-1042", 700)],
        &[&invoice("BT-1050", 350), one, two],
        &[&format!("{two}\nLess the deposit on BT-1042"), one],
        &[one, &format!("{receipt}\nBill to:\nBrindle Tools Ltd")],
    ] {
        assert_eq!(
            (cases_in(pages).as_str(), claim_on(pages).is_some()),
            ("whole", true),
            "{pages:?}"
        );
    }
}

#[test]
fn pages_with_different_invoice_numbers_are_held_if_they_are_read_together() {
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
