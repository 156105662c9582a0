//! Each hold needs an answer on the record, and an invoice without one takes one click.

use countersign_ledger::{cases::Correctable, people::Role};

use super::{HISTORY, Office, REASON, form::Form, refused};
use crate::{
    console::Visitor,
    support::{Mail, NAME_SENDER, NOT_ON_FILE, ON_FILE, invoice, mail},
};

#[tokio::test]
async fn a_clear_invoice_takes_one_click() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1250.00").await;
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    let page = cy.get(&format!("/cases/{case}")).await;
    assert!(!page.between("id=\"sign\"", "</form>").contains("required"));

    let sign = Form::with_button(page.lacks("id=\"holds\""), "Sign this payment");
    let release = Form::with_button(&sign.act(&mut cy, &[]).await, "Release the payment");
    release.act(&mut cy, &[("rail", "pain001")]).await;
    assert_eq!(office.released().await, ["EUR 1250.00"]);
}

#[tokio::test]
async fn a_duplicate_is_signed_only_with_an_answer_which_stays_on_its_page() {
    let office = Office::open().await;
    office.bill("RE-2026-001", "1250.00").await;
    let case = office.bill("RE-2026-1", "1250.00").await;
    assert_eq!(office.open_holds(&case).await, ["duplicate_invoice"]);
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    let form = Form::with_button(&cy.get(&format!("/cases/{case}")).await, "Sign this payment");

    for blank in ["", "  "] {
        let page = form.send(&mut cy, &[("answer", blank)]).await;
        assert_eq!(page.says("Give your reason").status, 409);
    }
    assert!(office.site.logged("case.signed").await.is_empty());
    refused(office.release(&[&case]).await, "Give your reason");

    form.act(&mut cy, &[("answer", "The first was withdrawn")]).await;
    office.release(&[&case]).await.unwrap();
    cy.get(&format!("/cases/{case}")).await.says("Answered by cy").says("The first was withdrawn");
}

#[tokio::test]
async fn a_number_that_was_paid_is_not_paid_again_in_another_spelling() {
    let office = Office::open().await;
    office.pay(&office.bill("RE-2026-001", "1250.00").await, "").await;
    for (number, total) in [("RE-2026-1", "1250.00"), ("re/2026/001", "99.00")] {
        let case = office.bill(number, total).await;
        refused(office.sign(&office.ada, &case, REASON).await, "RE-2026-001 was paid");
    }
}

#[tokio::test]
async fn two_signed_copies_are_paid_once_whether_in_one_run_or_two() {
    let office = Office::open().await;
    let (first, copy) = (office.bill("A-1", "1250.00").await, office.bill("A-01", "1250.00").await);
    for case in [&first, &copy] {
        office.sign(&office.ada, case, REASON).await.unwrap();
    }
    for run in [[&first, &copy], [&copy, &first], [&first, &first]] {
        refused(office.release(&run).await, "ticked twice, so nothing was released");
    }
    assert!(office.released().await.is_empty());

    office.release(&[&copy]).await.unwrap();
    refused(office.release(&[&first]).await, "A-01 was paid");
    assert_eq!(office.released().await, ["EUR 1250.00"]);
}

#[tokio::test]
async fn a_signed_invoice_that_the_history_then_shows_paid_is_refused() {
    for paid in ["V1,,A-100", ",Name Tools Ltd,a/0100", "ERP-9,NAME TOOLS LIMITED,A-100"] {
        let office = Office::open().await;
        let case = office.bill_of("2026-12-01", "A-100", "1250.00").await;
        office.sign(&office.ada, &case, "").await.unwrap();

        office.site.import_history(&format!("{HISTORY}\n{paid},2026-12-01,EUR,1250.00,paid")).await;
        assert_eq!(office.line(&case).await["stage"], "open", "{paid}");
        refused(office.release(&[&case]).await, "as paid: EUR 1250.00");
        refused(office.sign(&office.ben, &case, REASON).await, "as paid: EUR 1250.00");
    }
}

#[tokio::test]
async fn a_bill_that_the_erp_paid_under_another_supplier_is_held() {
    let office = Office::open().await;
    let rows = [
        (",Name Tools Ltd (EUR),A-100,2026-12-01,EUR,1250.00", "A-100", "1250.00", true),
        ("V9,,b/0270,2026-12-20,EUR,270.00", "B-270", "270.00", true),
        ("V2,,C-31,,EUR,31.00", "C-31", "31.00", true),
        ("V2,,D-44,2026-12-01,EUR,45.00", "D-44", "44.00", false),
        ("V2,,E-55,2026-06-01,EUR,55.00", "E-55", "55.00", false),
        ("V2,,F-66,2026-12-01,USD,66.00", "F-66", "66.00", false),
        ("V2,,G-78,2026-12-01,EUR,77.00", "G-77", "77.00", false),
    ];
    for (paid, number, total, is_held) in rows {
        office.site.import_history(&format!("{HISTORY}\n{paid},paid")).await;
        let case = office.bill_of("2026-12-01", number, total).await;
        let expected = Vec::from_iter(is_held.then_some("possible_duplicate"));
        assert_eq!(office.open_holds(&case).await, expected, "{paid}");
        let claims = office.site.review(&case).await.dossier.claims.clone();
        assert_eq!(claims.iter().any(|it| it.signal == "possible_duplicate"), is_held, "{paid}");
    }
}

