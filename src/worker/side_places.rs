//! Places beside a worker's own, for messages that were read and found small.
//!
//! Most of a job's time is spent waiting for the store's one writer. With few jobs in hand they
//! all wait at once, and the other cores idle.

use countersign_domain::message::Message;
use countersign_reader::limits::WORDS;
use tokio::sync::{Notify, Semaphore, SemaphorePermit};

const PLACES: usize = 96;
/// An eighth of what a light message may have, so that these add little to a worker's memory.
const MOST_BYTES: usize = 512 << 10;
const MOST_WORDS: usize = WORDS / 256;

pub(super) struct SidePlaces {
    free: Semaphore,
    one_taken: Notify,
}

impl SidePlaces {
    pub(super) fn new() -> Self {
        Self { free: Semaphore::new(PLACES), one_taken: Notify::new() }
    }

    /// `None` if the message is not small or no place is free. Its job then keeps the one it has.
    pub(super) fn take(&self, original: &[u8], message: &Message) -> Option<SemaphorePermit<'_>> {
        if original.len() > MOST_BYTES || countersign_reader::weight(message) > MOST_WORDS {
            return None;
        }
        self.free.try_acquire().ok().inspect(|_| self.one_taken.notify_one())
    }

    pub(super) fn taken(&self) -> usize {
        PLACES - self.free.available_permits()
    }

    pub(super) async fn until_one_is_taken(&self) {
        self.one_taken.notified().await;
    }
}

#[cfg(test)]
mod tests {
    use countersign_reader::{Options, read};

    use super::*;

    #[test]
    fn only_so_many_small_messages_get_a_place() {
        let places = SidePlaces::new();
        let take = |body: &str| {
            let mail = format!("From: a@b.example\r\nSubject: Bill\r\n\r\n{body}").into_bytes();
            places.take(&mail, &read(&mail, &Options { ocr: false }))
        };
        assert!(take(&"word\r\n".repeat(4_000)).is_none());
        assert!(take(&" ".repeat(600_000)).is_none());

        let held = Vec::from_iter((0..100).filter_map(|_| take("Please see our invoice.")));
        assert_eq!((held.len(), places.taken()), (96, 96));
        drop(held);
        assert_eq!(places.taken(), 0);
    }
}
