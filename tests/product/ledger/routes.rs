//! The JSON routes by which a person corrects, answers, decides and approves.

use countersign_domain::id::CaseId;
use countersign_ledger::people::Role;
use countersign_store::tokens::Scope;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Office, REASON};
use crate::{
    console::Visitor,
    support::{NAME_PHONE, NAME_SENDER, NOT_ON_FILE, invoice, mail},
};

async fn post(visitor: &mut Visitor, path: &str, body: Value) -> (u16, Value) {
    let request = visitor.request(Method::POST, path).header("x-csrf-token", &visitor.csrf);
    let page = visitor.send(request.json(&body)).await;
    (page.status, page.json())
}

async fn act(visitor: &mut Visitor, case: &CaseId, act: &str, body: Value) -> (u16, Value) {
    post(visitor, &format!("/v1/cases/{case}/{act}"), body).await
}

async fn view(visitor: &mut Visitor, case: &CaseId) -> Value {
    visitor.get(&format!("/v1/cases/{case}/review")).await.json()
}

#[tokio::test]
async fn each_is_listed_and_refuses_any_token() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1250.00").await;
    let token = office.site.token(&[Scope::Inbox, Scope::Read, Scope::Mcp]).await;
    let mut script = Visitor::stranger(&office.site);
    let document = script.get("/openapi.json").await.json();
    let body = json!({ "field": "amount", "value": "1", "decision": "closed", "reason": REASON });

    let acts = ["correct", "answer", "decide", "reopen"].map(|it| format!("/v1/cases/{{id}}/{it}"));
    for route in acts.iter().map(String::as_str).chain(["/v1/changes/{id}/approve"]) {
        assert!(document["paths"][route]["post"].is_object(), "{route}");
        let path = route.replace("{id}", &case);
        let request = script.request(Method::POST, &path).bearer_auth(&token).json(&body);
        assert_eq!(script.send(request).await.status, 403, "{route}");
        assert_eq!(post(&mut script, &path, body.clone()).await.0, 401, "{route}");
    }
    assert_eq!(office.site.review(&case).await.casework.round, 0);
}

#[tokio::test]
async fn correct_takes_each_field_and_refuses_a_stale_digest() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1250.00").await;
    let mut rita = Visitor::person(&office.site, "rita", Role::Reviewer).await;
    let mut vic = Visitor::person(&office.site, "vic", Role::Viewer).await;
    let first = view(&mut rita, &case).await["digest"].clone();
    let correction = |field: &str, value: &str, digest: &Value| json!({ "field": field, "value": value, "reason": REASON, "digest": digest });

    assert_eq!(act(&mut vic, &case, "correct", correction("amount", "5", &first)).await.0, 403);
    for (field, value) in [("amount", "1.250"), ("currency", "EURO"), ("supplier", "V9")] {
        let (status, _) = act(&mut rita, &case, "correct", correction(field, value, &first)).await;
        assert_eq!(status, 400, "{field}");
    }
    let mut digest = first.clone();
    for (field, value, key, taken) in [
        ("amount", "5.831,00", "amount", "5831.00"),
        ("currency", "usd", "currency", "USD"),
        ("invoice_number", "K-555", "invoice_number", "K-555"),
        ("payment_reference", "Order 5", "payment_reference", "Order 5"),
    ] {
        let (status, now) =
            act(&mut rita, &case, "correct", correction(field, value, &digest)).await;
        assert_eq!((status, &now["terms"][key]), (200, &json!(taken)), "{now}");
        digest = now["digest"].clone();
    }
    assert_eq!(act(&mut rita, &case, "correct", correction("amount", "5", &first)).await.0, 409);

    let account = "aba:123456780:9481056132";
    act(&mut rita, &case, "correct", correction("supplier", "V2", &Value::Null)).await;
    let (_, now) =
        act(&mut rita, &case, "correct", correction("account", account, &Value::Null)).await;
    let terms = ["supplier_id", "account", "amount"].map(|key| &now["terms"][key]);
    assert_eq!(terms, ["V2", account, "5831.00"]);
}

