//! Opening a store: its connections, its migrations, and the key that it belongs to.

use std::{fs, path::Path, sync::Arc, time::Duration};

use anyhow::{Context, anyhow, ensure};
use sqlx::{
    AnyPool, ConnectOptions, Connection, Executor, SqlSafeStr,
    any::{AnyConnectOptions, AnyPoolOptions},
    migrate::{Migration, MigrationType, Migrator},
    sqlite::SqliteConnectOptions,
};

use super::{Engine, Location, Store};
use crate::{clock::Clock, keys::Keys};

/// Applied in order, once each. A released one is never edited.
const MIGRATIONS: &[(&str, &str)] = &[("initial", include_str!("migrations/0001_initial.sql"))];

/// How long a query waits its turn at an SQLite file.
const SQLITE_PATIENCE: Duration = Duration::from_secs(30);
/// How long a query waits for a connection before PostgreSQL counts as away.
const POSTGRES_PATIENCE: Duration = Duration::from_secs(5);
/// For readers, and as many for writers, whose waiting for a lock then keeps no reader out.
const POSTGRES_CONNECTIONS: u32 = 8;
/// A machine that vanishes in a transaction would otherwise keep its locks for hours.
const POSTGRES_SESSION: &str = "SET idle_in_transaction_session_timeout = '2min'";

#[derive(Clone, Copy, PartialEq)]
enum Durability {
    /// A commit survives a power cut.
    Full,
    Throwaway,
}

impl Store {
    /// Opens the store with the console's key, making both if they are new.
    pub async fn open(location: &Location) -> anyhow::Result<Self> {
        Self::connect(location, Durability::Full).await?.prepare(location).await
    }

    /// Opens a store that a console has prepared, without its key.
    pub async fn open_for_worker(location: &Location) -> anyhow::Result<Self> {
        let store = Self::open_prepared(location).await?;
        store.context("there is no store here: start `serve` first, or check --data and --config")
    }

    /// Opens the store with its key, if there is a store. Makes and changes nothing.
    pub(crate) async fn open_as_it_is(location: &Location) -> anyhow::Result<Option<Self>> {
        let Some(store) = Self::open_prepared(location).await? else { return Ok(None) };
        let owner = store.read().await?.owner().await?;
        owner.map(|owner| store.with_key_of(&owner, location)).transpose()
    }

    /// Makes the tables, and no key or log, for another store to be copied into.
    pub(crate) async fn open_blank(location: &Location) -> anyhow::Result<Self> {
        let store = Self::connect(location, Durability::Full).await?;
        let taken = store.is_migrated().await? && store.read().await?.owner().await?.is_some();
        ensure!(!taken, "there is a store there already, and it is never overwritten");
        store.migrate().await.map(|()| store)
    }

    /// An empty store that is deleted when it is dropped.
    pub async fn throwaway() -> anyhow::Result<Self> {
        let scratch = tempfile::Builder::new().prefix("countersign-").tempdir()?;
        let location = Location::sqlite(scratch.path());
        let store = Self::connect(&location, Durability::Throwaway).await?;
        Self { _scratch: Some(Arc::new(scratch)), ..store }.prepare(&location).await
    }

    async fn open_prepared(location: &Location) -> anyhow::Result<Option<Self>> {
        if !location.exists() {
            return Ok(None);
        }
        let store = Self::connect(location, Durability::Full).await?;
        if !store.is_migrated().await? {
            return Ok(None);
        }
        let applied = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM _sqlx_migrations");
        ensure!(
            applied.fetch_one(&store.readers).await? == MIGRATIONS.len() as i64,
            "the store is not prepared for this version: start this version's `serve` first"
        );
        Ok(Some(store))
    }

    async fn connect(location: &Location, durability: Durability) -> anyhow::Result<Self> {
        sqlx::any::install_default_drivers();
        let (engine, readers, writers) = match &location.postgres {
            Some(url) => {
                let options = reach_postgres(url).await?;
                (Engine::Postgres, postgres(options.clone()), postgres(options))
            }
            None => {
                location.make_directory()?;
                let file = std::path::absolute(location.sqlite_file())?;
                let writers = sqlite(&file, 1, durability).await?;
                (Engine::Sqlite, sqlite(&file, 4, durability).await?, writers)
            }
        };
        Ok(Self { engine, readers, writers, keys: None, clock: Clock::default(), _scratch: None })
    }

