//! Watches. Workers read them, so they are not among the records that only the ledger can.

use countersign_domain::{
    id::WatchId,
    watch::{Traces, Watch},
};

use super::{Reader, Result, Writer, history::indexable, sql, sql::Sql};

/// A mail chooses how many traces it has.
const MOST_KEYS: usize = 100;
const WATCHES: &str = "SELECT body FROM watches";

impl Reader {
    pub async fn watch(&mut self, id: &WatchId) -> Result<Option<Watch>> {
        let mut sql = Sql::new(WATCHES);
        sql.push(" WHERE id = ").bind(id.as_str());
        Ok(self.fetch_watches(sql).await?.pop())
    }

    /// Those that stand come first, and then the newest.
    pub async fn watches(&mut self, limit: i64) -> Result<Vec<Watch>> {
        let mut sql = Sql::new(WATCHES);
        sql.push(" ORDER BY ended, since DESC, id").limit(limit);
        self.fetch_watches(sql).await
    }

    pub async fn standing_watches(&mut self) -> Result<i64> {
        let count = sqlx::query_scalar("SELECT COUNT(*) FROM watches WHERE ended = 0");
        Ok(count.fetch_one(self.connection()).await?)
    }

    /// Newest first.
    pub async fn watches_sharing(&mut self, traces: &Traces) -> Result<Vec<Watch>> {
        let keys = keys_of(traces);
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let mut sql = Sql::new(WATCHES);
        sql.push(" WHERE id IN (SELECT watch_id FROM watch_keys WHERE key IN ").list(keys);
        sql.push(") ORDER BY since DESC, id");
        self.fetch_watches(sql).await
    }

    async fn fetch_watches(&mut self, sql: Sql) -> Result<Vec<Watch>> {
        let parse = |(body,): (String,)| Ok(serde_json::from_str(&body)?);
        sql.fetch(self.connection()).await?.into_iter().map(parse).collect()
    }
}

impl Writer {
    pub async fn save_watch(&mut self, watch: &Watch) -> Result<()> {
        let id = watch.id.as_str();
        let (since, ended) = (watch.since.as_millisecond(), i64::from(watch.ending.is_some()));
        let row = [id.into(), since.into(), ended.into(), serde_json::to_string(watch)?.into()];
        let replace = "ON CONFLICT (id) DO UPDATE SET ended = excluded.ended, body = excluded.body";
        sql::insert(self.connection(), "INSERT INTO watches", vec![row], replace).await?;
        let keys = keys_of(&watch.traces).into_iter().map(|key| [key.into(), id.into()]).collect();
        sql::insert(self.connection(), "INSERT INTO watch_keys", keys, "ON CONFLICT DO NOTHING")
            .await
            .map(drop)
    }

    pub async fn remove_watch(&mut self, id: &WatchId) -> Result<()> {
        let mut sql = Sql::new("DELETE FROM watches WHERE id = ");
        sql.bind(id.as_str());
        sql.execute(self.connection()).await.map(drop)
    }
}

fn keys_of(traces: &Traces) -> Vec<String> {
    traces.keys().iter().take(MOST_KEYS).map(|key| indexable(key)).collect()
}
