//! Credit notes come off the supplier's next payment, once.

use countersign_domain::id::CaseId;
use countersign_ledger::{
    Rail,
    cases::{Correctable, Correction, Decision},
    human::Release,
};

use super::{HISTORY, Office, refused, transfer};
use crate::support::{Invoice, NAME_LTD, ON_FILE, invoice, mail};

fn credit_note(number: &str, total: &str) -> Invoice {
    Invoice::of(NAME_LTD).credit_note().number(number).total(total)
}

impl Office {
    async fn credit(&self, number: &str, total: &str) -> CaseId {
        self.receive_from_name(&credit_note(number, total)).await
    }

    async fn pay_new(&self, number: &str, total: &str) -> Vec<(String, String)> {
        let case = self.bill(number, total).await;
        self.transfers(&self.pay(&case, "").await).await
    }
}

#[tokio::test]
async fn a_credit_comes_off_the_next_payment_and_is_named_in_it() {
    let office = Office::open().await;
    let credit = office.credit("CN-7", "250.00").await;
    assert_eq!(office.payable(&credit).await, "credit 250.00");
    refused(office.sign(&office.ada, &credit, "Pay it").await, "not read as an invoice");

    let paid = office.pay_new("A-100", "1000.00").await;
    assert_eq!(paid, [transfer("750.00", "A-100 less credit CN-7 250.00")]);
    assert_eq!(office.payable(&credit).await, "settled 0");
    assert_eq!(office.pay_new("B-222", "900.00").await, [transfer("900.00", "B-222")]);
}

#[tokio::test]
async fn a_credit_above_the_invoice_settles_it_and_leaves_the_rest() {
    let office = Office::open().await;
    let (credit, small) =
        (office.credit("CN-7", "500.00").await, office.bill("A-100", "200.00").await);
    assert_eq!(office.pay(&small, "").await.file_sha256, None);
    assert_eq!(office.payable(&small).await, "settled 0");
    assert_eq!(office.payable(&credit).await, "credit 300.00");
    let more = Correction::parse(Correctable::Amount, "5000.00").unwrap();
    refused(office.ada.correct(&(&credit).into(), more, "Misread").await, "has been settled");

    let paid = office.pay_new("B-222", "900.00").await;
    assert_eq!(paid, [transfer("600.00", "B-222 less credit CN-7 300.00")]);
}

#[tokio::test]
async fn a_returned_payment_gives_its_credit_back() {
    let office = Office::open().await;
    let (credit, case) =
        (office.credit("CN-7", "250.00").await, office.bill("A-100", "1000.00").await);
    let run = office.pay(&case, "").await;
    office.take_back(&run, &case).await;
    assert_eq!(office.payable(&credit).await, "credit 250.00");
    assert_eq!(office.payable(&case).await, "owed 1000.00");
}

#[tokio::test]
async fn a_copy_another_currency_a_closed_one_and_one_that_the_erp_took_stay_out() {
    let office = Office::open().await;
    office.credit("CN-7", "10.00").await;
    let copy = office.receive_from_name(&credit_note("CN-007", "10.00").date("2026-03-17")).await;
    office.correct(&copy, Correctable::State, "credit").await;
    office.receive_from_name(&credit_note("CN-8", "20.00").currency("USD")).await;
    let refunded = office.credit("CN-9", "40.00").await;
    office.ada.decide_case(&(&refunded).into(), Decision::NothingToPay, "Refunded").await.unwrap();
    office.credit("CN-10", "80.00").await;
    let taken = format!("{HISTORY}\nV1,{NAME_LTD},CN-10,2026-03-16,EUR,-80.00,paid\n");
    office.site.import_history(&taken).await;

    let paid = office.pay_new("A-100", "1000.00").await;
    assert_eq!(paid, [transfer("990.00", "A-100 less credit CN-7 10.00")]);
}

#[tokio::test]
async fn a_strangers_credit_note_waits_for_a_person() {
    let office = Office::open().await;
    let credit = office.receive(mail("someone@gmail.com", &credit_note("CN-7", "250.00"))).await;
    assert_eq!(office.line(&credit).await["stage"], "open");
    assert_eq!(office.pay_new("A-100", "1000.00").await, [transfer("1000.00", "A-100")]);

    office.correct(&credit, Correctable::State, "credit").await;
    let paid = office.pay_new("B-222", "900.00").await;
    assert_eq!(paid, [transfer("650.00", "B-222 less credit CN-7 250.00")]);
}

#[tokio::test]
async fn a_page_from_before_the_credit_releases_nothing() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1000.00").await;
    office.sign(&office.ada, &case, "").await.unwrap();
    let seen = (&office.site.review(&case).await).into();
    office.credit("CN-7", "250.00").await;
    refused(office.ada.release(&[seen], &Release::by(Rail::Pain001)).await, "changed");
}

#[tokio::test]
async fn a_credit_that_the_invoice_has_applied_is_not_taken_again() {
    let office = Office::open().await;
    let credit = office.credit("CN-7", "250.00").await;
    let applied = invoice("A-100", ON_FILE).total("1000.00").prepaid("250.00");
    let case = office.receive_from_name(&applied).await;
    assert_eq!(office.transfers(&office.pay(&case, "").await).await, [transfer("750.00", "A-100")]);
    assert_eq!(office.payable(&credit).await, "settled 0");
}

#[tokio::test]
async fn a_credit_can_be_left_for_a_later_payment() {
    let office = Office::open().await;
    let (credit, case) =
        (office.credit("CN-7", "250.00").await, office.bill("A-100", "1000.00").await);
    office.sign(&office.ada, &case, "").await.unwrap();
    let in_full = Release { leave_credits: true, ..Release::by(Rail::Pain001) };
    let run = office.ada.release(&[(&case).into()], &in_full).await.unwrap();
    assert_eq!(office.transfers(&run).await, [transfer("1000.00", "A-100")]);
    assert_eq!(office.payable(&credit).await, "credit 250.00");
}
