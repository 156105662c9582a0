//! An act is on the case as its page showed it, and the page shows all that was ever done.

use countersign_ledger::{cases::Correctable, people::Role};

use super::{Office, form::Form};
use crate::console::Visitor;

const REJECT: &str = "Reject";

#[tokio::test]
async fn release_is_refused_on_a_page_that_shows_another_amount() {
    let office = Office::open().await;
    let (case, other) = (office.bill("A-100", "1000.00").await, office.bill("B-7", "310.00").await);
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    for case in [&case, &other] {
        office.sign(&office.ada, case, "").await.unwrap();
    }
    let button = "Release the ticked invoices";
    let payments = Form::with_button(cy.get("/payments").await.says("1,000.00"), button);
    let own = Form::with_button(&cy.get(&format!("/cases/{case}")).await, "Release the payment");

    office.correct(&case, Correctable::Amount, "91000.00").await;
    office.sign(&office.ada, &case, "").await.unwrap();
    let ticked = [("rail", "pain001"), ("case", other.as_str()), ("case", case.as_str())];
    payments.is_stale(&mut cy, &ticked).await;
    own.is_stale(&mut cy, &ticked[..1]).await;
    assert!(office.released().await.is_empty());

    payments.act(&mut cy, &ticked[..2]).await;
    let payments = Form::with_button(cy.get("/payments").await.says("91,000.00"), button);
    for _double_click in 0..2 {
        payments.act(&mut cy, &[ticked[0], ticked[2]]).await;
    }
    assert_eq!(office.released().await, ["EUR 310.00", "EUR 91000.00"]);
}

#[tokio::test]
async fn an_old_tab_does_not_release_or_sign_a_payment_that_came_back() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1000.00").await;
    let (address, rail) = (format!("/cases/{case}"), [("rail", "pain001")]);
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    let sign = Form::with_button(&cy.get(&address).await, "Sign this payment");
    let release = Form::with_button(&sign.act(&mut cy, &[]).await, "Release the payment");
    office.take_back(&office.release(&[&case]).await.unwrap(), &case).await;

    sign.is_stale(&mut cy, &[]).await;
    office.sign(&office.ada, &case, "").await.unwrap();
    release.is_stale(&mut cy, &rail).await;
    assert_eq!(office.released().await, ["EUR 1000.00"]);
}

#[tokio::test]
async fn the_later_of_two_clicks_wipes_neither_a_reason_nor_a_signature() {
    let office = Office::open().await;
    let (case, other) = (office.bill("A-100", "1000.00").await, office.bill("B-7", "310.00").await);
    let mut rita = Visitor::person(&office.site, "rita", Role::Reviewer).await;
    let mut rob = Visitor::person(&office.site, "rob", Role::Reviewer).await;
    let close = [("reason", "Paid by card")];
    let correction = [("field", "amount"), ("value", "5"), ("reason", "Discount")];
    let (page, other_page) =
        (rob.get(&format!("/cases/{case}")).await, rob.get(&format!("/cases/{other}")).await);

    let fraud = [("reason", "It is a fraud")];
    Form::with_button(&page, REJECT).act(&mut rita, &fraud).await;
    office.sign(&office.ada, &other, "").await.unwrap();
    for page in [&page, &other_page] {
        Form::with_button(page, "Close").is_stale(&mut rob, &close).await;
        Form::with_button(page, "Record the correction").is_stale(&mut rob, &correction).await;
    }
    rob.get(&format!("/cases/{case}")).await.says("Rejected by rita").says("It is a fraud");
    assert_eq!(office.line(&other).await["stage"], "signed");
}

#[tokio::test]
async fn reopen_in_an_old_tab_undoes_neither_a_signature_nor_a_later_rejection() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1000.00").await;
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    office.reject(&case).await;
    let reopen = Form::with_button(&cy.get(&format!("/cases/{case}")).await, "Reopen");
    let reason = [("reason", "It is ours")];
    reopen.act(&mut cy, &reason).await;

    office.sign(&office.ada, &case, "").await.unwrap();
    reopen.is_stale(&mut cy, &reason).await;
    assert_eq!(office.line(&case).await["stage"], "signed");
    office.reject(&case).await;
    reopen.is_stale(&mut cy, &reason).await;
    assert_eq!(office.line(&case).await["stage"], "rejected");
}

#[tokio::test]
async fn the_page_tells_who_did_what_when_and_why() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1000.00").await;
    office.reject(&case).await;
    office.ben.reopen_case(&(&case).into(), "It is ours").await.unwrap();
    office.correct(&case, Correctable::Amount, "900.00").await;
    let run = office.pay(&case, "").await;
    office.take_back(&run, &case).await;

    let mut vic = Visitor::person(&office.site, "vic", Role::Viewer).await;
    let page = vic.get(&format!("/cases/{case}")).await;
    let history = page.lacks("not been released before").between("id=\"history\"", "</ol>");
    let told: Vec<_> = history
        .split("<li>")
        .skip(1)
        .map(|item| {
            item.split_once(" <time>").unwrap().0.replace("<bdi>", "").replace("</bdi>", "")
        })
        .collect();
    assert_eq!(
        told,
        [
            "It was handed in by the command line.",
            "It was checked, and rated “clear”.",
            "ada rejected it. “Not ours”",
            "ben opened it again. “It is ours”",
            "ada recorded that the amount is 900.00. “As the supplier says”",
            "ada signed for EUR 900.00.",
            &format!("ada released EUR 900.00 in run {}.", run.id),
            "ada reported that the payment was returned. “Account closed”",
            "ben confirmed that the payment was returned, which opened the case again. “Account closed”",
        ]
    );
}
