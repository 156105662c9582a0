//! A supplier cancels, replaces or credits a bill, and what is paid still comes to what is owed.

use countersign_ledger::cases::{Correctable, Decision};

use super::{Office, REASON, refused};
use crate::support::{Invoice, Mail, NAME_LTD, NAME_SENDER, ON_FILE, invoice, mail};

#[tokio::test]
async fn a_mail_that_cancels_what_is_paid_or_only_in_the_erp_is_held_itself() {
    let office = Office::open().await;
    let history = "vendor_id,invoice_number,issue_date,currency,total,status
V1,EP-410,2026-01-12,EUR,61.00,paid
V1,EU-520,2026-02-16,EUR,82.00,unpaid";
    office.site.import_history(history).await;
    office.pay(&office.bill("PD-630", "93.00").await, "").await;
    let open = office.signed("OP-740", "104.00").await;
    let cancel = async |number: &str| {
        let letter = Mail::sent_by(NAME_SENDER).body(&format!("Invoice {number} is cancelled."));
        office.receive(letter.bytes()).await
    };
    for (number, signal, fate) in [
        ("PD-630", "paid_bill_cancelled", "but we paid EUR 93.00 on"),
        ("EP-410", "paid_bill_cancelled", "shows it as paid."),
        ("EU-520", "booked_bill_cancelled", "shows it as still to be paid."),
    ] {
        let letter = cancel(number).await;
        assert_eq!(office.open_holds(&letter).await, [signal]);
        let line = office.line(&letter).await;
        assert!(line["reason"].as_str().unwrap().contains(fate), "{line}");
        assert_eq!(line["stage"], "open");
        office.ada.decide_case(&(&letter).into(), Decision::NothingToPay, REASON).await.unwrap();
        assert_eq!(office.line(&letter).await["stage"], "closed");
    }
    for number in ["no. 740", "XX-850"] {
        assert_eq!(office.line(&cancel(number).await).await["stage"], "closed", "{number}");
    }
    assert_eq!(office.open_holds(&open).await, ["overtaken"]);
}

#[tokio::test]
async fn what_may_replace_a_paid_invoice_is_held_until_its_cancellation_is_dealt_with() {
    let office = Office::open().await;
    office.pay(&office.bill("A-201", "1190.00").await, "").await;
    let ahead = office.signed("KL-5526", "1130.50").await;
    let letter = |from| Mail::sent_by(from).body("Invoice A-201 is cancelled.").bytes();
    office.receive(letter("someone@gmail.com")).await;
    assert_eq!(office.line(&ahead).await["stage"], "signed");

    let letter = office.receive(letter(NAME_SENDER)).await;
    assert_eq!(office.line(&ahead).await["stage"], "open");
    refused(office.release(&[&ahead]).await, "This may replace invoice A-201");
    let after = office.bill("ZM-9917", "1100.00").await;
    assert_eq!(office.open_holds(&after).await, ["replaces_paid_bill"]);

    office.ada.decide_case(&(&letter).into(), Decision::NothingToPay, "Refunded").await.unwrap();
    assert_eq!(office.line(&ahead).await["stage"], "signed");
    assert_eq!(office.line(&after).await["level"], "clear");
}

#[tokio::test]
async fn a_replacement_says_that_the_first_invoice_is_paid() {
    let office = Office::open().await;
    office.pay(&office.bill("C-212", "1666.00").await, "").await;
    let successor =
        invoice("C-316", ON_FILE).total("1547.00").remark("This replaces invoice C-212.");
    let successor = office.receive_from_name(&successor).await;
    assert_eq!(office.open_holds(&successor).await, ["replaces_paid_bill", "reissued_invoice"]);
    let reason = office.line(&successor).await["reason"].to_string();
    assert!(reason.contains("This replaces invoice C-212, but we paid EUR 1666.00 on"), "{reason}");
}

