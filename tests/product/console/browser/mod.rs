//! The console in headless Chromium.

mod bank_change;
mod keyboard;
mod passkeys;
mod sign_on;

use std::{net::TcpListener, panic::AssertUnwindSafe, process::Stdio};

use fantoccini::{Client, ClientBuilder, Locator, elements::Element};
use futures_util::FutureExt;
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;
use tokio::process::{Child, Command};

use crate::support::{PASSWORD, eventually};

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

async fn listening_on(port: u16) {
    eventually(async || tokio::net::TcpStream::connect(("127.0.0.1", port)).await.ok()).await;
}

struct Browser {
    client: Client,
    driver_url: String,
    _driver: Child,
}

impl Browser {
    async fn start() -> Self {
        let port = free_port();
        let driver = Command::new("chromedriver")
            .arg(format!("--port={port}"))
            .stdout(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .expect("chromedriver is on PATH");
        listening_on(port).await;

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
        let driver_url = format!("http://127.0.0.1:{port}");
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities(options.into_iter().collect())
            .connect(&driver_url)
            .await
            .unwrap();
        Self { client, driver_url, _driver: driver }
    }

    /// Closes the browser even after a failure, or Chromium would outlive the test.
    async fn run(test: impl AsyncFnOnce(&Self)) {
        let browser = Self::start().await;
        let outcome = AssertUnwindSafe(test(&browser)).catch_unwind().await;
        browser.client.clone().close().await.unwrap();
        outcome.unwrap_or_else(|failure| std::panic::resume_unwind(failure));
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
        self.with_words("h1", "Today").await;
    }

    /// How far down the page the first highlighted box is drawn.
    async fn top_of_highlight(&self) -> f64 {
        let drawn = self.find(".picture .lit .box").await;
        drawn.attr("y").await.unwrap().unwrap().parse().unwrap()
    }
}
