//! A corrected case is assessed anew, and its new values are the ones that count.

use countersign_domain::signal::Level;
use countersign_ledger::{cases::Correctable, people::Role};

use super::{Office, REASON, form::Form, refused};
use crate::{
    console::Visitor,
    support::{Invoice, NAME_SENDER, NOT_ON_FILE, ON_FILE, invoice, mail},
};

#[tokio::test]
async fn a_number_corrected_to_that_of_a_paid_invoice_is_not_paid() {
    let office = Office::open().await;
    let (paid, other) = (office.bill("A-100", "1250.00").await, office.bill("B-7", "310.00").await);
    office.pay(&paid, "").await;
    office.sign(&office.ada, &other, "").await.unwrap();

    office.correct(&other, Correctable::InvoiceNumber, "a/0100").await;
    assert_eq!(office.line(&other).await["level"], "review");
    assert_eq!(office.open_holds(&other).await, ["already_paid"]);
    refused(office.sign(&office.ada, &other, REASON).await, "Invoice A-100 was paid");
    refused(office.release(&[&other]).await, "Invoice A-100 was paid");
    assert_eq!(office.released().await, ["EUR 1250.00"]);
}

#[tokio::test]
async fn a_document_paid_under_a_corrected_number_is_not_paid_when_it_comes_again() {
    let office = Office::open().await;
    let first = office.bill("A-100", "1250.00").await;
    office.correct(&first, Correctable::InvoiceNumber, "K-555").await;
    office.pay(&first, "").await;

    let again = invoice("A-100", ON_FILE).total("1250.00");
    let again = office.receive(mail("billing@elsewhere.example", &again)).await;
    assert!(office.open_holds(&again).await.contains(&"already_paid".into()));
    refused(office.sign(&office.ada, &again, REASON).await, "was paid");
}

#[tokio::test]
async fn a_paid_number_corrected_to_another_is_still_held() {
    let office = Office::open().await;
    office.pay(&office.bill("A-100", "1250.00").await, "").await;
    let again = office.bill("A-100", "1290.00").await;

    office.correct(&again, Correctable::InvoiceNumber, "Z-9").await;
    assert_eq!(office.open_holds(&again).await, ["duplicate_invoice"]);
    refused(office.sign(&office.ada, &again, "").await, "Give your reason");
}

#[tokio::test]
async fn an_amount_corrected_to_that_of_a_paid_invoice_is_held_whichever_came_first() {
    for is_earlier in [false, true] {
        let office = Office::open().await;
        let mut cases = [office.bill("A-100", "1250.00").await, office.bill("B-7", "310.00").await];
        let mut amounts = ["1250.00", "310.00"];
        if is_earlier {
            cases.reverse();
            amounts.reverse();
        }
        let [paid, corrected] = &cases;
        office.pay(paid, "").await;

        office.correct(corrected, Correctable::Amount, amounts[0]).await;
        assert_eq!(office.open_holds(corrected).await, ["possible_duplicate"]);
        refused(office.sign(&office.ada, corrected, "").await, "Give your reason");
    }
}

#[tokio::test]
async fn a_supplier_corrected_to_one_that_was_paid_this_number_is_not_paid() {
    let office = Office::open().await;
    office.pay(&office.bill("A-100", "1250.00").await, "").await;
    let theirs = Invoice::of("Tern Studio").number("A-100");
    let case = office.receive(mail("ar@tern.example", &theirs)).await;
    assert_eq!(office.site.review(&case).await.assessment.level, Level::Clear);

    office.correct(&case, Correctable::Supplier, "V1").await;
    assert_eq!(office.open_holds(&case).await, ["already_paid"]);
    refused(office.sign(&office.ada, &case, REASON).await, "Invoice A-100 was paid");
}

#[tokio::test]
async fn a_supplier_corrected_to_one_without_the_account_shown_is_not_paid() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1250.00").await;
    office.correct(&case, Correctable::Supplier, "V2").await;
    assert_eq!(office.open_holds(&case).await, ["account_changed"]);
    refused(office.sign(&office.ada, &case, REASON).await, "not verified");
}

#[tokio::test]
async fn a_reminder_corrected_to_an_invoice_is_not_paid_after_its_invoice() {
    let office = Office::open().await;
    office.pay(&office.bill("A-100", "1250.00").await, "").await;
    let case = office.receive(super::payables::reminder("A-100")).await;
    office.correct(&case, Correctable::IsInvoice, "").await;
    assert_eq!(office.open_holds(&case).await, ["already_paid"]);
}