#[tokio::test]
async fn the_credit_for_an_invoice_that_is_never_paid_comes_off_no_other() {
    for (fate, transferred, stage) in [
        ("closed", "1071.00", "open"),
        ("rejected", "1071.00", "open"),
        ("cancelled", "1071.00", "open"),
        ("paid", "119.00", "closed"),
        ("open", "119.00", "closed"),
    ] {
        let office = Office::open().await;
        let first = office.bill("D-207", "952.00").await;
        if fate == "paid" {
            office.pay(&first, "").await;
        }
        let credit = Invoice::of(NAME_LTD).credit_note().number("DC-24").total("952.00");
        let credit = office.receive_from_name(&credit.remark("Credit for invoice D-207")).await;
        match fate {
            "closed" => {
                office
                    .ada
                    .decide_case(&(&first).into(), Decision::NothingToPay, REASON)
                    .await
                    .unwrap();
            }
            "rejected" => office.reject(&first).await,
            "cancelled" => {
                let letter = Mail::sent_by(NAME_SENDER).body("Invoice D-207 is cancelled.");
                office.receive(letter.bytes()).await;
            }
            _ => {}
        }
        assert_eq!(office.line(&credit).await["stage"], stage, "{fate}");
        let expected = Vec::from_iter((stage == "open").then_some("credit_for_unpaid_bill"));
        assert_eq!(office.open_holds(&credit).await, expected, "{fate}");
        let run = office.pay(&office.bill("XY-8822", "1071.00").await, "").await;
        assert_eq!(office.transfers(&run).await[0].0, transferred, "{fate}");
    }
}

#[tokio::test]
async fn a_credits_covering_mail_can_say_what_it_is_for_or_that_it_is_refunded() {
    for (words, transferred) in [
        ("Here is the credit note for invoice D-207.", "1071.00"),
        ("We have refunded EUR 952.00 to your bank account today.", "1071.00"),
        ("Here is our credit note.", "119.00"),
    ] {
        let office = Office::open().await;
        office.reject(&office.bill("D-207", "952.00").await).await;
        let credit = Invoice::of(NAME_LTD).credit_note().number("DC-24").total("952.00").pdf();
        office
            .receive(Mail::sent_by(NAME_SENDER).body(words).attach("note.pdf", credit).bytes())
            .await;
        let run = office.pay(&office.bill("XY-8822", "1071.00").await, "").await;
        assert_eq!(office.transfers(&run).await[0].0, transferred, "{words}");
    }
}

#[tokio::test]
async fn an_invoice_is_held_once_its_only_credit_is_closed() {
    let office = Office::open().await;
    let credited = office.signed("D-207", "952.00").await;
    let note = || Invoice::of(NAME_LTD).credit_note().number("DC-24").total("952.00");
    let credit = office.receive_from_name(&note().remark("Credit for invoice D-207")).await;
    let copy = office.receive_from_name(&note().remark("Again: credit for invoice D-207")).await;
    for (closed, stage) in [(copy, "signed"), (credit, "open")] {
        office.ada.decide_case(&(&closed).into(), Decision::NothingToPay, REASON).await.unwrap();
        assert_eq!(office.line(&credited).await["stage"], stage);
    }
    refused(office.release(&[&credited]).await, "that credit note was closed");
}

#[tokio::test]
async fn accepting_a_credit_does_not_cover_what_later_becomes_of_its_invoice() {
    let office = Office::open().await;
    let credited = office.bill("D-207", "952.00").await;
    let note = Invoice::of(NAME_LTD).credit_note().number("DC-24").total("952.00");
    let note = note.remark("Credit for invoice D-207");
    let credit = office.receive(mail("someone@gmail.com", &note)).await;
    office.correct(&credit, Correctable::State, "credit").await;
    assert_eq!(office.line(&credit).await["stage"], "closed");

    office.reject(&credited).await;
    let run = office.pay(&office.bill("XY-8822", "1071.00").await, "").await;
    assert_eq!(office.transfers(&run).await[0].0, "1071.00");

    office.answer(&office.ada, &credit).await.unwrap();
    let run = office.pay(&office.bill("ZW-5150", "1200.00").await, "").await;
    assert_eq!(office.transfers(&run).await[0].0, "248.00");
}
