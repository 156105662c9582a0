//! `POST /v1/inbox`, and who may use it.

use countersign_store::tokens::Scope;
use jiff::SignedDuration;
use reqwest::{Client, Response};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use crate::support::{Mail, NAME_SENDER, ON_FILE, Site, eventually, honest_mail, invoice};

async fn post(site: &Site, token: &str, body: Vec<u8>) -> Response {
    Client::new()
        .post(format!("{}/v1/inbox", site.url))
        .bearer_auth(token)
        .body(body)
        .send()
        .await
        .unwrap()
}

async fn accepted(site: &Site, token: &str, body: Vec<u8>) -> String {
    let response = post(site, token, body).await;
    assert_eq!(response.status(), 202);
    response.json::<Value>().await.unwrap()["id"].as_str().unwrap().to_owned()
}

async fn finished(site: &Site, token: &str, id: &str) -> Value {
    eventually(async || {
        let request = Client::new().get(format!("{}/v1/inbox/{id}", site.url)).bearer_auth(token);
        let reply: Value = request.send().await.unwrap().json().await.unwrap();
        (reply["status"] == "done").then_some(reply)
    })
    .await
}

#[tokio::test]
async fn a_posted_message_is_investigated_once() {
    let site = Site::start("").await;
    let token = site.token(&[Scope::Inbox, Scope::Read]).await;
    let id = accepted(&site, &token, honest_mail("INV-1")).await;
    assert_eq!(accepted(&site, &token, honest_mail("INV-1")).await, id);

    let reply = finished(&site, &token, &id).await;
    assert_eq!(reply["dossiers"][0]["level"], "clear");
    assert_eq!(reply["dossiers"][0]["fields"]["accounts"][0]["value"], ON_FILE);
    assert_eq!(site.logged("dossier.sealed").await.len(), 1);
}

#[tokio::test]
async fn a_token_that_can_only_post_sees_the_status_and_no_verdict() {
    let site = Site::start("").await;
    let token = site.token(&[Scope::Inbox]).await;
    let id = accepted(&site, &token, honest_mail("INV-1")).await;
    assert_eq!(finished(&site, &token, &id).await, json!({ "status": "done", "dossiers": [] }));
}

#[tokio::test]
async fn a_token_must_be_known_live_and_of_the_right_scope() {
    let site = Site::start("").await;
    let status = async |token: &str| post(&site, token, honest_mail("INV-1")).await.status();
    assert_eq!(status("cs_0000").await, 401);
    assert_eq!(status(&site.token(&[Scope::Read, Scope::Mcp]).await).await, 403);

    let operator = &site.operator;
    let day = SignedDuration::from_hours(24);
    let expiring = operator.create_token("expiring", &[Scope::Inbox], Some(day)).await.unwrap();
    let revoked = operator.create_token("revoked", &[Scope::Inbox], None).await.unwrap();
    assert_eq!((status(&expiring).await.as_u16(), status(&revoked).await.as_u16()), (202, 202));
    site.app.store.clock().advance(day);
    operator.revoke_token("revoked").await.unwrap();
    assert_eq!((status(&expiring).await.as_u16(), status(&revoked).await.as_u16()), (401, 401));
}

#[tokio::test]
async fn a_declared_length_past_the_limit_is_refused_before_the_body_is_sent() {
    let site = Site::start("[limits]\nmessage_megabytes = 1").await;
    let token = site.token(&[Scope::Inbox]).await;
    let mut socket = TcpStream::connect(site.url.trim_start_matches("http://")).await.unwrap();
    let head = format!(
        "POST /v1/inbox HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nContent-Length: 1048577\r\n\r\n"
    );
    socket.write_all(head.as_bytes()).await.unwrap();
    let status_line = BufReader::new(socket).lines().next_line().await.unwrap().unwrap();
    assert!(status_line.starts_with("HTTP/1.1 413"), "{status_line}");
}

#[tokio::test]
async fn authentication_results_count_only_behind_the_gateway() {
    let spoofed = Mail::sent_by(NAME_SENDER)
        .header(
            "Authentication-Results",
            "mx.ours.example; spf=fail; dkim=none; dmarc=fail header.from=name.com",
        )
        .invoice(&invoice("INV-1", crate::support::NOT_ON_FILE))
        .bytes();
    for (channels, level) in [("[]", "review"), ("['api']", "high")] {
        let site = Site::start(&format!(
            "[mail]\ntrusted_authserv = ['mx.ours.example']\nbehind_gateway = {channels}"
        ))
        .await;
        let token = site.token(&[Scope::Inbox, Scope::Read]).await;
        let id = accepted(&site, &token, spoofed.clone()).await;
        assert_eq!(finished(&site, &token, &id).await["dossiers"][0]["level"], level);
    }
}

#[tokio::test]
async fn health_and_the_api_description_are_open() {
    let site = Site::start("").await;
    assert_eq!(reqwest::get(format!("{}/healthz", site.url)).await.unwrap().status(), 200);
    let described: Value =
        reqwest::get(format!("{}/openapi.json", site.url)).await.unwrap().json().await.unwrap();
    assert!(described["paths"]["/v1/inbox"]["post"].is_object());
}
