//! The human routes of the API.

use countersign_ledger::people::Role;
use countersign_store::tokens::Scope;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Visitor, bank_change, visitor::Page};
use crate::support::{NAME_PHONE, NOT_ON_FILE, Site};

const ACTS: [&str; 3] = ["callback", "sign", "release"];

async fn call(visitor: &mut Visitor, case_id: &str, act: &str, body: Value) -> Page {
    let request = visitor.request(Method::POST, &format!("/v1/cases/{case_id}/{act}"));
    let request = request.header("x-csrf-token", &visitor.csrf).json(&body);
    visitor.send(request).await
}

#[tokio::test]
async fn every_token_is_refused_before_anything_else_is_looked_at() {
    let site = Site::start("").await;
    let token = site.token(&[Scope::Inbox, Scope::Read, Scope::Mcp]).await;
    let mut stranger = Visitor::stranger(&site);
    let document = stranger.get("/openapi.json").await.json();
    for act in ACTS {
        assert!(document["paths"][format!("/v1/cases/{{id}}/{act}")]["post"].is_object());
        let request = stranger.request(Method::POST, &format!("/v1/cases/no-such-case/{act}"));
        let page = stranger.send(request.bearer_auth(&token).body("not JSON")).await;
        assert_eq!((page.status, &page.json()["code"]), (403, &json!("forbidden")));
        let page = call(&mut stranger, "no-such-case", act, json!({})).await;
        assert_eq!((page.status, &page.json()["code"]), (401, &json!("unauthorized")));
    }
    assert_eq!(site.logged("human_route.denied").await.len(), ACTS.len());
}

#[tokio::test]
async fn sessions_call_back_sign_and_release() {
    let site = Site::start("").await;
    let id = site.investigate(bank_change()).await.id.clone();
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    let mut ada = Visitor::person(&site, "ada", Role::Approver).await;

    let report = json!({ "number": NAME_PHONE, "answered_by": "Jo", "outcome": "confirmed" });
    let change = call(&mut rita, &id, "callback", report).await.json();
    ada.act(&format!("/callbacks/{}/second", change["id"].as_str().unwrap()), &[]).await;

    let review = ada.get(&format!("/v1/cases/{id}/review")).await.json();
    assert_eq!(review["terms"]["account"], NOT_ON_FILE);
    let assent = json!({ "digest": review["digest"] });
    ada.csrf.clear();
    assert_eq!(call(&mut ada, &id, "sign", assent.clone()).await.status, 403);
    ada.csrf = review["csrf_token"].as_str().unwrap().into();
    assert_eq!(call(&mut ada, &id, "sign", json!({ "digest": "another" })).await.status, 409);
    assert_eq!(call(&mut ada, &id, "sign", json!({ "digest": null })).await.status, 409);
    assert_eq!(call(&mut ada, &id, "sign", json!({})).await.json()["code"], "unprocessable_entity");
    assert_eq!(call(&mut ada, &id, "sign", assent).await.json()["signed_by"], json!(["ada"]));

    let run = call(&mut ada, &id, "release", json!({ "rail": "pain001" })).await.json();
    assert_eq!(run["case_ids"], json!([id]));
    assert_eq!(call(&mut ada, &id, "release", json!({ "rail": "pain001" })).await.json(), run);
}
