//! Originals as they arrived, and the jobs that are owed for them.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Engine, Reader, Result, Writer, audit::Event, sql::Sql};
use crate::{clock::from_millis, keys::sha256};

/// How long a job stays with a process that has gone quiet.
pub const LEASE: Duration = Duration::from_secs(12);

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
}

#[derive(Clone, Debug)]
pub struct Arrival {
    pub id: String,
    pub channel: Channel,
    pub received_at: Timestamp,
    pub original: Arc<[u8]>,
}

impl Arrival {
    /// The id comes from the bytes, so a delivery that is repeated is the same message.
    pub fn new(original: impl Into<Arc<[u8]>>, channel: Channel, received_at: Timestamp) -> Self {
        const ID_DIGITS: usize = 24;
        let original = original.into();
        Self { id: sha256(&original)[..ID_DIGITS].to_owned(), channel, received_at, original }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Queued,
    Running,
    Done,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub message_id: String,
    /// This one included.
    pub attempts: i64,
}

impl Reader {
    pub async fn arrival(&mut self, id: &str) -> Result<Option<Arrival>> {
        let mut sql = Sql::new("SELECT channel, received_at, original FROM messages WHERE id = ");
        sql.bind(id);
        let row: Option<(String, i64, Vec<u8>)> = sql.fetch(self.connection()).await?.pop();
        let Some((channel, received_at, original)) = row else { return Ok(None) };
        Ok(Some(Arrival {
            id: id.to_owned(),
            channel: serde_json::from_value(channel.into())?,
            received_at: from_millis(received_at),
            original: original.into(),
        }))
    }

    pub async fn status(&mut self, message_id: &str) -> Result<Option<Status>> {
        let mut sql = Sql::new(
            "SELECT COALESCE(jobs.leased_until, -1) FROM messages
             LEFT JOIN jobs ON jobs.message_id = messages.id WHERE messages.id = ",
        );
        sql.bind(message_id);
        let lease: Option<(i64,)> = sql.fetch(self.connection()).await?.pop();
        Ok(lease.map(|(leased_until,)| match leased_until {
            ..0 => Status::Done,
            until if until > self.now().as_millisecond() => Status::Running,
            _ => Status::Queued,
        }))
    }

    /// The number of messages that are queued or running.
    pub async fn backlog(&mut self) -> Result<i64> {
        Ok(sqlx::query_scalar("SELECT COUNT(*) FROM jobs").fetch_one(self.connection()).await?)
    }
}

impl Writer {
    /// Keeps the original and queues its job. Returns false for a message that we already have.
    pub async fn accept(&mut self, arrival: &Arrival, actor: &str) -> Result<bool> {
        let channel = serde_json::to_value(arrival.channel)?;
        let kept =
            sqlx::query("INSERT INTO messages VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING")
                .bind(arrival.id.as_str())
                .bind(channel.as_str())
                .bind(arrival.received_at.as_millisecond())
                .bind(&*arrival.original)
                .execute(self.connection())
                .await?;
        if kept.rows_affected() == 0 {
            return Ok(false);
        }
        // A command investigates its own files, so a server beside it should leave them be.
        let leased_until = if arrival.channel == Channel::Command { self.lease_end() } else { 0 };
        sqlx::query("INSERT INTO jobs VALUES ($1, $2, 0, $3)")
            .bind(arrival.id.as_str())
            .bind(arrival.received_at.as_millisecond())
            .bind(leased_until)
            .execute(self.connection())
            .await?;
        let detail = json!({ "channel": channel, "sha256": sha256(&arrival.original) });
        self.audit(Event::new(actor, "message.accepted", &arrival.id, detail));
        Ok(true)
    }

    /// Takes the oldest jobs that nobody holds.
    pub async fn lease(&mut self, most: usize) -> Result<Vec<Job>> {
        let mut sql = Sql::new("UPDATE jobs SET attempts = attempts + 1, leased_until = ");
        sql.bind(self.lease_end());
        sql.push(" WHERE message_id IN (SELECT message_id FROM jobs WHERE leased_until <= ");
        sql.bind(self.now().as_millisecond()).push(" ORDER BY queued_at LIMIT ").bind(most as i64);
        if self.store.engine == Engine::Postgres {
            sql.push(" FOR UPDATE SKIP LOCKED");
        }
        sql.push(") RETURNING queued_at, message_id, attempts");
        let mut rows: Vec<(i64, String, i64)> = sql.fetch(self.connection()).await?;
        rows.sort();
        Ok(rows.into_iter().map(|(_, message_id, attempts)| Job { message_id, attempts }).collect())
    }

    pub async fn renew_leases(&mut self, message_ids: Vec<String>) -> Result<()> {
        let mut sql = Sql::new("UPDATE jobs SET leased_until = ");
        sql.bind(self.lease_end()).push(" WHERE message_id IN ").list(message_ids);
        sql.execute(self.connection()).await.map(drop)
    }

    /// Returns false if another process finished first, whose dossiers then stand.
    pub(crate) async fn finish_job(&mut self, message_id: &str) -> Result<bool> {
        let delete = sqlx::query("DELETE FROM jobs WHERE message_id = $1").bind(message_id);
        Ok(delete.execute(self.connection()).await?.rows_affected() == 1)
    }

    fn lease_end(&self) -> i64 {
        (self.now() + LEASE).as_millisecond()
    }
}
