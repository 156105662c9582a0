//! Bounds how many messages a worker has in memory.
//!
//! Most of a job's time is spent waiting for the store's one writer. With few jobs in hand they
//! all wait at once, and the other cores idle. So a message that was read and found small leaves
//! its large place to the next.

use countersign_reader::limits::WORDS;
use tokio::sync::{Notify, Semaphore, SemaphorePermit};

use crate::investigator::Weighed;

const PLACES: usize = 128;
/// Those of them that may hold a message that is unread, or not small.
pub(super) const LARGE_PLACES: usize = 32;
/// An eighth of what a light message may have, so that these add little to a worker's memory.
const MOST_BYTES: usize = 512 << 10;
const MOST_WORDS: usize = WORDS / 256;

pub(super) struct Places {
    all: Semaphore,
    large: Semaphore,
    /// It never runs out, and only counts.
    small: Semaphore,
    one_shrank: Notify,
}

/// It is free again once this is dropped.
pub(super) struct Place<'a> {
    of: &'a Places,
    _any: SemaphorePermit<'a>,
    size: SemaphorePermit<'a>,
}

impl Places {
    pub(super) fn new() -> Self {
        let [all, large, small] = [PLACES, LARGE_PLACES, PLACES].map(Semaphore::new);
        Self { all, large, small, one_shrank: Notify::new() }
    }

    pub(super) async fn take(&self) -> Place<'_> {
        let size = self.large.acquire().await.expect("it is never closed");
        Place { of: self, _any: self.all.acquire().await.expect("it is never closed"), size }
    }

    /// A lease waits for the writer too, so jobs are taken before there is a place for them. That
    /// is done only as far as small mail is going through, or one worker would hoard slow mail.
    pub(super) fn jobs_wanted(&self) -> usize {
        let small = PLACES - self.small.available_permits();
        small + LARGE_PLACES + small.min(LARGE_PLACES)
    }

    pub(super) async fn until_one_shrinks(&self) {
        self.one_shrank.notified().await;
    }
}

impl Place<'_> {
    pub(super) fn shrink_to_fit(&mut self, original: &[u8], message: &Weighed) {
        if original.len() <= MOST_BYTES
            && message.words <= MOST_WORDS
            && let Ok(small) = self.of.small.try_acquire()
        {
            self.size = small;
            self.of.one_shrank.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use countersign_reader::Options;
    use futures_util::FutureExt;

    use super::*;

    /// With lines of five words, and lines of padding that have none.
    fn mail(padding: usize, lines: usize) -> Vec<u8> {
        let padding = format!("{}\n", "x".repeat(75)).repeat(padding);
        let body = "Please find our invoice attached\n".repeat(lines);
        let head =
            "From: a@example.com\nSubject: Invoice\nContent-Type: multipart/mixed; boundary=b";
        format!("{head}\n\n{padding}--b\nContent-Type: text/plain\n\n{body}--b--\n").into_bytes()
    }

    #[test]
    fn only_small_messages_make_room_for_more() {
        let places = Places::new();
        for (padding, lines, in_memory, wanted) in
            [(8_000, 2, 32, 32), (0, 1_000, 32, 32), (0, 50, 128, 192)]
        {
            let original = mail(padding, lines);
            let message =
                Weighed::new(countersign_reader::read(&original, &Options { ocr: false }));
            let mut held = Vec::new();
            while let Some(mut place) = places.take().now_or_never() {
                place.shrink_to_fit(&original, &message);
                held.push(place);
            }
            assert_eq!((held.len(), places.jobs_wanted()), (in_memory, wanted));
            held.remove(0);
            assert!(places.take().now_or_never().is_some());
        }
        assert_eq!(places.jobs_wanted(), 32);
    }
}
