//! Refunds, purchases and invoices, from the official MCP client to a PayPal that keeps state.

mod invoices;
mod purchases;
mod refunds;
mod sending;

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use countersign_corpus::paypal::{Effect, PayPal};
use countersign_ledger::{
    Human,
    cases::Signable,
    human::Assent,
    people::Role,
    proposals::{Budget, ProposalReview},
    refusal::Result,
};
use jiff::SignedDuration;
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

use super::Client;
use crate::support::Site;

const CUSTOMER: &str = "buyer@customer.example";

/// What becomes of the calls whose path has some ending.
#[derive(Clone, Copy, PartialEq)]
enum Mishap {
    /// PayPal carries it out, and never answers.
    AnswerLost,
    /// PayPal never gets it, and nothing answers.
    CallLost,
    Outage,
}

struct Shop {
    site: Site,
    agent: Client,
    approver: Human,
    server: MockServer,
    paypal: Arc<Mutex<PayPal>>,
    mishap: Arc<Mutex<Option<(&'static str, Mishap)>>>,
    _secret: NamedTempFile,
}

impl Shop {
    async fn open(tables: &str) -> Self {
        let (server, secret) = (MockServer::start().await, NamedTempFile::new().unwrap());
        std::fs::write(&secret, "a secret").unwrap();
        let (paypal, mishap) =
            (Arc::<Mutex<PayPal>>::default(), Arc::<Mutex<Option<(&str, Mishap)>>>::default());
        let (state, planned) = (paypal.clone(), mishap.clone());
        let respond = move |request: &Request| {
            let (path, never) = (request.url.path(), Duration::from_secs(600));
            let mishap = planned
                .lock()
                .unwrap()
                .filter(|(ending, _)| path.ends_with(ending))
                .map(|(_, it)| it);
            match mishap {
                Some(Mishap::Outage) => {
                    return ResponseTemplate::new(503).insert_header("retry-after", "0");
                }
                Some(Mishap::CallLost) => return ResponseTemplate::new(503).set_delay(never),
                _ => {}
            }
            let key = request.headers.get("paypal-request-id").map(|key| key.to_str().unwrap());
            let (status, body) =
                state.lock().unwrap().answer(request.method.as_str(), path, key, &request.body);
            ResponseTemplate::new(status)
                .set_body_json(body)
                .set_delay(mishap.map_or(Duration::ZERO, |_| never))
        };
        Mock::given(any()).respond_with(respond).mount(&server).await;
        let (url, file) = (server.uri(), secret.path().display());
        let site = Site::start(&format!(
            "{tables}\n[payments.paypal]\nurl = '{url}'\nclient_id = 'id'\nclient_secret = {{ file = '{file}' }}\nwebhook_id = 'WH1'"
        ))
        .await;
        let (agent, approver) = (Client::of(&site).await, site.person("app", Role::Approver).await);
        Self { site, agent, approver, server, paypal, mishap, _secret: secret }
    }

    fn paypal(&self) -> MutexGuard<'_, PayPal> {
        self.paypal.lock().unwrap()
    }

    fn plan(&self, mishap: Option<(&'static str, Mishap)>) {
        *self.mishap.lock().unwrap() = mishap;
    }

    /// All that PayPal has paid or billed, as "address EUR cents".
    fn effects(&self) -> Vec<String> {
        let shown = |Effect { to, cents, currency }: &Effect| format!("{to} {currency} {cents}");
        self.paypal().effects.iter().map(shown).collect()
    }

    async fn calls_to(&self, ending: &str) -> Vec<Request> {
        let requests = self.server.received_requests().await.unwrap().into_iter();
        requests.filter(|it| it.method == "POST" && it.url.path().ends_with(ending)).collect()
    }

    /// A payment of EUR 100.00 to us, and the arguments that would refund 20 of it.
    fn refund(&self) -> Value {
        let capture_id = self.paypal().sell(CUSTOMER, 10_000, "EUR");
        json!({ "capture_id": capture_id, "amount": "20.00", "currency": "EUR", "reason": "A jar was broken." })
    }

    /// Of EUR 150.00, for Tern Studio, and held.
    async fn budget(&self) -> Budget {
        let money =
            serde_json::from_value(json!({ "amount": "150.00", "currency": "EUR" })).unwrap();
        let budget = self
            .approver
            .begin_budget("main".into(), "Tern Studio", money, "Prints")
            .await
            .unwrap();
        self.paypal().approve(&budget.order_id);
        self.approver.place_hold(&budget.id).await.unwrap();
        budget
    }

    async fn purchase(&self) -> Value {
        json!({
            "budget_id": self.budget().await.id, "supplier": "Tern Studio", "amount": "84.50", "currency": "EUR",
            "description": "Posters", "offer": "Twenty posters for €84.50, delivery included.",
        })
    }

    /// To a customer who has been billed before.
    fn invoice(&self) -> Value {
        self.paypal().billed(CUSTOMER, "PO-1", 5000, "EUR");
        let items = json!([{ "name": "Hampers", "quantity": "3", "unit_amount": "33.35", "tax_percent": "19" }]);
        json!({ "recipient_email": CUSTOMER, "reference": "PO-2", "items": items, "amount": "119.06", "currency": "EUR" })
    }

    /// Returns its id.
    async fn held(&self, tool: &'static str, arguments: Value) -> String {
        let reply = self.agent.call(tool, arguments).await;
        assert_eq!(reply["status"], "held", "{reply}");
        reply["id"].as_str().unwrap().into()
    }

    async fn refuses(&self, tool: &'static str, arguments: Value, because: &str) {
        let reply = self.agent.call(tool, arguments).await;
        assert!(
            reply["status"] == "refused" && reply["reason"].as_str().unwrap().contains(because),
            "{reply}"
        );
    }

    async fn review(&self, id: &str) -> ProposalReview {
        self.site.app.ledger.review_proposal(id).await.unwrap()
    }

    async fn warnings(&self, id: &str) -> Vec<&'static str> {
        let ProposalReview { findings, assessment, .. } = self.review(id).await;
        let held =
            findings.iter().filter(|it| assessment.holds.iter().any(|hold| hold.text == it.text));
        held.map(|it| it.signal.name).collect()
    }

    async fn sign_as(&self, person: &Human, id: &str, reason: &str) -> Result<()> {
        let assent = Assent {
            digest: self.review(id).await.terms.digest(),
            reason: reason.into(),
            ..Assent::default()
        };
        person.sign_proposal(id, &assent).await
    }

    async fn signed(&self, tool: &'static str, arguments: Value) -> String {
        let id = self.held(tool, arguments).await;
        self.sign_as(&self.approver, &id, "").await.unwrap();
        id
    }

    async fn release(&self, id: &str) -> Result<()> {
        self.approver.release_proposal(id, &self.review(id).await.terms.digest()).await.map(drop)
    }

    async fn status(&self, id: &str) -> Value {
        self.agent.call("check_approval", json!({ "id": id })).await["status"].take()
    }

    /// A round of upkeep, so much later.
    async fn after(&self, minutes: i64) {
        self.site.app.store.clock().advance(SignedDuration::from_mins(minutes));
        self.site.app.ledger.follow_paypal().await.unwrap();
    }
}

fn with(arguments: &Value, changes: Value) -> Value {
    let mut arguments = arguments.clone();
    arguments.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    arguments
}

#[track_caller]
fn refused(act: Result<()>, because: &str) {
    let why = act.unwrap_err().to_string();
    assert!(why.contains(because), "{why}");
}
