//! `countersign.toml`. Every table is optional, and a misspelt setting is an error that names it.

mod companies;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Context;
use countersign_domain::{case::Organisation, id::CompanyId};
use countersign_fleet::{Grants, Services};
use countersign_identity::oidc::Provider;
use countersign_inboxes::Limits;
use countersign_ledger::{People, Rails, Retention, Settings, people::Role};
use countersign_rails::foxit::Esign;
use countersign_store::messages::Channel;
use jiff::tz::TimeZone;
use serde::Deserialize;
use validator::{Validate, ValidationError};

pub use self::companies::CompanyTable;

pub const FILE_NAME: &str = "countersign.toml";

#[derive(Clone, Debug, Default, Deserialize, Validate)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// A file to use in place of the built-in `capabilities.toml`.
    pub capabilities: Option<PathBuf>,
    #[validate(custom(function = "names_hosts"))]
    pub organisation: Organisation,
    /// [`Config::parse`] adds these to `organisation`.
    pub companies: Vec<CompanyTable>,
    pub mail: Mail,
    pub lookups: countersign_lookups::Config,
    pub ocr: Ocr,
    pub models: Option<countersign_models::Config>,
    pub inboxes: countersign_inboxes::Config,
    pub notify: countersign_outbox::Config,
    pub connectors: countersign_connectors::Config,
    #[validate(nested)]
    pub people: People,
    #[validate(nested)]
    pub retention: Option<Retention>,
    pub sso: Option<Provider<Role>>,
    pub payments: Rails,
    pub esign: Option<Esign>,
    #[validate(nested)]
    pub server: Server,
    pub database: Database,
    #[validate(nested)]
    pub limits: Limits,
    #[validate(nested)]
    pub telemetry: Telemetry,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mail {
    pub trusted_authserv: Vec<String>,
    /// The channels that mail can reach only through one of those servers.
    pub behind_gateway: Vec<Channel>,
}

impl Mail {
    /// Anyone can write an `Authentication-Results` header. It counts only where our own server
    /// is known to have had the last word.
    pub fn authserv_for(&self, channel: Channel) -> Vec<String> {
        let screened = channel == Channel::Command || self.behind_gateway.contains(&channel);
        if screened { self.trusted_authserv.clone() } else { Vec::new() }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ocr {
    pub enabled: bool,
}

impl Default for Ocr {
    fn default() -> Self {
        Self { enabled: true }
    }
}

#[derive(Clone, Debug, Default, Deserialize, Validate)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    /// Where people reach the console: for links in notices, and `Secure` cookies if it is https.
    #[validate(url(message = "must be a URL such as https://countersign.example.com"))]
    pub public_url: Option<String>,
    /// In which the console shows times. The machine's, unless one is named.
    #[serde(with = "jiff::fmt::serde::tz::optional")]
    time_zone: Option<TimeZone>,
    /// From `serve --no-worker`, since workers share the file.
    #[serde(skip)]
    pub no_worker: bool,
}

impl Server {
    pub fn time_zone(&self) -> TimeZone {
        self.time_zone.clone().unwrap_or_else(TimeZone::system)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Database {
    /// A PostgreSQL URL. Without one, the store is an SQLite file in the data directory.
    pub url: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Validate)]
#[serde(default, deny_unknown_fields)]
pub struct Telemetry {
    /// The base URL of a collector that takes OTLP over HTTP.
    #[validate(url(message = "must be a URL such as http://127.0.0.1:4318"))]
    pub otlp_endpoint: Option<String>,
}

impl Config {
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        Self::parse(&read_text(path)?).with_context(|| format!("in {}", path.display()))
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let mut config: Self = toml::from_str(text)?;
        companies::join(&mut config.organisation, &config.companies)?;
        config.validate()?;
        config.ledger_settings().check()?;
        Ok(config)
    }

    pub fn grants(&self) -> anyhow::Result<Grants> {
        let Some(path) = &self.capabilities else { return Ok(Grants::built_in()) };
        Grants::parse(&read_text(path)?).with_context(|| format!("in {}", path.display()))
    }

    pub fn services(&self) -> Services<'_> {
        Services {
            lookups: &self.lookups,
            models: self.models.as_ref(),
            esign: self.esign.as_ref(),
        }
    }

    pub fn ledger_settings(&self) -> Settings {
        let further = self.companies.iter().map(|it| (it.id.clone(), it.payments.clone()));
        Settings {
            people: self.people.clone(),
            rails: further.chain([(CompanyId::main(), self.payments.clone())]).collect(),
            organisation: self.organisation.clone(),
            esign: self.esign.clone(),
            connectors: self.connectors.clone(),
            retention: self.retention,
            time_zone: self.server.time_zone.clone(),
            sso: self.sso.clone(),
            public_url: self.server.public_url.as_ref().map(|url| url.trim_end_matches('/').into()),
        }
    }
}

/// A settings file as UTF-8, or as its byte order mark says.
pub(crate) fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
    anyhow::ensure!(!damaged, "{} is not UTF-8 text: save it as UTF-8", path.display());
    Ok(text.into_owned())
}

/// A domain written as a URL or an address would never match, and our imitators would go unseen.
fn names_hosts(organisation: &Organisation) -> Result<(), ValidationError> {
    let is_host = |name: &str| name.contains('.') && !name.contains(['/', '@', ':', ',', ' ']);
    match organisation.domains.iter().find(|domain| !is_host(domain)) {
        None => Ok(()),
        Some(domain) => Err(ValidationError::new("domain")
            .with_message(format!("`{domain}` in domains is not a name like example.com").into())),
    }
}
