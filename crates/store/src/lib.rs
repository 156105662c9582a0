//! The database: SQLite or PostgreSQL, through one set of queries.
//!
//! A [`Reader`] asks. A [`Writer`] is a transaction, which carries the audit events of what it
//! changes, so that a change and its record in the log commit together or not at all.
//!
//! Internal to Countersign: nothing here is a stable API.

pub mod audit;
pub mod batch_history;
pub mod bookmarks;
pub mod cases;
pub mod clock;
pub mod copy;
pub mod dossiers;
pub mod erp_bills;
pub mod group_commit;
pub mod habits;
pub mod history;
pub mod jobs;
pub mod messages;
pub mod notary;
mod orders;
pub mod outages;
pub mod outbox;
pub mod random;
pub mod records;
mod removal;
pub mod scratch;
pub mod sql;
pub mod statistics;
pub mod suppliers;
pub mod tokens;
mod watches;

mod connect;
mod deflate;
mod fingerprint;
mod location;
mod schema;
#[cfg(test)]
mod test_key;

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use countersign_domain::dossier::Flaw;
use futures_util::future::BoxFuture;
use jiff::Timestamp;
use sqlx::{Any, AnyConnection, AnyPool, Transaction, pool::PoolConnection};

use self::audit::Event;
pub use self::{
    fingerprint::{LONGEST_HEAD, is_header_name},
    location::{Location, SQLITE_FILE},
};
use crate::{
    clock::Clock,
    notary::{Keyring, Notary, PublicKey},
    records::Survey,
};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the database failed: {0}")]
    Database(sqlx::Error),
    #[error("a stored record cannot be read: {0}")]
    Unreadable(serde_json::Error),
    #[error("a dossier was rejected: {0}")]
    Dossier(Flaw),
    #[error("the stored {0} was not written under this installation's key")]
    Forged(String),
    #[error("this process runs without the ledger's key")]
    NoKey,
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error)
    }
}

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Sqlite,
    Postgres,
}

#[derive(Clone)]
pub struct Store {
    engine: Engine,
    location: Arc<Location>,
    readers: AnyPool,
    /// SQLite takes one writer at a time, and a queue in the pool is fairer than its lock.
    writers: AnyPool,
    /// `None` in a worker.
    notary: Option<Arc<dyn Notary>>,
    clock: Clock,
    /// A throwaway store's directory, which goes when the last handle does.
    scratch: Option<Arc<scratch::Scratch>>,
}

impl Store {
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// As [`Location::free_bytes`].
    pub fn free_bytes(&self) -> Option<u64> {
        self.location.free_bytes()
    }

    pub fn read_only(&self) -> ReadOnly {
        ReadOnly(self.clone())
    }

    pub fn public_key(&self) -> Result<PublicKey> {
        Ok(self.keyring()?.current)
    }

    pub fn keyring(&self) -> Result<Keyring> {
        Ok(self.notary()?.keyring().clone())
    }

    fn notary(&self) -> Result<&dyn Notary> {
        self.notary.as_deref().ok_or(StoreError::NoKey)
    }

    pub fn read(&self) -> BoxFuture<'_, Result<Reader>> {
        Box::pin(async move { Ok(self.reader(Link::Pooled(self.readers.acquire().await?))) })
    }

    pub fn write(&self) -> BoxFuture<'_, Result<Writer>> {
        Box::pin(async move {
            let transaction = match self.engine {
                // A deferred transaction that reads first can fail to become a writer.
                Engine::Sqlite => self.writers.begin_with("BEGIN IMMEDIATE").await?,
                Engine::Postgres => self.writers.begin().await?,
            };
            Ok(Writer { reader: self.reader(Link::Transaction(transaction)), events: Vec::new() })
        })
    }

    fn reader(&self, link: Link) -> Reader {
        Reader { link, store: self.clone(), survey: Survey::default() }
    }

    /// Logs something that changes nothing else, such as a refusal.
    pub async fn log(&self, event: Event) -> Result<()> {
        let mut writer = self.write().await?;
        writer.audit(event);
        writer.commit().await
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
    }
}

/// A handle for those who only ask.
#[derive(Clone)]
pub struct ReadOnly(Store);

impl ReadOnly {
    pub fn clock(&self) -> &Clock {
        self.0.clock()
    }

    pub async fn read(&self) -> Result<Reader> {
        self.0.read().await
    }
}

enum Link {
    Pooled(PoolConnection<Any>),
    Transaction(Transaction<'static, Any>),
}

pub struct Reader {
    link: Link,
    store: Store,
    survey: Survey,
}

impl Reader {
    pub fn now(&self) -> Timestamp {
        self.store.clock.now()
    }

    pub fn keyring(&self) -> Result<Keyring> {
        self.store.keyring()
    }

    /// Passes if the ledger tagged these parts, of which the first two are a kind and an id.
    pub fn authenticate(&self, parts: &[&str], tag: &str) -> Result<()> {
        if self.store.notary()?.vouches_for(parts, tag) {
            return Ok(());
        }
        Err(StoreError::Forged(parts[..2].join(" ")))
    }

    pub fn connection(&mut self) -> &mut AnyConnection {
        match &mut self.link {
            Link::Pooled(connection) => connection,
            Link::Transaction(transaction) => transaction,
        }
    }
}

/// Dropped without [`Writer::commit`], it changes nothing.
pub struct Writer {
    reader: Reader,
    events: Vec<Event>,
}

impl Writer {
    pub fn audit(&mut self, event: Event) {
        self.events.push(event);
    }

    /// The next number of a series. Whoever asks for the same series waits for this transaction
    /// to end.
    pub async fn next_number(&mut self, series: &str) -> Result<i64> {
        let query = sqlx::query_scalar(
            "INSERT INTO series (name, value) VALUES ($1, 1)
             ON CONFLICT (name) DO UPDATE SET value = series.value + 1 RETURNING value",
        );
        Ok(query.bind(series).fetch_one(self.connection()).await?)
    }

    /// Waits for whoever holds the lock of this name, and holds it until this transaction ends.
    pub async fn lock(&mut self, name: &str) -> Result<()> {
        self.next_number(name).await.map(drop)
    }

    pub fn commit(mut self) -> BoxFuture<'static, Result<()>> {
        Box::pin(async move {
            // Last, because the end of the log is the one lock that every writer needs.
            let events = std::mem::take(&mut self.events);
            self.append_to_log(events).await?;
            if let Link::Transaction(transaction) = self.reader.link {
                transaction.commit().await?;
            }
            Ok(())
        })
    }
}

impl Deref for Writer {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}

impl DerefMut for Writer {
    fn deref_mut(&mut self) -> &mut Reader {
        &mut self.reader
    }
}
