//! Mock services on loopback, for this crate's tests.

use std::{fmt::Debug, time::Duration};

use countersign_domain::{
    record::{LookupReply, Receipts, Record},
    token::{Request, ToolError},
};
use wiremock::{
    Mock, MockServer, ResponseTemplate,
    matchers::{any, path},
};

use crate::{LookUp, Lookups};

/// Cargo sets this variable for every test, and a test cannot safely set one.
pub(crate) const KEY_SETTING: &str = "{ env = 'CARGO_PKG_NAME' }";
pub(crate) const KEY: &str = env!("CARGO_PKG_NAME");

/// `config` is the inside of the `[lookups]` table.
pub(crate) async fn open(config: &str) -> Lookups {
    Lookups::open(&toml::from_str(config).unwrap()).await.unwrap()
}

/// The answer, and the replies that were kept as its evidence.
pub(crate) async fn ask<R: Request>(
    lookups: &Lookups,
    request: R,
) -> (Result<R::Reply, ToolError>, Vec<LookupReply>)
where
    Lookups: LookUp<R>,
{
    let mut receipts = Receipts::default();
    let answer = lookups.look_up(&request, &mut receipts).await;
    (answer, replies(receipts))
}

pub(crate) fn replies(receipts: Receipts) -> Vec<LookupReply> {
    let reply = |(_, record)| match record {
        Record::Lookup(reply) => reply,
        other => panic!("a look-up kept {other:?}"),
    };
    receipts.into_records().map(reply).collect()
}

pub(crate) fn ok(body: serde_json::Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
}

pub(crate) async fn serve(server: &MockServer, at: &str, response: ResponseTemplate) {
    Mock::given(path(at)).respond_with(response).mount(server).await;
}

pub(crate) async fn requests(server: &MockServer) -> usize {
    server.received_requests().await.unwrap().len()
}

/// What every HTTP client owes: no answer from a slow, malformed, oversized or failing reply, and
/// the `good` one after a short throttle. `table` is the service's table without its `url`.
pub(crate) async fn copes_with_a_bad_service<R: Request<Reply: Debug> + Clone>(
    table: &str,
    request: R,
    good: ResponseTemplate,
) where
    Lookups: LookUp<R>,
{
    let throttle = |seconds: &str| ResponseTemplate::new(429).insert_header("retry-after", seconds);
    let html = ResponseTemplate::new(200).set_body_string("<html>Sign in</html>");
    let slow = good.clone().set_delay(Duration::from_mins(1));
    let bad = [
        (slow, "timeout_ms = 50", "in time"),
        (html, "", "could not be understood"),
        (ok(serde_json::json!([])), "", "could not be understood"),
        (good.clone(), "max_reply_bytes = 8", "larger than 8 bytes"),
        (ResponseTemplate::new(401), "", "refused access"),
        (ResponseTemplate::new(502), "", "HTTP 502"),
        (throttle("600"), "", "slow down"),
    ];
    let configure = |server: &MockServer, limits: &str| {
        format!("{table}\nurl = '{}'\nlimits = {{ {limits} }}", server.uri())
    };
    for (response, limits, why) in bad {
        let server = MockServer::builder().start().await;
        Mock::given(any()).respond_with(response).mount(&server).await;
        let lookups = open(&configure(&server, limits)).await;
        let error = ask(&lookups, request.clone()).await.0.unwrap_err();
        assert!(matches!(&error, ToolError::Unavailable(text) if text.contains(why)), "{error}");
    }

    let server = MockServer::start().await;
    Mock::given(any()).respond_with(throttle("0")).up_to_n_times(1).mount(&server).await;
    Mock::given(any()).respond_with(good).mount(&server).await;
    ask(&open(&configure(&server, "")).await, request).await.0.unwrap();
}
