//! The database: SQLite or PostgreSQL, through one set of queries.
//!
//! A [`Reader`] asks. A [`Writer`] is a transaction, which carries the audit events of what it
//! changes, so that a change and its record in the log commit together or not at all.

pub mod audit;
pub mod cases;
pub mod copy;
pub mod history;
pub mod jobs;
pub mod messages;
pub mod outbox;
pub mod records;
pub mod statistics;
pub mod suppliers;

pub(crate) mod group_commit;

mod connect;
mod cursors;
mod dossiers;
mod location;
mod sql;

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use jiff::Timestamp;
use sqlx::{Any, AnyConnection, AnyPool, Transaction, pool::PoolConnection};

use self::audit::Event;
pub use self::location::{Location, SQLITE_FILE};
use crate::{clock::Clock, dossier::Flaw, keys::Keys};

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
    #[error("this process runs without the console's key")]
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
    readers: AnyPool,
    /// SQLite takes one writer at a time, and a queue in the pool is fairer than its lock.
    writers: AnyPool,
    /// `None` in a worker.
    keys: Option<Arc<Keys>>,
    clock: Clock,
    /// A throwaway store's directory, which goes when the last handle does.
    _scratch: Option<Arc<tempfile::TempDir>>,
}

impl Store {
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn engine(&self) -> Engine {
        self.engine
    }

    pub fn keys(&self) -> Result<&Keys> {
        self.keys.as_deref().ok_or(StoreError::NoKey)
    }

    pub async fn read(&self) -> Result<Reader> {
        Ok(Reader { link: Link::Pooled(self.readers.acquire().await?), store: self.clone() })
    }

    pub async fn write(&self) -> Result<Writer> {
        let transaction = match self.engine {
            // A deferred transaction that reads first can fail to become a writer.
            Engine::Sqlite => self.writers.begin_with("BEGIN IMMEDIATE").await?,
            Engine::Postgres => self.writers.begin().await?,
        };
        let reader = Reader { link: Link::Transaction(transaction), store: self.clone() };
        Ok(Writer { reader, events: Vec::new() })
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

enum Link {
    Pooled(PoolConnection<Any>),
    Transaction(Transaction<'static, Any>),
}

pub struct Reader {
    link: Link,
    store: Store,
}

impl Reader {
    pub fn now(&self) -> Timestamp {
        self.store.clock.now()
    }

    pub(crate) fn keys(&self) -> Result<&Keys> {
        self.store.keys()
    }

    fn connection(&mut self) -> &mut AnyConnection {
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
    /// to end, which makes it a lock on either engine.
    pub(crate) async fn next_number(&mut self, series: &str) -> Result<i64> {
        let query = sqlx::query_scalar(
            "INSERT INTO counters (name, value) VALUES ($1, 1)
             ON CONFLICT (name) DO UPDATE SET value = counters.value + 1 RETURNING value",
        );
        Ok(query.bind(series).fetch_one(self.connection()).await?)
    }

    /// Waits until no other transaction is changing suppliers, people, approvals or payments, so
    /// that what is checked from here on still holds at the commit.
    pub(crate) async fn take_console_turn(&mut self) -> Result<()> {
        self.next_number("console").await.map(drop)
    }

    pub async fn commit(mut self) -> Result<()> {
        // Last, because the end of the log is the one lock that every writer needs.
        let events = std::mem::take(&mut self.events);
        self.append_to_log(events).await?;
        if let Link::Transaction(transaction) = self.reader.link {
            transaction.commit().await?;
        }
        Ok(())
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
