//! The mail and the installations that the benchmark times.

use countersign::clock::Clock;
use countersign_corpus::{Generator, Size};

use crate::installation::Installation;

const SEED: u64 = 1;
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

pub(super) async fn install(generator: &Generator) -> anyhow::Result<Installation> {
    Installation::new(generator.world(), "[ocr]\nenabled = false").await
}
