//! Opening a store: its connections, its migrations, and the key that it belongs to.

use std::{
    fs,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use sqlx::{
    AnyPool, ConnectOptions, SqlSafeStr,
    any::AnyPoolOptions,
    migrate::{Migration, MigrationType, Migrator},
    sqlite::SqliteConnectOptions,
};

use super::{Engine, Store};
use crate::{
    clock::Clock,
    keys::{self, Keys},
};

pub const SQLITE_FILE: &str = "countersign.db";

/// Applied in order, once each. A released one is never edited.
const MIGRATIONS: &[(&str, &str)] = &[("initial", include_str!("migrations/0001_initial.sql"))];

/// How long a query waits for a connection before the database counts as away.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub struct Location {
    /// Holds the key and, without `postgres`, the database.
    pub directory: PathBuf,
    pub postgres: Option<String>,
}

impl Location {
    pub fn exists(&self) -> bool {
        self.postgres.is_some() || self.directory.join(SQLITE_FILE).exists()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Durability {
    /// A commit survives a power cut.
    Full,
    Throwaway,
}

impl Store {
    /// Opens the store with the console's key, making both if they are new.
    pub async fn open(location: &Location) -> anyhow::Result<Self> {
        Self::connect(location, Durability::Full).await?.prepare(&location.directory).await
    }

    /// Opens a store that a console has prepared, without its key.
    pub async fn open_for_worker(location: &Location) -> anyhow::Result<Self> {
        let store = Self::connect(location, Durability::Full).await?;
        let applied = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM _sqlx_migrations");
        let applied = applied.fetch_one(&store.readers).await.unwrap_or_default();
        ensure!(
            applied == MIGRATIONS.len() as i64,
            "the store is not prepared for this version: start this version's `serve` first"
        );
        Ok(store)
    }

    /// An empty store that is deleted when it is dropped.
    pub async fn throwaway() -> anyhow::Result<Self> {
        let scratch = tempfile::Builder::new().prefix("countersign-").tempdir()?;
        let location = Location { directory: scratch.path().to_owned(), postgres: None };
        let store = Self::connect(&location, Durability::Throwaway).await?;
        let store = Self { _scratch: Some(Arc::new(scratch)), ..store };
        store.prepare(&location.directory).await
    }

    async fn connect(location: &Location, durability: Durability) -> anyhow::Result<Self> {
        sqlx::any::install_default_drivers();
        let (engine, readers, writers) = match &location.postgres {
            Some(url) => {
                ensure!(url.starts_with("postgres"), "database.url must start with postgres://");
                let options = AnyPoolOptions::new().max_connections(12).acquire_timeout(PATIENCE);
                let pool = options.connect(url).await.context("cannot reach PostgreSQL")?;
                (Engine::Postgres, pool.clone(), pool)
            }
            None => {
                make_private_directory(&location.directory)?;
                let file = std::path::absolute(location.directory.join(SQLITE_FILE))?;
                let writers = sqlite(&file, 1, durability).await?;
                (Engine::Sqlite, sqlite(&file, 4, durability).await?, writers)
            }
        };
        Ok(Self { engine, readers, writers, keys: None, clock: Clock::default(), _scratch: None })
    }

    async fn prepare(self, directory: &Path) -> anyhow::Result<Self> {
        make_private_directory(directory)?;
        // SQLite has no lock for migrations, and two commands may be the first at once.
        let lock = fs::File::open(directory)?;
        let _lock = tokio::task::spawn_blocking(|| lock.lock().map(|()| lock)).await??;
        migrator().run(&self.writers).await.context("cannot bring the store up to date")?;

        let owner = self.read().await?.owner().await?;
        let path = directory.join(keys::FILE_NAME);
        let keys = match (&owner, path.exists()) {
            (None, false) => Keys::create(&path),
            // A new key would disown every record in the store.
            (Some(_), false) => bail!("{} is missing: restore it from a backup", path.display()),
            (_, true) => Keys::load(&path),
        };
        let keys = keys.with_context(|| format!("cannot use the key in {}", path.display()))?;
        let public_key = keys.public().to_string();

        let store = Self { keys: Some(Arc::new(keys)), ..self };
        match owner {
            None => store.start_log().await?,
            Some(owner) => {
                ensure!(owner == public_key, "{} is another store's key", path.display())
            }
        }
        Ok(store)
    }
}

fn make_private_directory(directory: &Path) -> anyhow::Result<()> {
    let made = fs::DirBuilder::new().recursive(true).mode(0o700).create(directory);
    made.with_context(|| format!("cannot use {} as the data directory", directory.display()))
}

async fn sqlite(file: &Path, connections: u32, durability: Durability) -> anyhow::Result<AnyPool> {
    let url = SqliteConnectOptions::new().filename(file).create_if_missing(true).to_url_lossy();
    let pragmas = match durability {
        Durability::Full => {
            "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"
        }
        Durability::Throwaway => "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF",
    };
    AnyPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .after_connect(move |connection, _| {
            Box::pin(async move { sqlx::Executor::execute(connection, pragmas).await.map(drop) })
        })
        .connect(url.as_str())
        .await
        .with_context(|| format!("cannot open {}", file.display()))
}

fn migrator() -> Migrator {
    let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, sql), version)| {
        Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect())
}