#[tokio::test]
async fn later_copies_are_compared_with_the_corrected_values() {
    let office = Office::open().await;
    let first = office.bill("A-100", "1250.00").await;
    office.correct(&first, Correctable::InvoiceNumber, "K-555").await;
    office.correct(&first, Correctable::Amount, "480.00").await;

    for (number, total, holds) in [
        ("K-555", "75.00", &["duplicate_invoice"][..]),
        ("Z-9", "480.00", &["possible_duplicate"]),
        ("A-100", "33.00", &[]),
    ] {
        assert_eq!(office.open_holds(&office.bill(number, total).await).await, holds, "{number}");
    }
}

#[tokio::test]
async fn a_correction_voids_the_signature_of_a_later_case_that_it_makes_a_copy() {
    let office = Office::open().await;
    let (first, later) =
        (office.bill("A-100", "1250.00").await, office.bill("B-7", "310.00").await);
    office.sign(&office.ada, &later, "").await.unwrap();

    office.correct(&first, Correctable::InvoiceNumber, "B-7").await;
    assert_eq!(office.line(&later).await["stage"], "open");
    assert_eq!(office.open_holds(&later).await, ["duplicate_invoice"]);
}

#[tokio::test]
async fn a_corrected_case_is_left_out_of_the_batch() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1250.00").await;
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    let offered = cy.get("/batch").await.field("terms");

    office.correct(&case, Correctable::Amount, "1200.00").await;
    cy.get("/batch").await.says("It was corrected").lacks("name=\"terms\"");
    assert_eq!(cy.post("/batch", &[("terms", &offered)]).await.says("has changed").status, 409);
    let current = format!("{case} {}", office.site.assent(&case, "").await.digest);
    assert_eq!(cy.post("/batch", &[("terms", &current)]).await.says("was corrected").status, 409);
}

#[tokio::test]
async fn an_ambiguous_or_impossible_amount_is_refused_beside_its_field() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1250.00").await;
    let mut rita = Visitor::person(&office.site, "rita", Role::Reviewer).await;
    let page = rita.get(&format!("/cases/{case}")).await;
    let form = Form::with_button(&page, "Record the correction");

    for (value, why) in [
        ("1.250", "Write it as 1250.00 or as 1.25."),
        ("91,000", "Write it as 91000.00 or as 91.00."),
        ("-5", "above zero"),
        ("0", "above zero"),
        ("12345678901234567890123", "too large"),
        ("1250.125", "more decimals"),
        ("1e3", "in digits"),
    ] {
        let typed = [("field", "amount"), ("value", value), ("reason", "Agreed by phone")];
        let page = form.send(&mut rita, &typed).await;
        assert_eq!(page.status, 400, "{value}");
        let field = page.between(&format!("name=\"value\" value=\"{value}\""), "</label>");
        assert!(field.contains("aria-invalid") && field.contains(why), "{value}: {field}");
        page.says("value=\"Agreed by phone\"").says("<option value=\"amount\" selected>");
    }
    assert!(office.site.logged("case.corrected").await.is_empty());

    let typed = [("field", "amount"), ("value", "5.831,00"), ("reason", "Agreed by phone")];
    form.act(&mut rita, &typed).await.says("<ins>5,831.00</ins>");
    let file = office.bank_file(&office.pay(&case, "").await).await;
    assert!(file.contains("Ccy=\"EUR\">5831.00<"), "{file}");
}

#[tokio::test]
async fn a_currency_that_cannot_hold_the_amount_stops_the_payment_until_that_is_corrected() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1250.50").await;
    office.correct(&case, Correctable::Currency, "jpy").await;
    refused(office.sign(&office.ada, &case, REASON).await, "more decimals");

    office.correct(&case, Correctable::Currency, "eur").await;
    office.pay(&case, "").await;
    assert_eq!(office.released().await, ["EUR 1250.50"]);
}

#[tokio::test]
async fn only_a_verified_account_can_be_chosen() {
    let office = Office::open().await;
    let case = office.receive(mail(NAME_SENDER, &invoice("A-100", NOT_ON_FILE))).await;
    let mut rita = Visitor::person(&office.site, "rita", Role::Reviewer).await;
    let typed = [("field", "account"), ("value", NOT_ON_FILE), ("reason", "They say so")];
    assert_eq!(rita.post(&format!("/cases/{case}/correct"), &typed).await.status, 409);

    office.correct(&case, Correctable::Account, ON_FILE).await;
    let file = office.bank_file(&office.pay(&case, "").await).await;
    assert!(file.contains(ON_FILE) && !file.contains(NOT_ON_FILE), "{file}");
}
