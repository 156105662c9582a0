//! The data directory and the configuration, which every command finds in the same way.

use std::path::PathBuf;

use anyhow::ensure;

use crate::{
    config::{self, Config},
    store::{Location, Store},
};

const DEFAULT_DATA: &str = "countersign-data";

#[derive(clap::Args)]
#[command(next_help_heading = "Where things are")]
pub(super) struct Places {
    /// The directory of the store and its key [default: ./countersign-data]
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The configuration [default: countersign.toml in the data directory, if it is there]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Grants to use in place of the built-in capabilities.toml
    #[arg(long, global = true, value_name = "FILE")]
    capabilities: Option<PathBuf>,
}

pub(super) struct Setting {
    pub(super) config: Config,
    pub(super) location: Location,
    /// Whether `--data` was given.
    pub(super) data_named: bool,
}

impl Setting {
    pub(super) fn load(Places { data, config, capabilities }: Places) -> anyhow::Result<Self> {
        let data_named = data.is_some();
        let directory = data.unwrap_or_else(|| DEFAULT_DATA.into());
        let beside_data = Some(directory.join(config::FILE_NAME)).filter(|path| path.exists());
        let path = config.or(beside_data);
        let mut config = path.as_deref().map(Config::load).transpose()?.unwrap_or_default();
        config.capabilities = capabilities.or(config.capabilities);
        let location = Location { directory, postgres: config.database.url.clone() };
        Ok(Self { config, location, data_named })
    }

    pub(super) async fn store(&self) -> anyhow::Result<Store> {
        Store::open(&self.location).await
    }

    /// For a command whose answer about a new, empty store would mislead.
    pub(super) async fn existing_store(&self) -> anyhow::Result<Store> {
        let directory = self.location.directory.display();
        ensure!(self.location.exists(), "there is no store in {directory}: name it with --data");
        self.store().await
    }
}
