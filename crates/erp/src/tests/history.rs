use countersign_domain::invoice::Kind;

use super::*;

const HEADERS: &str = "supplier;invoice_number;issue_date;total\n";

#[test]
fn dates_and_amounts_are_read_as_people_write_them() {
    for (date, amount) in [
        ("2026-03-14 00:00:00", "1234.50"),
        ("14.03.26", "1.234,50 €"),
        ("3/14/2026", "$1,234.50"),
        ("14-Mar-26", "CHF 1'234.50"),
        ("March 14th, 2026", "1\u{a0}234,50"),
        ("14. März 2026", "1234,50"),
        ("20260314", "+1234.50"),
        ("46095", "Fr. 1234.50"),
    ] {
        let export = history(&format!("{HEADERS}A;1;{date};{amount}\n"));
        assert_eq!(invoices(&export), ["A, 1, 2026-03-14, 1234.50"], "{date} {amount}");
    }
}

#[test]
fn one_row_settles_the_whole_file() {
    let export = history(&format!(
        "{HEADERS}A;1;01/02/2026;1.234\nA;2;01/13/2026;(5,00)\nTotal;;;1.229,00\n"
    ));
    assert_eq!(invoices(&export), ["A, 1, 2026-01-02, 1234", "A, 2, 2026-01-13, -5.00"]);
    assert_eq!(export.records[1].kind, Kind::CreditNote);
    assert_eq!(problems(&export), [""; 0]);
}

#[test]
fn an_ambiguous_file_is_refused_until_the_user_says() {
    let file = format!("{HEADERS}A;1;01/02/2026;1.234\n");
    let read = |day_first, decimal_comma| {
        read_history(file.as_bytes(), &Options { day_first, decimal_comma, ..Options::default() })
    };
    assert_eq!(
        read(None, None).unwrap_err().0,
        "row 2: the date `01/02/2026` can be read in two ways, and no other row settles it; \
         say which is meant with --dates day-first or --dates month-first"
    );
    assert!(read(Some(true), None).unwrap_err().0.contains("--decimal"));
    assert_eq!(invoices(&read(Some(true), Some(true)).unwrap()), ["A, 1, 2026-02-01, 1234"]);
}

#[test]
fn a_file_that_contradicts_itself_names_both_rows() {
    let file = format!("{HEADERS}A;1;13/02/2026;1\nA;2;02/14/2026;1\n");
    let refusal = read_history(file.as_bytes(), &Options::default()).unwrap_err().0;
    assert!(refusal.contains("row 2") && refusal.contains("row 3"), "{refusal}");
}

#[test]
fn an_invoice_outlives_its_damaged_cells() {
    let export = history(&format!("{HEADERS}A;2.03E+11;2026-02-30;12\nA;7;2026-02-03;1.2E+5\n"));
    assert_eq!(invoices(&export), ["A, ?, ?, 12", "A, 7, 2026-02-03, ?"]);
    assert_eq!(export.problems.len(), 3);
}

#[test]
fn a_digit_among_other_text_is_no_amount() {
    for text in ["#DIV/0!", "12k", "120.00 CR", "see note 4"] {
        let export = history(&format!("{HEADERS}A;1;2026-02-03;{text}\n"));
        assert_eq!((export.records[0].total, export.problems.len()), (None, 1), "{text}");
    }
}

