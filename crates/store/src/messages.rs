//! Originals, as they arrived.

use std::sync::Arc;

use countersign_domain::{digest::sha256, id::MessageId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Reader, Result, Writer, audit::Event, sql::Sql};
use crate::{
    clock::from_millis,
    fingerprint::{fingerprint, sender},
};

/// The way by which a message reached us.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    /// A file given to `investigate`, `backtest` or `demo`.
    Command,
    /// `POST /v1/inbox`.
    Api,
    /// The console.
    Upload,
    Postmark,
    Sendgrid,
    Mailgun,
    /// A Microsoft 365 mailbox.
    Graph,
    Imap,
}

impl Channel {
    pub fn name(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Api => "api",
            Self::Upload => "upload",
            Self::Postmark => "postmark",
            Self::Sendgrid => "sendgrid",
            Self::Mailgun => "mailgun",
            Self::Graph => "graph",
            Self::Imap => "imap",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Arrival {
    pub id: MessageId,
    pub channel: Channel,
    pub received_at: Timestamp,
    pub original: Arc<[u8]>,
}

impl Arrival {
    /// The id comes from the bytes alone, so a delivery that is repeated is the same message, and
    /// so is a mail that comes again by another way.
    pub fn new(original: impl Into<Arc<[u8]>>, channel: Channel, received_at: Timestamp) -> Self {
        const ID_DIGITS: usize = 24;
        let original = original.into();
        let digest = fingerprint(&original).unwrap_or_else(|| sha256(&original));
        Self { id: digest[..ID_DIGITS].into(), channel, received_at, original }
    }
}

impl Reader {
    pub async fn arrival(&mut self, id: &MessageId) -> Result<Option<Arrival>> {
        let mut sql = Sql::new("SELECT channel, received_at, original FROM messages WHERE id = ");
        sql.bind(id.as_str());
        let row: Option<(String, i64, Vec<u8>)> = sql.fetch(self.connection()).await?.pop();
        let Some((channel, received_at, original)) = row else { return Ok(None) };
        Ok(Some(Arrival {
            id: id.clone(),
            channel: serde_json::from_value(channel.into())?,
            received_at: from_millis(received_at),
            original: original.into(),
        }))
    }
}

impl Writer {
    /// Keeps the original and queues its job. Returns false for a message that we already have.
    pub async fn accept(&mut self, arrival: &Arrival, actor: &str) -> Result<bool> {
        Ok(self.accept_all(&[(arrival, actor)]).await? == [true])
    }

    /// As [`Self::accept`], for each.
    pub async fn accept_all(&mut self, arrivals: &[(&Arrival, &str)]) -> Result<Vec<bool>> {
        let (mut are_new, mut jobs) = (Vec::new(), Vec::new());
        for &(arrival, actor) in arrivals {
            let is_new = self.keep_original(arrival).await?;
            if is_new {
                let (channel, original) = (arrival.channel.name(), &arrival.original);
                let detail = json!({ "channel": channel, "sha256": sha256(original) });
                self.audit(Event::new(actor, "message.accepted", &arrival.id, detail));
                jobs.push((arrival, sender(original).unwrap_or_else(|| actor.to_owned())));
            }
            are_new.push(is_new);
        }
        self.queue_jobs(&jobs).await.map(|()| are_new)
    }

    /// Each has a statement of its own, which holds a copy of it.
    async fn keep_original(&mut self, arrival: &Arrival) -> Result<bool> {
        let kept =
            sqlx::query("INSERT INTO messages VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING")
                .bind(arrival.id.as_str())
                .bind(arrival.channel.name())
                .bind(arrival.received_at.as_millisecond())
                .bind(&*arrival.original)
                .execute(self.connection())
                .await?;
        Ok(kept.rows_affected() == 1)
    }
}
