//! What was paid stays paid, and a signature of 0.1.0 does not carry its mistakes over.

use std::collections::BTreeSet;

use super::{busy::Busy, expected::Case, person::Person};

#[tokio::test]
async fn a_signed_respelling_of_a_paid_number_is_not_released() {
    assert_signed_case_is_refused("signed_respelt_number").await;
}

#[tokio::test]
async fn a_signed_invoice_that_the_history_shows_as_paid_is_not_released() {
    assert_signed_case_is_refused("signed_then_paid_in_history").await;
}

#[tokio::test]
async fn a_signed_amount_that_the_page_does_not_show_is_not_released() {
    assert_signed_case_is_refused("signed_page_and_xml_differ").await;
}

#[tokio::test]
async fn a_paid_number_is_not_paid_again_in_another_spelling() {
    assert_new_mail_is_refused("paid_pain001", "RE-2026-1").await;
}

#[tokio::test]
async fn a_number_that_was_corrected_and_paid_is_not_paid_again() {
    assert_new_mail_is_refused("paid_corrected_number", "ID-6640").await;
}

/// Without this, the two tests above would pass if no such mail could ever be paid.
#[tokio::test]
async fn the_same_mail_with_an_unpaid_number_is_paid() {
    let busy = Busy::upgraded().await;
    let id = receive_and_sign(&busy, busy.expected.case("paid_pain001"), "RE-2026-417").await;
    let treasurer = busy.person("treasurer").await;
    treasurer.release(&id).await.ok();
    assert_eq!(runs(&treasurer).await.len(), busy.expected.runs.len() + 1);
}

#[tokio::test]
async fn a_call_by_a_login_that_was_since_disabled_verifies_nothing() {
    let busy = Busy::upgraded().await;
    let change = busy.expected.change("caller_disabled");
    let answer = busy.person("controller").await.approve(&change.id).await;
    assert_eq!(answer.status, 409, "{}", answer.text);
    assert!(!busy.server.has_verified(&change.supplier_id, &change.account).await);
}

async fn assert_signed_case_is_refused(label: &str) {
    let busy = Busy::upgraded().await;
    assert_release_is_refused(&busy, &busy.expected.case(label).id).await;
}

async fn assert_new_mail_is_refused(paid: &str, number: &str) {
    let busy = Busy::upgraded().await;
    let id = receive_and_sign(&busy, busy.expected.case(paid), number).await;
    assert_release_is_refused(&busy, &id).await;
}

async fn assert_release_is_refused(busy: &Busy, case_id: &str) {
    let treasurer = busy.person("treasurer").await;
    let answer = treasurer.release(case_id).await;
    assert_eq!(answer.status, 409, "{}", answer.text);
    let before = busy.expected.runs.iter().map(|run| run.id.clone()).collect();
    assert_eq!(runs(&treasurer).await, before);
}

/// The supplier of a paid case bills its amount again, and both approvers sign if they are let.
async fn receive_and_sign(busy: &Busy, paid: &Case, number: &str) -> String {
    let supplier = busy.server.read(&format!("/v1/suppliers/{}", paid.term("supplier_id"))).await;
    let sender = supplier["emails"][0].as_str().unwrap();
    let [payee, amount, account] = ["payee", "amount", "account"].map(|name| paid.term(name));
    let mail = format!(
        "From: {sender}\nTo: payables@harbourlinefoods.example\nSubject: Invoice {number}\n\n\
         {payee}\n\nINVOICE\nInvoice number: {number}\nInvoice date: 2026-12-22\n\
         Total due: EUR {amount}\n\nPlease pay by bank transfer.\nIBAN: {account}\n"
    );
    let dossier = busy.server.receive(mail).await;
    assert_eq!(dossier["fields"]["invoice_number"]["value"], number);

    let id = dossier["id"].as_str().unwrap();
    for name in ["controller", "treasurer"] {
        let answer = busy.person(name).await.sign(id, "The supplier says that it is owed.").await;
        assert!(matches!(answer.status, 200 | 409), "{answer:?}");
    }
    id.to_owned()
}

/// The ids of the runs that the Payments page links to.
async fn runs(person: &Person<'_>) -> BTreeSet<String> {
    let page = person.page("/payments").await;
    let links = page.split("/payments/runs/").skip(1);
    links.filter_map(|link| link.split(['/', '"']).next()).map(str::to_owned).collect()
}
