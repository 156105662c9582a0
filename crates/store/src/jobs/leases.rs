//! Taking jobs, keeping them and handing them back.
//!
//! A lease that is never handed back counts against its job, since the job may be what killed the
//! process. So may any other that was in hand, so those that are suspected are taken one at a time.

use std::time::Duration;

use countersign_domain::id::MessageId;

use crate::{Result, Writer, sql::Sql};

/// How long a job stays with a process that has gone quiet.
pub const LEASE: Duration = Duration::from_secs(12);
/// As the index `jobs_suspected` has it.
const SUSPECTED: &str = "interruptions >= 2";

#[derive(Clone, Debug)]
pub struct Job {
    pub message_id: MessageId,
    pub sender: String,
    /// This one included.
    pub attempts: i64,
    /// How many of the earlier attempts ended with their process.
    pub interruptions: i64,
}

impl Writer {
    /// Takes the oldest jobs that nobody holds, but no suspect and none of these senders'.
    pub async fn lease(&mut self, most: usize, passing_over: &[String]) -> Result<Vec<Job>> {
        let narrow = |sql: &mut Sql| {
            sql.push("NOT ").push(SUSPECTED);
            if !passing_over.is_empty() {
                sql.push(" AND sender NOT IN ").list(passing_over.iter().map(String::as_str));
            }
        };
        self.lease_where(narrow, most).await
    }

    pub async fn lease_suspect(&mut self) -> Result<Option<Job>> {
        let narrow = |sql: &mut Sql| {
            sql.push(SUSPECTED);
        };
        Ok(self.lease_where(narrow, 1).await?.pop())
    }

    async fn lease_where(
        &mut self,
        narrow: impl FnOnce(&mut Sql),
        most: usize,
    ) -> Result<Vec<Job>> {
        // PostgreSQL may run a subquery more than once, and would then take more than its limit.
        let mut sql = Sql::new("WITH free AS MATERIALIZED (SELECT message_id FROM jobs WHERE ");
        narrow(&mut sql);
        sql.push(" AND leased_until <= ").bind(self.now().as_millisecond());
        sql.push(" ORDER BY queued_at").limit(most as i64).unless_locked(self.store.engine);
        sql.push(") UPDATE jobs SET attempts = attempts + 1, interruptions = interruptions + 1,");
        sql.push(" leased_until = ").bind(self.lease_end());
        sql.push(" WHERE message_id IN (SELECT message_id FROM free)");
        sql.push(" RETURNING queued_at, message_id, sender, attempts, interruptions - 1");
        let mut rows: Vec<(i64, String, String, i64, i64)> = sql.fetch(self.connection()).await?;
        rows.sort();
        let job = |(_, id, sender, attempts, interruptions): (_, String, _, _, _)| Job {
            message_id: id.into(),
            sender,
            attempts,
            interruptions,
        };
        Ok(rows.into_iter().map(job).collect())
    }

    pub async fn renew_leases(&mut self, message_ids: Vec<MessageId>) -> Result<()> {
        let mut sql = Sql::new("UPDATE jobs SET leased_until = ");
        sql.bind(self.lease_end());
        self.update_jobs(sql, &message_ids).await
    }

    /// For jobs that did their process no harm. Anyone may take them after the pause.
    pub async fn hand_back(&mut self, message_ids: &[MessageId], pause: Duration) -> Result<()> {
        let mut sql = Sql::new("UPDATE jobs SET leased_until = ");
        sql.bind((self.now() + pause).as_millisecond());
        sql.push(", interruptions = CASE WHEN interruptions > 0 THEN interruptions - 1 ELSE 0 END");
        self.update_jobs(sql, message_ids).await
    }

    /// A job that is locked is being finished. To wait for it could deadlock with its group.
    async fn update_jobs(&mut self, mut update: Sql, message_ids: &[MessageId]) -> Result<()> {
        update.push(" WHERE message_id IN (SELECT message_id FROM jobs WHERE message_id IN ");
        update.list(message_ids.iter().map(MessageId::as_str));
        update.unless_locked(self.store.engine).push(")");
        update.execute(self.connection()).await.map(drop)
    }

    pub(super) fn lease_end(&self) -> i64 {
        (self.now() + LEASE).as_millisecond()
    }
}
