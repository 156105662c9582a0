//! What waits for a second act lapses when the facts that it rested on change.

use countersign_ledger::people::Role;

use super::{Office, form::Form, refused, rule};
use crate::{
    console::Visitor,
    support::{NAME_PHONE, NAME_SENDER, NOT_ON_FILE, confirmed_on, invoice, mail},
};

#[tokio::test]
async fn an_answer_lapses_with_its_login_until_the_payment_is_released() {
    let office = Office::open().await;
    office.bill("A-1", "1250.00").await;
    let copy = office.bill("A-01", "1250.00").await;
    office.answer(&office.site.person("rita", Role::Reviewer).await, &copy).await.unwrap();
    office.sign(&office.ada, &copy, "").await.unwrap();

    office.disable("rita").await;
    assert_eq!(office.line(&copy).await["stage"], "open");
    refused(office.release(&[&copy]).await, "Give your reason");

    office.answer(&office.ben, &copy).await.unwrap();
    office.release(&[&copy]).await.unwrap();
    office.disable("ben").await;
    assert!(office.open_holds(&copy).await.is_empty());
}

#[tokio::test]
async fn a_call_lapses_with_its_login_and_the_page_says_so() {
    let office = Office::open().await;
    let case = office.receive(mail(NAME_SENDER, &invoice("A-100", NOT_ON_FILE))).await;
    let address = format!("/cases/{case}");
    let mut rita = Visitor::person(&office.site, "rita", Role::Reviewer).await;
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    let call = [("number", NAME_PHONE), ("answered_by", "Jo"), ("outcome", "confirmed")];
    Form::with_button(&rita.get(&address).await, "Record the call").act(&mut rita, &call).await;
    let approve = Form::with_button(&cy.get(&address).await, "Approve the change");

    office.disable("rita").await;
    assert_eq!(approve.send(&mut cy, &[]).await.status, 409);
    let review = office.site.review(&case).await;
    assert!(office.ben.second_change(&review.changes[0].id, None).await.is_err());
    assert!(office.site.review(&case).await.account.is_none());
    for page in [address.as_str(), "/callbacks"] {
        cy.get(page).await.says("This call has lapsed").lacks("Approve the change");
    }

    let change = office.ben.call_back_case(&(&case).into(), &confirmed_on(NAME_PHONE)).await;
    assert_eq!(change.unwrap().id, review.changes[0].id);
    Form::with_button(&cy.get(&address).await, "Approve the change").act(&mut cy, &[]).await;
    assert!(office.bank_file(&office.pay(&case, "").await).await.contains(NOT_ON_FILE));
}

#[tokio::test]
async fn a_request_for_a_policy_shows_the_difference_and_lapses_when_another_is_switched_on() {
    let office = Office::open().await;
    let (kept, dropped) =
        (rule("Kept", "amount > 9000", "hold = true"), rule("Pair", "true", "signatures = 2"));
    office.enforce(&format!("{kept}{dropped}")).await;
    let mut dee = Visitor::person(&office.site, "dee", Role::Administrator).await;
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    let looser = format!("{kept}{}", rule("Trio", "amount > 5000", "signatures = 3"));
    let draft = dee.act("/policy", &[("source", &looser)]).await;
    Form::with_button(&draft, "Switch on").act(&mut dee, &[]).await;

    let page = cy.get("/people").await;
    let taken_away = page.lacks("Kept").between("takes away these rules of version 1", "It adds");
    assert!(taken_away.contains("Pair") && !taken_away.contains("Trio"), "{taken_away}");
    assert!(page.between("It adds these rules", "Logins").contains("Trio"));
    let second = Form::with_button(&page, "Approve");

    office
        .enforce(&format!("{kept}{dropped}{}", rule("New", "amount > 1000", "hold = true")))
        .await;
    assert_eq!(second.send(&mut cy, &[]).await.says("This request has lapsed").status, 409);
    let page = cy.get("/people").await;
    page.says("Policy version 3 has been switched on since").lacks(">Approve</button>");
    cy.get("/policy").await.says("In force: version 3");
    let case = office.bill("A-100", "1250.00").await;
    refused(office.sign(&office.ada, &case, "").await, "The rule \"New\" holds");
}

#[tokio::test]
async fn a_report_of_a_return_lapses_with_its_login() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1250.00").await;
    let run = office.pay(&case, "").await;
    let request = office.ben.report_returned(&run.id, &case, "Account closed").await.unwrap();

    office.disable("ben").await;
    refused(office.ada.second_request(&request.unwrap().id).await, "has lapsed");
    assert_eq!(office.line(&case).await["stage"], "released");
}
