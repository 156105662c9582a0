//! Where a store and its key are.

use std::{
    fs,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use sqlx::{ConnectOptions, Connection, Executor, sqlite::SqliteConnectOptions};

pub const SQLITE_FILE: &str = "countersign.db";
const KEY_FILE: &str = "console.key";

#[derive(Clone)]
pub struct Location {
    /// Holds the key and, without `postgres`, the database.
    pub directory: PathBuf,
    /// A URL, which may hold a password.
    pub postgres: Option<String>,
}

impl Location {
    pub fn exists(&self) -> bool {
        self.postgres.is_some() || self.sqlite_file().exists()
    }

    pub fn sqlite(directory: &Path) -> Self {
        Self { directory: directory.to_owned(), postgres: None }
    }

    pub fn sqlite_file(&self) -> PathBuf {
        self.directory.join(SQLITE_FILE)
    }

    /// Where a new key waits until the store is under it.
    pub fn next_key_file(&self) -> PathBuf {
        self.key_file().with_extension("key.next")
    }

    pub fn key_file(&self) -> PathBuf {
        self.directory.join(KEY_FILE)
    }

    /// On the disk of an SQLite store. PostgreSQL does not tell us of its own.
    pub fn free_bytes(&self) -> Option<u64> {
        let disk = rustix::fs::statvfs(&self.directory).ok().filter(|_| self.postgres.is_none())?;
        Some(disk.f_bavail.saturating_mul(disk.f_frsize))
    }

    pub fn make_directory(&self) -> anyhow::Result<()> {
        let made = fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.directory);
        made.with_context(|| {
            format!("cannot use {} as the data directory", self.directory.display())
        })
    }

    /// Moves the SQLite database to another name, with its write-ahead log folded in.
    pub async fn move_sqlite_file(&self, to: &Path) -> anyhow::Result<()> {
        self.ensure_sqlite_unused().await?;
        fs::rename(self.sqlite_file(), to).with_context(|| format!("cannot make {}", to.display()))
    }

    /// SQLite gives up its write-ahead log only when nobody else has the file open.
    pub async fn ensure_sqlite_unused(&self) -> anyhow::Result<()> {
        let file = self.sqlite_file();
        let mut connection = SqliteConnectOptions::new().filename(&file).connect().await?;
        let folded = connection.execute("PRAGMA journal_mode = DELETE").await;
        connection.close().await?;
        const BUSY: &str = "5";
        match folded {
            Err(sqlx::Error::Database(error)) if error.code().as_deref() == Some(BUSY) => {
                bail!("{} is in use: stop `serve` and the workers", file.display())
            }
            other => other.map(drop).with_context(|| format!("cannot open {}", file.display())),
        }
    }
}
