//! A Microsoft 365 mailbox, through Graph's delta queries.

use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail, ensure};
use countersign_outbound::{Clients, Secret, SecretValue, describe, read_body, retry_after, under};
use countersign_store::{clock::day_of, messages::Channel};
use jiff::{Timestamp, civil::Date};
use reqwest::{Response, StatusCode, Url};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use tokio::sync::Mutex;

use super::{Folder, Mailbox, PATIENCE, Throttled};

const GRAPH: &str = "https://graph.microsoft.com";
const LOGIN: &str = "https://login.microsoftonline.com";
/// An immutable id still finds a mail that a clerk has moved since it was listed.
const PREFERENCES: &str = r#"IdType="ImmutableId", odata.maxpagesize=100"#;
/// The day is not given as a `$filter`, with which Graph stops at 5,000 messages.
const FIRST_QUERY: &str = "changeType=created&$select=receivedDateTime";
const LARGEST_JSON: usize = 8 << 20;
/// A token is not used in its last minutes.
const TOKEN_MARGIN: Duration = Duration::from_secs(300);
const USUAL_PAUSE: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    tenant_id: String,
    client_id: String,
    client_secret: Secret,
    mailbox: String,
    #[serde(default = "super::inbox_alone")]
    folders: Vec<String>,
    #[serde(default, deserialize_with = "super::day")]
    since: Option<Date>,
    /// For a national cloud.
    url: Option<String>,
    login_url: Option<String>,
}

pub(super) struct Graph {
    config: Config,
    secret: SecretValue,
    url: Url,
    token_url: Url,
    clients: Clients,
    /// With the time until which it may be used.
    token: Mutex<Option<(String, Instant)>>,
}

#[derive(Deserialize)]
struct Grant {
    access_token: String,
    expires_in: u32,
}

#[derive(Deserialize)]
struct Page {
    value: Vec<Change>,
    #[serde(rename = "@odata.nextLink")]
    next_link: Option<String>,
    #[serde(rename = "@odata.deltaLink")]
    delta_link: Option<String>,
}

#[derive(Deserialize)]
struct Change {
    id: String,
    #[serde(rename = "receivedDateTime")]
    received_at: Option<Timestamp>,
    #[serde(rename = "@removed")]
    removed: Option<IgnoredAny>,
}

impl Mailbox for Graph {
    const CHANNEL: Channel = Channel::Graph;

    fn name(&self) -> String {
        self.config.mailbox.clone()
    }

    fn folders(&self) -> &[String] {
        &self.config.folders
    }

    fn since(&self) -> Option<Date> {
        self.config.since
    }

    async fn poll(&self, folder: &mut Folder) -> anyhow::Result<()> {
        let mut progress = folder.progress::<String>().await?;
        loop {
            let response = self.get(self.page_url(folder, progress.position.as_deref())?).await?;
            if response.status() == StatusCode::GONE && progress.position.take().is_some() {
                tracing::info!("Graph has forgotten our place, so {} is read again", folder.name);
                return folder.save(&progress).await;
            }
            let page: Page = json(response).await?;
            for change in page.value.iter().filter(|change| change.removed.is_none()) {
                if change.received_at.is_none_or(|at| day_of(at) >= progress.since) {
                    self.fetch(folder, &change.id).await?;
                }
            }
            let is_last = page.next_link.is_none();
            let link = page.next_link.or(page.delta_link).context("the page has no link")?;
            self.on_our_host(&link)?;
            if progress.position.as_ref() == Some(&link) {
                return Ok(());
            }
            progress.position = Some(link);
            folder.save(&progress).await?;
            if is_last {
                return Ok(());
            }
        }
    }
}

impl Graph {
    pub(super) fn new(config: &Config) -> anyhow::Result<Self> {
        let url = config.url.as_deref().unwrap_or(GRAPH).parse().context("inboxes.graph.url")?;
        let login = config.login_url.as_deref().unwrap_or(LOGIN);
        let login = login.parse().context("inboxes.graph.login_url")?;
        Ok(Self {
            secret: config.client_secret.read().context("inboxes.graph.client_secret")?,
            url,
            token_url: under(&login, &[&config.tenant_id, "oauth2", "v2.0", "token"]),
            clients: Clients::default(),
            token: Mutex::default(),
            config: config.clone(),
        })
    }

