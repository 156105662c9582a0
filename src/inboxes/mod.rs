//! The ways that mail arrives: providers that post it to us, and mailboxes that we poll.

pub(crate) mod gate;
pub(crate) mod providers;

mod fingerprint;
mod mailboxes;
mod rebuild;

use std::num::NonZeroU32;

use serde::Deserialize;

pub(crate) use self::{fingerprint::fingerprint, mailboxes::start};
use crate::{
    app::App,
    store::{
        Result, Writer,
        messages::{Arrival, Channel},
    },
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
            requests_per_minute: limit(120_000),
            receiving_megabytes: limit(512),
            body_seconds: limit(120),
            backlog: limit(250_000),
        }
    }
}

/// Who the audit log says brought a message.
pub(crate) fn actor(channel: Channel) -> String {
    format!("inbox:{}", channel.name())
}

/// Runs work whose time grows with a message away from the async threads.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(done) => done,
        Err(failure) => std::panic::resume_unwind(Box::new(failure)),
    }
}

/// A mail past the limit arrives as a stand-in, since its sender is not there to be refused.
pub(crate) async fn arrival(app: &App, mail: Vec<u8>, channel: Channel) -> Arrival {
    let (limits, now) = (app.config.limits.clone(), app.store.clock().now());
    aside(move || {
        let fits = mail.len() <= limits.message_bytes();
        let original = if fits { mail } else { rebuild::stand_in(&mail, &limits.too_large()) };
        Arrival::new(original, channel, now)
    })
    .await
}

/// Commits the message together with whatever `writer` holds already, and returns its id.
pub(crate) async fn keep(
    app: &App,
    mut writer: Writer,
    arrival: Arrival,
    actor: &str,
) -> Result<String> {
    let is_new = writer.accept(&arrival, actor).await?;
    writer.commit().await?;
    app.announce(&arrival, is_new);
    Ok(arrival.id)
}
