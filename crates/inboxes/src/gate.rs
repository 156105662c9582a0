//! The limits that keep memory and the queue bounded. Whoever is put off by one tries again.

use std::{
    collections::HashMap,
    num::NonZeroU32,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use countersign_metrics as metrics;
use countersign_store::{Store, StoreError};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{Config, Limits};

/// What a caller who was put off is told to wait.
pub const RETRY_AFTER_SECONDS: u32 = 5;
const MINUTE: Duration = Duration::from_secs(60);
/// Counting a long queue for every request would be what made it slow.
const RECOUNT_AFTER: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Overload {
    #[error("past the limit of {0} requests a minute (inboxes.requests_per_minute)")]
    Rate(NonZeroU32),
    #[error("past the limit of {0} MB being received at once (inboxes.receiving_megabytes)")]
    Receiving(NonZeroU32),
    #[error("the body took longer than the limit of {0} seconds (inboxes.body_seconds)")]
    Slow(NonZeroU32),
    #[error("the queue is at its limit of {0} messages (inboxes.backlog)")]
    Backlog(NonZeroU32),
}

impl Overload {
    fn counted(self) -> Self {
        metrics::OVERLOADS.count(&[match self {
            Self::Rate(_) => "requests_per_minute",
            Self::Receiving(_) => "receiving_megabytes",
            Self::Slow(_) => "body_seconds",
            Self::Backlog(_) => "backlog",
        }]);
        self
    }
}

pub struct Gate {
    pub(crate) backlog: Backlog,
    /// For callers who have proved who they are.
    pub known: Dock,
    /// For those whose proof is in the body. Strangers who fill it keep no other route waiting.
    pub unproven: Dock,
    requests_per_minute: NonZeroU32,
    /// When each caller's allowance will be whole again.
    spent_until: Mutex<HashMap<String, Instant>>,
}

impl Gate {
    pub(crate) fn new(config: &Config, limits: &Limits) -> anyhow::Result<Self> {
        let known = Dock::new(config);
        anyhow::ensure!(
            known.capacity() >= limits.message_bytes(),
            "inboxes.receiving_megabytes must be at least limits.message_megabytes"
        );
        Ok(Self {
            backlog: Backlog::new(config),
            known,
            unproven: Dock::new(config),
            requests_per_minute: config.requests_per_minute,
            spent_until: Mutex::default(),
        })
    }

    /// To be called after authentication, so that nobody can spend another's allowance.
    pub fn count_request(&self, caller: &str) -> Result<(), Overload> {
        let now = Instant::now();
        let mut callers = self.spent_until.lock().unwrap_or_else(PoisonError::into_inner);
        let spent_until = callers.entry(caller.to_owned()).or_insert(now);
        let with_this_one = now.max(*spent_until) + MINUTE / self.requests_per_minute.get();
        if with_this_one > now + MINUTE {
            return Err(Overload::Rate(self.requests_per_minute).counted());
        }
        *spent_until = with_this_one;
        Ok(())
    }
}

/// Room and time for the bodies that are being received.
pub struct Dock {
    megabytes: NonZeroU32,
    seconds: NonZeroU32,
    free_bytes: Arc<Semaphore>,
}

/// A request's share of a [`Dock`], which it gives back when dropped.
#[derive(Default)]
pub struct Room(Option<OwnedSemaphorePermit>);

impl Dock {
    fn new(config: &Config) -> Self {
        let (megabytes, seconds) = (config.receiving_megabytes, config.body_seconds);
        let dock = Self { megabytes, seconds, free_bytes: Arc::new(Semaphore::new(0)) };
        dock.free_bytes.add_permits(dock.capacity());
        dock
    }

    pub fn capacity(&self) -> usize {
        (self.megabytes.get() as usize) << 20
    }

    /// Room is taken as bytes arrive, so that declaring a length holds none.
    pub fn widen(&self, room: &mut Room, bytes: usize) -> Result<(), Overload> {
        let bytes = bytes.try_into().unwrap_or(u32::MAX);
        let more = self.free_bytes.clone().try_acquire_many_owned(bytes);
        let more = more.map_err(|_| Overload::Receiving(self.megabytes).counted())?;
        match &mut room.0 {
            Some(held) => held.merge(more),
            None => room.0 = Some(more),
        }
        Ok(())
    }

    pub async fn in_time<T>(&self, reading: impl Future<Output = T>) -> Result<T, Overload> {
        let read = tokio::time::timeout(Duration::from_secs(self.seconds.get().into()), reading);
        read.await.map_err(|_| Overload::Slow(self.seconds).counted())
    }
}

pub(crate) struct Backlog {
    limit: NonZeroU32,
    /// When the queue was counted, and its length with those let in since.
    estimate: tokio::sync::Mutex<Option<(Instant, i64)>>,
}

impl Backlog {
    fn new(config: &Config) -> Self {
        Self { limit: config.backlog, estimate: tokio::sync::Mutex::default() }
    }

    pub(crate) async fn join(&self, store: &Store) -> Result<Result<(), Overload>, StoreError> {
        let mut estimate = self.estimate.lock().await;
        let (counted_at, length) = match estimate.filter(|(at, _)| at.elapsed() < RECOUNT_AFTER) {
            Some(fresh) => fresh,
            None => (Instant::now(), store.read().await?.backlog().await?),
        };
        let has_room = length < self.limit.get().into();
        *estimate = Some((counted_at, length + i64::from(has_room)));
        Ok(if has_room { Ok(()) } else { Err(Overload::Backlog(self.limit).counted()) })
    }
}
