//! Copying a store, between any two engines.

use futures_util::TryStreamExt;
use sqlx::{
    AnyConnection, Arguments, AssertSqlSafe, Row, ValueRef,
    any::{AnyArguments, AnyRow, AnyTypeInfoKind},
};

use super::{Engine, Reader, Result, Store};

const ROWS_IN_A_BATCH: usize = 100;
const BYTES_IN_A_BATCH: usize = 4 << 20;

impl Reader {
    /// Our tables in the order of their making, in which each follows those that it refers to.
    pub async fn tables(&mut self) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(match self.store.engine {
            Engine::Sqlite => {
                "SELECT name FROM sqlite_schema WHERE type = 'table'
                 AND name NOT LIKE 'sqlite%' AND name <> '_sqlx_migrations' ORDER BY rowid"
            }
            Engine::Postgres => {
                "SELECT CAST(relname AS TEXT) FROM pg_class
                 JOIN pg_namespace ON pg_namespace.oid = relnamespace
                 WHERE nspname = current_schema() AND relkind = 'r'
                 AND relname <> '_sqlx_migrations' ORDER BY pg_class.oid"
            }
        });
        Ok(query.fetch_all(self.connection()).await?)
    }
}

impl Store {
    /// Copies the store as it is at one moment, while others go on writing to it. The blank store
    /// gets all of it or none. `progress` is told how many rows are done, and of how many.
    pub async fn copy_into(&self, blank: &Store, mut progress: impl FnMut(u64, u64)) -> Result<()> {
        let mut snapshot = match self.engine {
            Engine::Sqlite => self.readers.begin().await?,
            Engine::Postgres => {
                self.readers.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?
            }
        };
        let mut writer = blank.write().await?;
        let tables: Vec<_> = writer.tables().await?.iter().map(|table| quoted(table)).collect();
        let (mut done, mut rows) = (0, 0);
        for table in &tables {
            let count = sqlx::query_scalar(AssertSqlSafe(format!("SELECT COUNT(*) FROM {table}")));
            rows += count.fetch_one(&mut *snapshot).await.map(i64::unsigned_abs)?;
        }
        for table in &tables {
            let copied = |more| {
                done += more;
                progress(done, rows);
            };
            copy_table(table, &mut snapshot, writer.connection(), copied).await?;
        }
        snapshot.rollback().await?;
        writer.commit().await
    }
}

/// A name as SQL writes it, for the places where nothing can be bound.
pub(super) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

async fn copy_table(
    table: &str,
    from: &mut AnyConnection,
    to: &mut AnyConnection,
    mut copied: impl FnMut(u64),
) -> Result<()> {
    let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(from);
    let mut batch = Batch::default();
    while let Some(row) = rows.try_next().await? {
        batch.add(&row)?;
        if batch.is_full() {
            copied(std::mem::take(&mut batch).insert(table, to).await?);
        }
    }
    batch.insert(table, to).await.map(copied)
}

/// Rows for one statement.
#[derive(Default)]
struct Batch {
    values: AnyArguments,
    /// `($1, $2)` for each row.
    rows: Vec<String>,
    bytes: usize,
}

impl Batch {
    fn add(&mut self, row: &AnyRow) -> Result<()> {
        let places = (0..row.len()).map(|index| self.place_for(row, index));
        let places = places.collect::<Result<Vec<_>>>()?;
        self.rows.push(format!("({})", places.join(", ")));
        Ok(())
    }

    /// Binds one value, and gives what stands for it in the statement.
    fn place_for(&mut self, row: &AnyRow, index: usize) -> Result<String> {
        let value = row.try_get_raw(index)?;
        // To PostgreSQL a bound NULL has a type, which SQLite cannot always tell us.
        if value.is_null() {
            return Ok("NULL".into());
        }
        let added = match value.type_info().kind() {
            AnyTypeInfoKind::Integer | AnyTypeInfoKind::BigInt => {
                self.values.add(row.try_get::<i64, _>(index)?)
            }
            AnyTypeInfoKind::Blob => {
                let blob: Vec<u8> = row.try_get(index)?;
                self.bytes += blob.len();
                self.values.add(blob)
            }
            _ => {
                let text: String = row.try_get(index)?;
                self.bytes += text.len();
                self.values.add(text)
            }
        };
        added.map_err(sqlx::Error::Encode)?;
        Ok(format!("${}", self.values.len()))
    }

    fn is_full(&self) -> bool {
        self.rows.len() >= ROWS_IN_A_BATCH || self.bytes >= BYTES_IN_A_BATCH
    }

    async fn insert(self, table: &str, to: &mut AnyConnection) -> Result<u64> {
        if self.rows.is_empty() {
            return Ok(0);
        }
        let insert = format!("INSERT INTO {table} VALUES {}", self.rows.join(", "));
        Ok(sqlx::query_with(AssertSqlSafe(insert), self.values).execute(to).await?.rows_affected())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Location,
        messages::{Arrival, Channel},
    };

    #[tokio::test]
    async fn every_row_arrives_whether_batches_fill_with_rows_or_with_bytes() {
        let (store, _) = Store::throwaway().await.unwrap();
        let length = |number| if number % 120 == 7 { BYTES_IN_A_BATCH } else { number };
        let arrival = |number| {
            Arrival::new(vec![0; length(number) + number], Channel::Api, store.clock().now())
        };
        let arrivals: Vec<_> = (0..250).map(arrival).collect();
        let mut writer = store.write().await.unwrap();
        for arrival in &arrivals {
            writer.accept(arrival, "test").await.unwrap();
        }
        writer.commit().await.unwrap();

        let directory = tempfile::tempdir().unwrap();
        let blank = store.open_blank(&Location::sqlite(directory.path())).await.unwrap();
        let mut reported = (0, 0);
        store.copy_into(&blank, |done, of| reported = (done, of)).await.unwrap();

        // A message, its job and its wait for admission, and one batch of audit events.
        assert_eq!(reported, (751, 751));
        let mut reader = blank.read().await.unwrap();
        for arrival in arrivals {
            assert!(
                reader.arrival(&arrival.id).await.unwrap().unwrap().original == arrival.original
            );
        }
    }
}
