//! Opening a store: its connections and its migrations.

use std::{env, path::Path, sync::Arc, time::Duration};

use anyhow::{Context, anyhow, ensure};
use sqlx::{
    AnyPool, AssertSqlSafe, ConnectOptions, Connection, Executor, SqlSafeStr,
    any::{AnyConnectOptions, AnyPoolOptions},
    sqlite::SqliteConnectOptions,
};

use super::{Engine, Location, Store};
use crate::{
    clock::Clock,
    notary::Notary,
    schema,
    schema::{MIGRATIONS, migrator},
    scratch::Scratch,
};

/// How long a query waits for an SQLite file.
const SQLITE_PATIENCE: Duration = Duration::from_secs(30);
/// Everyone waits for the one writer, and a group of cases changes more pages than SQLite expects:
/// it gets 16 MB for its cache and between checkpoints, and keeps each statement's undo in memory.
const SQLITE_WRITER: &str =
    "PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 4000; PRAGMA temp_store = MEMORY";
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

impl Durability {
    fn pragmas(self) -> &'static str {
        match self {
            Self::Full => {
                // Each update would otherwise leave a copy that no later removal can reach.
                "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
             PRAGMA secure_delete = ON"
            }
            Self::Throwaway => "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL",
        }
    }
}

impl Store {
    /// Makes the store if it is new, and brings its tables up to date.
    pub async fn open(location: &Location) -> anyhow::Result<Self> {
        let store = Self::connect(location, Durability::Full).await?;
        store.migrate_to(MIGRATIONS.len()).await.map(|()| store)
    }

    pub fn with_notary(self, notary: Arc<dyn Notary>) -> Self {
        Self { notary: Some(notary), ..self }
    }

    /// For a copy of that store, whose key is not beside it.
    pub fn with_notary_of(self, original: &Store) -> Self {
        Self { notary: original.notary.clone(), ..self }
    }

    /// The same database and clock, as a worker has them.
    pub fn without_notary(self) -> Self {
        Self { notary: None, ..self }
    }

    /// Opens a store that the ledger has prepared, without its key.
    pub async fn open_for_worker(location: &Location) -> anyhow::Result<Self> {
        let store = Self::open_as_it_is(location).await?;
        let store = store
            .context("there is no store here: start `serve` first, or check --data and --config")?;
        ensure!(
            store.is_up_to_date().await?,
            "the store is not prepared for this version: start this version's `serve` first"
        );
        Ok(store)
    }

    /// Makes the tables of this store's version, and no key or log, for it to be copied into.
    pub async fn open_blank(&self, location: &Location) -> anyhow::Result<Self> {
        let store = Self::connect(location, Durability::Full).await?;
        let taken = store.is_migrated().await? && store.read().await?.owner().await?.is_some();
        ensure!(!taken, "there is a store there already, and it is never overwritten");
        store.migrate_to(self.version().await?).await.map(|()| store)
    }

    /// An empty store in a directory that is deleted when the last handle is dropped.
    pub async fn throwaway() -> anyhow::Result<(Self, Location)> {
        let scratch = Scratch::within(&env::temp_dir())?;
        let location = Location::sqlite(scratch.path());
        let store = Self::connect(&location, Durability::Throwaway).await?;
        let mut writer = store.write().await?;
        writer.connection().execute(schema::AT_ONCE).await?;
        writer.commit().await?;
        Ok((Self { scratch: Some(Arc::new(scratch)), ..store }, location))
    }

    /// Opens the store if there is one, of whichever version. Makes and changes nothing.
    pub async fn open_as_it_is(location: &Location) -> anyhow::Result<Option<Self>> {
        if !location.exists() {
            return Ok(None);
        }
        let store = Self::connect(location, Durability::Full).await?;
        Ok(store.is_migrated().await?.then_some(store))
    }

    /// Whether a store was ever started there. A database may be blank, or have only its tables.
    pub async fn exists_at(location: &Location) -> anyhow::Result<bool> {
        if location.sqlite_file().exists() {
            return Ok(true);
        }
        let Some(store) = Self::open_as_it_is(location).await? else { return Ok(false) };
        let mut reader = store.read().await?;
        Ok(reader.owner().await?.is_some() || reader.has_entries().await?)
    }

    pub async fn is_up_to_date(&self) -> anyhow::Result<bool> {
        Ok(self.version().await? == MIGRATIONS.len())
    }

    async fn version(&self) -> anyhow::Result<usize> {
        if self.scratch.is_some() {
            return Ok(MIGRATIONS.len());
        }
        let applied = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM _sqlx_migrations");
        Ok(applied.fetch_one(&self.readers).await?.try_into()?)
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
                let pragmas = durability.pragmas();
                let writers = sqlite(&file, 1, &[pragmas, SQLITE_WRITER].join("; ")).await?;
                (Engine::Sqlite, sqlite(&file, 4, pragmas).await?, writers)
            }
        };
        let (location, clock) = (Arc::new(location.clone()), Clock::default());
        Ok(Self { engine, location, readers, writers, notary: None, clock, scratch: None })
    }

    async fn is_migrated(&self) -> anyhow::Result<bool> {
        Ok(!self.read().await?.tables().await?.is_empty())
    }

    async fn migrate_to(&self, version: usize) -> anyhow::Result<()> {
        ensure!(version <= MIGRATIONS.len(), "a later version wrote this store: use that version");
        migrator(version).run(&self.writers).await.context("cannot bring the store up to date")
    }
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

async fn sqlite(file: &Path, connections: u32, pragmas: &str) -> anyhow::Result<AnyPool> {
    let url = SqliteConnectOptions::new().filename(file).create_if_missing(true).to_url_lossy();
    let options = pool(connections, SQLITE_PATIENCE, pragmas).test_before_acquire(false);
    options.connect(url.as_str()).await.with_context(|| format!("cannot open {}", file.display()))
}

fn pool(connections: u32, patience: Duration, first_sql: &str) -> AnyPoolOptions {
    let first_sql = AssertSqlSafe(Arc::<str>::from(first_sql)).into_sql_str();
    let options = AnyPoolOptions::new().max_connections(connections).acquire_timeout(patience);
    options.after_connect(move |connection, _| {
        let first_sql = first_sql.clone();
        Box::pin(async move { Executor::execute(connection, first_sql).await.map(drop) })
    })
}
