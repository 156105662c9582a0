//! Bounds the memory of the agents' work: long messages share the room that one may take.

use countersign_domain::message::Message;
use countersign_reader::limits::WORDS;
use tokio::sync::{Semaphore, SemaphorePermit};

/// A worker's 32 large places, filled with these, take about as much memory as one message at the
/// limit. Its small messages add less than half as much again.
const MOST_WORDS_IN_A_SHORT_ONE: usize = WORDS / 32;

/// A message, and what it needs of the [`Room`].
pub(crate) struct Weighed {
    pub(super) message: Message,
    pub(crate) words: usize,
}

impl Weighed {
    pub(crate) fn new(message: Message) -> Self {
        Self { words: countersign_reader::weight(&message).min(WORDS), message }
    }

    /// A short message never waits for room.
    pub(crate) fn is_long(&self) -> bool {
        self.words > MOST_WORDS_IN_A_SHORT_ONE
    }
}

pub(super) struct Room(Semaphore);

impl Room {
    pub(super) fn new() -> Self {
        Self(Semaphore::new(WORDS))
    }

    pub(super) fn take_if_free(&self, words: usize) -> Option<SemaphorePermit<'_>> {
        self.0.try_acquire_many(words as u32).ok()
    }

    pub(super) async fn take(&self, words: usize) -> Option<SemaphorePermit<'_>> {
        self.0.acquire_many(words as u32).await.ok()
    }
}
