//! Webhooks and notices, against a mock receiver.

use base64::{Engine, prelude::BASE64_STANDARD};
use countersign::server;
use countersign_ledger::{Rail, cases::Decision, human::Release, people::Role};
use countersign_store::{Store, audit::Event};
use hmac::{Hmac, KeyInit, Mac};
use jiff::SignedDuration;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

use super::{SecretFile, get, status};
use crate::support::{
    Mail, NAME_PHONE, NOT_ON_FILE, Site, confirmed_on, eventually, honest_mail, invoice,
};

const KEY: &[u8] = b"twenty-four random bytes";

struct Receiver {
    server: MockServer,
    site: Site,
    _secrets: [SecretFile; 3],
}

impl Receiver {
    /// The first request is answered with this status, and the others with 200.
    async fn start(first_status: u16) -> Self {
        let server = MockServer::builder().start().await;
        let first = Mock::given(any()).respond_with(ResponseTemplate::new(first_status));
        first.up_to_n_times(1).mount(&server).await;
        Mock::given(any()).respond_with(ResponseTemplate::new(200)).mount(&server).await;
        let (url, key) = (server.uri(), BASE64_STANDARD.encode(KEY));
        let secrets = [format!("whsec_{key}"), format!("{url}/slack"), format!("{url}/teams")];
        let secrets = secrets.map(|secret| SecretFile::of(&secret));
        let [secret, slack, teams] = &secrets;
        let site = Site::start(&format!(
            "[server]\npublic_url = 'https://countersign.example'
             [notify]\nslack.url = {slack}\nteams.url = {teams}
             webhooks.erp = {{ url = '{url}/erp', secret = {secret} }}
             [notify.webhooks.books]\nurl = '{url}/books'\nsecret = {secret}
             events = ['case.rejected', 'payment.returned', 'account.verified', 'account.retired']"
        ))
        .await;
        assert_eq!(status(get(&site, "/readyz")).await, 200);
        Self { server, site, _secrets: secrets }
    }

    /// The requests to this path, once there are this many and nothing is owed.
    async fn received(&self, path: &str, count: usize) -> Vec<Request> {
        let requests = eventually(async || {
            let mut requests = self.server.received_requests().await.unwrap();
            requests.retain(|request| request.url.path() == path);
            let owed = self.site.app.store.read().await.unwrap().deliveries_owed().await.unwrap();
            (requests.len() >= count && owed == 0).then_some(requests)
        })
        .await;
        assert_eq!(requests.len(), count);
        requests
    }
}

fn header<'a>(request: &'a Request, name: &str) -> &'a str {
    request.headers[name].to_str().unwrap()
}

/// The event, if its signature holds.
fn verified(request: &Request) -> Value {
    let (id, time) = (header(request, "webhook-id"), header(request, "webhook-timestamp"));
    let mac = Hmac::<sha2::Sha256>::new_from_slice(KEY).unwrap();
    let mac = mac.chain_update(format!("{id}.{time}.")).chain_update(&request.body).finalize();
    let expected = format!("v1,{}", BASE64_STANDARD.encode(mac.into_bytes()));
    assert_eq!(header(request, "webhook-signature"), expected);
    request.body_json().unwrap()
}

#[tokio::test]
async fn a_verdict_is_retried_under_one_id_and_a_release_follows() {
    let receiver = Receiver::start(500).await;
    let site = &receiver.site;
    let case = site.investigate(honest_mail("INV-1001")).await.id.clone();
    let attempts = receiver.received("/erp", 2).await;
    assert_eq!(header(&attempts[0], "webhook-id"), header(&attempts[1], "webhook-id"));
    let event = verified(&attempts[1]);
    assert_eq!(event, verified(&attempts[0]));
    assert_eq!([&event["type"], &event["data"]["level"]], ["verdict.reached", "clear"]);

    let signer = site.person("ada", Role::Approver).await;
    signer.sign(&case, &site.assent(&case, "").await).await.unwrap();
    let release: Release = serde_json::from_value(json!({ "rail": "pain001" })).unwrap();
    site.person("bo", Role::Approver)
        .await
        .release(&[site.seen(&case).await], &release)
        .await
        .unwrap();
    let event = verified(&receiver.received("/erp", 3).await[2]);
    assert_eq!([&event["type"], &event["data"]["amount"]], ["payment.released", "1250.00"]);
    receiver.received("/slack", 0).await;

    // A worker's word for that same payment is not passed on, and its verdict is.
    let released = site.logged("payment.released").await.remove(0);
    let worker = Store::open_for_worker(&site.location).await.unwrap();
    for entry in [released, site.logged("dossier.sealed").await.remove(0)] {
        let detail = serde_json::from_str(entry.detail.get()).unwrap();
        worker.log(Event::new(entry.actor, &entry.action, &entry.subject, detail)).await.unwrap();
    }
    assert_eq!(verified(&receiver.received("/erp", 4).await[3])["type"], "verdict.reached");
}