    async fn is_migrated(&self) -> anyhow::Result<bool> {
        Ok(!self.read().await?.tables().await?.is_empty())
    }

    async fn migrate(&self) -> anyhow::Result<()> {
        migrator().run(&self.writers).await.context("cannot bring the store up to date")
    }

    async fn prepare(self, location: &Location) -> anyhow::Result<Self> {
        location.make_directory()?;
        // SQLite has no lock for migrations, and two commands may be the first at once.
        let lock = fs::File::open(&location.directory)?;
        let _lock = tokio::task::spawn_blocking(|| lock.lock().map(|()| lock)).await??;
        self.migrate().await?;
        let owner = self.read().await?.owner().await?;
        match owner {
            Some(owner) => self.with_key_of(&owner, location),
            None => self.found(location).await,
        }
    }

    /// Ties a new store to the key in its directory, or to a new one.
    async fn found(self, location: &Location) -> anyhow::Result<Self> {
        // Starting afresh would forget what has been paid.
        ensure!(
            self.engine == Engine::Sqlite || !location.sqlite_file().exists(),
            "PostgreSQL is empty and the store is still in {}: run `countersign copy-to-postgres`",
            location.sqlite_file().display()
        );
        let path = location.key_file();
        let keys = Keys::create(&path).with_context(|| unusable_key(&path))?;
        let store = Self { keys: Some(Arc::new(keys)), ..self };
        store.start_log().await?;
        Ok(store)
    }

    fn with_key_of(self, owner: &str, location: &Location) -> anyhow::Result<Self> {
        let path = location.key_file();
        // A new key would disown every record in the store.
        ensure!(path.exists(), "{} is missing: restore it from a backup", path.display());
        let keys = Keys::load(&path).with_context(|| unusable_key(&path))?;
        ensure!(keys.public().to_string() == owner, "{} is another store's key", path.display());
        Ok(Self { keys: Some(Arc::new(keys)), ..self })
    }
}

fn unusable_key(path: &Path) -> String {
    format!("cannot use the key in {}", path.display())
}

/// Connects once, since a pool would retry a refusal and then report only that time ran out.
async fn reach_postgres(url: &str) -> anyhow::Result<AnyConnectOptions> {
    ensure!(url.starts_with("postgres"), "database.url must start with postgres://");
    let options: AnyConnectOptions = url.parse().context("database.url is not a URL")?;
    let attempt = async { options.connect().await?.close().await };
    let reached = tokio::time::timeout(POSTGRES_PATIENCE, attempt).await;
    let reached = reached.context("PostgreSQL does not answer")?;
    reached.map(|()| options).map_err(|error| anyhow!("cannot reach PostgreSQL: {error}"))
}

fn postgres(options: AnyConnectOptions) -> AnyPool {
    pool(POSTGRES_CONNECTIONS, POSTGRES_PATIENCE, POSTGRES_SESSION).connect_lazy_with(options)
}

async fn sqlite(file: &Path, connections: u32, durability: Durability) -> anyhow::Result<AnyPool> {
    let url = SqliteConnectOptions::new().filename(file).create_if_missing(true).to_url_lossy();
    let pragmas = match durability {
        Durability::Full => {
            "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"
        }
        Durability::Throwaway => "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF",
    };
    let options = pool(connections, SQLITE_PATIENCE, pragmas).test_before_acquire(false);
    options.connect(url.as_str()).await.with_context(|| format!("cannot open {}", file.display()))
}

fn pool(connections: u32, patience: Duration, first_sql: &'static str) -> AnyPoolOptions {
    let options = AnyPoolOptions::new().max_connections(connections).acquire_timeout(patience);
    options.after_connect(move |connection, _| {
        Box::pin(async move { Executor::execute(connection, first_sql).await.map(drop) })
    })
}

fn migrator() -> Migrator {
    let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, sql), version)| {
        Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect())
}
