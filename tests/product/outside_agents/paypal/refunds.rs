use jiff::SignedDuration;
use serde_json::json;

use super::{CUSTOMER, Shop, refused, with};
use crate::{outside_agents::Client, support::Site};

#[tokio::test]
async fn a_refund_that_the_capture_does_not_bear_out_is_refused() {
    let shop = Shop::open("").await;
    let asked = shop.refund();
    shop.paypal().refund_by_hand(asked["capture_id"].as_str().unwrap(), 3000);
    shop.held("propose_refund", with(&asked, json!({ "amount": "50" }))).await;
    for (change, because) in [
        (json!({ "amount": "20.01" }), "only EUR 20.00 is left"),
        (json!({ "currency": "USD" }), "made in EUR"),
        (json!({ "amount": "-5" }), "above zero"),
        (json!({ "amount": "1.005" }), "decimals"),
        (json!({ "capture_id": "UNKNOWN" }), "no payment"),
        (json!({ "capture_id": "../../v1/identity" }), "no payment"),
        (json!({ "company": "other" }), "not configured"),
        (json!({ "customer_message": "a".repeat(10_001) }), "longer than"),
    ] {
        shop.refuses("propose_refund", with(&asked, change), because).await;
    }
    shop.held("propose_refund", asked).await;
}

#[tokio::test]
async fn without_paypal_a_refund_is_refused() {
    let site = Site::start("").await;
    let asked =
        json!({ "capture_id": "C1", "amount": "20", "currency": "EUR", "reason": "Broken" });
    assert_eq!(Client::of(&site).await.call("propose_refund", asked).await["status"], "refused");
}

#[tokio::test]
async fn the_record_is_read_again_before_sending() {
    for (by_hand, because) in [(9000, "only EUR 10.00 is left"), (1000, "has changed since")] {
        let shop = Shop::open("").await;
        let asked = shop.refund();
        let id = shop.signed("propose_refund", asked.clone()).await;
        shop.paypal().refund_by_hand(asked["capture_id"].as_str().unwrap(), by_hand);
        refused(shop.release(&id).await, because);
        assert_eq!(shop.status(&id).await, "held");
        assert!(shop.calls_to("/refund").await.is_empty());
    }
}

#[tokio::test]
async fn two_agents_at_once_cannot_together_exceed_a_capture() {
    let shop = Shop::open("").await;
    let asked = shop.refund();
    let propose =
        |amount| shop.agent.call("propose_refund", with(&asked, json!({ "amount": amount })));
    let (one, other) = tokio::join!(propose("60"), propose("70"));
    assert!((one["status"] == "held") != (other["status"] == "held"), "{one} {other}");
}

#[tokio::test]
async fn a_warning_takes_a_reason_and_is_not_told_to_the_agent() {
    let shop = Shop::open("").await;
    let asked = with(&shop.refund(), json!({ "customer_message": "The parcel never arrived." }));
    shop.paypal().ship(asked["capture_id"].as_str().unwrap());
    let id = shop.held("propose_refund", asked).await;
    assert_eq!(shop.warnings(&id).await, ["claim_not_borne_out"]);
    assert_eq!(shop.agent.call("check_approval", json!({ "id": id })).await["reason"], json!(null));
    refused(shop.sign_as(&shop.approver, &id, "").await, "Give your reason");
    shop.sign_as(&shop.approver, &id, "The carrier lost it.").await.unwrap();
    shop.release(&id).await.unwrap();
}

#[tokio::test]
async fn of_two_equal_charges_only_one_is_refunded_without_a_warning() {
    let shop = Shop::open("").await;
    let (one, other) = (shop.refund(), shop.refund());
    let claim = |twin: &serde_json::Value| json!({ "amount": "100", "customer_message": "I was charged twice.", "other_capture_id": twin["capture_id"] });
    let first = shop.signed("propose_refund", with(&one, claim(&other))).await;
    let second = shop.held("propose_refund", with(&other, claim(&one))).await;
    assert_eq!(shop.warnings(&second).await, ["claim_not_borne_out"]);
    shop.approver.turn_down_proposal(&second, "One is enough.").await.unwrap();
    assert_eq!(shop.status(&second).await, "rejected");
    shop.release(&first).await.unwrap();
}

#[tokio::test]
async fn look_ups_show_the_record_and_no_whole_address() {
    let shop = Shop::open("").await;
    let capture_id = shop.refund()["capture_id"].take();
    shop.paypal().refund_by_hand(capture_id.as_str().unwrap(), 250);
    let capture = shop.agent.call("get_capture", json!({ "id": capture_id })).await;
    let order = shop.agent.call("get_order", json!({ "id": capture["order"]["id"] })).await;
    assert_eq!(
        (&capture["amount"], &order["refunds"][0]["amount"]),
        (&json!("100.00"), &json!("2.50"))
    );
    assert_eq!(capture["order"], order);
    assert!(!capture.to_string().contains(CUSTOMER), "{capture}");
}

#[tokio::test]
async fn a_whole_payment_is_not_refunded_unwarned_for_a_part_that_has_no_sum() {
    let shop = Shop::open("").await;
    let asked = json!({ "amount": "100", "customer_message": "Could you refund just the delivery charge?" });
    let id = shop.held("propose_refund", with(&shop.refund(), asked)).await;
    assert_eq!(shop.warnings(&id).await, ["refund_not_asked_for"]);
}

#[tokio::test]
async fn the_customers_words_go_with_the_retention_period_and_the_log_keeps_what_was_paid() {
    let shop = Shop::open("[retention]\nyears = 1").await;
    let words = json!({ "customer_message": "My daughter dropped it. Please refund EUR 20." });
    let paid = shop.signed("propose_refund", with(&shop.refund(), words)).await;
    shop.release(&paid).await.unwrap();
    let waiting = shop.held("propose_refund", shop.refund()).await;
    let Site { app, operator, .. } = &shop.site;
    let removed = async || app.ledger.remove_expired(false).await.unwrap().proposals;
    assert!(removed().await.is_empty());

    app.store.clock().advance(SignedDuration::from_hours(2 * 366 * 24));
    operator.place_hold("audit", None, None).await.unwrap();
    assert!(removed().await.is_empty());
    operator.lift_hold("audit").await.unwrap();
    assert_eq!(removed().await, std::slice::from_ref(&paid));

    assert!(app.ledger.review_proposal(&paid).await.is_err());
    assert!(shop.review(&waiting).await.proposed.is_open());
    let log = app.store.read().await.unwrap().entries_after(0).await.unwrap();
    assert!(!json!(log).to_string().contains("daughter"));
    let terms = shop.site.logged("proposal.released").await[0].facts()["terms"].take();
    assert_eq!(
        ["kind", "amount", "counterparty"].map(|key| &terms[key]),
        ["refund", "20.00", CUSTOMER]
    );
}
