mod other_bills;

use countersign_domain::{
    evidence::{Cited, Source},
    invoice::{Kind, PastInvoice},
    signal::{
        Signal, Weight,
        domain_sentinel::{LOOKALIKE_DOMAIN, SIBLING_DOMAIN, YOUNG_IMITATION},
        identity::{NEW_SUPPLIER, SUPPLIER_MATCHED},
        verdict::*,
    },
    token::ToolError,
};
use jiff::{ToSpan, civil::Date};

use super::*;
use crate::{
    identity::{
        Identity,
        tests::{BRINDLES_ACCOUNT, NEW_ACCOUNT, suppliers},
    },
    testing::{case, finish, on_file, page, token},
};

const ISSUED: Date = jiff::civil::date(2026, 12, 1);

fn cited<T>(value: T) -> Option<Cited<T>> {
    Some(Cited::new(value, Source::Message))
}

fn invoice(number: &str, total: &str) -> Invoice {
    Invoice {
        kind: cited(Kind::Invoice),
        invoice_number: cited(number.into()),
        issue_date: cited(ISSUED),
        currency: cited("GBP".into()),
        total: cited(total.parse().unwrap()),
        ..Invoice::default()
    }
}

fn paid(number: &str, total: &str, days_ago: i32) -> PastInvoice {
    PastInvoice {
        kind: Kind::Invoice,
        supplier_id: Some("brindle".into()),
        supplier_name: Some("Brindle Tools Ltd".into()),
        number: Some(number.into()),
        issue_date: Some(ISSUED - days_ago.days()),
        currency: Some("GBP".into()),
        total: Some(total.parse().unwrap()),
        ..PastInvoice::default()
    }
}

fn from_brindle(invoice: Invoice) -> Extracted {
    let identity =
        Identity { supplier: Some(on_file(suppliers().remove(0))), ..Identity::default() };
    Extracted { invoice, identity, ..Extracted::default() }
}

fn stamped() -> Case {
    case(vec![], vec![page("COPY\nReminder")])
}

/// The signals that hold the invoice.
fn against(invoice: Invoice, past: &[PastInvoice]) -> Vec<&'static Signal> {
    let past: Vec<_> = past.iter().cloned().filter_map(cited).collect();
    let findings = finish(history::judge(
        &stamped(),
        &from_brindle(invoice),
        &token(move |_| Ok(past.clone())),
    ));
    findings.claims.iter().map(Claim::signal).filter(|it| it.weight > Weight::Note).collect()
}

#[test]
fn a_number_is_paid_once() {
    for (number, total, days_ago) in
        [("INV-1042", "500", 0), ("inv 001042", "500", 40), ("INV1042", "730", 12)]
    {
        let past = [paid("INV-1042", "500.00", days_ago)];
        assert_eq!(against(invoice(number, total), &past), [&DUPLICATE_INVOICE], "{number}");
    }
}

#[test]
fn padding_does_not_make_a_new_number() {
    let past = [paid("RE-2026-001", "500", 20)];
    assert_eq!(against(invoice("RE-2026-1", "730"), &past), [&DUPLICATE_INVOICE]);
}

#[test]
fn an_open_bill_is_not_called_paid() {
    let bill = paid("1042", "500", 0);
    let both = [PastInvoice { unpaid: true, ..bill.clone() }, bill.clone()];
    let same = "This has the same number as invoice 1042 of 2026-12-01 for 500 GBP";
    let text = |past| precedents(&bill, past).remove(0).text;
    assert_eq!(text(&both[..1]), format!("{same}, which is in the ERP, not paid yet."));
    assert_eq!(text(&both), format!("{same}, which is already paid."));
}

#[test]
fn a_bill_that_was_open_and_then_paid_counts_once() {
    let open = PastInvoice { unpaid: true, ..paid("2", "900", 60) };
    let past = [paid("1", "400", 90), open, paid("2", "900", 60)];
    assert_eq!(precedents(&paid("4", "9000", 0), &past), []);
}

#[test]
fn a_corrected_bill_meets_its_own_suppliers_precedents() {
    let theirs = PastInvoice { supplier_id: Some("oak".into()), ..paid("3", "99000", 0) };
    let past = [theirs, paid("1", "400", 90), paid("2", "900", 60), paid("3", "650", 30)];
    let found = |bill| -> Vec<_> {
        precedents(&bill, &past).into_iter().map(|it| (it.signal, it.past)).collect()
    };
    let bill = paid("3", "9000", 0);
    assert_eq!(found(bill.clone()), [(&DUPLICATE_INVOICE, &past[3]), (&UNUSUAL_AMOUNT, &past[2])]);
    let reminder = PastInvoice { kind: Kind::Reminder, ..bill };
    assert_eq!(found(reminder), [(&REFERS_TO_EARLIER_INVOICE, &past[3])]);
}

