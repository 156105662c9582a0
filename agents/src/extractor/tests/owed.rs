//! How much is left to pay, under which order, and after which other bill.

use countersign_domain::{invoice::Kind, signal::extractor::DEDUCTION_UNCLEAR, supplier::Supplier};

use super::*;
use crate::testing::{mail, on_file};

#[test]
fn what_was_paid_or_is_kept_back_comes_off() {
    let rows = [
        ("Total  1,200.00\nLess deposit  360.00\nBalance due  840.00", "840.00"),
        ("Gross total  1,000.00\nAgency commission  150.00\nNet total  850.00", "850.00"),
        ("Total  1,000.00\nWithholding tax 10%  (100.00)\nNet amount  900.00", "900.00"),
        ("Total  1,000.00\nFreight  40.00\nGrand total  1,040.00", "1040.00"),
        ("Total    2    1,040.00", "1040.00"),
        (
            "          Gross amount    Commission    Net amount\nTotals    $2,500.00       $375.00       $2,125.00",
            "2125.00",
        ),
        ("Gesamtbetrag: 80,65 EUR\nAusstehender Betrag: 0,00 EUR", "0.00"),
        ("Gesamtbetrag  1.190,00\nabzgl. Anzahlung  595,00\nVerbleiben  595,00", "595.00"),
        ("Gesamtbetrag  1.190,00\n2 % Skonto  -23,80\nZahlbetrag mit Skonto  1.166,20", "1190.00"),
        ("Totaal  1.210,00\nReeds betaald  210,00\nNog te betalen  1.000,00", "1000.00"),
        ("Total TTC  1 200,00\nAcompte versé  -300,00\nReste à payer  900,00", "900.00"),
        ("Base imponible  1.000,00\nIVA  210,00\nIRPF  -150,00\nTotal  1.060,00", "1060.00"),
        (
            "Totale fattura  1.220,00\nRitenuta d'acconto  200,00\nNetto a pagare  1.020,00",
            "1020.00",
        ),
        ("Total  768.00\nPayments received  850.00 cr\nBalance due  82.00CR", "-82.00"),
        ("Total  768.00\nYour account is £82.00 in credit.\nBalance  £82.00 in credit", "-82.00"),
        ("Gesamtbetrag  768,00\nBereits gezahlt  850,00\nIhr Guthaben  82,00", "-82.00"),
        ("Total  1,200.00\nDeposit received  360.00", "unclear"),
        ("Total  1 200,00\n\nNous avons reçu un acompte de 360,00 €.", "unclear"),
    ];
    assert_each(&rows, |sums| {
        let read = extract(&case(Vec::new(), vec![page(&format!("Invoice 7\n{sums}"))]));
        let is_unclear = read.findings.has(&DEDUCTION_UNCLEAR);
        if is_unclear { "unclear".into() } else { shown(&read.invoice.payable().cloned()) }
    });
}

#[test]
fn an_advance_is_an_invoice_and_a_later_bill_names_it() {
    let rows = [
        ("Pro forma invoice\nNo. PF-31", "Invoice PF-31 ProForma -"),
        ("Facture d'acompte n° FA-31", "Invoice FA-31 Deposit -"),
        ("Anzahlungsrechnung Nr. A-31", "Invoice A-31 Deposit -"),
        ("Invoice\nInvoice no. 1042\nFor our pro forma PF-31", "Invoice 1042 - PF-31"),
        ("Factuur\nFactuurnummer: 1042\nProforma nr.:  PF-31", "Invoice 1042 - PF-31"),
        ("Facture n° 1042\n\nFacture d'acompte n° FA-31    -50,00", "Invoice 1042 - FA-31"),
        ("Invoice 1042\nThis replaces invoice 1007.", "Invoice 1042 - 1007"),
        ("Credit note CN-9\nAgainst invoice 1007", "CreditNote CN-9 - 1007"),
        ("Nota di credito n. NC-9\nRif. fattura n. 1007", "CreditNote NC-9 - 1007"),
    ];
    assert_each(&rows, |head| {
        let invoice = read_page(&format!("{head}\n\nTotal  £120.00"));
        let advance = invoice.advance.as_ref().map_or("-".into(), |it| format!("{:?}", it.value));
        let (number, earlier) = (shown(&invoice.invoice_number), shown(&invoice.refers_to));
        format!("{:?} {number} {advance} {earlier}", invoice.kind())
    });
}

