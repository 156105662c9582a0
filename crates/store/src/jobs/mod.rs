//! What is owed: a job for each message, leased by whichever process takes it.

mod leases;
mod role;
#[cfg(test)]
mod tests;
mod unadmitted;

use countersign_domain::id::MessageId;
use jiff::SignedDuration;
use serde::Serialize;

pub use self::leases::{Job, LEASE};
use super::{
    Reader, Result, Writer,
    messages::{Arrival, Channel},
    sql::Sql,
};
use crate::{clock::from_millis, history::indexable, sql::storable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Queued,
    Running,
    Done,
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
        let age = oldest.map(|at| self.now().duration_since(from_millis(at)));
        Ok(age.unwrap_or_default().max(SignedDuration::ZERO))
    }
}

impl Writer {
    pub(super) async fn queue_job(&mut self, arrival: &Arrival, sender: &str) -> Result<()> {
        // A command investigates its own files, so a server beside it should leave them be.
        let leased_until = if arrival.channel == Channel::Command { self.lease_end() } else { 0 };
        sqlx::query("INSERT INTO jobs VALUES ($1, $2, 0, $3, $4, 0)")
            .bind(arrival.id.as_str())
            .bind(arrival.received_at.as_millisecond())
            .bind(leased_until)
            .bind(storable(indexable(sender)))
            .execute(self.connection())
            .await?;
        self.await_admission(arrival).await
    }

    /// `None` if another process finished first, whose dossiers then stand. Otherwise whether the
    /// message has cases already.
    pub async fn finish_job(&mut self, message_id: &MessageId) -> Result<Option<bool>> {
        let delete = sqlx::query_scalar::<_, i64>(
            "DELETE FROM jobs WHERE message_id = $1
             RETURNING (SELECT COUNT(*) FROM cases WHERE cases.message_id = $1)",
        );
        let cases = delete.bind(message_id.as_str()).fetch_all(self.connection()).await?.pop();
        Ok(cases.map(|count| count > 0))
    }
}
