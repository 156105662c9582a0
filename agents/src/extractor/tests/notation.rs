//! Numbers, dates, sums and currencies as people write them.

use countersign_domain::invoice::Kind;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::testing::quote;

#[test]
fn an_amount_is_read_in_any_notation() {
    for (written, value) in [
        ("27,80", "27.80"),
        ("42'987,56", "42987.56"),
        ("CHF 1’312.50", "1312.50"),
        ("1.234.567,89 €", "1234567.89"),
        ("$1,234,567.89", "1234567.89"),
        ("1\u{202f}983,46\u{a0}€", "1983.46"),
        ("₹1,23,456.00", "123456.00"),
        ("EUR1500", "1500"),
        ("CHF 300.–", "300"),
        ("¥12,000", "12000"),
        ("-€8,79", "-8.79"),
        ("($45.00)", "-45.00"),
        ("45,00-", "-45.00"),
    ] {
        assert_eq!(shown(&read_page(&format!("Total    {written}")).total), value, "{written}");
    }
}

#[test]
fn the_decimal_mark_is_settled_by_each_document() {
    let total = |item: &str| shown(&read_page(&format!("Oil    {item}\nTotal    KWD 1.250")).total);
    assert_eq!(total("12,50"), "1250");
    assert_eq!(total("0.75"), "1.250");
}

#[test]
fn a_date_is_read_in_any_notation() {
    for (written, value) in [
        ("July 14th, 2022", "2022-07-14"),
        ("1er janvier 2022", "2022-01-01"),
        ("3. März 2026", "2026-03-03"),
        ("5 de agosto de 2026", "2026-08-05"),
        ("9 października 2026 r.", "2026-10-09"),
        ("2 mrt. 2026", "2026-03-02"),
        ("14 luglio 2026", "2026-07-14"),
        ("07-Sep-26", "2026-09-07"),
        ("07SEP2026", "2026-09-07"),
        ("3.10.2016", "2016-10-03"),
        ("2026/02/01", "2026-02-01"),
        ("2026-02-01T09:30:00Z", "2026-02-01"),
        ("31/02/2026", "-"),
    ] {
        assert_eq!(
            shown(&read_page(&format!("Invoice date: {written}\nTotal  5.00")).issue_date),
            value,
            "{written}"
        );
    }
}

#[test]
fn the_order_of_day_and_month_is_settled_by_each_document() {
    for (clue, value) in [
        ("Dayton, OH 45402", "2016-03-10"),
        ("+44 113 496 0472", "2016-10-03"),
        ("Shipped 2/28/2016", "2016-03-10"),
        ("Shipped 28/9/2016", "2016-10-03"),
        ("Due date: 4/9/2016", "2016-03-10"),
        ("Nothing to go by", "-"),
    ] {
        let invoice = read_page(&format!("{clue}\n\nInvoice date: 3/10/2016\nTotal  5.00"));
        assert_eq!(shown(&invoice.issue_date), value, "{clue}");
    }
}

#[test]
fn a_number_and_a_date_may_share_a_caption() {
    for text in [
        "Rechnung\n\nNummer/Datum\n80101911/26.06.2025",
        "Invoice number/date:    80101911 / 26.06.2025",
        "Belegnr./Datum: 80101911/26.06.2025",
    ] {
        assert_eq!(summary(&read_page(text)), "- | 80101911 | 2025-06-26 | - | - | -", "{text}");
    }
}

#[test]
fn arithmetic_outweighs_a_caption() {
    let invoice = read_page("Invoice 7\nTotal amount  £80.00\nTax  £16.00\nYour premium  £96.00");
    assert_eq!(shown(&invoice.total), "96.00");
}

#[test]
fn a_prepayment_leaves_both_sums_and_no_alarm() {
    let text = "Invoice 7\nNet  1,000.00\nVAT  200.00\nTotal  1,200.00\nDeposit paid  -500.00\nAmount due  700.00";
    let Extracted { invoice, findings, .. } = extract(&case(Vec::new(), vec![page(text)]));
    let sums = [&invoice.net, &invoice.tax, &invoice.total, &invoice.amount_due].map(shown);
    assert_eq!(sums, ["1000.00", "200.00", "1200.00", "700.00"]);
    assert!(!countersign_domain::signal::extractor::ALL.iter().any(|signal| findings.has(signal)));
}

#[test]
fn a_net_and_a_tax_that_miss_the_total_are_kept_only_if_nothing_explains_it() {
    let net = |lines: &str| shown(&read_page(&format!("Invoice 7\nSubtotal  100.00\n{lines}")).net);
    assert_eq!(net("VAT  20.00\nTotal  920.00"), "100.00");
    assert_eq!(net("Shipping  5.00\nVAT  20.00\nTotal  125.00"), "-");
    assert_eq!(net("VAT 20%  10.00\nVAT 5%  2.50\nTotal  112.50"), "-");
    assert_eq!(net("VAT  16.67\nTotal  100.00"), "-");
}

#[test]
fn a_shared_sign_is_settled_by_the_suppliers_address() {
    for (address, sign, code) in [
        ("Austin, TX 78701", "$", "USD"),
        ("Toronto, ON M5V 2T6", "$", "CAD"),
        ("Perth WA 6000", "$", "AUD"),
        ("Tel +45 33 12 34 56", "kr", "DKK"),
        ("All prices in SGD", "$", "SGD"),
        ("1 Main Street", "$", "-"),
    ] {
        let text = format!("{address}\n\n\nBill to\nSaltmarsh Ltd\nLondon\n\n\nTotal  {sign} 5.00");
        assert_eq!(shown(&read_page(&text).currency), code, "{address}");
    }
}

#[test]
fn a_credit_note_has_its_own_number() {
    let invoice = read_page("Credit note CN-9\nInvoice no.: 1042\nTotal  £50.00");
    assert_eq!(
        (invoice.kind(), shown(&invoice.invoice_number).as_str()),
        (Kind::CreditNote, "CN-9")
    );
}

const PIECES: [&str; 36] = [
    "Invoice",
    "No",
    "Total",
    "Date",
    "Bill to",
    "From",
    "Name",
    "VAT",
    "Ltd",
    "payable to",
    "May",
    "EUR",
    "OH",
    "©",
    "1",
    "12",
    "345",
    "2026",
    "99999999999999999999",
    ".",
    ",",
    ":",
    "/",
    "-",
    "(",
    "#",
    "$",
    "%",
    "@",
    "+",
    "é",
    "\u{200b}",
    " ",
    " ",
    "  ",
    "\n",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_only_values_that_it_holds(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..80)) {
        let text = pieces.concat();
        for case in [case(Vec::new(), vec![page(&text)]), case(vec![crate::testing::mail(&[], &text)], Vec::new())] {
            let invoice = extract(&case).invoice;
            for field in [invoice.invoice_number, invoice.order_number, invoice.payment_reference].into_iter().flatten() {
                prop_assert_eq!(quote(&case, field.sources.first()), Some(field.value.as_str()));
            }
        }
    }
}
