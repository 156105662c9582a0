//! Runs the reader away from the async threads, and in the sandbox if the program has one.

use std::sync::Arc;

use countersign_domain::{
    digest::sha256,
    message::{Document, Gap, Message},
};
use countersign_ledger::Originals;
use countersign_reader::{Options, sandbox::Pool};
use futures_util::future::BoxFuture;
use tokio::sync::Semaphore;

use crate::{config::Ocr, sandbox};

/// The pool keeps to one file a core itself, and lets others past one that is slow.
const POOL_CALLERS_PER_CORE: usize = 4;

pub(crate) struct Parser {
    options: Options,
    pool: Option<Arc<Pool>>,
    callers: Semaphore,
}

impl Parser {
    pub(crate) fn new(ocr: &Ocr) -> Self {
        let options = Options { ocr: ocr.enabled };
        let (cores, pool) = (sandbox::cores(), sandbox::pool(&options));
        let callers = if pool.is_some() { cores * POOL_CALLERS_PER_CORE } else { cores };
        Self { options, pool, callers: Semaphore::new(callers) }
    }

    pub(crate) async fn read(&self, original: &Arc<[u8]>) -> Message {
        let (bytes, options) = (original.clone(), self.options.clone());
        let message = self.run(move |pool| match pool {
            Some(pool) => pool.read(&bytes),
            None => countersign_reader::read(&bytes, &options),
        });
        message.await.unwrap_or_else(|| unread(original, "it crashed the parser"))
    }

    /// A PNG of one page.
    pub(crate) async fn render(
        &self,
        original: Arc<[u8]>,
        sha256: String,
        page: u32,
    ) -> Option<Vec<u8>> {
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
        let (_turn, pool) = (self.callers.acquire().await.ok()?, self.pool.clone());
        tokio::task::spawn_blocking(move || work(pool.as_deref())).await.ok()
    }
}

impl Originals for Parser {
    fn read<'a>(&'a self, original: &'a Arc<[u8]>) -> BoxFuture<'a, Message> {
        Box::pin(Parser::read(self, original))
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
