//! One call, with the waiting that a rate limit asks for.

use std::time::Duration;

use countersign_outbound::{describe, read_body, retry_after, under};
use jiff::Timestamp;
use reqwest::{Method, RequestBuilder, StatusCode, header::ACCEPT};
use serde::de::DeserializeOwned;

use crate::{Connector, Fault, System};

const TIME_LIMIT: Duration = Duration::from_secs(60);
const LARGEST_REPLY: usize = 64 << 20;
const ATTEMPTS: usize = 4;
/// Both systems count calls by the minute. A longer pause is for a day's limit, and ends the reading.
const MINUTE: Duration = Duration::from_secs(60);
const QUOTED_CHARACTERS: usize = 200;

/// The calls to one company's books.
pub(crate) struct Api<'a> {
    connector: &'a Connector,
    access_token: &'a str,
    pub(crate) tenant: &'a str,
}

impl<'a> Api<'a> {
    pub(crate) fn of(connector: &'a Connector, access_token: &'a str, tenant: &'a str) -> Self {
        Self { connector, access_token, tenant }
    }

    pub(crate) async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &[&str],
        complete: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<T, Fault> {
        let url = under(&self.connector.api_endpoint(), path);
        let client = self.connector.clients.configured(&url).map_err(Fault::Other)?;
        let mut request = client.request(method, url).bearer_auth(self.access_token);
        if self.connector.system == System::Xero && !self.tenant.is_empty() {
            request = request.header("xero-tenant-id", self.tenant);
        }
        let reply = send(complete(request)).await?;
        if reply.status == StatusCode::UNAUTHORIZED { Err(Fault::Expired) } else { reply.json() }
    }
}

pub(crate) struct Reply {
    pub(crate) status: StatusCode,
    body: Vec<u8>,
}

pub(crate) async fn send(request: RequestBuilder) -> Result<Reply, Fault> {
    let request = request.header(ACCEPT, "application/json").timeout(TIME_LIMIT);
    for _ in 0..ATTEMPTS {
        let attempt = request.try_clone().expect("no body of ours is a stream");
        let response = attempt.send().await.map_err(unreached)?;
        let status = response.status();
        if status != StatusCode::TOO_MANY_REQUESTS {
            let body = read_body(response, LARGEST_REPLY).await;
            return Ok(Reply { status, body: body.map_err(|why| Fault::Other(why.to_string()))? });
        }
        match retry_after(response.headers(), Timestamp::now()).unwrap_or(MINUTE) {
            pause if pause > MINUTE => return Err(Fault::Throttled(pause)),
            pause => tokio::time::sleep(pause).await,
        }
    }
    Err(Fault::Throttled(MINUTE))
}

/// A system has one host for its tokens and another for its books.
fn unreached(error: reqwest::Error) -> Fault {
    let host = error.url().and_then(|url| url.host_str()).unwrap_or("it").to_owned();
    Fault::Other(format!("{host} did not answer: {}", describe(error)))
}

impl Reply {
    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).chars().take(QUOTED_CHARACTERS).collect()
    }

    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        if !self.status.is_success() {
            return Err(Fault::Other(format!("it answered {}: {}", self.status, self.text())));
        }
        // The parser's own message may quote a token.
        serde_json::from_slice(&self.body).map_err(|why| {
            Fault::Other(format!(
                "it sent a reply that Countersign cannot read (at character {})",
                why.column()
            ))
        })
    }
}
