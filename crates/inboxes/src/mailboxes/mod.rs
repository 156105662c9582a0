//! Mailboxes that we poll, and never change.

mod folder;
pub(super) mod graph;
pub(super) mod imap;
mod oauth;
mod reply;

use std::time::Duration;

use anyhow::Context;
use countersign_metrics as metrics;
use countersign_store::messages::Channel;
use jiff::{SignedDuration, civil::Date};
use serde::Deserialize;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use self::{folder::Folder, graph::Graph, imap::Imap, reply::Throttled};
use crate::{Config, Intake};

/// For one command or request, a large mail's download included.
const PATIENCE: Duration = Duration::from_secs(300);

trait Mailbox {
    const CHANNEL: Channel;

    /// Whose it is, on its server.
    fn account(&self) -> String;

    fn folders(&self) -> &[String];

    fn since(&self) -> Option<Date>;

    async fn poll(&self, folder: &Folder) -> anyhow::Result<()>;

    /// Logs in and opens the folder, and reads no mail.
    async fn count_mails(&self, folder: &str) -> anyhow::Result<u32>;

    /// What the audit log calls it. With a folder, it names a cursor.
    fn name(&self) -> String {
        format!("{}:{}", Self::CHANNEL.name(), self.account())
    }
}

/// Polls the mailboxes that are configured, until `stop` is cancelled.
pub fn start(
    intake: Intake,
    config: &Config,
    stop: CancellationToken,
) -> anyhow::Result<JoinHandle<()>> {
    let graph = config.graph.as_ref().map(Graph::new).transpose()?;
    let imap = config.imap.as_ref().map(Imap::new).transpose()?;
    let names: Vec<_> = graph.iter().map(Graph::name).chain(imap.iter().map(Imap::name)).collect();
    let poller = Poller {
        intake,
        pause: Duration::from_secs(config.poll_seconds.get().into()),
        blip: SignedDuration::from_secs(config.stopped_after_seconds.get().into()),
    };
    Ok(tokio::spawn(async move {
        let watching = async {
            logged(poller.intake.store().forget_inboxes_except(&names).await);
            tokio::join!(poller.watch(graph), poller.watch(imap))
        };
        stop.run_until_cancelled(watching).await;
    }))
}

struct Poller {
    intake: Intake,
    pause: Duration,
    /// How long polls may fail before the inbox counts as stopped.
    blip: SignedDuration,
}

impl Poller {
    async fn watch(&self, mailbox: Option<impl Mailbox>) {
        let Some(mailbox) = mailbox else { return };
        let (store, name) = (self.intake.store(), mailbox.name());
        loop {
            let (failures, pause) = self.poll_folders(&mailbox).await;
            logged(match failures.as_slice() {
                [] => store.inbox_worked(&name).await,
                _ => store.inbox_failed(&name, &failures.join("; "), self.blip).await,
            });
            tokio::time::sleep(pause).await;
        }
    }

    /// What went wrong, and how long to wait before the next round.
    async fn poll_folders<M: Mailbox>(&self, mailbox: &M) -> (Vec<String>, Duration) {
        let mut failures = Vec::new();
        for folder in mailbox.folders() {
            let cursor = format!("{}/{folder}", mailbox.name());
            let folder = Folder::new(&self.intake, M::CHANNEL, folder, cursor, mailbox.since());
            let polled = mailbox.poll(&folder).await;
            let outcome = if polled.is_ok() { "ok" } else { "failed" };
            metrics::POLLS.count(&[M::CHANNEL.name(), outcome]);
            let Err(error) = polled else { continue };
            let why = format!("{} could not be read: {error:#}", folder.name);
            tracing::warn!("in {}, {why}", mailbox.name());
            failures.push(why);
            if let Some(&Throttled(asked)) = error.downcast_ref() {
                return (failures, asked.max(self.pause));
            }
        }
        (failures, self.pause)
    }
}

fn logged(recorded: countersign_store::Result<()>) {
    if let Err(error) = recorded {
        tracing::warn!("could not record how the inboxes stand: {error}");
    }
}

/// Opens every folder of each mailbox. Gives the mailbox's table, and what came back.
pub async fn probe(config: &Config) -> Vec<(&'static str, anyhow::Result<String>)> {
    let mut outcomes = Vec::new();
    if let Some(table) = &config.graph {
        outcomes.push(("graph", open_folders(Graph::new(table)).await));
    }
    if let Some(table) = &config.imap {
        outcomes.push(("imap", open_folders(Imap::new(table)).await));
    }
    outcomes
}

async fn open_folders(mailbox: anyhow::Result<impl Mailbox>) -> anyhow::Result<String> {
    let (mailbox, mut counts) = (mailbox?, Vec::new());
    for folder in mailbox.folders() {
        let mails = mailbox.count_mails(folder).await;
        let mails = mails.with_context(|| format!("{folder} could not be opened"))?;
        counts.push(format!("{mails} in {folder}"));
    }
    Ok(format!("logged in to {}, and counted its mails: {}", mailbox.account(), counts.join(", ")))
}

/// Takes a day written as TOML's own date or as a string.
fn day<'de, D: serde::Deserializer<'de>>(written: D) -> Result<Option<Date>, D::Error> {
    let text = match toml::Value::deserialize(written)? {
        toml::Value::String(text) => text,
        toml::Value::Datetime(date) => date.to_string(),
        _ => String::new(),
    };
    text.parse().map(Some).map_err(|_| serde::de::Error::custom("must be a day such as 2026-01-31"))
}

fn inbox_alone() -> Vec<String> {
    vec!["INBOX".to_owned()]
}
