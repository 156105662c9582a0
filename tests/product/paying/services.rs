//! PayPal and Foxit eSign, against mocks.

use countersign_ledger::{
    Rail,
    envelopes::{Dispatch, DispatchState},
    payments::PaymentState,
    people::Role,
};
use jiff::SignedDuration;
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use wiremock::{
    Mock, MockServer, ResponseTemplate,
    matchers::{method, path_regex},
};

use super::{payment_of, refused, release, sign, signed};
use crate::console::Visitor;
use crate::support::{Invoice, Site, eventually, honest_mail, mail};

const PAYOUTS: &str = "/payouts$";

struct Service {
    server: MockServer,
    secret: NamedTempFile,
}

impl Service {
    async fn start() -> Self {
        let service =
            Self { server: MockServer::start().await, secret: NamedTempFile::new().unwrap() };
        std::fs::write(&service.secret, "a secret").unwrap();
        service
            .answer("POST", "token$", 200, json!({ "access_token": "t", "expires_in": 3600 }))
            .await;
        service
    }

    fn table(&self, name: &str) -> String {
        let (url, secret) = (self.server.uri(), self.secret.path().display());
        format!(
            "[{name}]\nurl = '{url}'\nclient_id = 'id'\nclient_secret = {{ file = '{secret}' }}\n"
        )
    }

    async fn answer(&self, verb: &str, path: &str, status: u16, body: Value) {
        let reply = ResponseTemplate::new(status).set_body_json(body);
        Mock::given(method(verb))
            .and(path_regex(path))
            .respond_with(reply)
            .mount(&self.server)
            .await;
    }

    async fn pays_with_status(&self, status: &str) {
        let header = json!({ "payout_batch_id": "B1", "batch_status": "SUCCESS" });
        self.answer("POST", PAYOUTS, 201, json!({ "batch_header": header })).await;
        let items = json!([{ "transaction_status": status }]);
        self.answer("GET", "/payouts/B1$", 200, json!({ "batch_header": header, "items": items }))
            .await;
    }

    async fn bodies_posted_to(&self, ending: &str) -> Vec<Value> {
        let requests = self.server.received_requests().await.unwrap();
        let posted = requests.iter().filter(|request| request.url.path().ends_with(ending));
        posted.map(|request| request.body_json().unwrap()).collect()
    }
}

fn terns_invoice() -> Vec<u8> {
    mail("ar@tern.example", &Invoice::of("Tern Studio"))
}

#[tokio::test]
async fn a_payout_goes_to_the_address_on_file_and_is_reconciled() {
    let paypal = Service::start().await;
    paypal.pays_with_status("SUCCESS").await;
    let site = Site::start(&paypal.table("payments.paypal")).await;
    let approver = site.person("app", Role::Approver).await;
    let case = signed(&site, &approver, terns_invoice()).await;
    for _ in 0..2 {
        release(&approver, &case, Rail::PayPal).await.unwrap();
    }

    let [payout] = paypal.bodies_posted_to("/payouts").await.try_into().unwrap();
    assert_eq!(payout["items"][0]["receiver"], "pay@tern.example");
    assert_eq!(
        payment_of(&site, &case).await.unwrap().state,
        PaymentState::Paid { payout_id: "B1".into() }
    );
}

#[tokio::test]
async fn a_payout_that_fails_is_not_shown_as_released() {
    let paypal = Service::start().await;
    paypal.pays_with_status("FAILED").await;
    let site = Site::start(&paypal.table("payments.paypal")).await;
    let case = signed(&site, &site.person("app", Role::Approver).await, terns_invoice()).await;
    let mut ada = Visitor::person(&site, "ada", Role::Approver).await;
    let page = ada.act("/payments", &[("case", &case), ("rail", "paypal")]).await;
    page.says("Not paid").says("notice high").lacks("notice clear");
}

#[tokio::test]
async fn a_crash_in_mid_release_is_taken_up_under_the_same_key() {
    let paypal = Service::start().await;
    let hanging = ResponseTemplate::new(201).set_delay(std::time::Duration::from_secs(600));
    Mock::given(path_regex(PAYOUTS))
        .respond_with(hanging)
        .up_to_n_times(1)
        .mount(&paypal.server)
        .await;
    paypal.pays_with_status("SUCCESS").await;
    let site = Site::start(&paypal.table("payments.paypal")).await;
    let approver = site.person("app", Role::Approver).await;
    let case = signed(&site, &approver, terns_invoice()).await;

    tokio::select! {
        _ = release(&approver, &case, Rail::PayPal) => panic!("PayPal has not answered"),
        _ = eventually(async || paypal.bodies_posted_to("/payouts").await.pop()) => {}
    }
    refused(release(&approver, &case, Rail::External).await, "released in run");
    site.app.store.clock().advance(SignedDuration::from_hours(1));
    site.app.ledger.settle_payouts().await.unwrap();

    let tries = paypal.bodies_posted_to("/payouts").await;
    assert!(
        tries.len() >= 2
            && tries.iter().all(|it| it["sender_batch_header"] == tries[0]["sender_batch_header"])
    );
    assert_eq!(
        payment_of(&site, &case).await.unwrap().state,
        PaymentState::Paid { payout_id: "B1".into() }
    );
}

