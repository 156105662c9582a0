use countersign_domain::tools::domains::LookUpDomain;
use futures_util::future::join_all;
use jiff::civil::date;
use serde_json::json;
use wiremock::{MockServer, ResponseTemplate};

use super::*;
use crate::{Lookups, testing::*};

const REGISTERED: Registration = Registration::Registered { since: Some(date(2026, 3, 2)) };

fn registered() -> ResponseTemplate {
    ok(json!({"objectClassName": "domain", "ldhName": "BRINDLE.EXAMPLE", "events": [
        {"eventAction": "last changed", "eventDate": "2026-03-04T10:00:39.881923Z"},
        {"eventAction": "registration", "eventDate": "2026-03-02T09:15:00Z"}]}))
}

async fn registry(response: ResponseTemplate) -> (MockServer, Lookups) {
    let server = MockServer::start().await;
    serve(&server, "/domain/brindle.example", response).await;
    let lookups = open(&format!("rdap.url = '{}'", server.uri())).await;
    (server, lookups)
}

async fn look_up(lookups: &Lookups, domain: &str) -> Result<Registration, ToolError> {
    ask(lookups, LookUpDomain { domain: domain.into() }).await.0.map(|cited| cited.value)
}

#[tokio::test]
async fn the_age_comes_from_the_registration_event_of_the_registrable_domain() {
    let (_server, lookups) = registry(registered()).await;
    assert_eq!(look_up(&lookups, "Mail.Brindle.example").await, Ok(REGISTERED));
}

#[tokio::test]
async fn a_domain_without_events_is_registered_and_of_unknown_age() {
    let (_server, lookups) = registry(ok(json!({"objectClassName": "domain"}))).await;
    let unknown_age = Registration::Registered { since: None };
    assert_eq!(look_up(&lookups, "brindle.example").await, Ok(unknown_age));
}

#[tokio::test]
async fn an_empty_404_is_not_registered_and_is_kept_as_evidence() {
    let (_server, lookups) = registry(ResponseTemplate::new(404)).await;
    let (answer, kept) = ask(&lookups, LookUpDomain { domain: "brindle.example".into() }).await;
    assert_eq!(answer.unwrap().value, Registration::NotRegistered);
    assert!(kept[0].query.ends_with("/domain/brindle.example (HTTP 404)"));
    assert!(kept[0].sha256.starts_with("e3b0c442"));
    assert!(look_up(&lookups, "brindle.github.io").await.is_err());
}

#[tokio::test]
async fn a_reply_about_something_else_is_no_answer() {
    for body in [json!({"ldhName": "other.example"}), json!({"errorCode": 500})] {
        let (_server, lookups) = registry(ok(body)).await;
        assert!(look_up(&lookups, "brindle.example").await.is_err());
    }
}

#[tokio::test]
async fn it_copes_with_a_bad_service() {
    let request = LookUpDomain { domain: "brindle.example".into() };
    copes_with_a_bad_service("[rdap]", request, registered()).await;
}

#[tokio::test]
async fn a_document_cannot_choose_the_path() {
    let (server, lookups) = registry(registered()).await;
    for name in ["../help.example", "a.example/b", "a.example?b", "example", "", "a..example"] {
        assert!(matches!(look_up(&lookups, name).await, Err(ToolError::Invalid(_))), "{name}");
    }
    assert_eq!(requests(&server).await, 0);
}

#[tokio::test]
async fn a_redirect_is_followed_on_the_server_and_not_into_our_network() {
    let to = |location: &str| ResponseTemplate::new(302).insert_header("location", location);
    let (server, lookups) = registry(to("/moved")).await;
    serve(&server, "/moved", registered()).await;
    assert_eq!(look_up(&lookups, "brindle.example").await, Ok(REGISTERED));

    let inside = MockServer::start().await;
    for location in [inside.uri().as_str(), "/domain/brindle.example"] {
        let (_server, lookups) = registry(to(location)).await;
        assert!(look_up(&lookups, "brindle.example").await.is_err());
    }
    assert_eq!(requests(&inside).await, 0);
}

#[tokio::test]
async fn the_bootstrap_finds_the_registry_and_an_unlisted_one_is_unknown() {
    let server = MockServer::start().await;
    let list = json!({"services": [[["example"], [format!("{}/v1/", server.uri())]]]});
    serve(&server, "/dns.json", ok(list)).await;
    serve(&server, "/v1/domain/brindle.example", registered()).await;
    let lookups = open(&format!("rdap.bootstrap_url = '{}/dns.json'", server.uri())).await;
    assert_eq!(look_up(&lookups, "brindle.example").await, Ok(REGISTERED));
    let unlisted = look_up(&lookups, "brindle.test").await.unwrap_err();
    assert_eq!(unlisted.to_string(), "the .test registry lists no RDAP server");
    assert_eq!(requests(&server).await, 2);
}

#[tokio::test]
async fn the_default_limits_let_a_large_batch_through() {
    let (_server, lookups) = registry(registered()).await;
    let names: Vec<_> = (0..640).map(|number| format!("supplier{number}.example")).collect();
    for batch in names.chunks(32) {
        let answers = join_all(batch.iter().map(|name| look_up(&lookups, name))).await;
        assert!(answers.iter().all(|answer| *answer == Ok(Registration::NotRegistered)));
    }
}

#[tokio::test]
async fn a_404_says_nothing_of_a_name_that_another_body_hands_out() {
    let (_server, lookups) = registry(registered()).await;
    for name in ["brindle.ac.uk", "brindle.gov.uk", "brindle.nhs.uk", "brindle.edu.au"] {
        assert!(matches!(look_up(&lookups, name).await, Err(ToolError::Unavailable(_))), "{name}");
    }
    for name in ["brindle.co.uk", "brindle.uk", "brindle.com.au"] {
        assert_eq!(look_up(&lookups, name).await, Ok(Registration::NotRegistered), "{name}");
    }
}
