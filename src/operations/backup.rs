//! Moving a store: to a backup, from one, and from SQLite to PostgreSQL. Two usable copies of a
//! store could each pay the same invoice, so none of these leaves a second one.

use std::{
    fs,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use countersign_store::{Location, Store, scratch::Scratch};
use tempfile::NamedTempFile;

use super::progress;
use crate::{app, config::Config};

/// Not the name of a live store's file, so `--data` cannot use a backup and skip the freeze.
const SNAPSHOT: &str = "snapshot.sqlite";
const RETIRED: &str = "copied-to-postgres.sqlite";

/// Writes a new directory, whole or not at all. Returns the number of entries in its log.
pub(crate) async fn back_up(location: &Location, to: &Path) -> anyhow::Result<i64> {
    ensure!(!to.exists(), "{} exists already: name a new directory", to.display());
    let store = open(location).await?;
    let to = std::path::absolute(to)?;
    let parent = to.parent().unwrap_or(&to);
    fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))?;
    let scratch = Scratch::within(parent)?;
    let staged = Location::sqlite(scratch.path());
    let copy = copy(&store, store.open_blank(&staged).await?).await?;
    store.close().await;

    let entries = intact(&copy).await;
    copy.close().await;
    staged.move_sqlite_file(&scratch.path().join(SNAPSHOT)).await?;
    // Last, so that a backup which is killed leaves no key behind.
    place_key(&location.key_file(), &staged)?;
    File::open(scratch.path())?.sync_all()?;
    fs::rename(scratch.path(), &to).with_context(|| format!("cannot make {}", to.display()))?;
    File::open(parent)?.sync_all()?;
    // A damaged store is still worth keeping, if only as evidence.
    entries.context("the backup is written, but `restore` will refuse it")
}

/// Fills an empty place from a backup. The freeze arrives in the same transaction as the rest.
pub(crate) async fn restore(
    config: &Config,
    backup: &Path,
    location: &Location,
) -> anyhow::Result<i64> {
    let snapshot = backup.join(SNAPSHOT);
    let missing = snapshot.display();
    ensure!(snapshot.exists(), "there is no {missing}: name a directory that `backup` wrote");
    location.make_directory()?;
    let scratch = Scratch::within(&location.directory)?;
    let staged = Location::sqlite(scratch.path());
    let key_file = Location::sqlite(backup).key_file();
    for (from, to) in [(snapshot, staged.sqlite_file()), (key_file, staged.key_file())] {
        // By its bytes, since a backup's files may be marked read-only.
        let copied =
            File::open(&from).and_then(|mut it| std::io::copy(&mut it, &mut File::create(to)?));
        copied.with_context(|| format!("cannot copy the backup's {}", from.display()))?;
    }
    // Opening an empty file would found a new store, whose log is intact.
    ensure!(fs::metadata(staged.sqlite_file())?.len() > 0, "the backup's {SNAPSHOT} is empty");

    let operator = app::open(config, &staged).await.context("the backup cannot be used")?;
    let store = operator.ledger().store();
    let entries = intact(store).await?;
    operator.freeze().await?;
    copy_with_key(store, &staged.key_file(), location).await?.close().await;
    store.close().await;
    Ok(entries)
}

/// Returns the number of entries in the log, and where the SQLite file now is.
pub(crate) async fn copy_to_postgres(location: &Location) -> anyhow::Result<(i64, PathBuf)> {
    ensure!(location.postgres.is_some(), "set database.url to an empty PostgreSQL database first");
    let old = Location::sqlite(&location.directory);
    ensure!(old.exists(), why_no_store(&old));
    // A message that was accepted after the snapshot would be lost.
    old.ensure_sqlite_unused().await?;
    let store = open(&old).await?;
    let copy = copy_with_key(&store, &old.key_file(), location).await?;
    store.close().await;

    let retired = location.directory.join(RETIRED);
    old.move_sqlite_file(&retired).await?;
    let entries = intact(&copy).await;
    copy.close().await;
    Ok((entries.context("the store is copied")?, retired))
}

async fn copy_with_key(store: &Store, key_file: &Path, to: &Location) -> anyhow::Result<Store> {
    let blank = store.open_blank(to).await?;
    place_key(key_file, to)?;
    copy(store, blank).await
}

async fn copy(store: &Store, blank: Store) -> anyhow::Result<Store> {
    store.copy_into(&blank, progress::of("Copying rows")).await?;
    Ok(blank.with_notary_of(store))
}

/// A key that is there already may stay, if it is the same.
fn place_key(from: &Path, to: &Location) -> anyhow::Result<()> {
    let (key, path) = (fs::read(from)?, to.key_file());
    if path.exists() {
        let same = fs::read(&path)?.trim_ascii() == key.trim_ascii();
        ensure!(same, "{} is another key: move it away first", path.display());
        return Ok(());
    }
    let mut file = NamedTempFile::new_in(&to.directory)?;
    file.write_all(&key)?;
    file.persist_noclobber(path)?.sync_all()?;
    Ok(File::open(&to.directory)?.sync_all()?)
}

async fn open(location: &Location) -> anyhow::Result<Store> {
    countersign_ledger::inspect(location).await?.with_context(|| why_no_store(location))
}

/// What to tell someone whose command needs a store, where there is none.
pub(crate) fn why_no_store(location: &Location) -> String {
    let directory = location.directory.display();
    if location.postgres.is_some() {
        "there is no store in the database at database.url: check that setting".into()
    } else if location.directory.join(RETIRED).exists() {
        format!(
            "the store in {directory} has been copied to PostgreSQL, and is at database.url now"
        )
    } else {
        format!("there is no store in {directory}: name it with --data")
    }
}

async fn intact(store: &Store) -> anyhow::Result<i64> {
    let verified = store.verify_log_reporting(None, progress::of("Verifying the audit log"));
    verified.await?.context("the audit log is broken")
}
