//! Keeps each sender to its share of a worker, so that heavy mail delays only its sender's own.

use std::{collections::HashMap, sync::Arc};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub(super) struct Turns {
    share: usize,
    /// Each ticket and each turn holds a reference to its sender's, by which they are counted.
    senders: HashMap<String, Arc<Semaphore>>,
}

/// A place in one sender's line.
pub(super) struct Ticket(Arc<Semaphore>);

impl Turns {
    pub(super) fn new(share: usize) -> Self {
        Self { share, senders: HashMap::new() }
    }

    pub(super) fn ticket(&mut self, sender: &str) -> Ticket {
        self.senders.retain(|_, line| Arc::strong_count(line) > 1);
        let line = self.senders.entry(sender.to_owned());
        Ticket(line.or_insert_with(|| Arc::new(Semaphore::new(self.share))).clone())
    }

    /// The senders that have jobs waiting for a turn, and how many each has.
    pub(super) fn waiting(&self) -> impl Iterator<Item = (&String, usize)> {
        let beyond_share = |line| (Arc::strong_count(line) - 1).saturating_sub(self.share);
        let lines = self.senders.iter().map(move |(sender, line)| (sender, beyond_share(line)));
        lines.filter(|(_, jobs)| *jobs > 0)
    }
}

impl Ticket {
    /// The turn ends when what this gives is dropped.
    pub(super) async fn turn(self) -> Option<OwnedSemaphorePermit> {
        self.0.acquire_owned().await.ok()
    }
}