#[tokio::test]
async fn a_signed_invoice_is_held_when_the_erp_then_shows_it_under_another_supplier() {
    let office = Office::open().await;
    let case = office.bill_of("2026-12-01", "A-100", "1250.00").await;
    office.sign(&office.ada, &case, "").await.unwrap();
    let paid = format!("{HISTORY}\n,Nane Tools,A-100,2026-12-01,EUR,1250.00,paid");
    office.site.import_history(&paid).await;
    refused(office.release(&[&case]).await, "Under “Nane Tools”");
}

#[tokio::test]
async fn a_copy_points_to_the_original_and_knows_that_it_is_signed() {
    let office = Office::open().await;
    let original = office.bill("A-100", "1250.00").await;
    office.sign(&office.ada, &original, "").await.unwrap();
    office.bill("A100", "1250.00").await;
    let copy = office.bill("a/100", "1250.00").await;
    let holds = office.site.review(&copy).await.assessment.holds;
    assert_eq!(Vec::from_iter(holds.iter().flat_map(|it| &it.other_case)), [&original]);

    office.sign(&office.ada, &copy, REASON).await.unwrap();
    assert!(office.site.review(&copy).await.is_copy_of_a_signed_case());
    assert!(!office.site.review(&original).await.is_copy_of_a_signed_case());
}

#[tokio::test]
async fn a_bill_that_the_erp_lists_as_unpaid_takes_a_reason_only_if_the_erp_had_it_first() {
    let office = Office::open().await;
    let case = office.bill_of("2026-12-01", "A-100", "1250.00").await;
    office.sign(&office.ada, &case, "").await.unwrap();
    let rows = "V1,,A-100,2026-12-01,EUR,1250.00,unpaid\nV1,,B-27,2026-12-02,EUR,270.00,unpaid";
    office.site.import_history(&format!("{HISTORY}\n{rows}")).await;
    office.release(&[&case]).await.unwrap();
    let other = office.bill_of("2026-12-02", "B-27", "270.00").await;
    refused(office.sign(&office.ada, &other, "").await, "in the ERP, not paid yet");
    office.pay(&other, "The ERP waits for this payment.").await;
    assert_eq!(office.released().await, ["EUR 1250.00", "EUR 270.00"]);
}

#[tokio::test]
async fn a_case_that_is_opened_again_is_held_if_its_replacement_was_paid_meanwhile() {
    for is_returned in [false, true] {
        let office = Office::open().await;
        let first = office.bill("A-100", "1250.00").await;
        if is_returned {
            office.take_back(&office.pay(&first, "").await, &first).await;
        } else {
            office.reject(&first).await;
        }
        office.pay(&office.bill("B-7", "1250.00").await, "It replaces A-100.").await;
        if !is_returned {
            office.ada.reopen_case(&(&first).into(), "They still ask for it").await.unwrap();
        }
        assert_eq!(office.line(&first).await["level"], "review", "returned: {is_returned}");
        assert_eq!(office.open_holds(&first).await, ["possible_duplicate"]);
    }
}

#[tokio::test]
async fn no_reason_answers_for_an_account_that_is_not_on_file() {
    let office = Office::open().await;
    let case = office.receive(mail(NAME_SENDER, &invoice("A-100", NOT_ON_FILE))).await;
    refused(office.answer(&office.ada, &case).await, "Giving a reason is not enough");
    refused(office.sign(&office.ada, &case, REASON).await, "not verified");
}

#[tokio::test]
async fn an_answer_does_not_outlive_a_correction() {
    let office = Office::open().await;
    office.bill("A-1", "1250.00").await;
    let copy = office.bill("A-01", "1250.00").await;
    office.answer(&office.ben, &copy).await.unwrap();
    assert!(office.open_holds(&copy).await.is_empty());

    office.correct(&copy, Correctable::PaymentReference, "Order 5").await;
    assert_eq!(office.open_holds(&copy).await, ["duplicate_invoice"]);
}

#[tokio::test]
async fn a_stranger_who_gives_the_suppliers_address_as_reply_to_is_left_out_of_the_batch() {
    let office = Office::open().await;
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    for (sender, header, number, total) in [
        ("name.tools@gmail.com", "Reply-To", "A-100", "11.00"),
        ("billing@elsewhere.example", "Reply-To", "B-7", "22.00"),
        ("name.tools@gmail.com", "Sender", "C-55", "33.00"),
    ] {
        let bill = invoice(number, ON_FILE).total(total);
        let original = Mail::sent_by(sender).header(header, NAME_SENDER).invoice(&bill).bytes();
        let case = office.receive(original).await;

        cy.get("/batch").await.lacks("name=\"terms\"");
        let terms = format!("{case} {}", office.site.assent(&case, "").await.digest);
        assert_eq!(cy.post("/batch", &[("terms", &terms)]).await.status, 409, "{number}");
    }
    let honest = office.bill("D-2026", "44.00").await;
    assert!(cy.get("/batch").await.field("terms").starts_with(honest.as_str()));
}
