//! A data directory, set up with the commands that a user would run.

use std::{
    fs,
    fs::Permissions,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Context;
use countersign::{app, app::App, config, config::Config};
use countersign_corpus::World;
use countersign_domain::case::Organisation;
use countersign_fleet::Crew;
use countersign_ledger::Operator;
use countersign_store::{Location, Store};
use serde_json::to_string;
use tempfile::TempDir;
use tokio::process::Command;

use crate::{program, registry::Registry};

pub(crate) const VENDORS: &str = "vendors.csv";
pub(crate) const HISTORY: &str = "history.csv";
const PAST_MAIL: &str = "past-mail";
const DATA: &str = "data";

pub(crate) struct Installation {
    pub(crate) store: Store,
    operator: Operator,
    pub(crate) registry: Registry,
    /// Has every scope.
    pub(crate) token: String,
    pub(crate) program: PathBuf,
    directory: TempDir,
}

impl Installation {
    /// `settings` are further tables of the configuration.
    pub(crate) async fn new(world: World, settings: &str) -> anyhow::Result<Self> {
        // The configuration may hold a database's password.
        let private = Permissions::from_mode(0o700);
        let directory =
            tempfile::Builder::new().prefix("countersign-soak-").permissions(private).tempdir()?;
        let home = directory.path();
        let registry = Registry::start(&world.domain_ages).await?;
        write_files(home, &world, &format!("{settings}\n{}", registry.table()))?;

        let config = Config::load(&home.join(config::FILE_NAME))?;
        let postgres = config.database.url.clone();
        let opened = app::open(&config, &Location { directory: home.join(DATA), postgres }).await;
        let operator =
            opened.context("cannot start a store (--database must name an empty one)")?;
        let store = operator.ledger().store().clone();
        let program = program::install(home)?;
        let mut installation =
            Self { store, operator, registry, token: String::new(), program, directory };

        installation.run(&["vendors", "import", VENDORS]).await?;
        installation.run(&["history", "import", HISTORY]).await?;
        if !world.past_mail.is_empty() {
            installation.run(&["habits", "learn", PAST_MAIL]).await?;
        }
        let create = ["token", "create", "soak", "--scope", "inbox", "read", "mcp"];
        installation.token = installation.run(&create).await?.trim().to_owned();
        Ok(installation)
    }

    pub(crate) fn home(&self) -> &Path {
        self.directory.path()
    }

    /// `countersign`, with these arguments, on this installation's store.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.at_home(Command::new(&self.program));
        command.args(arguments).args(["--data", DATA]);
        command
    }

    /// Has a command find this installation's files and configuration.
    pub(crate) fn at_home(&self, mut command: Command) -> Command {
        command.current_dir(self.home()).env("COUNTERSIGN_CONFIG", config::FILE_NAME);
        command.kill_on_drop(true);
        command
    }

    /// A fleet in this process, on the same store.
    pub(crate) async fn app(&self, crew: Crew) -> anyhow::Result<Arc<App>> {
        let config = Config::load(&self.home().join(config::FILE_NAME))?;
        App::start(config, &self.operator, crew).await
    }

    pub(crate) async fn run(&self, arguments: &[&str]) -> anyhow::Result<String> {
        program::output(&mut self.command(arguments)).await
    }
}

pub(crate) fn database_table(url: &str) -> serde_json::Result<String> {
    Ok(format!("[database]\nurl = {}\n", to_string(url)?))
}

/// The buyer's configuration, supplier file, paid history and past mail.
pub(crate) fn write_files(directory: &Path, world: &World, settings: &str) -> anyhow::Result<()> {
    // For strings and lists of them, JSON is also TOML.
    let Organisation { name, domains, accounts, .. } = &world.organisation;
    let configuration = format!(
        "[organisation]\nname = {}\ndomains = {}\naccounts = {}\n\n\
         [mail]\ntrusted_authserv = {}\nbehind_gateway = [\"api\"]\n\n{settings}",
        to_string(name)?,
        to_string(domains)?,
        to_string(accounts)?,
        to_string(&world.trusted_authserv)?,
    );
    fs::write(directory.join(config::FILE_NAME), configuration)?;
    fs::create_dir_all(directory.join(PAST_MAIL))?;
    for mail in &world.past_mail {
        fs::write(directory.join(PAST_MAIL).join(format!("{}.eml", mail.name)), &mail.bytes)?;
    }
    fs::write(directory.join(VENDORS), &world.vendors_csv)?;
    Ok(fs::write(directory.join(HISTORY), &world.history_csv)?)
}
