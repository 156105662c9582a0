//! Values that stand near the right one and look like it.

use countersign_domain::{
    invoice::Kind,
    message::{Channel, Place},
};

use super::*;
use crate::testing::phrase;

fn read_as_stranger(text: &str) -> Invoice {
    let case = Case { organisation: Default::default(), ..case(Vec::new(), vec![page(text)]) };
    extract(&case).invoice
}

fn read_scan(text: &str) -> Invoice {
    let mut document = page(text);
    document.spans.iter_mut().for_each(|span| span.channel = Channel::Ocr);
    read(Vec::new(), vec![document])
}

#[test]
fn the_address_in_the_window_is_the_buyers() {
    let window = "Dale Mills Ltd\n2 Moor Road\nOtley LS21 3AA\nVAT no. GB339072747";
    let gap = |lines| "\n".repeat(lines);
    let letterhead = "Pennine Bolts\n7 Calder Road\nVAT no. GB612449083";
    let imprint = "Pennine Bolts Ltd\nVAT no. GB612449083";
    let sender_line = "Pennine Bolts / 7 Calder Road / 47051 Wakefield";
    for (text, name) in [
        (format!("{letterhead}{}{window}", gap(6)), "Pennine Bolts"),
        (format!("{}{window}{}{imprint}", gap(8), gap(44)), "Pennine Bolts Ltd"),
        (format!("{sender_line}\n{window}{}VAT no. GB612449083", gap(50)), "Pennine Bolts"),
    ] {
        let invoice = read_as_stranger(&format!("{text}\n\n\nInvoice 7"));
        assert_eq!([&invoice.supplier_name, &invoice.tax_id].map(shown), [name, "GB612449083"]);
    }
}

#[test]
fn a_brand_yields_to_the_firm_behind_it() {
    for text in [
        "Halden\nwww.halden.example\n\n\n\nHalden Desks Ltd\n4 Forge Lane",
        "Sitwell is a trading name of Halden Desks Ltd",
    ] {
        let invoice = read_page(&format!("{text}\n\n\nInvoice 7"));
        assert_eq!(shown(&invoice.supplier_name), "Halden Desks Ltd", "{text}");
    }
}

#[test]
fn partners_are_part_of_a_name() {
    for name in ["Ashby, Cole and Dunn", "Ashby / Dunn", "Bellini S.n.c. di Marco Bellini & C."] {
        let invoice = read_page(&format!("{name}\n4 Forge Lane\n\n\nInvoice 7"));
        assert_eq!(shown(&invoice.supplier_name), name);
    }
}

#[test]
fn a_vat_id_is_known_by_its_shape_under_a_loose_caption() {
    for line in ["info@brume.example TVA : BE0477472701", "Ondernemingsnummer: BE0477472701"] {
        assert_eq!(shown(&read_page(&format!("Facture 7\n{line}")).tax_id), "BE0477472701");
    }
}

#[test]
fn the_total_is_this_invoices_own() {
    for sums in [
        "Total  $500.00\nBalance due  $500.00\nCustomer total balance  $3,120.45",
        "Total  $500.00\nPrior balance  $410.00\nTotal amount due  $910.00",
        "Total    250 kg    500.00\n\n\nTotal    40.00",
        "Total weight  4,500.00\nTotal invoice amount after tax  500.00",
        "Total (no VAT)  500.00",
        "Total  500€00",
        "Amount due by 11/30/2026  $500.00\nAmount due after 11/30/2026  $550.00",
        "Amount due  $500.00\nAmount due after due date  $550.00",
        "Total  $500.00\nTotal if paying by card  $515.00",
        "Total  500.00\nContract total  9,000.00\nTotal billed to date  4,500.00",
        "Total  $500.00\n\nCurrent    1-30 days    31-60 days    Total due\n500.00     300.00       40.00         $840.00",
        "Bolts    5    100.00    500.00\nTotal                   500.00\n\nWallet balance          $900.00",
    ] {
        assert_eq!(shown(&read_page(&format!("Invoice 7\n{sums}")).total), "500.00", "{sums}");
    }
}

#[test]
fn a_conversion_for_the_tax_office_is_not_what_is_billed() {
    let invoice = read_page(
        "Invoice 7
Currency: USD
Subtotal              5,000.00
GST                   450.00
Total                 5,450.00

Total before GST      SGD 6,700.00
GST                   SGD 603.00
Total including GST   SGD 7,303.00",
    );
    assert_eq!([shown(&invoice.total), shown(&invoice.currency)], ["5450.00", "USD"]);
}

