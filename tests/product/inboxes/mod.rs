//! Mail coming in, and news going out.

mod graph;
mod imap;
mod imap_faults;
mod notices_by_mail;
mod outbox;
mod overload;
mod providers;
mod rest;
mod telemetry;

use std::io::Write;

use countersign_domain::dossier::Dossier;
use countersign_store::{
    cases::{CaseFilter, Summary},
    outages::Outage,
};
use reqwest::{Client, RequestBuilder, Response};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::support::{NAME_SENDER, Site, eventually};

/// A secret in a file. It is displayed as the setting that names it.
pub(crate) struct SecretFile(NamedTempFile);

impl SecretFile {
    pub(crate) fn of(secret: &str) -> Self {
        let mut file = NamedTempFile::new().unwrap();
        file.write_all(secret.as_bytes()).unwrap();
        Self(file)
    }
}

impl std::fmt::Display for SecretFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{{ file = {:?} }}", self.0.path())
    }
}

fn client() -> Client {
    Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}

fn get(site: &Site, path: &str) -> RequestBuilder {
    client().get(format!("{}{path}", site.url))
}

fn post(site: &Site, path: &str) -> RequestBuilder {
    client().post(format!("{}{path}", site.url))
}

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

/// Checks the one shape of an error.
async fn assert_refused(response: Response, status: u16, naming: &str) {
    assert_eq!(response.status(), status, "{naming}");
    assert_eq!(response.headers().contains_key("retry-after"), matches!(status, 429 | 503));
    let body: Value = response.json().await.unwrap();
    assert!(body["code"].is_string() && body["error"].as_str().unwrap().contains(naming), "{body}");
}

/// The cases, oldest first, once there are this many and nothing is queued.
async fn cases(site: &Site, count: usize) -> Vec<Dossier> {
    let summaries: Vec<Summary> = eventually(async || {
        let mut reader = site.app.store.read().await.unwrap();
        let is_idle = reader.backlog().await.unwrap() == 0;
        let found = reader.cases(&CaseFilter::default(), 100).await.unwrap();
        (is_idle && found.len() >= count).then_some(found)
    })
    .await;
    assert_eq!(summaries.len(), count, "{summaries:#?}");
    let mut reader = site.app.store.read().await.unwrap();
    let mut dossiers = Vec::new();
    for summary in summaries.iter().rev() {
        dossiers.extend(reader.dossier(&summary.id).await.unwrap());
    }
    dossiers
}

fn numbers(dossiers: &[Dossier]) -> Vec<&str> {
    let numbers = dossiers.iter().filter_map(|dossier| dossier.fields.invoice_number.as_ref());
    let mut numbers: Vec<_> = numbers.map(|number| number.value.as_str()).collect();
    numbers.sort_unstable();
    numbers
}

/// Past a limit of one megabyte.
fn oversized_mail() -> Vec<u8> {
    let mail = crate::support::Mail::sent_by(NAME_SENDER);
    mail.attach("scan.pdf", vec![7; 1 << 20]).bytes()
}

fn assert_one_is_held_as_oversized(dossiers: &[Dossier]) {
    let held: Vec<_> = dossiers.iter().filter(|it| it.json().contains("limit of 1 MB")).collect();
    assert_eq!(held.iter().map(|it| it.level.name()).collect::<Vec<_>>(), ["review"]);
}

/// The case is held for a withheld mail from the supplier, whose sender and subject it has.
async fn assert_stands_in(site: &Site, case: &Dossier, subject: &str) {
    assert!(case.level.name() == "review" && case.json().contains("withheld"), "{}", case.json());
    let arrival = site.app.store.read().await.unwrap().arrival(&case.message_id).await.unwrap();
    let mail = String::from_utf8(arrival.unwrap().original.to_vec()).unwrap();
    let has = |name, value| mail.lines().any(|it| it.starts_with(name) && it.contains(value));
    assert!(has("From:", NAME_SENDER) && has("Subject:", subject), "{mail}");
}

/// The inboxes that are stopped, once there are this many.
async fn stopped_inboxes(site: &Site, count: usize) -> Vec<Outage> {
    eventually(async || {
        let stopped = site.app.store.read().await.unwrap().stopped_inboxes().await.unwrap();
        (stopped.len() == count).then_some(stopped)
    })
    .await
}
