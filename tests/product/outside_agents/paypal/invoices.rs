use countersign_ledger::people::Role;
use serde_json::json;

use super::{Mishap, Shop, refused, with};
use crate::{console::Visitor, support::eventually};

#[tokio::test]
async fn an_invoice_must_add_up_and_go_to_one_address() {
    let shop = Shop::open("").await;
    let asked = shop.invoice();
    for (change, because) in [
        (json!({ "amount": "119.05" }), "come to EUR 119.06"),
        (json!({ "recipient_email": "a@one.example, b@two.example" }), "not a mail address"),
        (json!({ "items": [] }), "1 to 100 items"),
    ] {
        shop.refuses("propose_invoice", with(&asked, change), because).await;
    }
}

#[tokio::test]
async fn a_repeat_is_warned_of_once_the_first_is_proposed_or_sent() {
    let shop = Shop::open("").await;
    let asked = shop.invoice();
    let first = shop.signed("propose_invoice", asked.clone()).await;
    shop.release(&first).await.unwrap();
    let items = json!([{ "name": "Jam", "quantity": "1", "unit_amount": "5" }]);
    let cheaper = json!({ "reference": "po 2", "items": items, "amount": "5" });
    for change in [json!({ "note": "Thank you" }), json!({ "reference": "PO-3" }), cheaper] {
        let again = shop.held("propose_invoice", with(&asked, change)).await;
        assert_eq!(shop.warnings(&again).await, ["invoiced_before"]);
    }
}

#[tokio::test]
async fn an_invoice_to_a_look_alike_takes_two_people_and_shows_its_text_as_text() {
    let shop = Shop::open("").await;
    let change = json!({ "recipient_email": "buyer@custorner.example", "note": "<script>alert(1)</script>" });
    let id = shop.held("propose_invoice", with(&shop.invoice(), change)).await;
    assert_eq!(shop.warnings(&id).await, ["lookalike_recipient", "new_recipient"]);
    shop.sign_as(&shop.approver, &id, "They have moved.").await.unwrap();
    refused(shop.release(&id).await, "1 of the 2 signatures");
    let mut ada = Visitor::person(&shop.site, "ada", Role::Approver).await;
    ada.get(&format!("/proposals/{id}")).await.says("alert(1)").lacks("<script>alert");
}

#[tokio::test]
async fn a_draft_that_a_crash_left_is_sent_and_no_second_is_made() {
    let shop = Shop::open("").await;
    let id = shop.signed("propose_invoice", shop.invoice()).await;
    shop.plan(Some(("/send", Mishap::CallLost)));
    tokio::select! {
        _ = shop.release(&id) => panic!("PayPal has not answered"),
        _ = eventually(async || shop.calls_to("/send").await.pop()) => {}
    }
    shop.plan(None);
    shop.after(20).await;
    assert_eq!((shop.calls_to("/invoices").await.len(), shop.effects().len()), (1, 1));
}