#[test]
fn the_number_is_this_invoices_own() {
    let deducted = "Rechnung Nr. R-101 vom 15.01.2026    -1.190,00";
    for (text, number) in [
        ("Invoice number               LS1 6JL\nINV-0288", "INV-0288"),
        ("Invoice\n\n\nNo.    :    SM-2603", "SM-2603"),
        ("Fatura FT 2026A/153", "FT 2026A/153"),
        (&format!("Rechnung\nNummer: R-331{}{deducted}", "\n".repeat(22)), "R-331"),
    ] {
        assert_eq!(shown(&read_page(text).invoice_number), number);
    }
}

#[test]
fn a_reference_stands_in_for_the_number_unless_it_is_scanned() {
    let text = "Invoice\n\n\nReference: CM-771";
    assert_eq!(shown(&read_page(text).invoice_number), "CM-771");
    assert_eq!(shown(&read_scan(text).invoice_number), "-");
}

#[test]
fn a_scanned_sender_line_may_have_lost_its_dots() {
    let text =
        "Nordholz GmbH Am Kai 2 24103 Kiel\nPaulsen AG\nDorfstr. 7\n24211 Preetz\n\n\nRechnung 7";
    assert_eq!(shown(&read_scan(text).supplier_name), "Nordholz GmbH");
}

#[test]
fn the_date_is_the_day_of_issue() {
    for text in [
        "20. Januar 2026\n\nRechnung vom 01.01.2025 bis 31.12.2025",
        "Burgdorf, 20. Januar 2026 / mg\n\nRechnung 7",
        "Invoice no. & date\nST-004 January 20, 2026",
        "Invoice date: Jan 20 '26",
    ] {
        assert_eq!(shown(&read_page(text).issue_date), "2026-01-20", "{text}");
    }
}

#[test]
fn a_joint_caption_is_parted() {
    let rows = [
        ("Invoice / customer no    7712 / 10044", "7712"),
        ("Rechnungs-/Kundennummer\n26/7712 / 10044", "26/7712"),
        ("Kunden-Nr. / Rechnungs-Nr.:    10044 / 7712", "7712"),
    ];
    assert_each(&rows, |text| shown(&read_page(&format!("{text}\nTotal  £5.00")).invoice_number));
}

#[test]
fn the_day_of_a_journey_or_a_delivery_is_not_the_day_of_issue() {
    let rows = [
        ("Travel date: 3 June 2026", "-"),
        (
            "6 May 2026\n\n\nPart    Date           Amount\n1       1 June 2026    5.00\n2       1 July 2026    5.00",
            "2026-05-06",
        ),
        ("Datum der Leistung: 04.06.2026\n\nKiel, 06.05.2026", "2026-05-06"),
        ("Rechnungs-/Lieferdatum:    06.05.2026", "2026-05-06"),
    ];
    assert_each(&rows, |text| shown(&read_page(&format!("Invoice 7\n\n{text}")).issue_date));
}

#[test]
fn a_watermark_an_item_or_a_heading_is_not_the_supplier() {
    let mut document = page("\nKRTV\n12 Hill Road\n\n\nInvoice 7\nTotal  $5.00");
    for (piece, column) in [("DUPLI", 30), ("CATE", 60)] {
        let mut span = phrase(piece, column, 0);
        if let Place::Page(place) = &mut span.place {
            place.size = 70.0;
        }
        document.spans.push(span);
    }
    assert_eq!(shown(&read(Vec::new(), vec![document]).supplier_name), "KRTV");
    for text in
        ["Monthly Service Charges", "Product        Qty    Price\nAcme Inc kit   1      5.00"]
    {
        assert_eq!(shown(&read_page(&format!("{text}\n\nInvoice 7")).supplier_name), "-", "{text}");
    }
}

#[test]
fn a_column_of_invoices_is_a_statement() {
    let list = "Date          Invoice    Amount\n2026-10-24    41168      9173.28\n2026-11-14    41177      7313.5";
    assert_eq!(read_page(list).kind(), Kind::Statement);
    assert_eq!(read_page(&format!("Invoice 7\n\n{list}")).kind(), Kind::Invoice);
}

