//! Where news goes, and one attempt to take it there.

use std::time::Duration;

use anyhow::{Context, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use countersign_outbound::{Clients, describe, retry_after};
use countersign_store::audit::Entry;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use reqwest::{RequestBuilder, StatusCode, Url, header::CONTENT_TYPE};
use sha2::Sha256;

use super::{
    Chat, Config, Probed, Webhook, mail::Mailer, news::News, notice::Notice, topic::Topic,
};

pub(super) const TIME_LIMIT: Duration = Duration::from_secs(15);
const WEBHOOKS_AT_ONCE: i64 = 16;
const SHORTEST_KEY: usize = 24;
/// For a receiver that is overloaded and does not say for how long.
const USUAL_PAUSE: Duration = Duration::from_secs(30);

pub(super) struct Destination {
    pub(super) name: String,
    way: Way,
}

enum Way {
    Http(Endpoint),
    Mail(Box<Mailer>),
}

struct Endpoint {
    url: Url,
    format: Format,
    clients: Box<Clients>,
}

enum Format {
    StandardWebhook(Box<Hmac<Sha256>>, Vec<Topic>),
    Slack,
    Teams,
}

pub(super) enum Answer {
    Delivered,
    Failed {
        why: String,
        /// For which the receiver wants nothing more from us.
        pause: Option<Duration>,
    },
    /// The receiver wants nothing more at all.
    Gone,
}

impl Destination {
    pub(super) fn all(config: &Config) -> anyhow::Result<Vec<Self>> {
        let webhooks = config.webhooks.iter().map(|(name, webhook)| Self::webhook(name, webhook));
        let slack = config.slack.iter().map(|chat| Self::chat("slack", chat, Format::Slack));
        let teams = config.teams.iter().map(|chat| Self::chat("teams", chat, Format::Teams));
        let by_mail = |mailer: Mailer| Self { name: "mail".into(), way: Way::Mail(mailer.into()) };
        let mail = config.mail.iter().map(|relay| Mailer::of(relay).map(by_mail));
        webhooks.chain(slack).chain(teams).chain(mail).collect()
    }

    fn webhook(name: &str, webhook: &Webhook) -> anyhow::Result<Self> {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        ensure!(is_plain, "a name in notify.webhooks takes letters, digits, - and _ alone");
        let setting = || format!("notify.webhooks.{name}.secret");
        let secret = webhook.secret.read().with_context(setting)?;
        let key = signing_key(secret.expose()).with_context(setting)?;
        let format = Format::StandardWebhook(key.into(), webhook.events.clone());
        Self::new(format!("webhooks.{name}"), &webhook.url, format)
    }

    fn chat(name: &str, chat: &Chat, format: Format) -> anyhow::Result<Self> {
        let url = chat.url.read().with_context(|| format!("notify.{name}.url"))?;
        Self::new(name.to_owned(), url.expose(), format)
    }

    fn new(name: String, url: &str, format: Format) -> anyhow::Result<Self> {
        let url = url.parse().ok().filter(|url: &Url| matches!(url.scheme(), "https" | "http"));
        let url = url.with_context(|| format!("notify.{name}.url must be an http or https URL"))?;
        Ok(Self { name, way: Way::Http(Endpoint { url, format, clients: Box::default() }) })
    }

    pub(super) fn wants(&self, entry: &Entry) -> bool {
        Topic::of(entry).is_some_and(|topic| match &self.way {
            Way::Http(Endpoint { format: Format::StandardWebhook(_, topics), .. }) => {
                topics.contains(&topic)
            }
            Way::Http(_) => topic.is_alarming(entry),
            Way::Mail(mailer) => !mailer.recipients(topic, entry).is_empty(),
        })
    }

    /// A chat takes about one message a second.
    pub(super) fn at_once(&self) -> i64 {
        match self.way {
            Way::Http(Endpoint { format: Format::StandardWebhook(..), .. }) => WEBHOOKS_AT_ONCE,
            _ => 1,
        }
    }

    pub(super) async fn send(&self, news: &News, now: Timestamp) -> Answer {
        let failed = |why: String| Answer::Failed { why, pause: None };
        match &self.way {
            Way::Http(endpoint) => endpoint.send(news, now).await,
            Way::Mail(mailer) => match tokio::time::timeout(TIME_LIMIT, mailer.send(news)).await {
                Ok(sent) => sent.map_or_else(|why| failed(why.to_string()), |()| Answer::Delivered),
                Err(late) => failed(late.to_string()),
            },
        }
    }

    /// Calls it without telling it anything.
    pub(super) async fn probe(&self) -> anyhow::Result<Probed> {
        match &self.way {
            Way::Http(endpoint) => endpoint.probe().await,
            Way::Mail(mailer) => tokio::time::timeout(TIME_LIMIT, mailer.probe())
                .await
                .context("it does not answer")?
                .map(Probed::Reached),
        }
    }
}

impl Endpoint {
    /// A receiver that takes only POST may refuse this in any way, so only a failure counts against it.
    async fn probe(&self) -> anyhow::Result<Probed> {
        let sent = async {
            let request = self.clients.configured(&self.url)?.head(self.url.clone());
            request.timeout(TIME_LIMIT).send().await.map_err(describe)
        };
        let status = sent.await.map_err(anyhow::Error::msg)?.status();
        let has_failed = status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED;
        ensure!(!has_failed && status != StatusCode::GONE, "it answered {status} to HEAD");
        let told = format!("it can be reached, and answered {status} to HEAD");
        Ok(match status.as_u16() {
            401 | 403 | 404 => {
                Probed::Unsure(format!("{told}, as it would to a wrong URL: check that"))
            }
            _ => Probed::Reached(format!("{told}. Nothing was posted")),
        })
    }

    async fn send(&self, news: &News, now: Timestamp) -> Answer {
        let sent = async { self.request(news, now)?.send().await.map_err(describe) };
        let response = match sent.await {
            Ok(response) => response,
            Err(why) => return Answer::Failed { why, pause: None },
        };
        let status = response.status();
        let is_overloaded = matches!(
            status,
            StatusCode::TOO_MANY_REQUESTS | StatusCode::BAD_GATEWAY | StatusCode::GATEWAY_TIMEOUT
        );
        match status {
            StatusCode::GONE => Answer::Gone,
            _ if status.is_success() => Answer::Delivered,
            _ => Answer::Failed {
                why: format!("the answer was {status}"),
                pause: retry_after(response.headers(), now)
                    .or(is_overloaded.then_some(USUAL_PAUSE)),
            },
        }
    }

    fn request(&self, news: &News, now: Timestamp) -> Result<RequestBuilder, String> {
        let request =
            self.clients.configured(&self.url)?.post(self.url.clone()).timeout(TIME_LIMIT);
        Ok(match &self.format {
            Format::Slack => request.json(&Notice::of(news).for_slack()),
            Format::Teams => request.json(&Notice::of(news).for_teams()),
            Format::StandardWebhook(key, _) => {
                let (id, seconds, body) = (news.id(), now.as_second(), news.event().to_string());
                request
                    .header("webhook-signature", signature(key, &id, seconds, &body))
                    .header("webhook-id", id)
                    .header("webhook-timestamp", seconds)
                    .header(CONTENT_TYPE, "application/json")
                    .body(body)
            }
        })
    }
}

fn signing_key(secret: &str) -> anyhow::Result<Hmac<Sha256>> {
    let key = secret.strip_prefix("whsec_").and_then(|key| BASE64_STANDARD.decode(key).ok());
    let key = key.filter(|key| key.len() >= SHORTEST_KEY);
    let key = key.context("it must be whsec_ and the base64 of 24 or more random bytes")?;
    Ok(Hmac::new_from_slice(&key)?)
}

fn signature(key: &Hmac<Sha256>, id: &str, seconds: i64, body: &str) -> String {
    let mac = key.clone().chain_update(format!("{id}.{seconds}.{body}")).finalize();
    format!("v1,{}", BASE64_STANDARD.encode(mac.into_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_is_made_with_the_decoded_key() {
        let key = signing_key("whsec_Y291bnRlcnNpZ24tZXhhbXBsZS1rZXkh").unwrap();
        let signed = signature(&key, "msg_1", 1_700_000_000, r#"{"type":"case.opened"}"#);
        assert_eq!(signed, "v1,TJXeX70XgUp/Rrzg+BDUHIFmJyYNZgFqu8IT4PN6NDQ=");
        assert!(signing_key("whsec_c2hvcnQ=").is_err());
    }
}
