use serde_json::json;
use wiremock::{
    Mock, MockServer, ResponseTemplate,
    matchers::{query_param, query_param_is_missing},
};

use super::*;
use crate::{Lookups, testing::*};

fn about(topic: Topic) -> SearchWeb {
    SearchWeb { name: "Brindle Ltd".into(), country: Some("GB".into()), topic }
}

fn success(mut body: Value) -> ResponseTemplate {
    body["search_metadata"] = json!({"status": "Success"});
    ok(body)
}

async fn serpapi(server: &MockServer) -> Lookups {
    open(&format!("[serpapi]\napi_key = {KEY_SETTING}\npages = 2\nurl = '{}'", server.uri())).await
}

async fn titles(topic: Topic, body: Value) -> Vec<String> {
    let server = MockServer::start().await;
    serve(&server, "/search.json", success(body)).await;
    let (results, kept) = ask(&serpapi(&server).await, about(topic)).await;
    assert_eq!(kept.len(), 1);
    results.unwrap().into_iter().map(|result| result.value.title).collect()
}

#[test]
fn a_name_cannot_write_the_query() {
    let name = "Brindle\" site:evil.example -fraud (Ltd)".into();
    let parameters = parameters(&SearchWeb { name, ..about(Topic::OfficialSite) }).unwrap();
    let expected =
        [("engine", "google"), ("q", "\"Brindle site evil.example fraud Ltd\""), ("gl", "uk")];
    assert_eq!(parameters, expected.map(|(name, value)| (name, value.to_owned())));
}

#[tokio::test]
async fn each_shape_of_result_is_read_and_no_results_is_no_error() {
    let address = || Topic::Address("1 Mill Lane".into());
    let place = json!({"title": "Brindle", "type": ["Shop"]});
    assert_eq!(titles(address(), json!({"place_results": place})).await, ["Brindle"]);
    assert_eq!(titles(address(), json!({"local_results": [place]})).await, ["Brindle"]);
    let nothing = json!({"error": "Google hasn't returned any results for this query."});
    assert!(titles(Topic::OfficialSite, nothing).await.is_empty());
}

#[tokio::test]
async fn news_is_asked_of_the_engine_that_gives_snippets() {
    let server = MockServer::start().await;
    let story = json!({"title": "Brindle Ltd in fraud case", "link": "https://news.example/1"});
    let mut with_snippet = story.clone();
    with_snippet["snippet"] = "The Leeds firm is accused".into();
    for (engine, story) in [("google_news", story), ("google_news_light", with_snippet)] {
        let news = success(json!({"news_results": [story]}));
        Mock::given(query_param("engine", engine)).respond_with(news).mount(&server).await;
    }
    let found = ask(&serpapi(&server).await, about(Topic::AdverseNews)).await.0.unwrap();
    assert_eq!(found[0].value.snippet.as_deref(), Some("The Leeds firm is accused"));
}

#[tokio::test]
async fn pages_are_read_up_to_the_limit() {
    let server = MockServer::start().await;
    let page = |link: &str| {
        success(json!({"organic_results": [{"title": "Brindle", "link": link}],
            "serpapi_pagination": {"next": format!("{}/elsewhere", server.uri())}}))
    };
    let first = Mock::given(query_param_is_missing("start")).and(query_param("api_key", KEY));
    first.respond_with(page("https://www.one.example/a")).mount(&server).await;
    Mock::given(query_param("start", "10"))
        .respond_with(page("https://two.example"))
        .mount(&server)
        .await;
    let results = ask(&serpapi(&server).await, about(Topic::OfficialSite)).await.0.unwrap();
    let sites: Vec<_> = results.into_iter().filter_map(|result| result.value.site).collect();
    assert_eq!(sites, ["one.example", "two.example"]);
}

#[tokio::test]
async fn the_key_is_in_no_answer_error_or_evidence() {
    let echo = json!({"error": format!("Invalid key {KEY}"), "organic_results": [{"title": KEY}]});
    let redirect = ResponseTemplate::new(302).insert_header("location", "/moved");
    for response in
        [success(echo.clone()), ResponseTemplate::new(401).set_body_json(echo), redirect]
    {
        let server = MockServer::start().await;
        serve(&server, "/search.json", response).await;
        let outcome = ask(&serpapi(&server).await, about(Topic::OfficialSite)).await;
        assert_eq!((outcome.1.len(), requests(&server).await), (1, 1));
        assert!(!format!("{outcome:?}").contains(KEY), "{outcome:?}");
    }
}

#[tokio::test]
async fn the_key_is_not_in_the_error_of_a_dropped_connection() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let lookups = open(&format!("[serpapi]\napi_key = {KEY_SETTING}\nurl = '{url}'")).await;
    let error = ask(&lookups, about(Topic::OfficialSite)).await.0.unwrap_err().to_string();
    assert!(error.contains("was not reached") && !error.contains(KEY), "{error}");
}

#[tokio::test]
async fn a_spent_quota_is_not_retried() {
    let server = MockServer::start().await;
    let spent = json!({"error": "Your account has run out of searches."});
    serve(&server, "/search.json", ResponseTemplate::new(429).set_body_json(spent)).await;
    ask(&serpapi(&server).await, about(Topic::AdverseNews)).await.0.unwrap_err();
    assert_eq!(requests(&server).await, 1);
}

#[tokio::test]
async fn it_copes_with_a_bad_service() {
    let table = format!("[serpapi]\napi_key = {KEY_SETTING}");
    copes_with_a_bad_service(&table, about(Topic::OfficialSite), success(json!({}))).await;
}
