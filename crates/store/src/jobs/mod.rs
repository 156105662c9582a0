//! What is owed: a job for each message, leased by whichever process takes it.

mod leases;
mod role;
#[cfg(test)]
mod tests;
mod unadmitted;

use std::collections::BTreeMap;

use countersign_domain::id::MessageId;
use jiff::SignedDuration;
use serde::Serialize;

pub use self::leases::{Job, LEASE};
use super::{
    Reader, Result, Writer,
    messages::{Arrival, Channel},
    sql,
    sql::Sql,
};
use crate::{clock::from_millis, history::indexable};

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
    /// Each with its sender.
    pub(super) async fn queue_jobs(&mut self, arrivals: &[(&Arrival, String)]) -> Result<()> {
        let job = |(arrival, sender): &(&Arrival, String)| {
            // A command investigates its own files, so a server beside it should leave them be.
            let leased_until =
                if arrival.channel == Channel::Command { self.lease_end() } else { 0 };
            let (id, at) = (arrival.id.as_str(), arrival.received_at.as_millisecond());
            [id.into(), at.into(), leased_until.into(), indexable(sender).into(), 0.into()]
        };
        let jobs = arrivals.iter().map(job).collect();
        let head = "INSERT INTO jobs (message_id, queued_at, leased_until, sender, attempts)";
        sql::insert(self.connection(), head, jobs, "").await?;
        self.await_admission(&Vec::from_iter(arrivals.iter().map(|(arrival, _)| *arrival))).await
    }

    /// Says of each message whether it has cases already. It leaves out those that another process
    /// finished first, whose dossiers then stand.
    pub async fn finish_jobs(
        &mut self,
        message_ids: &[&MessageId],
    ) -> Result<BTreeMap<MessageId, bool>> {
        let mut delete = Sql::new("DELETE FROM jobs WHERE message_id IN ");
        delete.list(message_ids.iter().map(|id| id.as_str())).push(
            " RETURNING message_id,
             (SELECT COUNT(*) FROM cases WHERE cases.message_id = jobs.message_id)",
        );
        let finished: Vec<(String, i64)> = delete.fetch(self.connection()).await?;
        Ok(finished.into_iter().map(|(id, cases)| (id.into(), cases > 0)).collect())
    }
}
