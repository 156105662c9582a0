//! The ways that mail arrives: providers that post it to us, and mailboxes that we poll.
//!
//! Internal to Countersign: nothing here is a stable API.

pub mod gate;
pub mod providers;

mod intake;
mod limits;
mod mailboxes;
mod rebuild;

use std::num::NonZeroU32;

use countersign_store::messages::Channel;
use serde::Deserialize;

pub use self::{
    intake::{Accept, Intake},
    limits::Limits,
    mailboxes::{probe, start},
};

/// The `[inboxes]` table. A provider or mailbox is on only if its own table is present.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub postmark: Option<providers::Login>,
    pub sendgrid: Option<providers::Login>,
    pub mailgun: Option<providers::mailgun::Config>,
    pub graph: Option<mailboxes::graph::Config>,
    pub imap: Option<mailboxes::imap::Config>,
    poll_seconds: NonZeroU32,
    /// How long a mailbox's polls may fail before it counts as stopped.
    stopped_after_seconds: NonZeroU32,
    /// For each token or provider.
    requests_per_minute: NonZeroU32,
    /// Of all the requests in hand.
    receiving_megabytes: NonZeroU32,
    body_seconds: NonZeroU32,
    /// Messages that are queued or running.
    backlog: NonZeroU32,
}

impl Default for Config {
    fn default() -> Self {
        let limit = |value| NonZeroU32::new(value).unwrap_or(NonZeroU32::MIN);
        Self {
            postmark: None,
            sendgrid: None,
            mailgun: None,
            graph: None,
            imap: None,
            poll_seconds: limit(30),
            stopped_after_seconds: limit(600),
            requests_per_minute: limit(120_000),
            receiving_megabytes: limit(512),
            body_seconds: limit(120),
            backlog: limit(250_000),
        }
    }
}

/// Who the audit log says brought a message.
pub fn actor(channel: Channel) -> String {
    format!("inbox:{}", channel.name())
}

/// Runs work whose time grows with a message away from the async threads.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(done) => done,
        Err(failure) => std::panic::resume_unwind(Box::new(failure)),
    }
}