#[tokio::test]
async fn a_payout_that_failed_for_certain_needs_a_new_signature() {
    let paypal = Service::start().await;
    paypal.pays_with_status("FAILED").await;
    let site = Site::start(&paypal.table("payments.paypal")).await;
    let approver = site.person("app", Role::Approver).await;
    let case = signed(&site, &approver, terns_invoice()).await;
    release(&approver, &case, Rail::PayPal).await.unwrap();

    refused(release(&approver, &case, Rail::External).await, "0 of the 1");
    sign(&site, &approver, &case).await.unwrap();
    release(&approver, &case, Rail::External).await.unwrap();
}

fn folder(status: &str) -> Value {
    json!({ "result": "success", "folder": { "folderId": 9001, "folderStatus": status } })
}

async fn site_with_foxit() -> (Site, Service) {
    let foxit = Service::start().await;
    foxit.answer("POST", "createfolder$", 200, folder("DRAFT")).await;
    let signer = "[[esign.signers]]\nfirst_name = 'Finance'\nlast_name = 'Director'\nemail = 'fd@ours.example'";
    (Site::start(&format!("{}{signer}", foxit.table("esign.foxit"))).await, foxit)
}

async fn envelope_of(site: &Site, case_id: &str) -> DispatchState {
    site.app.store.read().await.unwrap().get::<Dispatch>(case_id).await.unwrap().unwrap().state
}

#[tokio::test]
async fn an_agent_drafts_the_envelope_and_a_person_sends_it_once() {
    let (site, foxit) = site_with_foxit().await;
    foxit.answer("POST", "sendDraftFolder$", 200, folder("SHARED")).await;
    let case = site.investigate(honest_mail("INV-1")).await;
    assert_eq!(
        site.app.investigator.replay(&case).await.unwrap().unwrap().esign_draft(),
        Some(9001)
    );
    let [draft] = foxit.bodies_posted_to("createfolder").await.try_into().unwrap();
    assert_eq!(draft["sendNow"], false);
    assert!(foxit.bodies_posted_to("sendDraftFolder").await.is_empty());

    let approver = site.person("app", Role::Approver).await;
    approver.send_envelope(&site.seen(&case.id).await).await.unwrap();
    refused(approver.send_envelope(&site.seen(&case.id).await).await, "sent already");
    let [sent] = foxit.bodies_posted_to("sendDraftFolder").await.try_into().unwrap();
    assert_eq!(sent["folderId"], 9001);
    assert_eq!(envelope_of(&site, &case.id).await, DispatchState::Sent);
}

#[tokio::test]
async fn an_envelope_is_followed_until_it_is_signed_which_releases_nothing() {
    let (site, foxit) = site_with_foxit().await;
    let case = site.investigate(honest_mail("INV-1")).await.id.clone();
    let approver = site.person("app", Role::Approver).await;
    foxit.answer("POST", "sendDraftFolder$", 500, json!({})).await;
    approver.send_envelope(&site.seen(&case).await).await.unwrap();
    assert_eq!(envelope_of(&site, &case).await, DispatchState::Unknown);

    foxit.answer("GET", "myfolder$", 200, folder("EXECUTED")).await;
    for _ in 0..2 {
        site.app.ledger.follow_envelopes().await.unwrap();
    }
    assert_eq!(envelope_of(&site, &case).await, DispatchState::Signed);
    assert_eq!(site.logged("envelope.updated").await.len(), 1);
    refused(release(&approver, &case, Rail::Pain001).await, "0 of the 1");
}

#[tokio::test]
async fn an_envelope_that_was_refused_can_be_sent_again() {
    let (site, foxit) = site_with_foxit().await;
    let case = site.investigate(honest_mail("INV-1")).await.id.clone();
    let approver = site.person("app", Role::Approver).await;
    foxit.answer("POST", "sendDraftFolder$", 200, json!({ "result": "error" })).await;
    for _ in 0..2 {
        refused(approver.send_envelope(&site.seen(&case).await).await, "refused");
    }
    assert_eq!(envelope_of(&site, &case).await, DispatchState::Draft);
}
