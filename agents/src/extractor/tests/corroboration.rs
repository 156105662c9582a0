//! What bears out the amount to pay.

use countersign_domain::{
    message::{Channel, Span},
    signal::extractor::AMOUNT_UNCORROBORATED,
};

use super::*;
use crate::testing::{mail, phrase};

const LINES: &str = "\
Description          Qty      Price      Amount
Hinges               4        25.00      100.00
Fitting                                  60.00";

/// The amount to pay, with a question mark if nothing corroborates it.
fn to_pay(mails: Vec<Mail>, document: Document) -> String {
    let Extracted { invoice, findings, .. } = extract(&case(mails, vec![document]));
    let mark = if findings.has(&AMOUNT_UNCORROBORATED) { "?" } else { "" };
    format!("{}{mark}", shown(&invoice.payable().cloned()))
}

fn on_page(text: &str) -> String {
    to_pay(Vec::new(), page(&format!("Invoice 7\n\n{text}")))
}

/// Each line of `sums` is a caption, a colon and a figure, which is set under the lines' amounts.
fn under_lines(sums: &str) -> String {
    let rows = sums.lines().filter_map(|line| line.split_once(": "));
    let rows: String = rows.map(|(caption, sum)| format!("\n{caption:>38}   {sum}")).collect();
    on_page(&format!("{LINES}{rows}"))
}

#[test]
fn the_lines_bear_out_the_total_through_what_stands_between() {
    let rows = [
        ("Total: 160.00", "160.00"),
        ("Total: 160.01", "160.01"),
        ("Total: 190.00", "190.00?"),
        ("VAT: 32.00\nTotal: 192.00", "192.00"),
        (
            "Subtotal: 160.00\nDiscount: 10.00\nShipping: 5.00\nGST: 7.75\nPST: 9.30\nTotal: 172.05",
            "172.05",
        ),
        ("Total: 160.00\nIncludes VAT: 26.67", "160.00"),
        ("Total: 160.00\nDeposit: 50.00\nBalance due: 110.00", "110.00"),
        ("Total: 160.00\nBalance due: 110.00", "110.00?"),
        ("Total: 160.00\nEarly payment discount: 3.20\nIf paid early: 156.80", "160.00"),
    ];
    assert_each(&rows, under_lines);
}

#[test]
fn a_sum_before_tax_is_not_borne_out_as_the_total() {
    let rows =
        [("Subtotal: 160.00\nSales tax: 10.00", "-"), ("Total: 160.00\nVAT: 32.00", "160.00?")];
    assert_each(&rows, under_lines);
}

#[test]
fn the_lines_find_a_total_whose_caption_we_do_not_know() {
    assert_eq!(under_lines("Barang: 160.00\nPajak: 12.00\nJumlah: £172.00"), "172.00");
}

#[test]
fn a_rate_that_fits_tells_the_net_from_the_total_whatever_their_captions() {
    let rows = [
        ("Total: 160.00\nPajak 11%: 17.60\nBayar: 177.60", "177.60"),
        ("Grand total: 160.00\nPajak 5,5 %: 8.80\nHarus segera dibayar: 168.80", "168.80"),
        ("Amount due: 160.00\nPajak (20%): 32.00\nBayar: 192.00", "192.00"),
        ("Total: 160.00\nPajak 11%: 32.00\nBayar: 192.00", "160.00?"),
        ("Total: 160.00\nDiskon 2%: 3.20\nBayar: 156.80", "160.00?"),
    ];
    assert_each(&rows, under_lines);
}

#[test]
fn lines_are_read_without_headings_or_cents_and_across_a_carried_sum() {
    let rows = [
        (
            "Hinges    4    25.00    100.00\nBolts     2    30.00    60.00\nTotal                   160.00",
            "160.00",
        ),
        (
            "Item      Qty    Amount\nHinges    4      1200\nBolts     2      300\nTotal            ¥1500",
            "1500",
        ),
        (
            "Item      Qty       Amount\nHinges    4         100.00\nCarried forward     100.00\n\n\
             Item      Qty       Amount\nBrought forward     100.00\nBolts     2         60.00\n\
             Total               160.00",
            "160.00",
        ),
        (
            "Item      Net       VAT\nHinges    100.00    20.00\nBolts     60.00     12.00\nTotal     160.00    32.00\nTotal due           192.00",
            "192.00",
        ),
    ];
    assert_each(&rows, on_page);
}

#[test]
fn the_sums_alone_bear_it_out_where_they_add_up() {
    let rows = [
        ("Net  100.00\nVAT  20.00\nTotal  120.00", "120.00"),
        ("Subtotal  100.00\nShipping  8.00\nTotal  108.00", "108.00"),
        ("Total  £120.00", "120.00?"),
        ("Total  £120.00\nAmount due  £120.00", "120.00?"),
    ];
    assert_each(&rows, on_page);
}

#[test]
fn a_mail_or_a_payment_code_bears_it_out_by_naming_the_same_sum() {
    let bill = || page("Invoice 7\nTotal  €120.00");
    assert_each(&[("It comes to €120.00.", "120.00"), ("Room 120 is free.", "120.00?")], |body| {
        to_pay(vec![mail(&[], body)], bill())
    });
    assert_each(&[("EUR120", "120.00"), ("", "120.00?")], |amount| {
        let mut document = bill();
        let text = format!("BCD\n002\n1\nSCT\n\nBrindle\nDE02120300000000202051\n{amount}");
        document.spans.push(Span { text, channel: Channel::Qr, ..phrase("code", 0, 30) });
        to_pay(Vec::new(), document)
    });
}

#[test]
fn a_bill_that_asks_for_no_transfer_needs_no_witness() {
    assert_eq!(on_page("Total  £120.00\n\nThis will be collected by direct debit."), "120.00");
}
