//! Bounds the memory of the agents' work: long messages share the room that one may take.

use countersign_domain::message::Message;
use countersign_reader::limits::WORDS;
use tokio::sync::{Semaphore, SemaphorePermit};

/// As many of these as a worker has in hand take about as much memory as one message at the limit.
const MOST_WORDS_IN_A_SHORT_ONE: usize = WORDS / 32;

/// What a long message needs of the [`Room`].
#[derive(Clone, Copy)]
pub(crate) struct Bulk(u32);

impl Bulk {
    /// `None` for a short message, which never waits for room.
    pub(crate) fn of(message: &Message) -> Option<Self> {
        let words = countersign_reader::weight(message).min(WORDS);
        (words > MOST_WORDS_IN_A_SHORT_ONE).then_some(Self(words as u32))
    }
}

pub(super) struct Room(Semaphore);

impl Room {
    pub(super) fn new() -> Self {
        Self(Semaphore::new(WORDS))
    }

    pub(super) fn take_if_free(&self, Bulk(words): Bulk) -> Option<SemaphorePermit<'_>> {
        self.0.try_acquire_many(words).ok()
    }

    pub(super) async fn take(&self, Bulk(words): Bulk) -> Option<SemaphorePermit<'_>> {
        self.0.acquire_many(words).await.ok()
    }
}