#[tokio::test]
async fn a_webhook_hears_the_events_that_it_asks_for_and_a_chat_of_an_account_edited_in_the_erp() {
    let receiver = Receiver::start(200).await;
    let site = &receiver.site;
    let (ada, ben) =
        (site.person("ada", Role::Approver).await, site.person("ben", Role::Approver).await);
    let case = site.investigate(honest_mail("INV-1001")).await.id.clone();
    ada.sign(&case, &site.assent(&case, "").await).await.unwrap();
    let run = ada.release(&[(&case).into()], &Release::by(Rail::Pain001)).await.unwrap();
    let request = ada.report_returned(&run.id, &case, "Closed").await.unwrap().unwrap();
    ben.second_request(&request.id).await.unwrap();
    ada.decide_case(&(&case).into(), Decision::Rejected, "Not ours").await.unwrap();
    let export = format!("vendor_id,name,iban\nV1,Name Tools Ltd,{NOT_ON_FILE}\n");
    let change = site.import(&export).await.changes.remove(0);
    ada.call_back(&change.id, None, &confirmed_on(NAME_PHONE)).await.unwrap();
    ben.second_change(&change.id, None).await.unwrap();

    let events = receiver.received("/books", 4).await.iter().map(verified).collect::<Vec<_>>();
    let data = |kind: &str| &events.iter().find(|event| event["type"] == kind).expect(kind)["data"];
    assert_eq!(data("payment.returned")["run_id"], run.id.as_str());
    assert_eq!(data("case.rejected")["invoice_number"], "INV-1001");
    assert_eq!(data("account.verified")["account_endings"], json!(["1234"]));
    assert_eq!(data("account.retired")["url"], "https://countersign.example/suppliers/V1");
    receiver.received("/erp", 2).await;
    let notice = receiver.received("/slack", 1).await[0].body_json::<Value>().unwrap().to_string();
    assert!(notice.contains("changed in your ERP") && !notice.contains("9999"), "{notice}");
}

#[tokio::test]
async fn two_servers_announce_each_case_once() {
    let receiver = Receiver::start(200).await;
    let (listener, stop) =
        (TcpListener::bind("127.0.0.1:0").await.unwrap(), CancellationToken::new());
    tokio::spawn(server::serve(receiver.site.app.clone(), listener, stop.clone()));
    let _serving = stop.drop_guard();
    for number in 1..=8 {
        receiver.site.investigate(format!("Note {number}").into_bytes()).await;
    }
    let requests = receiver.received("/erp", 8).await;
    let ids: std::collections::BTreeSet<_> =
        requests.iter().map(|request| header(request, "webhook-id")).collect();
    assert_eq!(ids.len(), 8);
}

#[tokio::test]
async fn a_delivery_that_keeps_failing_is_given_up_on_the_record() {
    let Receiver { server, site, _secrets } = Receiver::start(500).await;
    server.reset().await;
    site.investigate(b"A note".into()).await;
    eventually(async || {
        site.app.store.clock().advance(SignedDuration::from_hours(3));
        site.logged("delivery.abandoned").await.pop()
    })
    .await;
    assert_eq!(server.received_requests().await.unwrap().len(), 10);
}

#[tokio::test]
async fn a_notice_shows_a_documents_words_as_plain_text_and_no_account() {
    let receiver = Receiver::start(200).await;
    let mail = Mail::sent_by("accounts@narne.com").invoice(&invoice("INV-1001", NOT_ON_FILE));
    let case = receiver.site.investigate(mail.bytes()).await;
    assert_eq!(case.level.name(), "high");
    for (path, plain) in [("/slack", "plain_text"), ("/teams", "TextRun")] {
        let notice: Value = receiver.received(path, 1).await[0].body_json().unwrap();
        assert_eq!(kinds_holding(&notice, "INV-1001"), [plain]);
        assert_eq!(kinds_holding(&notice, "narne.com").pop(), Some(plain));
        let text = notice.to_string();
        assert!(text.contains(&format!("https://countersign.example/cases/{}", case.id)));
        assert!(!text.replace(' ', "").contains("99999999"), "{text}");
    }
}

/// The `type` of each element whose `text` holds these words.
fn kinds_holding<'a>(element: &'a Value, words: &str) -> Vec<&'a str> {
    if element["text"].as_str().is_some_and(|text| text.contains(words)) {
        return vec![element["type"].as_str().unwrap_or("markup")];
    }
    let members = element.as_object().into_iter().flat_map(|object| object.values());
    let children = members.chain(element.as_array().into_iter().flatten());
    children.flat_map(|child| kinds_holding(child, words)).collect()
}
