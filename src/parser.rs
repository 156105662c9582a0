//! Runs the reader away from the async threads, and in the sandbox if the program has one.

use std::sync::Arc;

use countersign_domain::message::Message;
use countersign_ledger::Originals;
use countersign_reader::{Options, sandbox::Pool};
use futures_util::future::BoxFuture;
use tokio::sync::Semaphore;

use crate::{config::Ocr, sandbox};

pub(crate) struct Parser {
    options: Options,
    pool: Option<Arc<Pool>>,
    /// Whoever reads for no sender, as a command or a page does, has one sender's share.
    turns: Semaphore,
    pictures: Semaphore,
}

/// How many of one sender's messages are read at once: enough to use every core, and to get past
/// one that stalls.
pub(crate) fn senders_share() -> usize {
    sandbox::cores().max(2)
}

impl Parser {
    pub(crate) fn new(ocr: &Ocr) -> Self {
        let options = Options { ocr: ocr.enabled };
        let [turns, pictures] = [senders_share(); 2].map(Semaphore::new);
        Self { pool: sandbox::pool(&options), options, turns, pictures }
    }

    pub(crate) async fn read(&self, original: &Arc<[u8]>) -> Message {
        let _turn = self.turns.acquire().await;
        self.read_in_own_turn(original).await
    }

    /// For a caller that keeps each sender to its share.
    pub(crate) async fn read_in_own_turn(&self, original: &Arc<[u8]>) -> Message {
        let (bytes, options) = (original.clone(), self.options.clone());
        let message = self.run(move |pool| match pool {
            Some(pool) => pool.read(&bytes),
            None => countersign_reader::read(&bytes, &options),
        });
        message.await.unwrap_or_else(|| Message::unread(original, "it crashed the parser"))
    }

    /// A PNG of one page.
    pub(crate) async fn render(
        &self,
        original: Arc<[u8]>,
        sha256: String,
        page: u32,
    ) -> Option<Vec<u8>> {
        let _turn = self.pictures.acquire().await;
        let png = self.run(move |pool| match pool {
            Some(pool) => pool.render(&original, &sha256, page),
            None => countersign_reader::render(&original, &sha256, page),
        });
        png.await?.ok()
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(Option<&Pool>) -> T + Send + 'static,
    ) -> Option<T> {
        let pool = self.pool.clone();
        tokio::task::spawn_blocking(move || work(pool.as_deref())).await.ok()
    }
}

impl Originals for Parser {
    fn read<'a>(&'a self, original: &'a Arc<[u8]>) -> BoxFuture<'a, Message> {
        Box::pin(Parser::read(self, original))
    }
}
