//! What is owed: a job for each message, leased by whichever process takes it.

mod role;
mod unadmitted;

use std::time::Duration;

use countersign_domain::id::MessageId;
use jiff::SignedDuration;
use serde::Serialize;

use super::{
    Reader, Result, Writer,
    messages::{Arrival, Channel},
    sql::Sql,
};
use crate::clock::from_millis;

/// How long a job stays with a process that has gone quiet.
pub const LEASE: Duration = Duration::from_secs(12);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Queued,
    Running,
    Done,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub message_id: MessageId,
    /// This one included.
    pub attempts: i64,
}

impl Reader {
    pub async fn status(&mut self, message_id: &MessageId) -> Result<Option<Status>> {
        let mut sql = Sql::new(
            "SELECT COALESCE(jobs.leased_until,
                 (SELECT -1 FROM cases WHERE cases.message_id = messages.id LIMIT 1), 0)
             FROM messages LEFT JOIN jobs ON jobs.message_id = messages.id WHERE messages.id = ",
        );
        sql.bind(message_id.as_str());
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

    pub async fn backlog_age(&mut self) -> Result<SignedDuration> {
        let oldest = sqlx::query_scalar("SELECT queued_at FROM jobs ORDER BY queued_at LIMIT 1");
        let oldest: Option<i64> = oldest.fetch_optional(self.connection()).await?;
        Ok(oldest.map(|at| self.now().duration_since(from_millis(at))).unwrap_or_default())
    }
}

impl Writer {
    pub(super) async fn queue_job(&mut self, arrival: &Arrival) -> Result<()> {
        // A command investigates its own files, so a server beside it should leave them be.
        let leased_until = if arrival.channel == Channel::Command { self.lease_end() } else { 0 };
        sqlx::query("INSERT INTO jobs VALUES ($1, $2, 0, $3)")
            .bind(arrival.id.as_str())
            .bind(arrival.received_at.as_millisecond())
            .bind(leased_until)
            .execute(self.connection())
            .await?;
        self.await_admission(arrival).await
    }

    /// Takes the oldest jobs that nobody holds.
    pub async fn lease(&mut self, most: usize) -> Result<Vec<Job>> {
        // PostgreSQL may run a subquery more than once, and would then take more than its limit.
        let mut sql = Sql::new("WITH free AS MATERIALIZED (SELECT message_id FROM jobs");
        sql.push(" WHERE leased_until <= ").bind(self.now().as_millisecond());
        sql.push(" ORDER BY queued_at").limit(most as i64).unless_locked(self.store.engine);
        sql.push(") UPDATE jobs SET attempts = attempts + 1, leased_until = ");
        sql.bind(self.lease_end()).push(" WHERE message_id IN (SELECT message_id FROM free)");
        sql.push(" RETURNING queued_at, message_id, attempts");
        let mut rows: Vec<(i64, String, i64)> = sql.fetch(self.connection()).await?;
        rows.sort();
        Ok(rows
            .into_iter()
            .map(|(_, message_id, attempts)| Job { message_id: message_id.into(), attempts })
            .collect())
    }

    /// A job that is locked is being finished. To wait for it could deadlock with its group.
    pub async fn renew_leases(&mut self, message_ids: Vec<MessageId>) -> Result<()> {
        let mut sql = Sql::new("UPDATE jobs SET leased_until = ");
        sql.bind(self.lease_end()).push(" WHERE message_id IN (SELECT message_id FROM jobs");
        sql.push(" WHERE message_id IN ").list(message_ids.iter().map(MessageId::as_str));
        sql.unless_locked(self.store.engine).push(")");
        sql.execute(self.connection()).await.map(drop)
    }

    /// Returns false if another process finished first, whose dossiers then stand.
    pub async fn finish_job(&mut self, message_id: &MessageId) -> Result<bool> {
        let delete =
            sqlx::query("DELETE FROM jobs WHERE message_id = $1").bind(message_id.as_str());
        Ok(delete.execute(self.connection()).await?.rows_affected() == 1)
    }

    fn lease_end(&self) -> i64 {
        (self.now() + LEASE).as_millisecond()
    }
}
