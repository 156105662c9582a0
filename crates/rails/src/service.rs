//! Calls to a service that hands out OAuth tokens, keeping track of what may have taken effect.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use backon::{ExponentialBuilder, Retryable};
use countersign_outbound::{Clients, Secret, SecretValue, describe, is_local, read_body, under};
use reqwest::{Method, RequestBuilder, StatusCode, Url};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;

const TIMEOUT: Duration = Duration::from_secs(60);
const FIRST_RETRY_DELAY: Duration = Duration::from_millis(if cfg!(test) { 1 } else { 500 });
const RETRIES: usize = 3;
const MAX_REPLY_BYTES: usize = 4 << 20;
const MAX_EXPLANATION: usize = 300;

/// A service's table in the configuration.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Service {
    /// Has no default, so that nobody reaches the live service by leaving it out.
    pub url: String,
    pub client_id: String,
    pub client_secret: Secret,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// Certainly nothing was paid, made or sent.
    #[error("{0}")]
    Refused(String),
    /// It may have taken effect, so it must not be done afresh or in another way.
    #[error("the outcome is unknown: {0}")]
    Unknown(String),
}

impl Failure {
    /// For a call that only asks, or that comes before the one that acts.
    pub fn before_any_effect(self) -> Self {
        let (Self::Refused(why) | Self::Unknown(why)) = self;
        Self::Refused(why)
    }

    pub(crate) fn into_unknown(self) -> Self {
        let (Self::Refused(why) | Self::Unknown(why)) = self;
        Self::Unknown(why)
    }
}

/// How one service differs from another.
pub(crate) struct Protocol {
    pub name: &'static str,
    /// `None` for a service with no tokens, which takes the credentials on every request.
    pub token_path: Option<&'static [&'static str]>,
    /// Adds the client's id and secret to a request.
    pub credentials: fn(RequestBuilder, &str, &str) -> RequestBuilder,
}

pub(crate) struct Session {
    protocol: &'static Protocol,
    base: Url,
    client_id: String,
    client_secret: SecretValue,
    clients: Clients,
    token: Mutex<Option<String>>,
}

/// An answer that is neither an outage nor a request to slow down.
pub(crate) struct Reply {
    pub status: StatusCode,
    /// `Null` if it is not JSON.
    pub body: Value,
    /// An earlier try of this call may have taken effect, whatever this answer says.
    pub after_doubt: bool,
}

/// Why one try gave no [`Reply`].
struct Setback {
    failure: Failure,
    may_pass: bool,
}

impl Session {
    pub(crate) fn new(service: &Service, protocol: &'static Protocol) -> Result<Self, Failure> {
        let refused = |why: String| Failure::Refused(format!("{}: {why}", protocol.name));
        let base = Url::parse(&service.url).map_err(|why| refused(format!("url: {why}")))?;
        if base.scheme() != "https" && !is_local(&base) {
            return Err(refused(
                "url must begin with https://, since the secret is sent to it".into(),
            ));
        }
        let secret = service.client_secret.read();
        Ok(Self {
            protocol,
            base,
            client_id: service.client_id.clone(),
            client_secret: secret.map_err(|why| refused(format!("client_secret: {why}")))?,
            clients: Clients::default(),
            token: Mutex::default(),
        })
    }

