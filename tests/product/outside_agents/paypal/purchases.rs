use countersign_ledger::people::Role;
use serde_json::{Value, json};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::any};

use super::{Mishap, Shop, refused, with};
use crate::console::Visitor;

#[tokio::test]
async fn a_person_sets_a_budget_and_approves_it_at_paypal() {
    let shop = Shop::open("").await;
    let mut ada = Visitor::person(&shop.site, "ada", Role::Approver).await;
    let form = |supplier| {
        [
            ("company", "main"),
            ("supplier", supplier),
            ("amount", "150"),
            ("currency", "eur"),
            ("purpose", "Prints"),
        ]
    };
    ada.post("/budgets", &form("V1")).await.says("no verified PayPal address");
    ada.act("/budgets", &form("V3")).await;
    let page = ada.act("/budgets", &form("tern studio")).await;
    assert_eq!(page.text.matches("Not held yet").count(), 1);
    let place_hold = format!("/budgets/{}/hold", page.between("action=\"/budgets/", "/"));
    ada.post(&place_hold, &[]).await.says("Approve the budget at PayPal first");
    assert_eq!(shop.agent.call("list_budgets", json!({})).await["budgets"], json!([]));

    shop.paypal().approve(&page.between("token=", "\""));
    for _ in 0..2 {
        ada.act(&place_hold, &[]).await.says("Held until");
    }
    assert_eq!(shop.paypal().held(), 15_000);
    assert_eq!(shop.agent.call("list_budgets", json!({})).await["budgets"][0]["supplier"], "V3");
}

#[tokio::test]
async fn a_purchase_takes_exactly_what_was_signed_and_frees_the_rest() {
    let shop = Shop::open("").await;
    let asked = shop.purchase().await;
    for (change, because) in [
        (json!({ "amount": "150.01" }), "does not cover"),
        (json!({ "currency": "GBP" }), "does not cover"),
        (json!({ "supplier": "Name Tools Ltd" }), "can pay nobody else"),
        (json!({ "budget_id": "none" }), "no budget"),
    ] {
        shop.refuses("propose_purchase", with(&asked, change), because).await;
    }
    let id = shop.signed("propose_purchase", asked.clone()).await;
    let another = with(&asked, json!({ "amount": "10" }));
    shop.refuses("propose_purchase", another.clone(), "another proposal has this one").await;
    shop.release(&id).await.unwrap();
    assert_eq!(shop.effects(), ["pay@tern.example EUR 8450"]);
    assert_eq!(shop.paypal().held(), 0);
    shop.refuses("propose_purchase", another, "paid for another purchase").await;
}

#[tokio::test]
async fn a_purchase_that_is_turned_down_voids_its_hold_though_paypal_is_down_at_first() {
    let shop = Shop::open("").await;
    let id = shop.held("propose_purchase", shop.purchase().await).await;
    shop.plan(Some(("/void", Mishap::Outage)));
    shop.approver.turn_down_proposal(&id, "We have posters.").await.unwrap();
    assert_eq!(shop.paypal().held(), 15_000);
    shop.plan(None);
    shop.after(1).await;
    assert_eq!(shop.paypal().held(), 0);
    refused(shop.release(&id).await, "decided already");
}

#[tokio::test]
async fn a_budget_that_runs_out_of_time_is_voided_with_its_signed_purchase() {
    let shop = Shop::open("").await;
    let id = shop.signed("propose_purchase", shop.purchase().await).await;
    shop.after(3 * 24 * 60 - 5).await;
    assert_eq!(shop.paypal().held(), 15_000);
    shop.after(5).await;
    assert_eq!(shop.paypal().held(), 0);
    assert_eq!(shop.status(&id).await, "expired");
}

#[tokio::test]
async fn a_supplier_that_is_blocked_after_the_signature_is_not_paid() {
    let shop = Shop::open("").await;
    let id = shop.signed("propose_purchase", shop.purchase().await).await;
    let mut clerk = Visitor::person(&shop.site, "cy", Role::Reviewer).await;
    clerk.act("/suppliers/V3/block", &[("reason", "A dispute")]).await;
    refused(shop.release(&id).await, "blocked");
}

#[tokio::test]
async fn a_model_weighs_only_an_unclear_offer_and_can_only_add_a_warning() {
    let model = MockServer::start().await;
    let content =
        json!({ "points": [{ "text": "It will cost more.", "cites": [1] }], "concern": true });
    let choices =
        json!([{ "finish_reason": "stop", "message": { "content": content.to_string() } }]);
    let reply = ResponseTemplate::new(200).set_body_json(json!({ "choices": choices }));
    Mock::given(any()).respond_with(reply).mount(&model).await;
    let shop = Shop::open(&format!(
        "[models]\nprovider = 'llama.cpp'\nmodel = 'm'\nurl = '{}/v1'",
        model.uri()
    ))
    .await;
    shop.held("propose_purchase", shop.purchase().await).await;
    assert!(model.received_requests().await.unwrap().is_empty());

    let offer = json!({ "offer": "Twenty posters for €84.50. That is our introductory price." });
    let id = shop.held("propose_purchase", with(&shop.purchase().await, offer)).await;
    let tasks =
        Value::from_iter(shop.review(&id).await.proposed.opinions.iter().map(|it| json!(it.task)));
    assert_eq!(tasks, json!(["prosecute", "defend", "judge"]));
    assert_eq!(shop.warnings(&id).await, ["offer_unclear", "model_concern"]);
}

#[tokio::test]
async fn a_budget_ends_when_its_hold_is_voided_at_paypal() {
    let shop = Shop::open("").await;
    let void = format!("/v2/payments/authorizations/{}A/void", shop.budget().await.order_id);
    assert_eq!(shop.paypal().answer("POST", &void, None, b"").0, 200);
    shop.after(1).await;
    assert_eq!(shop.agent.call("list_budgets", json!({})).await["budgets"], json!([]));
}
