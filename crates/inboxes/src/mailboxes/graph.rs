//! A Microsoft 365 mailbox, through Graph's delta queries.

use anyhow::Context;
use countersign_outbound::{Clients, Secret, describe, under};
use countersign_store::{clock::day_of, messages::Channel};
use jiff::{Timestamp, civil::Date};
use reqwest::{Response, StatusCode, Url};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use super::{
    Mailbox,
    folder::{Fetched, Folder, Progress, Source},
    oauth::{Microsoft, Tokens},
    reply::{self, Refusal, Throttled},
};

const GRAPH: &str = "https://graph.microsoft.com";
/// An immutable id still finds a mail that a clerk has moved since it was listed.
const PREFERENCES: &str = r#"IdType="ImmutableId", odata.maxpagesize=100"#;
/// The day is not given as a `$filter`, with which Graph stops at 5,000 messages.
const FIRST_QUERY: &str = "changeType=created&$select=receivedDateTime";
/// Graph's codes for a link that it no longer knows. They come with a 400 as well as a 410.
const LOST_PLACE: [&str; 3] = ["syncStateNotFound", "syncStateInvalid", "resyncRequired"];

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
    url: Url,
    clients: Clients,
    tokens: Tokens,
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

    fn account(&self) -> String {
        self.config.mailbox.clone()
    }

    fn folders(&self) -> &[String] {
        &self.config.folders
    }

    fn since(&self) -> Option<Date> {
        self.config.since
    }

    async fn poll(&self, folder: &Folder) -> anyhow::Result<()> {
        let (began, mut progress) = (folder.now(), folder.progress().await?);
        if let Err(error) = self.take_new_mail(folder, &mut progress).await {
            if !has_lost_our_place(&error) || progress.position.take().is_none() {
                return Err(error);
            }
            tracing::info!("Graph has forgotten our place, so {} is read again", folder.name);
            folder.save(&progress).await?;
            self.take_new_mail(folder, &mut progress).await?;
        }
        folder.collect_withheld(&mut &*self, &mut progress, began).await
    }

    async fn count_mails(&self, folder: &str) -> anyhow::Result<u32> {
        let found = self.select(&["mailFolders", folder], "totalItemCount").await?;
        u32::deserialize(&found["totalItemCount"]).context("the answer has no count of mails")
    }
}

impl Source for &Graph {
    async fn fetch(&mut self, id: &str, most_bytes: usize) -> anyhow::Result<Fetched> {
        let mut response = match self.get(self.in_mailbox(&["messages", id, "$value"])).await {
            Ok(response) => response,
            Err(error) => return about_one_mail(&error).ok_or(error),
        };
        let mut mail = Vec::new();
        while mail.len() < most_bytes {
            match response.chunk().await.map_err(describe) {
                Ok(Some(chunk)) => mail.extend_from_slice(&chunk),
                Ok(None) => break,
                Err(why) => return Ok(Fetched::Withheld(format!("it broke off: {why}"))),
            }
        }
        mail.truncate(most_bytes);
        Ok(Fetched::Mail(mail))
    }

    async fn head(&mut self, id: &str) -> anyhow::Result<Vec<u8>> {
        let mail = self.select(&["messages", id], "from,subject").await?;
        let [from, subject] = [&mail["from"]["emailAddress"]["address"], &mail["subject"]]
            .map(|value| reply::shortened(value.as_str().unwrap_or_default()));
        Ok(format!("From: <{from}>\r\nSubject: {subject}\r\n").into_bytes())
    }
}

impl Graph {
    pub(super) fn new(config: &Config) -> anyhow::Result<Self> {
        let url = config.url.as_deref().unwrap_or(GRAPH).parse().context("inboxes.graph.url")?;
        let Config { tenant_id, client_id, client_secret, login_url, .. } = config.clone();
        let scope = Some(under(&url, &[".default"]).into());
        let application = Microsoft { tenant_id, client_id, client_secret, login_url, scope };
        let tokens = application.tokens("inboxes.graph")?;
        Ok(Self { config: config.clone(), url, clients: Clients::default(), tokens })
    }

    async fn take_new_mail(
        mut self: &Self,
        folder: &Folder,
        progress: &mut Progress<String>,
    ) -> anyhow::Result<()> {
        loop {
            let url = self.page_url(folder, progress.position.as_deref())?;
            let page: Page = reply::json(self.get(url).await?).await?;
            for change in page.value.iter().filter(|change| change.removed.is_none()) {
                if change.received_at.is_none_or(|at| day_of(at) >= progress.since) {
                    folder.take(&mut self, &change.id, progress).await?;
                }
            }
            let is_last = page.next_link.is_none();
            let link = page.next_link.or(page.delta_link).context("the page has no link")?;
            self.on_our_host(&link)?;
            let has_moved = progress.position.replace(link.clone()) != Some(link);
            if has_moved || !page.value.is_empty() {
                folder.save(progress).await?;
            }
            if is_last || !has_moved {
                return Ok(());
            }
        }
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

    async fn select(&self, path: &[&str], properties: &str) -> anyhow::Result<Value> {
        let mut url = self.in_mailbox(path);
        url.set_query(Some(&format!("$select={properties}")));
        reply::json(self.get(url).await?).await
    }

    async fn get(&self, url: Url) -> anyhow::Result<Response> {
        let client = self.clients.configured(&url).map_err(anyhow::Error::msg)?;
        let request = client.get(url).bearer_auth(self.tokens.get().await?);
        let answer = reply::send(request.header("Prefer", PREFERENCES)).await;
        let refusal = answer.as_ref().err().and_then(|error| error.downcast_ref::<Refusal>());
        match refusal.map(|refusal| refusal.status) {
            Some(StatusCode::UNAUTHORIZED) => {
                self.tokens.forget().await;
                answer.context("Graph refused our token")
            }
            Some(StatusCode::FORBIDDEN) => {
                answer.context("the application needs Exchange's Mail.Read role for this mailbox")
            }
            _ => answer,
        }
    }
}

fn has_lost_our_place(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|Refusal { status, code, .. }| {
        *status == StatusCode::GONE || LOST_PLACE.iter().any(|it| it.eq_ignore_ascii_case(code))
    })
}

/// `None` for a failure that any other mail would meet too.
fn about_one_mail(error: &anyhow::Error) -> Option<Fetched> {
    let refusal: &Refusal = error.downcast_ref().filter(|_| !error.is::<Throttled>())?;
    match refusal.status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => None,
        // A mailbox that is being moved answers 404 too, under other codes.
        StatusCode::NOT_FOUND if refusal.code == "ErrorItemNotFound" => Some(Fetched::Gone),
        _ => Some(Fetched::Withheld(refusal.to_string())),
    }
}