    /// For a call that does no more when it is repeated: tries again through an outage.
    pub(crate) async fn call_idempotent(
        &self,
        method: Method,
        path: &[&str],
        complete: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Reply, Failure> {
        self.call(method, path, complete, |setback| setback.may_pass).await
    }

    /// For any other call: tries again only where it is certain that nothing happened.
    pub(crate) async fn post_once(&self, path: &[&str], body: &Value) -> Result<Reply, Failure> {
        let is_safe = |it: &Setback| it.may_pass && matches!(it.failure, Failure::Refused(_));
        self.call(Method::POST, path, |request| request.json(body), is_safe).await
    }

    async fn call(
        &self,
        method: Method,
        path: &[&str],
        complete: impl Fn(RequestBuilder) -> RequestBuilder,
        may_retry: fn(&Setback) -> bool,
    ) -> Result<Reply, Failure> {
        let doubt = AtomicBool::new(false);
        let delays =
            ExponentialBuilder::new().with_min_delay(FIRST_RETRY_DELAY).with_max_times(RETRIES);
        let answer = (|| self.try_once(method.clone(), path, &complete))
            .retry(delays)
            .when(may_retry)
            .notify(|setback, _| {
                doubt.fetch_or(matches!(setback.failure, Failure::Unknown(_)), Ordering::Relaxed);
            })
            .await;
        match (answer, doubt.load(Ordering::Relaxed)) {
            (Ok(reply), after_doubt) => Ok(Reply { after_doubt, ..reply }),
            (Err(setback), true) => Err(setback.failure.into_unknown()),
            (Err(setback), false) => Err(setback.failure),
        }
    }

    async fn try_once(
        &self,
        method: Method,
        path: &[&str],
        complete: &impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Reply, Setback> {
        let Some(token_path) = self.protocol.token_path else {
            return self.exchange(complete(self.with_credentials(method, path)?)).await;
        };
        let token = self.token(token_path).await?;
        let reply = self.exchange(complete(self.request(method, path)?).bearer_auth(token)).await?;
        if reply.status == StatusCode::UNAUTHORIZED {
            // The token has expired, and the next try fetches another.
            *self.token.lock().await = None;
            let failure = Failure::Refused(self.explain("did not accept our token", &reply));
            return Err(Setback { failure, may_pass: true });
        }
        Ok(reply)
    }

    /// Asks for a token, if the service has them, and does nothing with it.
    pub(crate) async fn log_in(&self) -> Result<(), Failure> {
        let Some(path) = self.protocol.token_path else { return Ok(()) };
        self.token(path).await.map(drop).map_err(|setback| setback.failure)
    }

    async fn token(&self, path: &[&str]) -> Result<String, Setback> {
        let mut token = self.token.lock().await;
        if let Some(token) = &*token {
            return Ok(token.clone());
        }
        let request = self.with_credentials(Method::POST, path)?;
        // Without a token the call itself was never made.
        let reply = self.exchange(request).await.map_err(|setback| Setback {
            failure: setback.failure.before_any_effect(),
            ..setback
        })?;
        let what = match reply.status {
            StatusCode::NOT_FOUND => "has no login at this address, so check its `url`",
            _ => "did not accept our client id and secret",
        };
        let fresh = reply.body["access_token"].as_str().ok_or_else(|| Setback {
            failure: Failure::Refused(self.explain(what, &reply)),
            may_pass: false,
        })?;
        Ok(token.insert(fresh.to_owned()).clone())
    }

    fn with_credentials(&self, method: Method, path: &[&str]) -> Result<RequestBuilder, Setback> {
        let request = self.request(method, path)?;
        Ok((self.protocol.credentials)(request, &self.client_id, self.client_secret.expose()))
    }

    fn request(&self, method: Method, path: &[&str]) -> Result<RequestBuilder, Setback> {
        let client = self.clients.configured(&self.base);
        let client =
            client.map_err(|why| Setback { failure: Failure::Refused(why), may_pass: false })?;
        Ok(client.request(method, under(&self.base, path)).timeout(TIMEOUT))
    }

    async fn exchange(&self, request: RequestBuilder) -> Result<Reply, Setback> {
        let name = self.protocol.name;
        let passing = |failure| Setback { failure, may_pass: true };
        let response = request.send().await.map_err(|error| {
            let never_sent = error.is_connect() || error.is_builder();
            let why = format!("{name} did not answer: {}", describe(error));
            passing(if never_sent { Failure::Refused(why) } else { Failure::Unknown(why) })
        })?;
        let status = response.status();
        let busy =
            [StatusCode::REQUEST_TIMEOUT, StatusCode::CONFLICT, StatusCode::TOO_MANY_REQUESTS];
        if status.is_server_error() || busy.contains(&status) {
            return Err(passing(Failure::Unknown(format!("{name} answered {status}"))));
        }
        let body = read_body(response, MAX_REPLY_BYTES).await;
        let body = body.map_err(|why| passing(Failure::Unknown(format!("{name}: {why}"))))?;
        Ok(Reply {
            status,
            body: serde_json::from_slice(&body).unwrap_or_default(),
            after_doubt: false,
        })
    }

    /// What the service did, with its own words for why. Nothing else of a reply is ever shown,
    /// since it may hold tokens or links that let anyone sign.
    pub(crate) fn explain(&self, what: &str, reply: &Reply) -> String {
        let fields =
            ["/name", "/error", "/message", "/error_description", "/reason", "/details/0/issue"];
        let words = fields.iter().filter_map(|field| reply.body.pointer(field)?.as_str());
        let words: Vec<_> = [reply.status.as_str()].into_iter().chain(words).collect();
        let words = self.client_secret.redact(&words.join(", "));
        let shown = words.chars().filter(|c| !c.is_control()).take(MAX_EXPLANATION);
        format!("{} {what} ({})", self.protocol.name, shown.collect::<String>())
    }
}
