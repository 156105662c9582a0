//! Runs the reader away from the async threads, no more at once than there are cores.

use std::{num::NonZero, sync::Arc};

use countersign_agents::message::{Document, Gap, Message};
use countersign_reader::Options;
use tokio::sync::Semaphore;

use crate::keys::sha256;

pub(crate) struct Parser {
    options: Options,
    cores: Semaphore,
}

impl Parser {
    pub(crate) fn new(options: Options) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { options, cores: Semaphore::new(cores) }
    }

    pub(crate) async fn read(&self, original: &Arc<[u8]>) -> Message {
        let (bytes, options) = (original.clone(), self.options.clone());
        let message = self.run(move || countersign_reader::read(&bytes, &options)).await;
        message.unwrap_or_else(|| unread(original, "it crashed the parser"))
    }

    /// A PNG of one page.
    pub(crate) async fn render(
        &self,
        original: Arc<[u8]>,
        sha256: String,
        page: u32,
    ) -> Option<Vec<u8>> {
        self.run(move || countersign_reader::render(&original, &sha256, page).ok()).await.flatten()
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let _core = self.cores.acquire().await.ok()?;
        tokio::task::spawn_blocking(work).await.ok()
    }
}

/// A message of which nothing could be read.
pub(crate) fn unread(original: &[u8], why: &str) -> Message {
    let gaps = vec![Gap { page: None, why: why.to_owned() }];
    Message::new(
        Vec::new(),
        vec![Document { sha256: sha256(original), gaps, ..Document::default() }],
    )
}
