//! The mail that the benchmark times, and where it goes.

use countersign_corpus::{Generator, Size};
use countersign_store::clock::Clock;
use futures_util::{StreamExt, TryStreamExt, stream};

use crate::{
    client::{Client, POLL},
    installation::Installation,
};

const SEED: u64 = 1;
pub(super) const SETTINGS: &str = "[ocr]\nenabled = false\n";
pub(super) const CONCURRENCY: usize = 32;
/// Enough for starting up to count for little.
pub(super) const MESSAGES: usize = 2_000;

pub(super) fn generator(size: Size) -> Generator {
    Generator::new(SEED, Clock::default().today(), size)
}

pub(super) fn of_messages(messages: usize) -> Generator {
    generator(Size { messages, ..Size::default() })
}

/// Made beforehand, so that making them is not timed.
pub(super) fn mails(generator: &Generator) -> Vec<Vec<u8>> {
    (0..generator.size().messages).map(|index| generator.sample(index).bytes).collect()
}

pub(super) fn plain_mails(generator: &Generator, most: usize) -> Vec<Vec<u8>> {
    let samples = (0..generator.size().messages).map(|index| generator.sample(index));
    let plain = samples.filter(|sample| sample.scenario == "plain");
    plain.map(|sample| sample.bytes).take(most).collect()
}

pub(super) async fn install(generator: &Generator) -> anyhow::Result<Installation> {
    Installation::new(generator.world(), SETTINGS).await
}

pub(super) async fn post(client: &Client, mails: &[Vec<u8>]) -> reqwest::Result<()> {
    let posts = stream::iter(mails).map(Ok);
    posts
        .try_for_each_concurrent(CONCURRENCY, async |mail| client.deliver(mail).await.map(drop))
        .await
}

pub(super) async fn await_empty_queue(installation: &Installation) -> anyhow::Result<()> {
    while installation.store.read().await?.backlog().await? > 0 {
        tokio::time::sleep(POLL).await;
    }
    Ok(())
}