#[test]
fn an_id_that_the_buyers_lines_repeat_is_the_buyers() {
    let invoice = read_as_stranger(
        "Invoice 7
VAT number   DE811907980


Almrausch GmbH                 Bill to
Ufer 2                         Paulsen AG
4020 Linz                      Dorfstr. 7
                               VAT DE811907980

Total  €99.00
VAT of Almrausch GmbH ATU13585627",
    );
    assert_eq!(shown(&invoice.tax_id), "ATU13585627");
}

#[test]
fn a_street_under_a_firms_name_is_no_sender_line() {
    let text = "Meru Prints Ltd\nLotus Tower, 12th Floor, Mill Road\nKalina, Mumbai\nGSTIN: 27AAPFU0939F1ZV";
    let invoice = read_as_stranger(&format!("{text}\n\n\nInvoice 7\nTotal  7,08,000.00"));
    assert_eq!(summary(&invoice), "Meru Prints Ltd | 7 | - | INR | 708000.00 | 27AAPFU0939F1ZV");
}

#[test]
fn a_misread_title_or_a_salutation_is_not_the_supplier() {
    for text in ["INVIOICE\n12 Hill Road", "Facture 7\nTitulaire du compte : MME OU MR BRUN"] {
        assert_eq!(
            shown(&read_scan(&format!("{text}\nTotal  €5.00")).supplier_name),
            "-",
            "{text}"
        );
    }
}

#[test]
fn a_number_by_the_title_needs_no_word_that_we_know() {
    let rows = [
        ("Faktura                         č. 2026017", "2026017"),
        ("INVOICE\nID: QRT-ABX", "QRT-ABX"),
        ("INVOICE\nRef: Smith", "-"),
    ];
    assert_each(&rows, |text| shown(&read_page(&format!("{text}\nTotal  €5.00")).invoice_number));
}

#[test]
fn a_date_is_known_by_a_new_compound_or_past_its_weekday() {
    let rows = [
        ("Overzichtdatum: 20 april 2026 Klantnummer: 901177", "2026-04-20"),
        ("Due date    Friday, 8 May 2026\nDate        Monday, 20 April 2026", "2026-04-20"),
        ("Embarked:     16.04.2026\n              Luzern, 20.04.2026", "2026-04-20"),
    ];
    assert_each(&rows, |text| shown(&read_page(&format!("Invoice 7\n\n\n{text}")).issue_date));
}

#[test]
fn the_files_name_speaks_for_a_number_unless_its_caption_is_anothers() {
    let number = |name: &str, text| {
        let file = Document { name: Some(name.into()), ..page(text) };
        shown(&read(Vec::new(), vec![file]).invoice_number)
    };
    let unknown = "Invoice\n\n\n\n\nDocket  WK-4471\nYour order  PO-88120\nTotal  £5.00";
    assert_eq!(number("Invoice_WK_4471.pdf", unknown), "WK-4471");
    assert_eq!(number("PO-88120.pdf", unknown), "-");
    assert_eq!(number("WK-4471.pdf", "Invoice no. BT-7\nDocket  WK-4471\nTotal  £5.00"), "BT-7");
}

#[test]
fn a_count_or_a_misread_word_after_a_title_is_no_number() {
    let credit = "Factura rectificativa\nN.º factura  Fecha\nR26-0031  18-12-2026\n\nAbono por 9 vidrios rotos  -282,60\nTotal  -282,60 EUR";
    assert_eq!(shown(&read_as_stranger(credit).invoice_number), "R26-0031");
    let bill =
        "Rechnung 4 Box  79,90\nGesamtbetrag  79,90 EUR\nZur Rechnung k6nnen Sie uns fragen.";
    assert_eq!(shown(&read_scan(bill).invoice_number), "-");
}

#[test]
fn a_number_may_end_a_title_that_is_qualified() {
    let bill = "Fattura provvigioni FPR 54/26\nData  07.12.2026\n\n\nTotale  3.464,80 EUR";
    assert_eq!(shown(&read_as_stranger(bill).invoice_number), "FPR 54/26");
}

#[test]
fn a_number_may_be_a_word_that_watermarks_use() {
    let number = |word| {
        let bill = format!("Rechnung Nr.  {word}\n\nGesamtbetrag\n\n\n\n79,90 EUR");
        shown(&read_as_stranger(&bill).invoice_number)
    };
    assert_eq!(number("Muster"), "Muster");
    assert_eq!(number("Duplikat"), "-");
}