#[test]
fn every_repeat_is_found_and_no_other_period() {
    let theirs = PastInvoice { supplier_id: Some("oak".into()), ..paid("L-7", "500", 0) };
    let past = [paid("L-7", "500", 30), paid("L-7", "500", 0), paid("l 007", "510", 1), theirs];
    assert_eq!(repeats(&paid("L-7", "500", 0), &past), [&past[1], &past[2]]);
    assert!(repeats(&paid("17", "500", 0), &[paid("17", "320", 365)]).is_empty());
}

#[test]
fn a_number_that_names_its_year_does_not_start_again() {
    assert_eq!(repeats(&paid("2025-17", "500", 0), &[paid("2025-17", "320", 365)]).len(), 1);
}

#[test]
fn a_respelled_number_is_a_possible_duplicate() {
    for (number, total, days_ago) in [
        ("INV-1042-1", "500", 30),
        ("INV-1042A", "500", 30),
        ("INV-1042 COPY", "500", 0),
        ("1042", "500", 30),
        ("1NV-1O42", "500", 30),
        ("RE-1042", "500", 0),
        ("INV-1042/R", "500.10", 0),
        ("INV-1402", "500", 0),
        ("INV-1402", "500", 2),
    ] {
        let past = [paid("INV-1042", "500", days_ago)];
        assert_eq!(against(invoice(number, total), &past), [&POSSIBLE_DUPLICATE], "{number}");
    }
}

#[test]
fn rent_instalments_and_new_years_are_not_duplicates() {
    for (number, past) in [
        ("1043", vec![paid("1042", "500", 30)]),
        ("1043", vec![paid("1042", "500", 7)]),
        ("1043", vec![paid("1042", "480", 0)]),
        ("1043", vec![paid("1042", "500", 0), paid("1001", "500", 30)]),
        ("DEC-2026", vec![paid("NOV-2026", "500", 30)]),
        ("1042-B", vec![paid("1042-A", "500", 30)]),
        ("LEASE-7", vec![paid("LEASE-7", "500", 30), paid("LEASE-7", "500", 61)]),
        ("17", vec![paid("17", "320", 365)]),
    ] {
        assert!(against(invoice(number, "500"), &past).is_empty(), "{number} {past:?}");
    }
}

#[test]
fn one_months_rent_is_paid_once() {
    let past = [paid("LEASE-7", "500", 0), paid("LEASE-7", "500", 30)];
    assert_eq!(against(invoice("LEASE-7", "500"), &past), [&DUPLICATE_INVOICE]);
}

#[test]
fn only_an_invoice_duplicates_or_is_duplicated() {
    for kind in [Kind::Reminder, Kind::Statement, Kind::CreditNote] {
        let past = paid("1042", "500", 0);
        let other = Invoice { kind: cited(kind), ..invoice("1042", "500") };
        assert!(against(other, core::slice::from_ref(&past)).is_empty());
        assert!(against(invoice("1042", "500"), &[PastInvoice { kind, ..past }]).is_empty());
    }
}

#[test]
fn a_copy_is_held_once_its_original_is_paid() {
    let titled = |line| {
        let title = stamped().message.spans().nth(line).unwrap().cite();
        Invoice { kind: Some(Cited::new(Kind::Reminder, title)), ..invoice("1042", "500") }
    };
    let original = [paid("1042", "500", 0)];
    assert_eq!(against(titled(0), &original), [&DUPLICATE_INVOICE]);
    assert!(against(titled(1), &original).is_empty());
    let unpaid = PastInvoice { case: Some("earlier".into()), ..paid("1042", "500", 0) };
    assert!(against(titled(0), &[unpaid]).is_empty());
}

