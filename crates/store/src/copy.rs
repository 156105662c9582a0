//! Copying a store, row by row, between any two engines.

use futures_util::TryStreamExt;
use sqlx::{
    Any, AnyConnection, AssertSqlSafe, Column, Row, ValueRef,
    any::{AnyArguments, AnyRow, AnyTypeInfoKind},
    query::Query,
};

use super::{Engine, Reader, Result, Store};

type Statement = Query<'static, Any, AnyArguments>;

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
    /// gets all of it or none.
    pub async fn copy_into(&self, blank: &Store) -> Result<()> {
        let mut snapshot = match self.engine {
            Engine::Sqlite => self.readers.begin().await?,
            Engine::Postgres => {
                self.readers.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?
            }
        };
        let mut writer = blank.write().await?;
        for table in writer.tables().await? {
            copy_table(&quoted(&table), &mut snapshot, writer.connection()).await?;
        }
        snapshot.rollback().await?;
        writer.commit().await
    }
}

/// A name as SQL writes it, for the places where nothing can be bound.
pub(super) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

async fn copy_table(table: &str, from: &mut AnyConnection, to: &mut AnyConnection) -> Result<()> {
    let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(from);
    while let Some(row) = rows.try_next().await? {
        let places: Vec<_> = (1..=row.len()).map(|number| format!("${number}")).collect();
        let insert = format!("INSERT INTO {table} VALUES ({})", places.join(", "));
        let bind = |statement, index| bind_column(statement, &row, index);
        (0..row.len())
            .try_fold(sqlx::query(AssertSqlSafe(insert)), bind)?
            .execute(&mut *to)
            .await?;
    }
    Ok(())
}

fn bind_column(statement: Statement, row: &AnyRow, index: usize) -> Result<Statement> {
    let value = row.try_get_raw(index)?;
    // To PostgreSQL even a NULL has a type.
    let declared = row.column(index).type_info().kind();
    Ok(match if value.is_null() { declared } else { value.type_info().kind() } {
        AnyTypeInfoKind::Integer | AnyTypeInfoKind::BigInt => {
            statement.bind(row.try_get::<Option<i64>, _>(index)?)
        }
        AnyTypeInfoKind::Blob => statement.bind(row.try_get::<Option<Vec<u8>>, _>(index)?),
        _ => statement.bind(row.try_get::<Option<String>, _>(index)?),
    })
}