    fn in_mailbox(&self, path: &[&str]) -> Url {
        under(&under(&self.url, &["v1.0", "users", &self.config.mailbox]), path)
    }

    fn page_url(&self, folder: &Folder, link: Option<&str>) -> anyhow::Result<Url> {
        let mut first = self.in_mailbox(&["mailFolders", &folder.name, "messages", "delta"]);
        first.set_query(Some(FIRST_QUERY));
        link.map_or(Ok(first), |link| self.on_our_host(link))
    }

    /// A link to anywhere else would take our token there.
    fn on_our_host(&self, link: &str) -> anyhow::Result<Url> {
        let url = link.parse().ok().filter(|url: &Url| url.origin() == self.url.origin());
        url.context("the next page is not on the configured host")
    }

    async fn fetch(&self, folder: &mut Folder, id: &str) -> anyhow::Result<()> {
        let mut response = self.get(self.in_mailbox(&["messages", id, "$value"])).await?;
        match response.status() {
            StatusCode::OK => {}
            StatusCode::NOT_FOUND => {
                tracing::warn!("a mail in {} was deleted before it could be read", folder.name);
                return Ok(());
            }
            status => return folder.refused(id, status.as_str()).await,
        }
        let mut mail = Vec::new();
        while mail.len() < folder.most_bytes()
            && let Some(chunk) = response.chunk().await.map_err(failed)?
        {
            mail.extend_from_slice(&chunk);
        }
        mail.truncate(folder.most_bytes());
        folder.keep(mail).await
    }

    async fn get(&self, url: Url) -> anyhow::Result<Response> {
        let client = self.clients.configured(&url).map_err(anyhow::Error::msg)?;
        let request = client.get(url).bearer_auth(self.token().await?).timeout(PATIENCE);
        let response = request.header("Prefer", PREFERENCES).send().await.map_err(failed)?;
        match response.status() {
            StatusCode::UNAUTHORIZED => {
                *self.token.lock().await = None;
                bail!("Graph refused our token")
            }
            StatusCode::FORBIDDEN => bail!("the application lacks Mail.Read on this mailbox"),
            _ => unless_throttled(response),
        }
    }

    async fn token(&self) -> anyhow::Result<String> {
        let mut kept = self.token.lock().await;
        if let Some((token, _)) = kept.as_ref().filter(|(_, until)| Instant::now() < *until) {
            return Ok(token.clone());
        }
        let scope = under(&self.url, &[".default"]);
        let form = [
            ("grant_type", "client_credentials"),
            ("client_id", &self.config.client_id),
            ("client_secret", self.secret.expose()),
            ("scope", scope.as_str()),
        ];
        let client = self.clients.configured(&self.token_url).map_err(anyhow::Error::msg)?;
        let request = client.post(self.token_url.clone()).form(&form).timeout(PATIENCE);
        let response = unless_throttled(request.send().await.map_err(failed)?)?;
        let grant: Grant = json(response).await.context("cannot log in as the application")?;
        let lifetime = Duration::from_secs(grant.expires_in.into()).saturating_sub(TOKEN_MARGIN);
        *kept = Some((grant.access_token.clone(), Instant::now() + lifetime));
        Ok(grant.access_token)
    }
}

fn unless_throttled(response: Response) -> anyhow::Result<Response> {
    match response.status() {
        StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
            let pause = retry_after(response.headers(), Timestamp::now());
            Err(Throttled(pause.unwrap_or(USUAL_PAUSE)).into())
        }
        _ => Ok(response),
    }
}

async fn json<T: DeserializeOwned>(response: Response) -> anyhow::Result<T> {
    ensure!(response.status().is_success(), "the answer was {}", response.status());
    let body = read_body(response, LARGEST_JSON).await?;
    serde_json::from_slice(&body).map_err(|_| anyhow!("the answer is not the JSON expected"))
}

fn failed(error: reqwest::Error) -> anyhow::Error {
    anyhow!(describe(error))
}
