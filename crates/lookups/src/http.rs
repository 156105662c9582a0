//! One HTTP exchange, and what its status means for a retry.

use std::{sync::Arc, time::Duration};

use countersign_domain::{
    evidence::Cited,
    record::{LookupReply, Receipts},
    token::ToolError,
};
use countersign_outbound::{BodyError, Clients, SecretValue, describe, read_body, retry_after};
use jiff::Timestamp;
use reqwest::{
    Client, Response, StatusCode,
    header::{ACCEPT, HeaderMap, LOCATION},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use url::Url;

use crate::{
    service::{Answer, Failure, Limits, Service, age, evidence},
    shared::Shared,
    shelf::Shelf,
};

const MAX_REDIRECTS: usize = 3;

/// A `url` setting.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Url")]
pub(crate) struct Endpoint(Url);

impl TryFrom<Url> for Endpoint {
    type Error = &'static str;

    fn try_from(url: Url) -> Result<Self, Self::Error> {
        if !matches!(url.scheme(), "http" | "https") {
            return Err("the URL must start with http:// or https://");
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err("the URL must not hold a user name or password");
        }
        Ok(Self(url))
    }
}

impl Endpoint {
    pub(crate) fn url(&self) -> &Url {
        &self.0
    }

    /// The setting, or else the service's own address.
    pub(crate) fn or(setting: Option<&Self>, usual: &'static str) -> Url {
        setting.map_or_else(|| usual.parse().expect("a built-in URL is valid"), |set| set.0.clone())
    }
}

/// A request. Its credential is kept apart from its URL, so that the rest can be recorded.
pub(crate) struct Call<'a> {
    pub url: Url,
    pub accept: &'static str,
    /// Makes it a POST.
    pub json: Option<serde_json::Value>,
    pub credential: Option<Credential<'a>>,
    /// The part of the service that answers, if the URL's origin does not tell.
    pub server: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub(crate) enum Credential<'a> {
    Basic {
        user: &'a str,
        password: &'a SecretValue,
    },
    /// HTTP Basic with the key as the user's name.
    KeyAsUser(&'a SecretValue),
    InQuery {
        name: &'static str,
        key: &'a SecretValue,
    },
}

impl Call<'_> {
    pub(crate) fn get(url: Url) -> Self {
        Self { url, accept: "application/json", json: None, credential: None, server: None }
    }

    /// What was asked, as evidence shows it.
    fn query(&self) -> String {
        match &self.json {
            Some(json) => format!("POST {} {json}", self.url),
            None => format!("GET {}", self.url),
        }
    }

    /// Sends it, and follows a few redirects if there is nothing in it to give away.
    pub(crate) async fn send(&self, clients: &Clients, max_bytes: usize) -> Result<Reply, Failure> {
        let mut url = self.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let referred = url.origin() != self.url.origin();
            let client = if referred { clients.referred(&url) } else { clients.configured(&url) };
            let client =
                client.map_err(|why| Failure::lasting(format!("was not reached: {why}")))?;
            let response = self.send_to(&client, url.clone()).await?;
            match redirect(&response).filter(|_| self.credential.is_none() && self.json.is_none()) {
                Some(next) => url = next,
                None => return Reply::read(response, referred, max_bytes).await,
            }
        }
        Err(Failure::lasting("redirected too many times"))
    }

    async fn send_to(&self, client: &Client, url: Url) -> Result<Response, Failure> {
        let request = match &self.json {
            Some(json) => client.post(url).json(json),
            None => client.get(url),
        };
        let request = match self.credential {
            Some(Credential::Basic { user, password }) => {
                request.basic_auth(user, Some(password.expose()))
            }
            Some(Credential::KeyAsUser(key)) => request.basic_auth(key.expose(), Some("")),
            Some(Credential::InQuery { name, key }) => request.query(&[(name, key.expose())]),
            None => request,
        };
        let sent = request.header(ACCEPT, self.accept).send().await;
        sent.map_err(|error| Failure::passing(format!("was not reached: {}", describe(error))))
    }

    fn redact(&self, text: &str) -> String {
        match self.credential {
            Some(
                Credential::Basic { password: key, .. }
                | Credential::KeyAsUser(key)
                | Credential::InQuery { key, .. },
            ) => key.redact(text),
            None => text.to_owned(),
        }
    }
}

fn redirect(response: &Response) -> Option<Url> {
    let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
    response.url().join(location?.to_str().ok()?).ok()
}

pub(crate) struct Reply {
    pub status: StatusCode,
    pub body: Vec<u8>,
    /// It came from another server than the one that was asked.
    pub referred: bool,
    retry_after: Option<Duration>,
}

impl Reply {
    async fn read(response: Response, referred: bool, max_bytes: usize) -> Result<Self, Failure> {
        let status = response.status();
        let retry_after = time_to_wait(status, response.headers(), Timestamp::now());
        let body = read_body(response, max_bytes).await.map_err(|error| match error {
            BodyError::TooLarge(_) => Failure::lasting(format!("answered, but {error}")),
            BodyError::Broken(_) => Failure::passing(format!("answered, but {error}")),
        })?;
        Ok(Self { status, body, referred, retry_after })
    }