#[test]
fn an_unverified_account_under_another_supplier_is_held() {
    let showing = |account: &str| {
        let theirs = PastInvoice {
            case: Some("earlier-1".into()),
            supplier_id: Some("oak".into()),
            accounts: vec![account.parse().unwrap()],
            ..paid("1042", "500", 0)
        };
        let accounts = cited(account.parse().unwrap()).into_iter().collect();
        against(Invoice { accounts, ..invoice("1042", "500") }, &[theirs])
    };
    assert_eq!(showing(NEW_ACCOUNT), [&ACCOUNT_UNDER_SEVERAL_SUPPLIERS]);
    assert!(showing(BRINDLES_ACCOUNT).is_empty());
}

#[test]
fn an_amount_is_unusual_only_against_enough_of_its_own_currency() {
    let past = [paid("1", "400", 90), paid("2", "900", 60), paid("3", "650", 30)];
    assert_eq!(against(invoice("4", "4500.01"), &past), [&UNUSUAL_AMOUNT]);
    assert!(against(invoice("4", "4500"), &past).is_empty());
    assert!(against(invoice("4", "9000"), &past[1..]).is_empty());
    let in_yen = Invoice { currency: cited("JPY".into()), ..invoice("4", "90000") };
    assert!(against(in_yen, &past).is_empty());
}

#[test]
fn history_that_cannot_be_read_holds_the_invoice() {
    let down = token(|_| Err(ToolError::Unavailable("the store is busy".into())));
    let findings = finish(history::judge(&stamped(), &from_brindle(invoice("1", "5")), &down));
    assert!(findings.has(&HISTORY_UNAVAILABLE));
}

#[test]
fn net_and_tax_come_to_the_total() {
    let weight = |net: &str, tax: &str, total| {
        let (net, tax) = (cited(net.parse().unwrap()), cited(tax.parse().unwrap()));
        arithmetic(&Invoice { net, tax, ..invoice("1", total) }).map(|claim| claim.signal().weight)
    };
    assert_eq!(weight("100.00", "7.72", "107.70"), None);
    assert_eq!(weight("100", "20", "-120"), None);
    assert_eq!(weight("100", "20", "1120"), Some(Weight::Hold));
    assert_eq!(weight("100", "20", "70"), Some(Weight::Note));
}

fn claims(texts: &[(&'static Signal, &str)]) -> Vec<Claim> {
    texts.iter().map(|(signal, text)| Claim::new(signal, *text, Source::Message)).collect()
}

#[test]
fn high_names_the_deception_and_the_destination_in_any_order() {
    let mut claims = claims(&[
        (&YOUNG_IMITATION, "It is young."),
        (&NEW_SUPPLIER, "The sender is not on file."),
        (&LOOKALIKE_DOMAIN, "The mail imitates us."),
    ]);
    let verdict = fuse(&claims, &Invoice::default());
    assert_eq!(verdict.level, Level::High);
    assert_eq!(verdict.reason, "The mail imitates us; and the sender is not on file.");
    assert_eq!(verdict.next_step, LOOKALIKE_DOMAIN.next_step);
    claims.reverse();
    assert_eq!(fuse(&claims, &Invoice::default()), verdict);
}

#[test]
fn an_oddity_never_leads_a_lower_verdict() {
    let odd = [(&SIBLING_DOMAIN, "Odd."), (&SUPPLIER_MATCHED, "Brindle is on file.")];
    assert_eq!(
        fuse(&claims(&odd), &Invoice::default()).reason,
        "Brindle is on file. It shows no unverified account, and nothing suspicious was found."
    );
    assert_eq!(
        fuse(&claims(&[odd[0], (&DUPLICATE_INVOICE, "Paid.")]), &Invoice::default()).reason,
        "Paid."
    );
}

#[test]
fn nobody_is_told_to_sign_what_has_no_amount_or_no_number() {
    let matched = claims(&[(&SUPPLIER_MATCHED, "Brindle is on file.")]);
    for (kind, has_number, has_total, step) in [
        (Kind::Invoice, true, true, "Check the amount against the order, and sign."),
        (Kind::Invoice, false, true, "Look at the invoice, and enter its number."),
        (Kind::Invoice, true, false, "Look at the invoice, and enter its amount."),
        (Kind::Invoice, false, false, "Look at the invoice, and enter its number and its amount."),
        (Kind::Statement, false, true, "None."),
    ] {
        let invoice = Invoice {
            kind: Some(Cited::new(kind, Source::Message)),
            invoice_number: has_number.then(|| Cited::new("7".into(), Source::Message)),
            total: has_total.then(|| Cited::new(Decimal::TEN, Source::Message)),
            ..Invoice::default()
        };
        assert_eq!(fuse(&matched, &invoice).next_step, step);
    }
}
