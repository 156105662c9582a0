//! A Microsoft 365 mailbox, against a mock of Graph.

use std::sync::Arc;

use countersign_store::tokens::Scope;
use jiff::SignedDuration;
use serde_json::{Value, json};
use wiremock::{
    Mock, MockBuilder, MockServer, Request, ResponseTemplate,
    matchers::{body_string_contains, header, path, query_param},
};

use super::{
    SecretFile, assert_one_is_held_as_oversized, assert_refused, assert_stands_in, cases, get,
    numbers, oversized_mail, status, stopped_inboxes,
};
use crate::support::{NAME_SENDER, Site, eventually, honest_mail};

const MAILBOX: &str = "/v1.0/users/ap@buyer.example";

fn contents_of(id: &str) -> String {
    format!("{MAILBOX}/messages/{id}/$value")
}

fn failing(request: MockBuilder, status: u16, code: &str) -> Mock {
    let error = json!({ "error": { "code": code, "message": "It failed." } });
    let reply = ResponseTemplate::new(status).insert_header("retry-after", "1");
    request.respond_with(reply.set_body_json(error)).with_priority(1)
}

struct Graph(MockServer);

impl Graph {
    async fn new() -> Self {
        let server = MockServer::builder().start().await;
        let grant = json!({ "access_token": "granted", "expires_in": 3599 });
        Mock::given(path("/tenant/oauth2/v2.0/token"))
            .and(body_string_contains("client_secret=s3cret"))
            .respond_with(ResponseTemplate::new(200).set_body_json(grant))
            .expect(1)
            .mount(&server)
            .await;
        Self(server)
    }

    async fn site(&self) -> Site {
        let (url, secret) = (self.0.uri(), SecretFile::of("s3cret"));
        let site = Site::start(&format!(
            "[limits]\nmessage_megabytes = 1\n[inboxes]\npoll_seconds = 1
             [inboxes.graph]\ntenant_id = 'tenant'\nclient_id = 'app'\nclient_secret = {secret}
             mailbox = 'ap@buyer.example'\nsince = 2026-01-01\nurl = '{url}'\nlogin_url = '{url}'"
        ))
        .await;
        self.asked("/token", 1).await;
        site
    }

    /// The first page if `at` is `None`.
    async fn page(&self, at: Option<&str>, page: Value) {
        let mock = match at {
            Some(at) => Mock::given(path(at)),
            None => Mock::given(path(format!("{MAILBOX}/mailFolders/INBOX/messages/delta")))
                .and(query_param("changeType", "created")),
        };
        let reply = ResponseTemplate::new(200).set_body_json(page);
        mock.and(header("authorization", "Bearer granted"))
            .respond_with(reply)
            .mount(&self.0)
            .await;
    }

    async fn mail(&self, id: &str, bytes: Vec<u8>) {
        let reply = ResponseTemplate::new(200).set_body_bytes(bytes);
        Mock::given(path(contents_of(id))).respond_with(reply).mount(&self.0).await;
    }

    async fn fail_once(&self, at: &str, status: u16, code: &str) {
        failing(Mock::given(path(at)), status, code).up_to_n_times(1).mount(&self.0).await;
    }

    /// Until what it returns is dropped. The library's own guards lose track of a mock with a priority.
    async fn fail(&self, at: &str, status: u16, code: &str) -> Arc<()> {
        let outage = Arc::new(());
        let watched = Arc::downgrade(&outage);
        let request = Mock::given(path(at)).and(move |_: &Request| watched.strong_count() > 0);
        failing(request, status, code).mount(&self.0).await;
        outage
    }

    /// One page with these mails, and nothing new after it.
    async fn list(&self, ids: &[&str]) {
        let listed: Vec<_> = ids.iter().map(|id| json!({ "id": id })).collect();
        let rest = self.link("/rest");
        self.page(None, json!({ "value": listed, "@odata.deltaLink": rest })).await;
        self.page(Some("/rest"), json!({ "value": [], "@odata.deltaLink": rest })).await;
    }

    fn link(&self, to: &str) -> String {
        self.0.uri() + to
    }

    /// How often a path with this ending was asked for, once that is at least `times`.
    async fn asked(&self, ending: &str, times: usize) -> usize {
        eventually(async || {
            let requests = self.0.received_requests().await.unwrap();
            let count = requests.iter().filter(|it| it.url.path().ends_with(ending)).count();
            (count >= times).then_some(count)
        })
        .await
    }
}

#[tokio::test]
async fn pages_are_followed_through_throttling_and_failure_and_nothing_is_lost() {
    let graph = Graph::new().await;
    let first = json!([
        { "id": "old", "receivedDateTime": "2025-12-31T23:00:00Z" },
        { "id": "a", "receivedDateTime": "2026-01-01T09:00:00Z" },
        { "id": "removed", "@removed": { "reason": "deleted" } },
        { "id": "deleted" },
    ]);
    graph.page(None, json!({ "value": first, "@odata.nextLink": graph.link("/second") })).await;
    graph.fail_once("/second", 429, "TooManyRequests").await;
    let (second, rest) = (json!([{ "id": "b" }, { "id": "large" }]), graph.link("/rest"));
    graph.page(Some("/second"), json!({ "value": second, "@odata.deltaLink": rest })).await;
    graph.page(Some("/rest"), json!({ "value": [], "@odata.deltaLink": rest })).await;
    graph.fail_once(&contents_of("b"), 500, "ErrorInternalServerError").await;
    graph.fail_once(&contents_of("deleted"), 404, "ErrorItemNotFound").await;
    for (id, mail) in [("old", "INV-9"), ("a", "INV-1001"), ("b", "INV-2002")] {
        graph.mail(id, honest_mail(mail)).await;
    }
    graph.mail("large", oversized_mail()).await;

    let site = graph.site().await;
    graph.asked("/rest", 1).await;
    let cases = cases(&site, 3).await;
    assert_eq!(numbers(&cases), ["INV-1001", "INV-2002"]);
    assert_one_is_held_as_oversized(&cases);
    assert_eq!([graph.asked("/delta", 0).await, graph.asked("/second", 0).await], [1, 2]);
    assert_eq!(graph.asked("/deleted/$value", 0).await, 1);
}