#[tokio::test]
async fn decide_and_reopen_refuse_a_stale_digest() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1250.00").await;
    let mut rita = Visitor::person(&office.site, "rita", Role::Reviewer).await;
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    let decision = |decision: &str, digest: &Value| json!({ "decision": decision, "reason": REASON, "digest": digest });
    let reopening = |digest: &Value| json!({ "reason": REASON, "digest": digest });
    let open = view(&mut rita, &case).await["digest"].clone();

    let (status, rejected) = act(&mut rita, &case, "decide", decision("rejected", &open)).await;
    assert_eq!((status, &rejected["stage"]), (200, &json!("rejected")));
    for digest in [&open, &Value::Null] {
        assert_eq!(act(&mut cy, &case, "decide", decision("closed", digest)).await.0, 409);
    }
    assert_eq!(act(&mut cy, &case, "reopen", reopening(&open)).await.0, 409);
    assert_eq!(act(&mut rita, &case, "reopen", reopening(&rejected["state"])).await.0, 403);
    assert_eq!(
        act(&mut cy, &case, "reopen", reopening(&rejected["state"])).await.1["stage"],
        "open"
    );

    assert_eq!(act(&mut rita, &case, "decide", decision("closed", &open)).await.0, 409);
    let (_, closed) = act(&mut rita, &case, "decide", decision("closed", &Value::Null)).await;
    assert_eq!(closed["stage"], "closed");
    assert_eq!(act(&mut cy, &case, "reopen", reopening(&rejected["state"])).await.0, 409);
}

#[tokio::test]
async fn answer_is_to_one_hold_as_it_was_seen() {
    let office = Office::open().await;
    office.bill("A-1", "1250.00").await;
    let copy = office.bill("A-01", "1250.00").await;
    let mut rita = Visitor::person(&office.site, "rita", Role::Reviewer).await;
    let seen = view(&mut rita, &copy).await;
    assert_eq!(seen["holds"][0]["standing"], "needs_reason");
    let answer =
        |hold: &Value, digest: &Value| json!({ "hold": hold, "reason": REASON, "digest": digest });
    let (hold, state, other) = (&seen["holds"][0]["id"], &seen["state"], &json!("another"));

    assert_eq!(act(&mut rita, &copy, "answer", answer(hold, other)).await.0, 409);
    assert_eq!(act(&mut rita, &copy, "answer", answer(other, state)).await.0, 409);
    let (_, now) = act(&mut rita, &copy, "answer", answer(hold, state)).await;
    let answered = ["standing", "by", "reason"].map(|key| &now["holds"][0][key]);
    assert_eq!(answered, ["answered", "rita", REASON]);
    assert_eq!(act(&mut rita, &copy, "answer", answer(hold, state)).await.0, 409);
}

#[tokio::test]
async fn approve_seconds_the_change_that_callback_answered_with() {
    let office = Office::open().await;
    let case = office.receive(mail(NAME_SENDER, &invoice("A-100", NOT_ON_FILE))).await;
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    let mut dee = Visitor::person(&office.site, "dee", Role::Approver).await;
    let call = json!({ "number": NAME_PHONE, "answered_by": "Jo", "outcome": "confirmed" });
    let (_, change) = act(&mut cy, &case, "callback", call).await;
    let path = format!("/v1/changes/{}/approve", change["id"].as_str().unwrap());

    assert_eq!(post(&mut cy, &path, json!({})).await.0, 403);
    assert_eq!(post(&mut dee, &path, json!({ "digest": "another" })).await.0, 409);
    assert_eq!(view(&mut dee, &case).await["terms"], Value::Null);
    let (status, approved) = post(&mut dee, &path, json!({ "digest": change["digest"] })).await;
    assert_eq!((status, &approved["state"]), (200, &json!("applied")));
    assert_eq!(view(&mut dee, &case).await["terms"]["account"], NOT_ON_FILE);
}
