//! A bank change, from the inbox to the bank's file, in headless Chromium.

use std::{net::TcpListener, panic::AssertUnwindSafe, process::Stdio};

use countersign_ledger::people::Role;
use countersign_rails::payment_file;
use countersign_store::tokens::Scope;
use fantoccini::{Client, ClientBuilder, Locator, elements::Element};
use futures_util::FutureExt;
use hyper_util::client::legacy::connect::HttpConnector;
use reqwest::Method;
use serde_json::json;
use tokio::process::{Child, Command};

use super::{Visitor, bank_change};
use crate::support::{NOT_ON_FILE, PASSWORD, Site, eventually};

struct Browser {
    client: Client,
    _driver: Child,
}

impl Browser {
    async fn start() -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let driver = Command::new("chromedriver")
            .arg(format!("--port={port}"))
            .stdout(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .expect("chromedriver is on PATH");
        eventually(async || tokio::net::TcpStream::connect(("127.0.0.1", port)).await.ok()).await;

        let mut flags = vec![
            "--headless",
            "--window-size=1440,900",
            "--disable-gpu",
            "--disable-quic",
            "--disable-dev-shm-usage",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ];
        // Chromium does not start as root with its sandbox on.
        if Command::new("id").arg("-u").output().await.is_ok_and(|id| id.stdout == b"0\n") {
            flags.push("--no-sandbox");
        }
        let options = [("goog:chromeOptions".to_owned(), json!({ "args": flags }))];
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities(options.into_iter().collect())
            .connect(&format!("http://127.0.0.1:{port}"))
            .await
            .unwrap();
        Self { client, _driver: driver }
    }

    async fn find(&self, selector: &str) -> Element {
        self.client.wait().for_element(Locator::Css(selector)).await.expect(selector)
    }

    async fn with_words(&self, tag: &str, words: &str) -> Element {
        let path = format!("//{tag}[contains(., '{words}')]");
        self.client.wait().for_element(Locator::XPath(&path)).await.expect(words)
    }

    async fn press(&self, tag: &str, words: &str) {
        self.with_words(tag, words).await.click().await.unwrap();
    }

    async fn fill(&self, name: &str, text: &str) {
        self.find(&format!("[name={name}]")).await.send_keys(text).await.unwrap();
    }

    async fn log_in(&self, name: &str) {
        self.fill("password", PASSWORD).await;
        self.fill("name", name).await;
        self.press("button", "Log in").await;
        self.with_words("h1", "Queue").await;
    }

    /// How far down the page the first highlighted box is drawn.
    async fn top_of_highlight(&self) -> f64 {
        let drawn = self.find(".picture .lit .box").await;
        drawn.attr("y").await.unwrap().unwrap().parse().unwrap()
    }
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_bank_change_goes_from_the_inbox_to_a_payment_file() {
    let (site, browser) = (Site::start("").await, Browser::start().await);
    let outcome = AssertUnwindSafe(pay_a_bank_change(&site, &browser)).catch_unwind().await;
    // Even after a failure, or Chromium would outlive the test.
    browser.client.clone().close().await.unwrap();
    outcome.unwrap_or_else(|failure| std::panic::resume_unwind(failure));
}

async fn pay_a_bank_change(site: &Site, browser: &Browser) {
    Visitor::person(site, "rita", Role::Reviewer).await;
    let mut ada = Visitor::person(site, "ada", Role::Approver).await;
    browser.client.goto(&site.url).await.unwrap();
    browser.log_in("rita").await;

    // The queue is already open, and shows the case by itself.
    let (mut inbox, token) = (Visitor::stranger(site), site.token(&[Scope::Inbox]).await);
    let delivery = inbox.request(Method::POST, "/v1/inbox").bearer_auth(token).body(bank_change());
    assert_eq!(inbox.send(delivery).await.status, 202);
    browser.press("a", "INV-2001").await;

    browser.press("dd/a", "INV-2001").await;
    let number_box = browser.top_of_highlight().await;
    browser.press("a", "Account changed").await;
    assert!(browser.top_of_highlight().await > number_box, "the account is below the number");
    let key = browser.find(".picture .lit").await.attr("data-evidence").await.unwrap().unwrap();
    let address = browser.client.current_url().await.unwrap();
    let review = site.review(&address.path().trim_start_matches("/cases/").into()).await;
    assert_eq!(review.dossier.evidence[&key].quote().unwrap().replace(' ', ""), NOT_ON_FILE);
    let lit = browser.find(".picture .lit").await;
    eventually(async || (lit.css_value("opacity").await.unwrap() == "1").then_some(())).await;

    browser.press("label", "New details confirmed").await;
    browser.press("button", "Record the call").await;
    browser.with_words("form/p", "who answered").await;
    browser.fill("answered_by", "Jo Marsh").await;
    browser.press("button", "Record the call").await;
    browser.with_words("p", "waits for an approver").await;
    browser.press("button", "Log out").await;

    browser.log_in("ada").await;
    browser.press("a", "INV-2001").await;
    browser.press("button", "Approve the change").await;
    browser.with_words("dl[@id='terms']", "DE73 9999 9999 0000 0012 34").await;
    browser.press("button", "Sign these terms").await;
    browser.press("button", "Release the payment").await;

    let link = browser.find("#run-file").await.attr("href").await.unwrap().unwrap();
    let file = payment_file::read(&ada.get(&link).await.bytes, &Default::default()).unwrap();
    assert_eq!((file.format, file.problems.len(), file.lines.len()), ("pain.001", 0, 1));
    assert_eq!(file.lines[0].account, NOT_ON_FILE.parse().ok());
    assert_eq!(file.lines[0].amount, "1250.00".parse().ok());
}