#[tokio::test]
async fn a_place_that_graph_has_forgotten_starts_again_with_no_second_case() {
    for (status, code) in [(410, ""), (400, "SyncStateNotFound")] {
        let graph = Graph::new().await;
        graph.list(&["a"]).await;
        graph.mail("a", honest_mail("INV-1001")).await;
        graph.fail_once("/rest", status, code).await;
        let site = graph.site().await;
        graph.asked("/rest", 2).await;
        assert_eq!(graph.asked("/delta", 0).await, 2, "{status}");
        cases(&site, 1).await;
    }
}

#[tokio::test]
async fn a_withheld_mail_blocks_none_is_shown_after_an_hour_and_arrives_in_the_end() {
    let graph = Graph::new().await;
    graph.list(&["stuck", "a"]).await;
    graph.mail("stuck", honest_mail("INV-1001")).await;
    graph.mail("a", honest_mail("INV-2002")).await;
    let from = json!({ "emailAddress": { "name": "Name Tools", "address": NAME_SENDER } });
    let head = json!({ "from": from, "subject": "Our January invoice" });
    graph.page(Some(&format!("{MAILBOX}/messages/stuck")), head).await;
    let outage = graph.fail(&contents_of("stuck"), 504, "UnknownError").await;

    let site = graph.site().await;
    graph.asked("/stuck/$value", 6).await;
    assert_eq!(numbers(&cases(&site, 1).await), ["INV-2002"]);

    site.app.store.clock().advance(SignedDuration::from_hours(1));
    assert_stands_in(&site, &cases(&site, 2).await[1], "Our January invoice").await;

    drop(outage);
    site.app.store.clock().advance(SignedDuration::from_mins(16));
    assert_eq!(numbers(&cases(&site, 3).await), ["INV-1001", "INV-2002"]);
    assert!(site.logged("inbox.stopped").await.is_empty());
}

#[tokio::test]
async fn a_server_that_gives_no_mail_at_all_has_stopped_and_loses_none() {
    let (graph, ids, mut outage) = (Graph::new().await, ["1001", "2002", "3003"], Vec::new());
    graph.list(&ids).await;
    for id in ids {
        graph.mail(id, honest_mail(&format!("INV-{id}"))).await;
        outage.push(graph.fail(&contents_of(id), 504, "UnknownError").await);
    }
    let site = graph.site().await;
    graph.asked("/rest", 1).await;
    site.app.store.clock().advance(SignedDuration::from_hours(2));
    assert!(stopped_inboxes(&site, 1).await[0].why.contains("gives none of it"));

    drop(outage);
    stopped_inboxes(&site, 0).await;
    assert_eq!(numbers(&cases(&site, 3).await), ["INV-1001", "INV-2002", "INV-3003"]);
}

#[tokio::test]
async fn an_outage_is_reported_once_from_its_start_and_a_blip_is_not() {
    let graph = Graph::new().await;
    graph.list(&[]).await;
    graph.fail_once("/rest", 502, "UnknownError").await;
    let site = graph.site().await;
    let (clock, token) = (site.app.store.clock(), site.token(&[Scope::Read]).await);
    let gauge_is = async |count: u32| {
        let metrics = get(&site, "/metrics").bearer_auth(&token).send().await.unwrap();
        metrics.text().await.unwrap().contains(&format!("countersign_inboxes_stopped {count}\n"))
    };
    graph.asked("/rest", 3).await;
    clock.advance(SignedDuration::from_hours(1));

    let began = clock.now();
    let outage = graph.fail("/rest", 403, "ErrorAccessDenied").await;
    let two_more_polls = async || graph.asked("/rest", graph.asked("/rest", 0).await + 2).await;
    two_more_polls().await;
    assert!(status(get(&site, "/readyz")).await == 200 && gauge_is(0).await);

    let failing_by = clock.now();
    clock.advance(SignedDuration::from_mins(10));
    let stopped = stopped_inboxes(&site, 1).await.remove(0);
    assert!((began..=failing_by).contains(&stopped.since), "{stopped:?}");
    assert!(stopped.why.ends_with("403 Forbidden (ErrorAccessDenied: It failed.)"), "{stopped:?}");
    assert_refused(get(&site, "/readyz").send().await.unwrap(), 503, "mailbox").await;
    assert!(gauge_is(1).await);
    two_more_polls().await;

    drop(outage);
    stopped_inboxes(&site, 0).await;
    assert!(status(get(&site, "/readyz")).await == 200 && gauge_is(0).await);
    let [stop] = site.logged("inbox.stopped").await.try_into().unwrap();
    let [resumption] = site.logged("inbox.resumed").await.try_into().unwrap();
    assert_eq!(stop.detail.get(), json!({ "why": stopped.why }).to_string());
    for entry in [stop, resumption] {
        assert_eq!([entry.actor, entry.subject], ["system", "graph:ap@buyer.example"]);
    }
}

#[tokio::test]
async fn a_link_to_another_host_is_not_followed() {
    let (graph, elsewhere) = (Graph::new().await, MockServer::builder().start().await);
    graph.page(None, json!({ "value": [], "@odata.nextLink": elsewhere.uri() })).await;
    let _site = graph.site().await;
    graph.asked("/delta", 2).await;
    assert!(elsewhere.received_requests().await.unwrap().is_empty());
}