    pub(crate) fn succeeded(&self) -> Result<(), Failure> {
        let why = || format!("answered with HTTP {}", self.status.as_u16());
        match (self.status.as_u16(), self.retry_after) {
            (200, _) => Ok(()),
            (429 | 503, Some(wait)) => Err(Failure::throttled(wait)),
            (408 | 429 | 500.., _) => Err(Failure::passing(why())),
            (401 | 403, _) => Err(Failure::lasting(format!("refused access: it {}", why()))),
            _ => Err(Failure::lasting(why())),
        }
    }

    /// The body of a successful reply.
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        self.succeeded()?;
        serde_json::from_slice(&self.body).map_err(|_| Failure::unreadable())
    }
}

/// name.com and Companies House give a Unix time in place of `Retry-After`.
fn time_to_wait(status: StatusCode, headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let until_reset = || {
        let reset =
            headers.get("x-ratelimit-reset").filter(|_| status == StatusCode::TOO_MANY_REQUESTS)?;
        let time = Timestamp::from_second(reset.to_str().ok()?.parse().ok()?).ok()?;
        Some(time.duration_since(now).try_into().unwrap_or_default())
    };
    retry_after(headers, now).or_else(until_reset)
}

/// An accepted reply, as it is kept between runs. It is read anew, so that a later version may
/// read it better.
#[derive(Serialize, Deserialize)]
struct Shelved {
    status: u16,
    referred: bool,
    text: String,
    evidence: LookupReply,
}

/// A [`Service`] that speaks HTTP.
pub(crate) struct HttpService<T> {
    service: Service<T>,
    clients: Arc<Clients>,
    shelf: Shelf,
}

impl<T: Clone + Send + Sync + 'static> HttpService<T> {
    pub(crate) fn new(name: &'static str, limits: Limits, shared: &Shared) -> Self {
        Self {
            service: Service::new(name, limits, shared),
            clients: Arc::clone(&shared.clients),
            shelf: Shelf::new(shared.path("answers"), limits.cache_for),
        }
    }

    /// Makes the call, unless its answer is cached. Only a reply that `read` accepts is cached.
    pub(crate) async fn ask(
        &self,
        call: Call<'_>,
        receipts: &mut Receipts,
        read: impl Fn(&Reply) -> Result<T, Failure>,
    ) -> Result<Cited<T>, ToolError> {
        let query = call.query();
        let origin = call.url.origin().ascii_serialization();
        let flight = async {
            if let Some(answer) = self.shelved(&query, &read).await {
                return Ok(answer);
            }
            let attempt = || self.attempt(&call, &query, &read);
            let (value, shelved) =
                self.service.persist(call.server.unwrap_or(&origin), attempt).await?;
            self.shelf.put(&query, &shelved).await;
            Ok(Answer { value, reply: shelved.evidence })
        };
        self.service.answer(&query, receipts, flight).await
    }

    /// Fetches what is neither cached nor kept as evidence, such as a large file.
    pub(crate) async fn download(&self, call: Call<'_>) -> Result<Vec<u8>, ToolError> {
        let attempt = || async {
            let reply = call.send(&self.clients, self.service.limits().max_reply_bytes).await?;
            reply.succeeded().map(|()| reply.body)
        };
        let outcome = self.service.persist(call.url.as_str(), attempt).await;
        outcome.map_err(|failure| self.service.unavailable(&failure))
    }

    async fn shelved(
        &self,
        query: &str,
        read: &impl Fn(&Reply) -> Result<T, Failure>,
    ) -> Option<Answer<T>> {
        let Shelved { status, referred, text, evidence } = self.shelf.get(query).await?;
        let status = StatusCode::from_u16(status).ok()?;
        let value = read(&Reply { status, body: text.into(), referred, retry_after: None }).ok()?;
        let is_fresh = age(evidence.fetched_at) < self.service.limits().cache_for;
        is_fresh.then_some(Answer { value, reply: evidence })
    }

    async fn attempt(
        &self,
        call: &Call<'_>,
        query: &str,
        read: &impl Fn(&Reply) -> Result<T, Failure>,
    ) -> Result<(T, Shelved), Failure> {
        let mut reply = call.send(&self.clients, self.service.limits().max_reply_bytes).await?;
        let text = call.redact(&String::from_utf8_lossy(&reply.body));
        let query = format!("{query} (HTTP {})", reply.status.as_u16());
        let kept = evidence(self.service.name(), &query, &reply.body, &text);
        // What is read from the reply reaches claims, so it must be free of the key as well.
        reply.body = text.clone().into_bytes();
        let (status, referred) = (reply.status.as_u16(), reply.referred);
        match read(&reply) {
            Ok(value) => Ok((value, Shelved { status, referred, text, evidence: kept })),
            Err(failure) => Err(failure.shown_by(kept)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_to_wait_is_read_in_each_form() {
        let now: Timestamp = "2026-12-01T10:00:00Z".parse().unwrap();
        let forms = [
            ("retry-after", "90".to_owned(), Some(90)),
            ("retry-after", "soon".to_owned(), None),
            ("x-ratelimit-reset", (now.as_second() + 90).to_string(), Some(90)),
        ];
        for (name, value, seconds) in forms {
            let mut headers = HeaderMap::new();
            headers.insert(name, value.parse().unwrap());
            let wait = time_to_wait(StatusCode::TOO_MANY_REQUESTS, &headers, now);
            assert_eq!(wait, seconds.map(Duration::from_secs), "{value}");
        }
    }
}
