//! `countersign serve`, with a durable SQLite store.

use std::{sync::Arc, time::Instant};

use anyhow::Context;
use countersign_corpus::Size;
use indicatif::ProgressBar;

use super::{
    batch::Batch,
    figure::{Figure, Mark},
    inbox,
    inbox::{CONCURRENCY, MESSAGES},
    turn_about,
};
use crate::{faults::Schedule, installation::Installation, load, memory::Gauge, servers::Servers};

const LONG_RUN: usize = 50_000;
/// In each round, posted one at a time.
const LONG_INVOICES: usize = 10;
const NO_PROC: &str = "memory can be measured only on Linux";

pub(super) async fn against_batch(rounds: usize) -> anyhow::Result<Vec<Figure>> {
    let generator = inbox::of_messages(MESSAGES);
    let mails = inbox::mails(&generator);
    let rates = turn_about(rounds, async |_| {
        let installation = inbox::install(&generator).await?;
        let batch = Batch::of(&installation, &mails)?.messages_per_second().await?;
        Ok([1e3 / ms_each(&installation, &mails, MESSAGES).await?, batch])
    });
    let (name, mark) = ("The webhook and the store against `investigate`", Mark::AtLeast(0.6));
    Ok(vec![Figure::ratio(name, rates.await?, "messages a second", Some(mark))])
}

pub(super) async fn many_records_against_few(rounds: usize) -> anyhow::Result<Vec<Figure>> {
    let stock = async |suppliers: usize| {
        let (messages, history) = (rounds * MESSAGES, Some(10 * suppliers));
        let generator = inbox::generator(Size { messages, suppliers, history, pages: 1 });
        anyhow::Ok((inbox::install(&generator).await?, inbox::mails(&generator)))
    };
    let (many, few) = (stock(100_000).await?, stock(10_000).await?);
    let times = turn_about(rounds, async |round| {
        let time = async |(installation, mails): &(Installation, Vec<Vec<u8>>)| {
            ms_each(installation, &mails[round * MESSAGES..][..MESSAGES], MESSAGES).await
        };
        Ok([time(&many).await?, time(&few).await?])
    });
    let name = "100,000 suppliers and 1,000,000 paid against a tenth";
    Ok(vec![Figure::ratio(name, times.await?, "ms a message", Some(Mark::AtMost(1.3)))])
}

pub(super) async fn long_invoices_against_short(rounds: usize) -> anyhow::Result<Vec<Figure>> {
    let cost = async |pages| {
        let generator = inbox::generator(Size { pages, ..Size::default() });
        let (installation, mails) =
            (inbox::install(&generator).await?, inbox::plain_mails(&generator, LONG_INVOICES));
        let gauge = Gauge::start(ProgressBar::hidden());
        let time = ms_each(&installation, &mails, 1).await?;
        anyhow::Ok((time, gauge.finish().context(NO_PROC)?.peak_mb))
    };
    let [long_ms, short_ms, long_mb, short_mb] = turn_about(rounds, async |_| {
        let (long, short) = (cost(200).await?, cost(20).await?);
        Ok([long.0, short.0, long.1, short.1])
    })
    .await?;
    let mark = Some(Mark::AtMost(12.0));
    Ok(vec![
        Figure::ratio("200 pages against 20, in time", [long_ms, short_ms], "ms", mark),
        Figure::ratio("  in peak memory", [long_mb, short_mb], "MB", mark),
    ])
}

pub(super) async fn memory_over_a_long_run() -> anyhow::Result<Vec<Figure>> {
    let generator = Arc::new(inbox::of_messages(LONG_RUN));
    let installation = inbox::install(&generator).await?;
    let mut servers = Servers::start(&installation, 0).await?;
    let load = load::run(&mut servers, &generator, CONCURRENCY, &Schedule::default()).await?;
    let memory = load.memory.context(NO_PROC)?;
    let peak_of_fifth = |nth: u64| {
        let fifth = LONG_RUN as u64 / 5;
        memory.curve.range((nth - 1) * fifth..nth * fifth).map(|(_, mb)| *mb).fold(0.0, f64::max)
    };
    let rate = format!("at {:.0} messages a second", load.throughput.messages_per_second);
    let name = "Peak memory over 50,000 messages, in MB";
    // Caches fill during the first fifth.
    let growth = [peak_of_fifth(5), peak_of_fifth(2)];
    Ok(vec![
        Figure::new(name, memory.peak_mb, Some(Mark::AtMost(400.0)), rate),
        Figure::ratio("  the last fifth against the second", growth, "MB", Some(Mark::AtMost(1.1))),
    ])
}

/// Starts a server and posts the mail in bursts, each once the one before has been investigated.
pub(super) async fn ms_each(
    installation: &Installation,
    mails: &[Vec<u8>],
    burst: usize,
) -> anyhow::Result<f64> {
    let servers = Servers::start(installation, 0).await?;
    let began = Instant::now();
    for burst in mails.chunks(burst) {
        inbox::post(&servers.client, burst).await?;
        inbox::await_empty_queue(installation).await?;
    }
    Ok(began.elapsed().as_secs_f64() * 1e3 / mails.len() as f64)
}
