//! Mailboxes that we poll, and never change. A folder's cursor moves only after its mail is stored,
//! so a crash, or a second process, costs a repeated fetch and never a message.

pub(super) mod graph;
pub(super) mod imap;

use std::{collections::HashMap, time::Duration};

use countersign_metrics as metrics;
use countersign_store::messages::Channel;
use jiff::civil::Date;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::{Config, Intake, rebuild};

/// For one command or request, a large mail's download included.
const PATIENCE: Duration = Duration::from_secs(300);
/// Polls on which the server may fail to give one mail, before the mail behind it goes ahead.
const MOST_REFUSALS: u32 = 5;

/// The server asked to be left alone for this long.
#[derive(Debug, thiserror::Error)]
#[error("the server asked for a pause of {} seconds", .0.as_secs())]
struct Throttled(Duration);

trait Mailbox {
    const CHANNEL: Channel;

    /// With the folder, it names the cursor.
    fn name(&self) -> String;

    fn folders(&self) -> &[String];

    fn since(&self) -> Option<Date>;

    async fn poll(&self, folder: &mut Folder) -> anyhow::Result<()>;
}

/// Polls the mailboxes that are configured, until `stop` is cancelled.
pub fn start(
    intake: Intake,
    config: &Config,
    stop: CancellationToken,
) -> anyhow::Result<JoinHandle<()>> {
    let graph = config.graph.as_ref().map(graph::Graph::new).transpose()?;
    let imap = config.imap.as_ref().map(imap::Imap::new).transpose()?;
    let pause = Duration::from_secs(config.poll_seconds.get().into());
    Ok(tokio::spawn(async move {
        let watching =
            async { tokio::join!(watch(&intake, graph, pause), watch(&intake, imap, pause)) };
        stop.run_until_cancelled(watching).await;
    }))
}

async fn watch<M: Mailbox>(intake: &Intake, mailbox: Option<M>, pause: Duration) {
    let Some(mailbox) = mailbox else { return };
    let channel = M::CHANNEL.name();
    let mut folders: Vec<_> =
        mailbox.folders().iter().map(|name| Folder::new(intake, &mailbox, name)).collect();
    loop {
        for folder in &mut folders {
            let polled = mailbox.poll(folder).await;
            metrics::POLLS.count(&[channel, if polled.is_ok() { "ok" } else { "failed" }]);
            let Err(error) = polled else { continue };
            tracing::warn!("could not poll {} by {channel}: {error:#}", folder.name);
            if let Some(&Throttled(pause)) = error.downcast_ref() {
                tokio::time::sleep(pause).await;
            }
        }
        tokio::time::sleep(pause).await;
    }
}

/// How far a folder has been read.
#[derive(Serialize, Deserialize)]
struct Progress<Position> {
    /// Mail that was received before this day is left alone.
    since: Date,
    position: Option<Position>,
}

/// One folder's way into the store.
struct Folder {
    intake: Intake,
    channel: Channel,
    name: String,
    cursor: String,
    since: Option<Date>,

    refusals: HashMap<String, u32>,
}

impl Folder {
    fn new<M: Mailbox>(intake: &Intake, mailbox: &M, name: &str) -> Self {
        Self {
            intake: intake.clone(),
            channel: M::CHANNEL,
            name: name.to_owned(),
            cursor: format!("{}:{}/{name}", M::CHANNEL.name(), mailbox.name()),
            since: mailbox.since(),

            refusals: HashMap::new(),
        }
    }

    /// A new folder begins with today, so that years of paid invoices do not become open cases.
    /// Setting another `since` reads it again from that day.
    async fn progress<P: Serialize + DeserializeOwned>(&self) -> anyhow::Result<Progress<P>> {
        let stored: Option<Progress<P>> =
            self.intake.store().read().await?.cursor(&self.cursor).await?;
        if let Some(stored) = stored.filter(|it| self.since.is_none_or(|day| day == it.since)) {
            return Ok(stored);
        }
        let since = self.since.unwrap_or_else(|| self.intake.store().clock().today());
        self.save(&Progress::<P> { since, position: None }).await?;
        Ok(Progress { since, position: None })
    }

    async fn save<P: Serialize>(&self, progress: &Progress<P>) -> anyhow::Result<()> {
        let mut writer = self.intake.store().write().await?;
        writer.move_cursor(&self.cursor, progress).await?;
        Ok(writer.commit().await?)
    }

    /// One byte past the limit, which is enough to tell that a mail is too large.
    fn most_bytes(&self) -> usize {
        self.intake.limits().message_bytes() + 1
    }

    async fn keep(&self, mail: Vec<u8>) -> anyhow::Result<()> {
        self.intake.join_backlog().await??;
        self.intake.accept(mail, self.channel, &crate::actor(self.channel)).await?;
        Ok(())
    }

    /// The server lists this mail and will not give it. That fails the poll a few times, and then
    /// a held case takes its place, so that it cannot block the folder.
    async fn refused(&mut self, id: &str, why: &str) -> anyhow::Result<()> {
        let refusals = self.refusals.entry(id.to_owned()).or_default();
        *refusals += 1;
        anyhow::ensure!(*refusals >= MOST_REFUSALS, "message {id} was not given: {why}");
        let head =
            format!("Subject: Message {id} in {}\r\nX-Mailbox: {}\r\n", self.name, self.cursor);
        self.keep(rebuild::stand_in(head.as_bytes(), "withheld by the mailbox's server")).await
    }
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
