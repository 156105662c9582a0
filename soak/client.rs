//! The API, as a mail provider and a script would use it.

use std::{
    io,
    net::SocketAddr,
    time::{Duration, Instant},
};

use anyhow::ensure;
use countersign_domain::dossier::Contents;
use reqwest::{RequestBuilder, StatusCode, redirect::Policy};
use serde::{Deserialize, de::DeserializeOwned};
use tokio::{io::AsyncWriteExt, net::TcpStream, time::sleep};

pub(crate) const POLL: Duration = Duration::from_millis(10);
/// A message that takes longer than this is taken to be lost.
const PATIENCE: Duration = Duration::from_secs(300);
const INBOX: &str = "/v1/inbox";

#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) address: SocketAddr,
    /// Whether to ask again while the server is away. Without faults, that would hide one.
    pub(crate) persists: bool,
    http: reqwest::Client,
    token: String,
}

impl Client {
    pub(crate) fn new(address: SocketAddr, token: &str) -> reqwest::Result<Self> {
        let http = reqwest::Client::builder().no_proxy().redirect(Policy::none()).build()?;
        Ok(Self { address, persists: false, http, token: token.to_owned() })
    }

    pub(crate) async fn status_of_post(&self, path: &str) -> reqwest::Result<StatusCode> {
        Ok(self.post(path).body("{}").send().await?.status())
    }

    /// Returns the message's id.
    pub(crate) async fn deliver(&self, message: &[u8]) -> reqwest::Result<String> {
        #[derive(Deserialize)]
        struct Accepted {
            id: String,
        }
        let Accepted { id } = self.ask(|| self.post(INBOX).body(message.to_vec())).await?;
        Ok(id)
    }

    /// Declares the whole length of a message, sends half, and hangs up.
    pub(crate) async fn deliver_half(&self, message: &[u8]) -> io::Result<()> {
        let Self { address, token, .. } = self;
        let head = format!(
            "POST {INBOX} HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\n\
             Content-Length: {}\r\n\r\n",
            message.len()
        );
        let request = [head.as_bytes(), &message[..message.len() / 2]].concat();
        TcpStream::connect(address).await?.write_all(&request).await
    }

    /// Waits for a message's dossiers. They are read as plain data, unchecked, as a script would.
    pub(crate) async fn dossiers(&self, id: &str) -> anyhow::Result<Vec<Contents>> {
        #[derive(Deserialize)]
        struct Progress {
            status: String,
            dossiers: Vec<Contents>,
        }
        let (url, began) = (self.url(&format!("{INBOX}/{id}")), Instant::now());
        loop {
            let progress: Progress =
                self.ask(|| self.http.get(&url).bearer_auth(&self.token)).await?;
            if progress.status == "done" {
                ensure!(!progress.dossiers.is_empty(), "message {id} has no dossier");
                return Ok(progress.dossiers);
            }
            ensure!(began.elapsed() < PATIENCE, "message {id} was never finished");
            sleep(POLL).await;
        }
    }

    async fn ask<T: DeserializeOwned>(
        &self,
        request: impl Fn() -> RequestBuilder,
    ) -> reqwest::Result<T> {
        let began = Instant::now();
        loop {
            let answer = async { request().send().await?.error_for_status()?.json().await }.await;
            let is_away = |error: &reqwest::Error| {
                error.status().is_none_or(|status| status == StatusCode::SERVICE_UNAVAILABLE)
            };
            if !(self.persists && answer.as_ref().is_err_and(is_away) && began.elapsed() < PATIENCE)
            {
                return answer;
            }
            drop(answer);
            sleep(POLL).await;
        }
    }

    fn post(&self, path: &str) -> RequestBuilder {
        self.http.post(self.url(path)).bearer_auth(&self.token)
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }
}
