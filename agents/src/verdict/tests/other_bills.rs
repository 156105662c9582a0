//! Pages that bear on other bills, read by the extractor and then held against the history.

use countersign_domain::invoice::Advance;

use super::*;
use crate::extractor;

/// The names of the signals that a page of Brindle's raises against this history.
fn raised(text: &str, past: &[PastInvoice]) -> Vec<&'static str> {
    let case = case(vec![], vec![page(&format!("Brindle Tools Ltd\n\n{text}"))]);
    let find_suppliers = token(|_| Ok(vec![on_file(suppliers().remove(0))]));
    let extracted = finish(extractor::run(
        &extractor::Perusal::of(case.clone()),
        &extractor::Tokens { find_suppliers, read_habits: token(|_| Ok(None)) },
    ));
    let past: Vec<_> = past.iter().cloned().filter_map(cited).collect();
    let findings = finish(history::judge(&case, &extracted, &token(move |_| Ok(past.clone()))));
    findings.claims.iter().map(|claim| claim.signal().name).collect()
}

fn ordered(order: &str, past: PastInvoice) -> PastInvoice {
    PastInvoice { order_number: Some(order.into()), ..past }
}

#[test]
fn the_invoice_for_a_pro_forma_is_not_owed_again() {
    let pro_forma = ordered("PO-17", paid("PF-31", "500.00", 0));
    let past = [PastInvoice { advance: Some(Advance::ProForma), ..pro_forma }];
    for (rest, expected) in [
        ("Total  £500.00\nFor pro forma PF-31.", &["paid_in_advance"][..]),
        ("Order PO-17\nTotal  £500.00\nPaid in full.", &["paid_in_advance"]),
        ("Order PO-17\nTotal  £500.00", &["maybe_paid_in_advance"]),
        ("Total  £500.00", &["maybe_paid_in_advance"]),
        ("Order PO-17\nTotal  £1,500.00", &["maybe_paid_in_advance"]),
        ("Order PO-17\nTotal  £1,500.00\nLess deposit  £500.00\nBalance due  £1,000.00", &[]),
        ("Lathe  £1,000.00\nLess pro forma PF-31  -£500.00\nTotal  £500.00", &[]),
        ("Order PO-18\nTotal  £500.00", &[]),
    ] {
        let text = format!("Invoice 1042\nDate: 1 December 2026\n{rest}");
        assert_eq!(raised(&text, &past), expected, "{rest}");
    }
}

#[test]
fn a_pro_forma_is_taken_off_by_way_of_the_invoice_for_it() {
    let pro_forma = PastInvoice { advance: Some(Advance::ProForma), ..paid("PF-31", "500.00", 0) };
    let past = [ordered("PO-17", pro_forma), ordered("PO-17", paid("990", "500.00", 0))];
    let text = "Invoice 1042\nOrder PO-17\nLathe  £1,500.00\nLess deposit invoice 990  -£500.00\nTotal  £1,000.00";
    assert_eq!(raised(text, &past), [""; 0]);
}

#[test]
fn a_pro_forma_that_only_the_erp_has_is_known_by_the_invoices_word() {
    let text = "Invoice 1042\nTotal  £500.00\nFor pro forma PF-31.";
    assert_eq!(raised(text, &[paid("PF-31", "500.00", 20)]), ["paid_in_advance"]);
}

#[test]
fn equal_amounts_on_different_orders_are_no_duplicates() {
    let past = [ordered("PO-4460", paid("1041", "500.00", 0))];
    let bill =
        |order| format!("Invoice 1042\nDate: 1 December 2026\nOrder {order}\nTotal  £500.00");
    assert_eq!(raised(&bill("PO-4461"), &past), [""; 0]);
    assert_eq!(raised(&bill("4460"), &past), ["possible_duplicate"]);
}

#[test]
fn a_paid_invoice_that_comes_again_with_a_fee_is_held() {
    let past = [paid("1042", "500.00", 40)];
    for (text, expected) in [
        ("Invoice 1042-R\nTotal  £540.00", &["possible_duplicate"][..]),
        ("Invoice 1107\nTotal  £900.00\nThis replaces invoice 1042.", &["reissued_invoice"]),
        (
            "Invoice 1107\n\nUnpaid invoice 1042  £500.00\nFee  £40.00\nTotal  £540.00",
            &["reissued_invoice"],
        ),
        ("Invoice 1107\n\nLate fee on invoice 1042  £40.00\nTotal  £40.00", &[]),
    ] {
        assert_eq!(raised(text, &past), expected, "{text}");
    }
}

#[test]
fn a_statement_or_a_reminder_is_held_for_an_invoice_that_we_never_had() {
    let past = [
        paid("BT-1042", "500.00", 40),
        PastInvoice { unpaid: true, ..paid("BT-1077", "80.00", 20) },
    ];
    let statement = |line: &str| {
        format!("Statement of account\n\n22/10/2026    BT-1042    PO-17    500.00\n{line}")
    };
    for (text, is_held) in [
        (statement("11/11/2026    BT-1077    80.00"), false),
        (statement("11/11/2026    BT-1099    80.00"), true),
        (statement("11/11/2026    BT-1099    Payment    80.00"), false),
        (statement("11/11/2026    BT-1099    80.00\n12/11/2026    BT-1099    -80.00"), false),
        (statement("11/11/2026    CN-12    80.00"), false),
        ("Reminder\n\nInvoice BT-1099 is overdue.\nAmount due  £80.00".into(), true),
        ("Rappel\n\nNotre facture n° BT-1099 reste impayée.".into(), true),
        ("Reminder\n\nInvoice 1077 is overdue.\nAmount due  £80.00".into(), false),
    ] {
        assert_eq!(raised(&text, &past).contains(&"invoice_never_received"), is_held, "{text}");
    }
}

#[test]
fn paid_bills_alone_cannot_show_that_an_open_one_is_missing() {
    let reminder = |title| format!("{title}\n\nInvoice BT-1099 of 11 November 2026 is overdue.");
    let only_paid = [paid("BT-1042", "500.00", 40)];
    assert_eq!(raised(&reminder("Reminder"), &only_paid), ["invoice_not_on_record"]);
    assert_eq!(raised(&reminder("Final reminder"), &only_paid), ["invoice_never_received"]);
    let received = |days_ago| {
        [PastInvoice { case: Some("earlier".into()), ..paid("BT-1042", "500.00", days_ago) }]
    };
    assert_eq!(raised(&reminder("Reminder"), &received(40)), ["invoice_never_received"]);
    assert_eq!(raised(&reminder("Reminder"), &received(2)), ["invoice_not_on_record"]);
}
