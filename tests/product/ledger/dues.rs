//! Only what is owed reaches a run, in the amount and on the day that it is due.

use countersign_ledger::{
    cases::{Correctable, Decision},
    people::Role,
};

use super::{Office, REASON, refused, transfer};
use crate::support::{ON_FILE, invoice};

#[tokio::test]
async fn a_supplier_that_collects_is_not_paid_until_a_person_says_so() {
    let office = Office::open().await;
    let signed = office.bill("A-100", "1000.00").await;
    office.sign(&office.ada, &signed, "").await.unwrap();
    office.set_terms("payment_method", "Direct debit").await;
    refused(office.release(&[&signed]).await, "collected by direct debit");

    let case = office.bill("B-222", "900.00").await;
    assert_eq!(office.payable(&case).await, "collected 900.00");
    assert_eq!(office.line(&case).await["stage"], "closed");
    office.correct(&case, Correctable::State, "owed").await;
    assert_eq!(office.transfers(&office.pay(&case, "").await).await, [transfer("900.00", "B-222")]);
}

#[tokio::test]
async fn the_due_date_is_the_invoices_or_else_follows_from_the_suppliers_terms() {
    let office = Office::open().await;
    office.set_terms("terms_days", "45").await;
    let stated = office.bill("A-100", "1000.00").await;
    let silent = invoice("B-222", ON_FILE).without_due_date();
    let silent = office.receive_from_name(&silent).await;
    assert_eq!(office.line(&stated).await["payable"]["due_date"], "2026-04-15");
    assert_eq!(office.line(&silent).await["payable"]["due_date"], "2026-04-30");
    office.correct(&silent, Correctable::DueDate, "2026-05-04").await;
    assert_eq!(office.line(&silent).await["payable"]["due_date"], "2026-05-04");
}

#[tokio::test]
async fn a_cheque_settles_the_bill_and_only_another_approver_undoes_it() {
    let office = Office::open().await;
    let (case, clerk) =
        (office.bill("A-100", "1000.00").await, office.site.person("cy", Role::Reviewer).await);
    let seen = (&case).into();
    refused(clerk.decide_case(&seen, Decision::PaidOutside, "Cheque 41").await, "approver");
    office.ada.decide_case(&seen, Decision::PaidOutside, "Cheque 41").await.unwrap();
    refused(office.ada.decide_case(&seen, Decision::PaidOutside, "Cheque 41").await, "has changed");
    assert_eq!(office.payable(&case).await, "settled 0");

    let copy = office.bill_of("2026-03-20", "A-100", "1000.00").await;
    refused(office.sign(&office.ada, &copy, REASON).await, "as paid outside");

    refused(office.ada.reopen_case(&seen, "It bounced").await, "Another approver");
    office.ben.reopen_case(&seen, "It bounced").await.unwrap();
    assert_eq!(office.payable(&case).await, "owed 1000.00");
}
