//! The handle that the rest of this crate hangs its methods on.

mod writer;

use std::sync::{Arc, Mutex};

use countersign_domain::message::Message;
use countersign_policy::Rules;
use countersign_store::{Reader, Result, Store, clock::Clock, notary::PublicKey};
use futures_util::future::BoxFuture;
use jiff::{civil::Date, tz::TimeZone};

pub(crate) use self::writer::{Affected, Writer};
use crate::{key::Keys, settings::Settings};

/// Turns an original into text, away from the async threads.
pub trait Originals: Send + Sync {
    fn read<'a>(&'a self, original: &'a Arc<[u8]>) -> BoxFuture<'a, Message>;
}

#[derive(Clone)]
pub struct Ledger {
    store: Store,
    pub(crate) keys: Arc<Keys>,
    pub(crate) settings: Arc<Settings>,
    pub(crate) originals: Arc<dyn Originals>,
    /// The policy version that was last in force, compiled.
    pub(crate) compiled: Arc<Mutex<Option<CompiledPolicy>>>,
}

pub(crate) type CompiledPolicy = (u32, Arc<Rules>);

impl Ledger {
    pub(crate) fn new(
        store: Store,
        keys: Keys,
        settings: Settings,
        originals: Arc<dyn Originals>,
    ) -> Self {
        let keys = Arc::new(keys);
        let store = store.with_notary(keys.clone());
        Self { store, keys, settings: settings.into(), originals, compiled: Arc::default() }
    }

    pub(crate) fn under(&self, keys: Arc<Keys>) -> Self {
        Self { store: self.store.clone().with_notary(keys.clone()), keys, ..self.clone() }
    }

    /// It checks tags and signs the log, and can write nothing that the ledger would believe.
    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn clock(&self) -> &Clock {
        self.store.clock()
    }

    /// Where the team is, which is the day that its bank goes by.
    pub fn today(&self) -> Date {
        let zone = self.settings.time_zone.clone().unwrap_or_else(TimeZone::system);
        zone.to_datetime(self.clock().now()).date()
    }

    pub fn public_key(&self) -> PublicKey {
        self.keys.public()
    }

    pub async fn read(&self) -> Result<Reader> {
        self.store.read().await
    }
}
