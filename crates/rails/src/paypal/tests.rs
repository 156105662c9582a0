use wiremock::{MockServer, ResponseTemplate};

use super::{
    payouts::{KEY_LIFETIME, payout},
    *,
};
use crate::{
    Transfer,
    testing::{DUTCH, SECRET, answer, requests, script, service, transfer},
};
use jiff::SignedDuration;

const TOKEN: &str = "/v1/oauth2/token";
const CREATE: &str = "/v1/payments/payouts";

async fn paypal(
    at: &str,
    answers: impl IntoIterator<Item = ResponseTemplate>,
) -> (MockServer, PayPal) {
    let (server, service, _secret) = service(TOKEN).await;
    script(&server, at, answers).await;
    (server, PayPal::new(&app(service)).unwrap())
}

fn payment() -> Transfer {
    transfer("paypal:ar@brindle.example", "120", "EUR")
}

fn created() -> ResponseTemplate {
    answer(201, json!({ "batch_header": { "payout_batch_id": "B1", "batch_status": "PENDING" } }))
}

fn no_funds() -> ResponseTemplate {
    answer(422, json!({ "name": "INSUFFICIENT_FUNDS" }))
}

fn duplicate(link: Value) -> ResponseTemplate {
    let detail = json!({ "field": "SENDER_BATCH_ID", "issue": "Batch with given sender_batch_id already exists", "link": link });
    answer(400, json!({ "name": "USER_BUSINESS_ERROR", "details": [detail] }))
}

#[tokio::test]
async fn every_try_carries_the_same_key_and_finds_the_first_payout() {
    let link = json!([{ "href": "https://paypal.example/v1/payments/payouts/B1" }]);
    let (server, paypal) = paypal(CREATE, [ResponseTemplate::new(503), duplicate(link)]).await;
    // Spawned, because the console needs the future to be `Send`.
    assert_eq!(
        tokio::spawn(async move { paypal.pay(&payment()).await }).await.unwrap(),
        Ok("B1".into())
    );

    let expected = json!({
        "sender_batch_header": { "sender_batch_id": "PAY-1" },
        "items": [{
            "recipient_type": "EMAIL", "receiver": "ar@brindle.example", "note": "INV-4711",
            "amount": { "currency": "EUR", "value": "120.00" }, "sender_item_id": "PAY-1",
        }],
    });
    for request in requests(&server, CREATE).await {
        assert_eq!(request.headers["PayPal-Request-Id"], "PAY-1");
        assert_eq!(request.headers["Authorization"], "Bearer token-1");
        assert_eq!(request.body_json::<Value>().unwrap(), expected);
    }
    assert_eq!(requests(&server, TOKEN).await.len(), 1);
}

#[tokio::test]
async fn an_expired_token_is_replaced() {
    let (server, paypal) = paypal(CREATE, [ResponseTemplate::new(401), created()]).await;
    assert_eq!(paypal.pay(&payment()).await, Ok("B1".into()));
    assert_eq!(requests(&server, TOKEN).await.len(), 2);
}

#[tokio::test]
async fn a_first_refusal_is_certain() {
    let (_server, paypal) = paypal(CREATE, [no_funds()]).await;
    let why = "PayPal refused the payment (422, INSUFFICIENT_FUNDS)";
    assert_eq!(paypal.pay(&payment()).await, Err(Failure::Refused(why.into())));
}

#[tokio::test]
async fn a_wrong_secret_pays_nothing_and_is_not_shown() {
    let echo = answer(401, json!({ "error": "invalid_client", "error_description": SECRET }));
    let (server, paypal) = paypal(TOKEN, [echo]).await;
    let failure = paypal.pay(&payment()).await.unwrap_err();
    assert!(matches!(&failure, Failure::Refused(why) if !why.contains(SECRET)), "{failure}");
    assert!(requests(&server, CREATE).await.is_empty());
}

#[tokio::test]
async fn any_doubt_leaves_the_outcome_unknown() {
    for answers in [
        vec![ResponseTemplate::new(500); 4],
        vec![ResponseTemplate::new(504), no_funds()],
        vec![ResponseTemplate::new(201)],
        vec![duplicate(Value::Null)],
    ] {
        let (_server, paypal) = paypal(CREATE, answers).await;
        assert!(matches!(paypal.pay(&payment()).await, Err(Failure::Unknown(_))));
    }
}

#[tokio::test]
async fn resuming_is_never_certain_and_stops_before_the_key_expires() {
    let (server, paypal) = paypal(CREATE, [no_funds()]).await;
    for age in [SignedDuration::from_hours(1), KEY_LIFETIME] {
        assert!(matches!(paypal.resume(&payment(), age).await, Err(Failure::Unknown(_))));
    }
    assert_eq!(requests(&server, CREATE).await.len(), 1);
}

#[tokio::test]
async fn only_the_items_status_says_paid() {
    let unclaimed = json!([{ "transaction_status": "UNCLAIMED", "errors": { "name": "RECEIVER_UNREGISTERED" } }]);
    let paid = json!([{ "transaction_status": "SUCCESS", "transaction_id": "T1" }]);
    for (batch, items, expected) in [
        ("SUCCESS", paid, Status::Done),
        (
            "SUCCESS",
            unclaimed,
            Status::Pending("PayPal reports UNCLAIMED (RECEIVER_UNREGISTERED)".into()),
        ),
        (
            "SUCCESS",
            json!([{ "transaction_status": "RETURNED" }]),
            Status::Failed("PayPal reports RETURNED".into()),
        ),
        ("SUCCESS", json!([]), Status::Pending("PayPal reports no result yet".into())),
        ("DENIED", json!([]), Status::Failed("PayPal reports DENIED".into())),
    ] {
        let body = json!({ "batch_header": { "batch_status": batch }, "items": items });
        let (_server, paypal) = paypal("/v1/payments/payouts/B1", [answer(200, body)]).await;
        assert_eq!(paypal.status("B1").await, Ok(expected));
    }
}

#[test]
fn bank_accounts_and_fractions_of_a_forint_are_refused() {
    assert!(payout(&transfer(DUTCH, "1", "EUR")).is_err());
    assert!(payout(&transfer("paypal:ar@brindle.example", "100.50", "HUF")).is_err());
    let whole = payout(&transfer("paypal:ar@brindle.example", "100.00", "HUF")).unwrap();
    assert_eq!(whole["items"][0]["amount"]["value"], "100");
}

#[tokio::test]
async fn the_secret_is_never_sent_unencrypted() {
    let (_server, service, _secret) = service(TOKEN).await;
    let plain = PayPal::new(&App { url: "http://paypal.example".into(), ..app(service) });
    assert!(plain.is_err_and(|failure| failure.to_string().contains("https://")));
}

fn app(Service { url, client_id, client_secret }: Service) -> App {
    App { url, client_id, client_secret, webhook_id: None }
}
