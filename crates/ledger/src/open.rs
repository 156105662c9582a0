//! Opening a store with the key that it belongs to.

use std::{fs, path::Path, sync::Arc};

use anyhow::{Context, ensure};
use countersign_store::{Engine, Location, Store};

use crate::{
    key::Keys,
    ledger::{Ledger, Originals},
    settings::Settings,
};

impl Ledger {
    /// Makes the store and its key if they are new, and upgrades a store of an earlier version.
    pub(crate) async fn open(
        location: &Location,
        settings: Settings,
        originals: Arc<dyn Originals>,
    ) -> anyhow::Result<Self> {
        location.make_directory()?;
        // SQLite has no lock for migrations, and two commands may be the first at once.
        let lock = fs::File::open(&location.directory)?;
        let _lock = tokio::task::spawn_blocking(|| lock.lock().map(|()| lock)).await??;
        Self::on(Store::open(location).await?, location, settings, originals).await
    }

    pub(crate) async fn on(
        store: Store,
        location: &Location,
        settings: Settings,
        originals: Arc<dyn Originals>,
    ) -> anyhow::Result<Self> {
        let owner = store.read().await?.owner().await?;
        // A rotation was cut short after its commit.
        if Keys::load(&location.next_key_file())
            .is_ok_and(|next| Some(next.public().to_string()) == owner)
        {
            fs::rename(location.next_key_file(), location.key_file())?;
        }
        let keys = match &owner {
            Some(owner) => key_of(owner, location)?,
            None => first_key(&store, location).await?,
        };
        let ledger = Self::new(store, keys, settings, originals);
        match owner {
            Some(_) => ledger.upgrade().await.context("cannot bring the store up to date")?,
            None => ledger.store().start_log().await?,
        }
        Ok(ledger)
    }
}

/// The store as it is, if there is one, with its tags checked. Makes and changes nothing.
pub async fn inspect(location: &Location) -> anyhow::Result<Option<Store>> {
    let Some(store) = Store::open_as_it_is(location).await? else { return Ok(None) };
    let owner = store.read().await?.owner().await?;
    owner.map(|owner| Ok(store.with_notary(Arc::new(key_of(&owner, location)?)))).transpose()
}

/// The key in a new store's directory, or else a new one.
async fn first_key(store: &Store, location: &Location) -> anyhow::Result<Keys> {
    ensure!(
        !store.read().await?.has_entries().await?,
        "the audit log is broken: its signed end was deleted. Restore the store from a backup"
    );
    // Starting afresh would forget what has been paid.
    ensure!(
        store.engine() == Engine::Sqlite || !location.sqlite_file().exists(),
        "PostgreSQL is empty and the store is still in {}: run `countersign copy-to-postgres`",
        location.sqlite_file().display()
    );
    let path = location.key_file();
    Keys::create(&path).with_context(|| unusable_key(&path))
}

fn key_of(owner: &str, location: &Location) -> anyhow::Result<Keys> {
    let path = location.key_file();
    // A new key would disown every record in the store.
    ensure!(path.exists(), "{} is missing: restore it from a backup", path.display());
    let keys = Keys::load(&path).with_context(|| unusable_key(&path))?;
    ensure!(
        keys.public().to_string() == owner,
        "{} is another store's key, or one from before a rotation",
        path.display()
    );
    Ok(keys)
}

fn unusable_key(path: &Path) -> String {
    format!("cannot use the key in {}", path.display())
}
