//! A Microsoft 365 mailbox, against a mock of Graph.

use serde_json::{Value, json};
use wiremock::{
    Mock, MockServer, ResponseTemplate,
    matchers::{body_string_contains, header, path, query_param},
};

use super::{SecretFile, assert_one_is_held_as_oversized, cases, numbers, oversized_mail};
use crate::support::{Site, eventually, honest_mail};

const MAILBOX: &str = "/v1.0/users/ap@buyer.example";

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
        let at = path(format!("{MAILBOX}/messages/{id}/$value"));
        Mock::given(at).respond_with(reply).mount(&self.0).await;
    }

    async fn fail(&self, at: &str, status: u16, times: u64) {
        let reply = ResponseTemplate::new(status).insert_header("retry-after", "1");
        Mock::given(path(at)).respond_with(reply).up_to_n_times(times).mount(&self.0).await;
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
    graph.fail("/second", 429, 1).await;
    let (second, rest) = (json!([{ "id": "b" }, { "id": "large" }]), graph.link("/rest"));
    graph.page(Some("/second"), json!({ "value": second, "@odata.deltaLink": rest })).await;
    graph.page(Some("/rest"), json!({ "value": [], "@odata.deltaLink": rest })).await;
    graph.fail(&format!("{MAILBOX}/messages/b/$value"), 500, 1).await;
    for (id, mail) in [("old", "INV-9"), ("a", "INV-1001"), ("b", "INV-2002")] {
        graph.mail(id, honest_mail(mail)).await;
    }
    graph.mail("large", oversized_mail()).await;

    let site = graph.site().await;
    graph.asked("/rest", 1).await;
    let cases = cases(&site, 3).await;
    assert_eq!(numbers(&cases), ["INV-1001", "INV-2002"]);
    assert_one_is_held_as_oversized(&cases);
    assert_eq!([graph.asked("/delta", 0).await, graph.asked("/second", 0).await], [1, 3]);
}

#[tokio::test]
async fn a_forgotten_place_starts_again_and_a_withheld_mail_is_held() {
    let graph = Graph::new().await;
    let listed = json!([{ "id": "stuck" }, { "id": "a" }]);
    graph.page(None, json!({ "value": listed, "@odata.deltaLink": graph.link("/rest") })).await;
    graph.fail(&format!("{MAILBOX}/messages/stuck/$value"), 500, 100).await;
    graph.mail("a", honest_mail("INV-1001")).await;
    graph.fail("/rest", 410, 1).await;

    let site = graph.site().await;
    graph.asked("/rest", 2).await;
    assert_eq!(graph.asked("/a/$value", 0).await, 2);
    let cases = cases(&site, 2).await;
    assert!(cases.iter().any(|it| it.level.name() == "review" && it.json().contains("withheld")));
}

#[tokio::test]
async fn a_link_to_another_host_is_not_followed() {
    let (graph, elsewhere) = (Graph::new().await, MockServer::builder().start().await);
    graph.page(None, json!({ "value": [], "@odata.nextLink": elsewhere.uri() })).await;
    let _site = graph.site().await;
    graph.asked("/delta", 2).await;
    assert!(elsewhere.received_requests().await.unwrap().is_empty());
}