#[test]
fn each_systems_ledger_gives_the_suppliers_number_and_the_gross_total() {
    let ledgers = [
        (
            "Xero",
            "Brindle",
            "*ContactName,*InvoiceNumber,Reference,InvoiceDate,Total,LineAmount,Type,Status\n\
          Brindle,INV-1,PO-9,14/03/2026,120.00,60.00,Bill,Paid\nBrindle,INV-1,PO-9,14/03/2026,120.00,40.00,Bill,Paid\n\
          Brindle,INV-2,,14/03/2026,5.00,5.00,Bill,Voided\nCustomer,S-1,,14/03/2026,9.00,9.00,Sales invoice,Paid\n",
        ),
        (
            "QuickBooks",
            "Brindle",
            "Transaction List by Vendor\n,Date,Transaction Type,Num,Posting,Amount\nBrindle,,,,,\n\
          ,03/14/2026,Bill,INV-1,Yes,120.00\n,03/20/2026,Bill Payment (Check),1001,Yes,-120.00\nTotal for Brindle,,,,,$0.00\n",
        ),
        (
            "NetSuite",
            "Brindle",
            "Date,Transaction Number,Vendor,Reference No.,Amount\n3/14/2026,VB17,Brindle,INV-1,120.00\n",
        ),
        (
            "SAP",
            "100017",
            "LIFNR;BELNR;XBLNR;BLART;BUDAT;BLDAT;WRBTR;SHKZG\n\
          0000100017;19;INV-1;KR;20.03.2026;14.03.2026;120,00;H\n0000100017;15;INV-1;KZ;30.03.2026;30.03.2026;120,00;S\n",
        ),
        (
            "Business Central",
            "10000",
            "Vendor No.,Posting Date,Document Type,Document No.,External Document No.,Amount\n\
          10000,2026-03-14,Invoice,108001,INV-1,-120.00\n10000,2026-03-20,Payment,G01,,120.00\n",
        ),
        (
            "Sage 50",
            "BRI01",
            "No,Type,Account,Date,Ref,Net,Tax\n\
          1,PI,BRI01,14/03/2026,INV-1,60.00,12.00\n2,PI,BRI01,14/03/2026,INV-1,40.00,8.00\n3,PP,BRI01,20/03/2026,BACS,120.00,0.00\n",
        ),
        (
            "Odoo",
            "Brindle",
            "Number,Invoice Partner Display Name,Invoice/Bill Date,Reference,Total\nBILL/1,Brindle,2026-03-14,INV-1,-120.00\n",
        ),
        (
            "DATEV",
            "70001",
            "\"EXTF\";700;21;\"Buchungsstapel\";13;;;;;;1;1;20260101;4;20260301;20260331\n\
          Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;Konto;Gegenkonto (ohne BU-Schlüssel);Belegdatum;Belegfeld 1\n\
          120,00;S;3400;70001;1403;INV-1\n120,00;S;70001;1200;2003;INV-1\n9,00;S;10001;8400;2003;S-1\n",
        ),
    ];
    for (system, supplier, file) in ledgers {
        let export = history(file);
        assert_eq!(export.system, system);
        assert_eq!(
            invoices(&export),
            [format!("{supplier}, INV-1, 2026-03-14, 120.00")],
            "{system}"
        );
        assert_eq!(export.records[0].kind, Kind::Invoice, "{system}");
    }
}

#[test]
fn each_systems_open_bills_are_unpaid() {
    let ledgers = [
        ("Countersign", "supplier,invoice_number,issue_date,total,status", "Unpaid", ""),
        ("Countersign", "supplier,invoice_number,issue_date,total,status", "unpaid", "paid"),
        ("Xero", "ContactName,InvoiceNumber,InvoiceDate,Total,Status", "Awaiting Payment", "Paid"),
        ("QuickBooks", "Name,Num,Date,Amount,A/P Paid", "Unpaid", "Paid"),
        ("NetSuite", "Vendor,Reference No.,Date,Amount,Status", "Open", "Paid In Full"),
        ("SAP", "LIFNR,XBLNR,BLDAT,WRBTR,AUGDT", "00.00.0000", "30.03.2026"),
        (
            "Business Central",
            "Vendor No.,External Document No.,Posting Date,Amount,Open",
            "Yes",
            "No",
        ),
        ("Sage 50", "Account,Ref,Date,Net,Paid", "N", "Y"),
        (
            "Odoo",
            "partner_id,ref,invoice_date,amount_total,payment_state",
            "not_paid",
            "in_payment",
        ),
    ];
    for (system, headers, open, paid) in ledgers {
        let export = history(&format!(
            "{headers}\n17,A1,2026-03-14,120,{open}\n17,A2,2026-03-14,80,{paid}\n"
        ));
        let unpaid: Vec<_> = export.records.iter().map(|invoice| invoice.unpaid).collect();
        assert_eq!(export.system, system);
        assert_eq!(unpaid, [true, false], "{system}");
    }
}

#[test]
fn a_list_of_suppliers_is_not_taken_for_a_history() {
    let refusal = read_history(b"No.,Name,Phone No.\nV10,Brindle,555 0101\n", &Options::default());
    assert!(refusal.unwrap_err().0.contains("no row has headers that we know"));
}

#[test]
fn a_bill_that_is_of_less_use_than_it_seems_is_kept_and_reported() {
    let export = history(
        "supplier;invoice_number;issue_date;total;status\n\
         A;;2026-03-14;5.00;paid\nA;2;2026-03-14;n/a;paid\nA;3;2026-03-14;5.00;banana\nA;4;2026-03-14;5.00;On hold\n",
    );
    let told = Vec::from_iter(
        export.problems.iter().map(|it| (it.row, it.why.split([',', '(']).next().unwrap())),
    );
    assert_eq!(
        told,
        [
            (2, "has no invoice number"),
            (3, "has no total "),
            (4, "has a status that we do not know")
        ]
    );
    assert_eq!(
        Vec::from_iter(export.records.iter().map(|it| it.unpaid)),
        [false, false, false, true]
    );
}
