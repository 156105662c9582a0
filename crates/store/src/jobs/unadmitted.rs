//! The messages that the ledger still waits for. A worker can lose a job, but not this list.

use countersign_domain::id::MessageId;

use super::LEASE;
use crate::{Reader, Result, Writer, messages::Arrival, sql, sql::Sql};

impl Reader {
    /// Those that no worker is at any longer: first any that has no case, and then the oldest.
    pub async fn messages_to_admit(&mut self, most: i64) -> Result<Vec<MessageId>> {
        let mut sql = Sql::new(
            "SELECT message_id FROM unadmitted
             WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.message_id = unadmitted.message_id)
             ORDER BY EXISTS (SELECT 1 FROM cases WHERE cases.message_id = unadmitted.message_id),
                 accepted_at",
        );
        sql.limit(most);
        self.fetch_ids(sql).await
    }

    /// Jobs that are leased for longer than any worker may ask, were queued by a clock that is far
    /// ahead, are marked as done, or have a count that the next lease could overflow.
    pub async fn stranded_jobs(&mut self) -> Result<Vec<MessageId>> {
        let mut sql = Sql::new("SELECT message_id FROM jobs WHERE leased_until NOT BETWEEN 0 AND ");
        // Room for a worker whose clock is a little ahead.
        let latest = (self.now() + LEASE * 10).as_millisecond();
        sql.bind(latest).push(" OR queued_at > ").bind(latest);
        sql.push(" OR interruptions NOT BETWEEN 0 AND ").bind(i64::from(i32::MAX));
        sql.push(" OR attempts NOT BETWEEN 0 AND ").bind(i64::from(i32::MAX));
        self.fetch_ids(sql).await
    }
}

impl Writer {
    pub(super) async fn await_admission(&mut self, arrivals: &[&Arrival]) -> Result<()> {
        let row = |it: &&Arrival| [it.id.as_str().into(), it.received_at.as_millisecond().into()];
        let (head, rows) = ("INSERT INTO unadmitted", arrivals.iter().map(row).collect());
        sql::insert(self.connection(), head, rows, "ON CONFLICT DO NOTHING").await.map(drop)
    }

    pub async fn mark_admitted(&mut self, message_ids: &[&MessageId]) -> Result<()> {
        if message_ids.is_empty() {
            return Ok(());
        }
        let mut delete = Sql::new("DELETE FROM unadmitted WHERE message_id IN ");
        delete.list(message_ids.iter().map(|id| id.as_str()));
        delete.execute(self.connection()).await.map(drop)
    }

    /// Puts the message back in the queue, whatever became of its job.
    pub async fn queue_again(&mut self, message_id: &MessageId) -> Result<()> {
        let job = sqlx::query(
            "INSERT INTO jobs (message_id, queued_at, attempts, leased_until)
             SELECT id, CASE WHEN received_at < $2 THEN received_at ELSE $2 END, 0, 0
             FROM messages WHERE id = $1
             ON CONFLICT (message_id) DO UPDATE
             SET queued_at = excluded.queued_at, leased_until = 0, attempts = 0, interruptions = 0",
        );
        let job = job.bind(message_id.as_str()).bind(self.now().as_millisecond());
        job.execute(self.connection()).await?;
        let awaited = sqlx::query(
            "INSERT INTO unadmitted SELECT id, received_at FROM messages WHERE id = $1
             ON CONFLICT DO NOTHING",
        );
        awaited.bind(message_id.as_str()).execute(self.connection()).await?;
        Ok(())
    }
}
