//! The data directory and the configuration, which every command finds in the same way.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, ensure};
use countersign_ledger::Operator;
use countersign_store::{Location, Store};
use reqwest::Url;

use crate::{app, config, config::Config, operations::backup::why_no_store};

const DEFAULT_DATA: &str = "countersign-data";
const DATA_VARIABLE: &str = "COUNTERSIGN_DATA";
const LOOKUPS: &str = "lookups";

#[derive(clap::Args)]
#[command(next_help_heading = "Where things are")]
pub(super) struct Places {
    /// The directory of the store and its key [default: $COUNTERSIGN_DATA, or ./countersign-data]
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The configuration [default: countersign.toml in the data directory, if it is there]
    #[arg(long, global = true, value_name = "FILE", env = "COUNTERSIGN_CONFIG")]
    config: Option<PathBuf>,
    /// Grants to use in place of the built-in capabilities.toml
    #[arg(long, global = true, value_name = "FILE")]
    capabilities: Option<PathBuf>,
    /// A file that holds the password for database.url [default: the variable PGPASSWORD]
    #[arg(long, global = true, value_name = "FILE", env = "COUNTERSIGN_DATABASE_PASSWORD_FILE")]
    database_password_file: Option<PathBuf>,
}

pub(super) struct Setting {
    pub(super) config: Config,
    /// Where the configuration came from, unless it is all defaults.
    pub(super) config_file: Option<PathBuf>,
    pub(super) location: Location,
    /// Whether `--data` was given.
    pub(super) data_named: bool,
}

impl Setting {
    pub(super) fn load(places: Places) -> anyhow::Result<Self> {
        let data_named = places.data.is_some();
        // Apart from the flag, since only that may make `investigate` keep what it sees.
        let usual = || env::var_os(DATA_VARIABLE).unwrap_or_else(|| DEFAULT_DATA.into()).into();
        let directory = places.data.unwrap_or_else(usual);
        let beside_data = Some(directory.join(config::FILE_NAME)).filter(|path| path.exists());
        let config_file = places.config.or(beside_data);
        let mut config = config_file.as_deref().map(load_config).transpose()?.unwrap_or_default();
        config.capabilities = places.capabilities.or(config.capabilities);
        let postgres = match (&config.database.url, places.database_password_file) {
            (Some(url), Some(file)) => Some(with_password(url, &file)?),
            (url, _) => url.clone(),
        };
        Ok(Self { config, config_file, location: Location { directory, postgres }, data_named })
    }

    /// For a command that keeps things: look-ups' answers and budgets then outlive it.
    pub(super) fn keep_lookups(&mut self) {
        self.config.lookups.keep_in.get_or_insert_with(|| self.location.directory.join(LOOKUPS));
    }

    pub(super) async fn operator(&self) -> anyhow::Result<Operator> {
        app::open(&self.config, &self.location).await
    }

    /// For a command that only looks, and so must not found a store in a mistyped directory.
    pub(super) async fn operator_or_empty(&self) -> anyhow::Result<Operator> {
        if Store::exists_at(&self.location).await? {
            return self.operator().await;
        }
        eprintln!("note: there is no store in {} yet; your first import makes it", self.place());
        app::throwaway(&self.config).await
    }

    /// For a command whose answer about a new, empty store would mislead.
    pub(super) async fn existing_operator(&self) -> anyhow::Result<Operator> {
        let exists = Store::exists_at(&self.location).await?;
        ensure!(exists, why_no_store(&self.location));
        self.operator().await
    }

    pub(super) async fn existing_store(&self) -> anyhow::Result<Store> {
        Ok(self.existing_operator().await?.ledger().store().clone())
    }

    fn place(&self) -> String {
        match self.location.postgres {
            Some(_) => "the database at database.url".into(),
            None => self.location.directory.display().to_string(),
        }
    }
}

/// A parser's error quotes the faulty line, which may be a URL with a password in it.
fn load_config(path: &Path) -> anyhow::Result<Config> {
    let cut_at_url = |line: &str| match line.split_once("://") {
        Some((before, after)) if after.contains('@') || after.contains("password=") => {
            format!("{before}://…")
        }
        _ => line.to_owned(),
    };
    Config::load(path).map_err(|error| {
        anyhow!(format!("{error:#}").lines().map(cut_at_url).collect::<Vec<_>>().join("\n"))
    })
}

fn with_password(url: &str, file: &Path) -> anyhow::Result<String> {
    let mut url = Url::parse(url).context("database.url is not a URL")?;
    url.query_pairs_mut().append_pair("password", config::read_text(file)?.trim());
    Ok(url.into())
}
