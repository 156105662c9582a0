//! Only what is owed reaches a run, in the amount and on the day that it is due.

use countersign_ledger::{
    Rail,
    cases::{Correctable, Decision},
    human::Release,
    people::Role,
};

use jiff::ToSpan;

use super::{Office, REASON, refused, rule, transfer};
use crate::{
    console::Visitor,
    support::{ON_FILE, invoice},
};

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

#[tokio::test]
async fn a_receipt_is_not_paid_and_holds_the_invoice_that_it_is_for() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1250.00").await;
    office.sign(&office.ada, &case, "").await.unwrap();
    let receipt = invoice("A-100", ON_FILE)
        .without_due_date()
        .remark("Paid in full by Visa card. Thank you.");
    let receipt = office.receive_from_name(&receipt).await;
    assert_eq!(office.payable(&receipt).await, "settled 0");
    assert_eq!(office.line(&case).await["stage"], "open");
    refused(office.release(&[&case]).await, "says that this invoice is paid");
}

#[tokio::test]
async fn instalments_are_paid_one_at_a_time_and_policy_sees_the_whole() {
    let office = Office::open().await;
    office.enforce(&rule("Large", "amount > 1000", "signatures = 2")).await;
    let plan = "Payable in two instalments: EUR 750.00 by 30/04/2026 and EUR 500.00 by 31/05/2026.";
    let case =
        office.receive_from_name(&invoice("A-100", ON_FILE).without_due_date().remark(plan)).await;
    let pay = async || {
        office.sign(&office.ada, &case, "").await.unwrap();
        refused(office.release(&[&case]).await, "1 of the 2 signatures");
        office.sign(&office.ben, &case, "").await.unwrap();
        office.release(&[&case]).await.unwrap()
    };

    let first = pay().await;
    assert_eq!(office.transfers(&first).await, [transfer("750.00", "A-100")]);
    refused(office.release(&[&case]).await, "0 of the 2 signatures");
    assert_eq!(office.payable(&case).await, "owed 500.00");
    assert_eq!(office.line(&case).await["payable"]["due_date"], "2026-05-31");
    let copy = office.bill_of("2026-03-20", "A-100", "1250.00").await;
    assert_eq!(office.open_holds(&copy).await, ["already_paid"]);

    assert_eq!(office.transfers(&pay().await).await, [transfer("500.00", "A-100")]);
    assert_eq!(office.payable(&case).await, "settled 0");
    let request = office.ada.report_returned(&first.id, &case, "Sent back").await.unwrap();
    office.ben.second_request(&request.unwrap().id).await.unwrap();
    assert_eq!(office.payable(&case).await, "owed 750.00");
}

#[tokio::test]
async fn a_discount_comes_off_only_if_it_is_asked_for_and_the_run_leaves_in_time() {
    let office = Office::open().await;
    let today = office.site.app.store.clock().today();
    let rows = [
        ("A-100", "1000.00", true, None, transfer("980.00", "A-100 less discount 20.00")),
        ("B-222", "2000.00", false, None, transfer("2000.00", "B-222")),
        ("C-3303", "3000.00", true, Some(today + 11.days()), transfer("3000.00", "C-3303")),
    ];
    for (number, total, take_discounts, execution_date, paid) in rows {
        let bill = invoice(number, ON_FILE).total(total).date(&today.to_string());
        let case = office.receive_from_name(&bill.remark("Terms: 2/10 net 30")).await;
        office.sign(&office.ada, &case, "").await.unwrap();
        let release = Release { take_discounts, execution_date, ..Release::by(Rail::Pain001) };
        let run = office.ada.release(&[(&case).into()], &release).await.unwrap();
        assert_eq!(office.transfers(&run).await, [paid]);
        assert_eq!(office.payable(&case).await, "settled 0");
    }
}

#[tokio::test]
async fn payments_proposes_what_is_due_with_the_total_that_would_leave() {
    let office = Office::open().await;
    office.receive_from_name(&invoice("CN-7", ON_FILE).credit_note().total("50.00")).await;
    let (soon, later) = (
        office.bill("A-100", "1000.00").await,
        office.bill_of("2026-04-20", "B-222", "300.00").await,
    );
    for case in [&soon, &later] {
        office.sign(&office.ada, case, "").await.unwrap();
    }
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    let page = cy.get("/payments?due_by=2026-04-30").await;
    page.says("1 invoice ticked: 1,000.00 less 50.00").says("950.00").says("credit CN-7");
    page.says(&format!("value=\"{soon}\" checked")).lacks(&format!("value=\"{later}\" checked"));
    cy.get("/payments?due_by=2026-05-20").await.says("2 invoices ticked").says("1,250.00");

    let listed = [&soon, &later].map(|case| format!("{case} state"));
    let form =
        [("seen", listed[0].as_str()), ("seen", &listed[1]), ("case", &later), ("rail", "pain001")];
    cy.post("/payments/preview", &form).await.says("1 invoice ticked: 300.00 less 50.00");
    assert!(office.released().await.is_empty());
}

#[tokio::test]
async fn part_payments_by_transfer_and_by_cheque_leave_the_rest_open() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1500.00").await;
    office.correct(&case, Correctable::PayNext, "1000.00").await;
    assert_eq!(
        office.transfers(&office.pay(&case, "").await).await,
        [transfer("1000.00", "A-100")]
    );
    assert_eq!(office.payable(&case).await, "owed 500.00");

    let seen = (&case).into();
    refused(
        office.ada.record_paid_outside(&seen, Some(501.into()), "Cheque 41").await,
        "Only 500.00",
    );
    office.ada.record_paid_outside(&seen, Some(200.into()), "Cheque 41").await.unwrap();
    assert_eq!(office.payable(&case).await, "owed 300.00");
    office.ben.reopen_case(&seen, "It bounced").await.unwrap();
    assert_eq!(office.payable(&case).await, "owed 500.00");

    let credit =
        office.receive_from_name(&invoice("CN-7", ON_FILE).credit_note().total("50.00")).await;
    office.ada.record_paid_outside(&seen, Some(450.into()), "Cheque 42").await.unwrap();
    assert_eq!([office.payable(&case).await, office.payable(&credit).await], ["settled 0"; 2]);
}
