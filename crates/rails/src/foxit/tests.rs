use wiremock::{
    Mock, MockServer, ResponseTemplate,
    matchers::{header, path},
};

use super::*;
use crate::testing::{SECRET, answer, requests, script, service};

const CREATE: &str = "/folders/createfolder";
const SEND: &str = "/folders/sendDraftFolder";
const READ: &str = "/folders/myfolder";

async fn foxit(at: &str, answer: ResponseTemplate) -> (MockServer, Drafter, Sender) {
    let (server, service, _secret) = service("/oauth2/access_token").await;
    script(&server, at, [answer]).await;
    (server, Drafter::new(&service).unwrap(), Sender::new(&service).unwrap())
}

fn draft() -> Draft {
    let signer = Signer {
        first_name: "Ida".into(),
        last_name: "Moss".into(),
        email: "ida@quillon.example".into(),
    };
    Draft {
        title: r#"Case 17", "sendNow": true"#.into(),
        pdf: b"%PDF-".to_vec(),
        signers: vec![signer],
        signatures_at: Spot { page: 1, x: 100, y: 560 },
    }
}

fn envelope(status: &str) -> Value {
    json!({ "result": "success", "folder": { "folderId": 9001, "folderStatus": status } })
}

#[tokio::test]
async fn a_draft_says_outright_that_it_is_not_to_be_sent() {
    let (server, drafter, _) = foxit(CREATE, answer(200, envelope("DRAFT"))).await;
    assert_eq!(
        tokio::spawn(async move { drafter.create(&draft()).await }).await.unwrap(),
        Ok(9001)
    );
    let body: Value = requests(&server, CREATE).await[0].body_json().unwrap();
    assert_eq!(body["sendNow"], false);
    assert!(body.as_object().unwrap().values().all(|value| value != true));
    assert_eq!(body["base64FileString"][0], "JVBERi0=");
    assert_eq!(body["fields"][0]["party"], body["parties"][0]["sequence"]);
}

#[tokio::test]
async fn more_than_a_draft_is_an_alarm_that_shows_no_link() {
    let mut with_link = envelope("DRAFT");
    with_link["embeddedSessionURL"] = "https://foxit.example/sign".into();
    for reply in [envelope("SHARED"), with_link] {
        let (_server, drafter, _) = foxit(CREATE, answer(200, reply)).await;
        let failure = drafter.create(&draft()).await.unwrap_err();
        assert!(matches!(failure, Failure::Unknown(why) if !why.contains("https")));
    }
}

#[tokio::test]
async fn an_error_with_status_200_is_a_refusal() {
    let error = json!({ "result": "error", "error_description": "no envelopes left" });
    let (_server, drafter, _) = foxit(CREATE, answer(200, error)).await;
    let why = "Foxit eSign refused (200, no envelopes left)";
    assert_eq!(drafter.create(&draft()).await, Err(Failure::Refused(why.into())));
}

#[tokio::test]
async fn a_doubtful_draft_is_not_made_again() {
    let (server, drafter, _) = foxit(CREATE, ResponseTemplate::new(502)).await;
    assert!(matches!(drafter.create(&draft()).await, Err(Failure::Unknown(_))));
    assert_eq!(requests(&server, CREATE).await.len(), 1);
}

#[tokio::test]
async fn a_person_sends_the_draft_to_its_signers() {
    let (server, _, sender) = foxit(SEND, answer(200, envelope("SHARED"))).await;
    assert_eq!(sender.send(9001, "Case 17", &draft().signers).await, Ok(()));
    let body: Value = requests(&server, SEND).await[0].body_json().unwrap();
    assert_eq!(body["folderId"], 9001);
    assert_eq!(body["parties"][0]["emailId"], "ida@quillon.example");
}

#[tokio::test]
async fn only_an_executed_envelope_is_signed() {
    for (written, expected) in [
        ("EXECUTED", Status::Signed),
        ("PARTIALLY SIGNED", Status::Sent),
        ("CANCELED", Status::Closed),
        ("COMPLETED", Status::Other("COMPLETED".into())),
    ] {
        let (server, _, sender) = foxit(READ, answer(200, envelope(written))).await;
        assert_eq!(sender.status(9001).await, Ok(expected));
        assert_eq!(requests(&server, READ).await[0].url.query(), Some("folderId=9001"));
    }
}

#[tokio::test]
async fn the_portals_gateway_gets_the_credentials_as_headers_and_no_token_is_asked_for() {
    let (server, service, _secret) = service("/oauth2/access_token").await;
    let gateway = Service { url: format!("{}/esign/api/v1/", service.url), ..service };
    let draft_made = json!({ "folder": { "folderId": 9001, "folderStatus": "DRAFT" } });
    let listed = json!({ "result": "success", "allFolderIds": [9001] });
    for (at, body) in [(CREATE, draft_made), ("/folders/getAllFolderIdsByStatus", listed)] {
        let call = Mock::given(path(format!("/esign/api/v1{at}")));
        let call = call.and(header("client_id", "us")).and(header("client_secret", SECRET));
        call.respond_with(answer(200, body)).mount(&server).await;
    }
    let refusal = answer(401, json!({ "allow": false, "reason": "Invalid credentials" }));
    Mock::given(header("client_id", "them")).respond_with(refusal).mount(&server).await;

    assert_eq!(Drafter::new(&gateway).unwrap().create(&draft()).await, Ok(9001));
    assert_eq!(count_drafts(&gateway, jiff::civil::date(2027, 1, 1)).await, Ok(1));
    let sent = server.received_requests().await.unwrap();
    assert_eq!(sent.len(), 2);
    assert_eq!(sent[1].url.query(), Some("status=DRAFT&dateFrom=2026-12-31&dateTo=2027-01-01"));

    let stranger = Drafter::new(&Service { client_id: "them".into(), ..gateway }).unwrap();
    let why = "Foxit eSign refused (401, Invalid credentials)";
    assert_eq!(stranger.create(&draft()).await, Err(Failure::Refused(why.into())));
}
