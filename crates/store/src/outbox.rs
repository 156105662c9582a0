//! Deliveries that are owed.
//!
//! A delivery only points into the audit log, so a row written without the key announces nothing
//! that the signed log does not say.

use jiff::Timestamp;

use super::{Reader, Result, Writer, sql, sql::Sql};

#[derive(Clone, Copy, Debug)]
pub struct Delivery {
    /// Of the entry to announce.
    pub seq: i64,
    /// This one included.
    pub attempts: i64,
}

impl Reader {
    pub async fn has_delivery_due(&mut self, destination: &str) -> Result<bool> {
        let mut sql = Sql::new("SELECT seq FROM deliveries WHERE destination = ");
        sql.bind(destination).push(" AND due_at <= ").bind(self.now().as_millisecond());
        sql.push(" LIMIT 1");
        Ok(!sql.fetch::<(i64,)>(self.connection()).await?.is_empty())
    }

    pub async fn deliveries_owed(&mut self) -> Result<i64> {
        let count = sqlx::query_scalar("SELECT COUNT(*) FROM deliveries");
        Ok(count.fetch_one(self.connection()).await?)
    }
}

impl Writer {
    pub async fn owe(&mut self, destination: &str, seqs: Vec<i64>) -> Result<()> {
        let now = self.now().as_millisecond();
        let row = |seq: i64| [destination.into(), seq.into(), 0_i64.into(), now.into()];
        let rows = seqs.into_iter().map(row).collect();
        let head = "INSERT INTO deliveries (destination, seq, attempts, due_at)";
        sql::insert(self.connection(), head, rows, "ON CONFLICT DO NOTHING").await.map(drop)
    }

    /// Takes the deliveries that are due. Unless they are settled, they are due again `until`.
    pub async fn lease_deliveries(
        &mut self,
        destination: &str,
        most: i64,
        until: Timestamp,
    ) -> Result<Vec<Delivery>> {
        // PostgreSQL may run a subquery more than once, and would then take more than its limit.
        let mut sql = Sql::new("WITH due AS MATERIALIZED (SELECT seq FROM deliveries");
        sql.push(" WHERE destination = ").bind(destination);
        sql.push(" AND due_at <= ").bind(self.now().as_millisecond());
        sql.push(" ORDER BY due_at, seq").limit(most).unless_locked(self.store.engine);
        sql.push(") UPDATE deliveries SET attempts = attempts + 1, due_at = ");
        sql.bind(until.as_millisecond()).push(" WHERE destination = ").bind(destination);
        sql.push(" AND seq IN (SELECT seq FROM due) RETURNING seq, attempts");
        let rows: Vec<(i64, i64)> = sql.fetch(self.connection()).await?;
        Ok(rows.into_iter().map(|(seq, attempts)| Delivery { seq, attempts }).collect())
    }

    pub async fn end_delivery(&mut self, destination: &str, seq: i64) -> Result<()> {
        let mut sql = Sql::new("DELETE FROM deliveries WHERE destination = ");
        sql.bind(destination).push(" AND seq = ").bind(seq);
        sql.execute(self.connection()).await.map(drop)
    }

    pub async fn retry_delivery(
        &mut self,
        destination: &str,
        seq: i64,
        at: Timestamp,
    ) -> Result<()> {
        let mut sql = Sql::new("UPDATE deliveries SET due_at = ");
        sql.bind(at.as_millisecond()).push(" WHERE destination = ").bind(destination);
        sql.push(" AND seq = ").bind(seq);
        sql.execute(self.connection()).await.map(drop)
    }
}
