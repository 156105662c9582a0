//! Whole pages, laid out as common billing programs and national customs lay them out.
//!
//! In `layouts.txt`, each page follows a line of `==`, its name, `:` and the expected summary.

use countersign_domain::invoice::Kind;

use super::*;
use crate::testing::quote;

fn layouts() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    include_str!("layouts.txt").split("== ").skip(1).map(|layout| {
        let (heading, text) = layout.split_once('\n').unwrap();
        let (name, expected) = heading.split_once(": ").unwrap();
        (name, expected, text)
    })
}

#[test]
fn each_layout_is_read_without_knowing_the_buyer() {
    let misread = layouts().filter_map(|(name, expected, text)| {
        let case = Case { organisation: Default::default(), ..case(Vec::new(), vec![page(text)]) };
        let invoice = extract(&case).invoice;
        let (found, kind) = (summary(&invoice), invoice.kind());
        (found != expected || kind != Kind::Invoice)
            .then(|| format!("{name}: {kind:?}\n  {found}\n  {expected}"))
    });
    let misread: Vec<_> = misread.collect();
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

#[test]
fn a_net_and_a_tax_that_are_read_from_an_honest_page_add_up() {
    for (name, _, text) in layouts() {
        if let Invoice { net: Some(net), tax: Some(tax), total: Some(total), .. } = read_page(text)
        {
            assert_eq!(net.value + tax.value, total.value, "{name}");
        }
    }
}

#[test]
fn each_field_cites_exactly_its_own_text() {
    let case = case(
        Vec::new(),
        vec![page(
            "Brindle Tools Ltd · 4 Forge Lane · Leeds LS1 4AB

Invoice no.: #BT-1042 of 3 March 2026
Due date: 2 April 2026        Your order: 4500-17
Total: £1,200.00 (thank you)
Payment reference: BT1042/HF",
        )],
    );
    let invoice = extract(&case).invoice;
    let quotes = [
        invoice.supplier_name.unwrap().sources,
        invoice.supplier_address.unwrap().sources,
        invoice.invoice_number.unwrap().sources,
        invoice.issue_date.unwrap().sources,
        invoice.due_date.unwrap().sources,
        invoice.order_number.unwrap().sources,
        invoice.currency.unwrap().sources,
        invoice.total.unwrap().sources,
        invoice.payment_reference.unwrap().sources,
    ];
    assert_eq!(
        quotes.map(|sources| quote(&case, sources.first()).unwrap()),
        [
            "Brindle Tools Ltd",
            "4 Forge Lane · Leeds LS1 4AB",
            "BT-1042",
            "3 March 2026",
            "2 April 2026",
            "4500-17",
            "£",
            "1,200.00",
            "BT1042/HF"
        ]
    );
}

#[test]
fn we_are_never_our_own_supplier() {
    let invoice = read_page(
        "Harbourline Foods Limited\n7 Quay Road\nVAT no. GB123456789\n\n\nInvoice 12\nTotal  £5.00",
    );
    assert_eq!(summary(&invoice), "- | 12 | - | GBP | 5.00 | -");
}

#[test]
fn sums_that_do_not_add_up_are_read_as_they_are_stated() {
    let sums = |text| {
        let Invoice { net, tax, total, .. } = read_page(text);
        [net, tax, total].map(|sum| sum.map(|sum| sum.value.to_string()).unwrap_or_default())
    };
    let under_a_column_of_nets = "Facture F-7
Désignation          Quantité     Total HT
Palettes             4            600,00
Film                 8            400,00
                     Total HT     1 000,00 €
                     TVA 20%      200,00 €
                     Total TTC    1 750,00 €";
    assert_eq!(sums(under_a_column_of_nets), ["1000.00", "200.00", "1750.00"]);
    let untaxed = "Invoice 7\nNet amount       $900.00\nInvoice total    $1,320.00";
    assert_eq!(sums(untaxed), ["900.00", "", "1320.00"]);
    let shipped = "Invoice 7\nShipping     $20.00\nSubtotal     $900.00\nTotal        $920.00";
    assert_eq!(sums(shipped), ["", "", "920.00"]);
    let packed =
        "Invoice 7\nShipping  $20.00\nHandling  $5.00\nSubtotal  $900.00\nTotal     $925.00";
    assert_eq!(sums(packed), ["", "", "925.00"]);
    let inclusive = "Invoice 7\nSubtotal         £100.00\nTotal incl. VAT  £120.00";
    assert_eq!(sums(inclusive), ["", "", "120.00"]);
}
