//! Access tokens from Microsoft or Google, each kept until shortly before it expires.

use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use countersign_outbound::{Clients, Secret, SecretValue, under};
use reqwest::Url;
use serde::Deserialize;
use tokio::sync::Mutex;

use super::reply::{self, Throttled};

const MICROSOFT_LOGIN: &str = "https://login.microsoftonline.com";
const EXCHANGE_SCOPE: &str = "https://outlook.office365.com/.default";
const GOOGLE_LOGIN: &str = "https://oauth2.googleapis.com";
/// A token is not used in its last minutes.
const MARGIN: Duration = Duration::from_secs(300);

/// An application in Entra, which logs in as itself.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Microsoft {
    pub(super) tenant_id: String,
    pub(super) client_id: String,
    pub(super) client_secret: Secret,
    /// These two are for a national cloud.
    pub(super) login_url: Option<String>,
    pub(super) scope: Option<String>,
}

/// A client in Google Cloud, to which the mailbox's user has given their consent.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Google {
    client_id: String,
    client_secret: Secret,
    refresh_token: Secret,
    login_url: Option<String>,
}

pub(super) struct Tokens {
    url: Url,
    fields: Vec<(&'static str, String)>,
    secrets: Vec<(&'static str, SecretValue)>,
    clients: Clients,
    /// With the time until which it may be used.
    kept: Mutex<Option<(String, Instant)>>,
}

#[derive(Deserialize)]
struct Grant {
    access_token: String,
    expires_in: u32,
}

impl Microsoft {
    /// `table` is where these settings are written.
    pub(super) fn tokens(&self, table: &str) -> anyhow::Result<Tokens> {
        let login = login_url(table, self.login_url.as_deref().unwrap_or(MICROSOFT_LOGIN))?;
        let fields = vec![
            ("grant_type", "client_credentials".into()),
            ("client_id", self.client_id.clone()),
            ("scope", self.scope.as_deref().unwrap_or(EXCHANGE_SCOPE).into()),
        ];
        let url = under(&login, &[&self.tenant_id, "oauth2", "v2.0", "token"]);
        Tokens::new(table, url, fields, &[("client_secret", &self.client_secret)])
    }
}

impl Google {
    pub(super) fn tokens(&self, table: &str) -> anyhow::Result<Tokens> {
        let login = login_url(table, self.login_url.as_deref().unwrap_or(GOOGLE_LOGIN))?;
        let fields =
            vec![("grant_type", "refresh_token".into()), ("client_id", self.client_id.clone())];
        let secrets =
            [("client_secret", &self.client_secret), ("refresh_token", &self.refresh_token)];
        Tokens::new(table, under(&login, &["token"]), fields, &secrets)
    }
}

fn login_url(table: &str, written: &str) -> anyhow::Result<Url> {
    written.parse().with_context(|| format!("{table}.login_url"))
}

impl Tokens {
    fn new(
        table: &str,
        url: Url,
        fields: Vec<(&'static str, String)>,
        secrets: &[(&'static str, &Secret)],
    ) -> anyhow::Result<Self> {
        let read = |&(name, secret): &(&'static str, &Secret)| {
            Ok((name, secret.read().with_context(|| format!("{table}.{name}"))?))
        };
        let secrets = secrets.iter().map(read).collect::<anyhow::Result<_>>()?;
        Ok(Self { url, fields, secrets, clients: Clients::default(), kept: Mutex::default() })
    }

    pub(super) async fn get(&self) -> anyhow::Result<String> {
        let mut kept = self.kept.lock().await;
        if let Some((token, _)) = kept.as_ref().filter(|(_, until)| Instant::now() < *until) {
            return Ok(token.clone());
        }
        let grant = self.ask().await.map_err(|error| self.as_failed_login(&error))?;
        let lifetime = Duration::from_secs(grant.expires_in.into()).saturating_sub(MARGIN);
        *kept = Some((grant.access_token.clone(), Instant::now() + lifetime));
        Ok(grant.access_token)
    }

    /// For a token that was refused, so that the next is a new one.
    pub(super) async fn forget(&self) {
        *self.kept.lock().await = None;
    }

    async fn ask(&self) -> anyhow::Result<Grant> {
        let fields = self.fields.iter().map(|(name, value)| (*name, value.as_str()));
        let secrets = self.secrets.iter().map(|(name, secret)| (*name, secret.expose()));
        let form: Vec<_> = fields.chain(secrets).collect();
        let client = self.clients.configured(&self.url).map_err(anyhow::Error::msg)?;
        reply::json(reply::send(client.post(self.url.clone()).form(&form)).await?).await
    }

    /// Only words, with no secret in them, so that it cannot pass for the mailbox's own answer.
    fn as_failed_login(&self, error: &anyhow::Error) -> anyhow::Error {
        let why = error.root_cause().to_string();
        let why = self.secrets.iter().fold(why, |why, (_, secret)| secret.redact(&why));
        let failed = anyhow!("the login service gave no token: {why}");
        match error.downcast_ref() {
            Some(&Throttled(pause)) => failed.context(Throttled(pause)),
            None => failed,
        }
    }
}
