//! Investigates many files at once, with the results of doing so one after another.

use std::{
    fs::File,
    io,
    io::Read,
    path::{Path, PathBuf},
    pin::pin,
    sync::Arc,
};

use anyhow::{Context, ensure};
use countersign_inboxes::Limits;
use countersign_store::{
    audit::COMMAND_LINE,
    cases::WithPayable,
    messages::{Arrival, Channel},
};
use futures_util::{FutureExt, StreamExt, future::try_join_all, stream};
use jiff::Timestamp;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::terminal;
use crate::investigator::{Investigator, Slot};

/// Results come in order, so this much work must be at hand behind a slow file.
const IN_FLIGHT: usize = 128;
const BYTES_IN_FLIGHT: u32 = 256 << 20;

#[derive(Clone)]
pub(super) struct Input {
    /// What the output calls it.
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) age: Age,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Age {
    /// Past mail, which is judged as of its own date.
    SentAt(Timestamp),
    Undated,
    New,
}

impl Input {
    pub(super) fn new(path: &Path, age: Age) -> Self {
        Self { name: path.display().to_string(), path: path.to_owned(), age }
    }
}

/// Shows progress, and calls `report` with each input's name and result, in order.
pub(super) async fn investigate(
    investigator: &Arc<Investigator>,
    limits: &Limits,
    inputs: &[Input],
    mut report: impl FnMut(&str, anyhow::Result<Vec<WithPayable>>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let bar = terminal::progress_bar(inputs.len())?;
    let memory = Arc::new(Semaphore::new(BYTES_IN_FLIGHT as usize));
    // One at a time, since a thread for each file would cost more than reading it.
    let read = stream::iter(inputs).then(async |input| {
        let room = room_for(&input.path, &memory).await;
        (input.age, room, arrive(investigator.fleet.now(), limits, input).await)
    });
    let slots = stream::iter(Slot::in_order());
    let started = read.zip(slots).map(|((age, room, arrival), slot)| {
        let slot = if age == Age::New { slot } else { slot.backdated() };
        tokio::spawn(investigate_one(investigator.clone(), arrival, slot).inspect(|_| drop(room)))
    });
    let mut results = pin!(started.buffered(IN_FLIGHT).zip(stream::iter(inputs)));
    while let Some((result, input)) = results.next().await {
        let result = result?;
        bar.suspend(|| report(&input.name, result))?;
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok(())
}

/// Taken in the order of the batch, so that no file waits for room that a later one holds.
async fn room_for(path: &Path, memory: &Arc<Semaphore>) -> Option<OwnedSemaphorePermit> {
    let length = path.metadata().map_or(0, |file| file.len()).min(BYTES_IN_FLIGHT.into());
    memory.clone().acquire_many_owned(length as u32).await.ok()
}

async fn arrive(now: Timestamp, limits: &Limits, input: &Input) -> anyhow::Result<Arrival> {
    let received_at = if let Age::SentAt(sent) = input.age { sent.min(now) } else { now };
    let (path, limits) = (input.path.clone(), limits.clone());
    let read =
        move || Ok(Arrival::new(read_within(&path, &limits)?, Channel::Command, received_at));
    tokio::task::spawn_blocking(read).await?
}

async fn investigate_one(
    investigator: Arc<Investigator>,
    arrival: anyhow::Result<Arrival>,
    mut slot: Slot,
) -> anyhow::Result<Vec<WithPayable>> {
    match arrival {
        Ok(arrival) => {
            let dossiers = investigator.investigate_now(arrival, COMMAND_LINE, slot).await?;
            try_join_all(dossiers.into_iter().map(|it| investigator.with_payable(it))).await
        }
        Err(error) => {
            slot.wait().await;
            Err(error)
        }
    }
}

/// Reads no more than the limit, since a pipe has no length to check first.
pub(super) fn read_within(path: &Path, limits: &Limits) -> anyhow::Result<Vec<u8>> {
    let read = || -> io::Result<Vec<u8>> {
        let (file, most) = (File::open(path)?, limits.message_bytes() as u64 + 1);
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize);
        file.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read().context("cannot open the file")?;
    ensure!(bytes.len() <= limits.message_bytes(), "the file is {}", limits.too_large());
    Ok(bytes)
}