#[test]
fn the_order_is_the_one_that_we_placed() {
    let rows = [
        ("Reference\nPO-4408", "PO-4408"),
        ("Sales order  88120\nCustomer PO  4500017", "4500017"),
        ("Auftragsnummer:  88120\nIhre Bestellung:  4500017", "4500017"),
        ("Auftragsnummer:  88120", "-"),
        ("Ordernummer:  88120\nUw inkoopordernummer:  IO-17", "IO-17"),
        ("Votre commande n° BC-17", "BC-17"),
        ("Su pedido: 4500017", "4500017"),
        ("Vs. ordine n. 4500017 del 03/11/2026", "4500017"),
        ("PO Box 4408", "-"),
    ];
    assert_each(&rows, |words| shown(&read(Vec::new(), vec![bill_saying(words)]).order_number));
}

#[test]
fn a_table_and_a_total_do_not_make_a_bill() {
    for head in [
        "Order no.  4471\nBill to:  Harbourline Foods Ltd",
        "Contract  88-120",
        "CONTRACT\n\nThe agency shall settle each month within 30 days of the invoice date.",
        "Order confirmation 4471",
        "Remittance advice\nInvoice no.  1007",
        "Timesheet",
        "Offerte 2026-118",
        "Devis n° D-118\nNet à payer  120,00",
        "Presupuesto nº 118",
        "Conferma d'ordine n. 118",
        "Stundennachweis",
    ] {
        let text = format!("{head}\n\nItem  Qty  Price\nPallets  4  30.00\nTotal  120.00");
        assert_eq!(read_page(&text).kind(), Kind::Other, "{head}");
    }
    let note = mail(&[("Subject", "As discussed")], "The total is £120.00.");
    assert_eq!(read(vec![note], vec![page("Quotation\nTotal  £120.00")]).kind(), Kind::Other);
}

#[test]
fn a_dollar_is_that_of_the_suppliers_country_and_a_province_is_no_currency() {
    assert_each(&[("US", "USD"), ("CA", "CAD"), ("IE", "USD"), ("JM", "-")], |country| {
        let (name, country) = ("Brindle Tools".into(), Some(country.into()));
        let supplier = Supplier { name, country, ..Supplier::default() };
        let tokens = Tokens {
            find_suppliers: token(move |_| Ok(vec![on_file(supplier.clone())])),
            read_habits: token(|_| Ok(None)),
        };
        let case = case(Vec::new(), vec![page("Brindle Tools\n\nInvoice 7\nTotal  $4,750.00")]);
        let mut invoice = finish(run(&Perusal::of(case.clone()), &tokens)).invoice;
        assert!(drop_misquoted(&mut invoice, &case.message).is_empty());
        shown(&invoice.currency)
    });
    for address in ["00184 Roma (RM)", "Porto Alegre RS 90010"] {
        let invoice = read_page(&format!("Bellini\n{address}\n\nFattura 7\nTotale  120,00"));
        assert_eq!(shown(&invoice.currency), "-", "{address}");
    }
}

#[test]
fn a_page_that_names_no_currency_is_in_that_of_the_suppliers_country() {
    assert_each(&[("IT", "EUR"), ("GB", "GBP"), ("CH", "CHF"), ("??", "-")], |country| {
        let (name, country) = ("Brindle Tools".into(), Some(country.into()));
        let supplier = Supplier { name, country, ..Supplier::default() };
        let tokens = Tokens {
            find_suppliers: token(move |_| Ok(vec![on_file(supplier.clone())])),
            read_habits: token(|_| Ok(None)),
        };
        let case = case(Vec::new(), vec![page("Brindle Tools\n\nInvoice 7\nTotal  4,750.00")]);
        let mut invoice = finish(run(&Perusal::of(case.clone()), &tokens)).invoice;
        assert_eq!(drop_misquoted(&mut invoice, &case.message), [""; 0]);
        shown(&invoice.currency)
    });
}
