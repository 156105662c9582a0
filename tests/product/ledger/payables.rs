//! Many cases can speak of one debt, and it is owed once.

use countersign_domain::id::CaseId;
use countersign_ledger::{cases::Correctable, payables::Payable};

use super::{Office, REASON, refused};
use crate::support::{Mail, NAME_LTD, NAME_SENDER, ON_FILE, invoice, mail};

pub(super) fn reminder(number: &str) -> Vec<u8> {
    let (lines, amount) = (["Payment reminder", "Our invoice is overdue."], "EUR 1,250.00");
    let facts = [format!("Invoice number: {number}"), format!("Amount due: {amount}")];
    let page = [&[NAME_LTD], &lines[..], &[&facts[0], &facts[1]]].concat();
    Mail::sent_by(NAME_SENDER).attach("reminder.pdf", super::reading::pdf(&page, "")).bytes()
}

/// For each payable under the number: the case that states it, its amount, and what is open.
async fn owed(office: &Office, number: &str) -> Vec<(CaseId, String)> {
    let mut reader = office.site.app.store.read().await.unwrap();
    let mut owed = Vec::new();
    for payable in Payable::numbered(&mut reader, &"V1".into(), number).await.unwrap() {
        let open = payable.open(&mut reader).await.unwrap();
        owed.push((payable.debt.case_id, format!("{open:.2} of {}", payable.debt.money)));
    }
    owed
}

fn one(case: &CaseId, standing: &str) -> [(CaseId, String); 1] {
    [(case.clone(), standing.to_owned())]
}

#[tokio::test]
async fn a_copy_and_a_reminder_make_no_second_payable_before_or_after_the_release() {
    let office = Office::open().await;
    let first = office.bill("A-100", "1250.00").await;
    office.bill("A-0100", "1250.00").await;
    office.receive(reminder("A-100")).await;
    assert_eq!(owed(&office, "A-100").await, one(&first, "1250.00 of EUR 1250.00"));

    office.pay(&first, "").await;
    office.bill("A/100", "1250.00").await;
    office.receive(reminder("A-0100")).await;
    assert_eq!(owed(&office, "A-100").await, one(&first, "0.00 of EUR 1250.00"));
}

#[tokio::test]
async fn a_return_undoes_the_allocation_and_the_debt_is_then_paid_once_more() {
    let office = Office::open().await;
    let (first, copy) = (office.bill("A-1", "1250.00").await, office.bill("A-01", "1250.00").await);
    let run = office.pay(&first, "").await;
    assert_eq!(office.open_holds(&copy).await, ["already_paid"]);

    office.take_back(&run, &first).await;
    assert_eq!(owed(&office, "A-1").await, one(&first, "1250.00 of EUR 1250.00"));
    assert_eq!(office.open_holds(&copy).await, ["duplicate_invoice"]);
    refused(office.release(&[&first]).await, "0 of the 1 signatures");

    assert_ne!(office.pay(&first, "").await.id, run.id);
    assert_eq!(owed(&office, "A-1").await, one(&first, "0.00 of EUR 1250.00"));
    refused(office.ada.report_returned(&run.id, &first, "Again").await, "no such payment");
    assert_eq!(office.open_holds(&copy).await, ["already_paid"]);
}

#[tokio::test]
async fn rejecting_the_first_copy_hands_the_payable_to_the_second() {
    let office = Office::open().await;
    let (first, copy) = (office.bill("A-1", "1250.00").await, office.bill("A-01", "1200.00").await);
    office.reject(&first).await;
    assert_eq!(owed(&office, "A-1").await, one(&copy, "1200.00 of EUR 1200.00"));

    office.ada.reopen_case(&(&first).into(), "A mistake").await.unwrap();
    assert_eq!(owed(&office, "A-1").await, one(&copy, "1200.00 of EUR 1200.00"));
    office.reject(&copy).await;
    assert_eq!(owed(&office, "A-1").await, one(&first, "1250.00 of EUR 1250.00"));
    office.reject(&first).await;
    assert_eq!(owed(&office, "A-1").await, []);
}

#[tokio::test]
async fn the_copy_that_is_signed_takes_the_payable_in_its_own_amount() {
    let office = Office::open().await;
    let (first, copy) = (office.bill("A-1", "100.00").await, office.bill("A-01", "9000.00").await);
    office.sign(&office.ada, &copy, REASON).await.unwrap();
    assert_eq!(owed(&office, "A-1").await, one(&copy, "9000.00 of EUR 9000.00"));

    office.pay(&first, REASON).await;
    assert_eq!(owed(&office, "A-1").await, one(&first, "0.00 of EUR 100.00"));
}

#[tokio::test]
async fn a_payable_follows_its_corrections() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1250.00").await;
    office.correct(&case, Correctable::Amount, "480.00").await;
    office.correct(&case, Correctable::InvoiceNumber, "K-555").await;
    assert_eq!(owed(&office, "A-100").await, []);
    assert_eq!(owed(&office, "K-555").await, one(&case, "480.00 of EUR 480.00"));
}

#[tokio::test]
async fn a_strangers_invoice_is_no_payable_until_someone_signs_it() {
    let office = Office::open().await;
    let case = office.receive(mail("someone@elsewhere.example", &invoice("A-100", ON_FILE))).await;
    assert_eq!(owed(&office, "A-100").await, []);
    office.sign(&office.ada, &case, REASON).await.unwrap();
    assert_eq!(owed(&office, "A-100").await, one(&case, "1250.00 of EUR 1250.00"));
}

#[tokio::test]
async fn a_file_that_our_people_hand_in_is_a_payable() {
    let office = Office::open().await;
    let case = office.receive(invoice("A-100", ON_FILE).pdf()).await;
    assert_eq!(owed(&office, "A-100").await, one(&case, "1250.00 of EUR 1250.00"));
}
