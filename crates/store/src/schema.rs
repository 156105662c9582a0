//! The tables: as migrations lead to them, and all at once for a store that will never be upgraded.

use sqlx::{
    SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

/// Applied in order, once each. A released one is never edited.
pub(crate) const MIGRATIONS: &[(&str, &str)] = &[
    ("initial", include_str!("../migrations/0001_initial.sql")),
    ("ledger", include_str!("../migrations/0002_ledger.sql")),
    ("desk", include_str!("../migrations/0003_desk.sql")),
    ("load", include_str!("../migrations/0004_load.sql")),
    ("deflate", include_str!("../migrations/0005_deflate.sql")),
    ("calls", include_str!("../migrations/0006_calls.sql")),
    ("bytes", include_str!("../migrations/0007_bytes.sql")),
    ("booked", include_str!("../migrations/0008_booked.sql")),
];

/// What they leave in SQLite, which reads its whole schema again at each `ALTER TABLE`.
pub(crate) const AT_ONCE: &str = include_str!("../schema.sql");

pub(crate) fn migrator(last: usize) -> Migrator {
    let migrations = MIGRATIONS[..last].iter().zip(1..).map(|(&(name, sql), version)| {
        Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect())
}

#[cfg(test)]
mod tests {
    use crate::{Location, Store};

    #[tokio::test]
    async fn the_schema_is_what_the_migrations_leave() {
        let directory = tempfile::tempdir().unwrap();
        let store = Store::open(&Location::sqlite(directory.path())).await.unwrap();
        let statements = sqlx::query_scalar::<_, String>(
            "SELECT sql || ';\n' FROM sqlite_schema
             WHERE sql IS NOT NULL AND name <> '_sqlx_migrations' ORDER BY rowid",
        );
        let statements = statements.fetch_all(&store.readers).await.unwrap().concat();
        let schema = format!(
            "-- Written from the migrations by `UPDATE_DOCS=1 cargo test`.\n{}",
            statements.replace("\n, ", ",\n    ")
        );
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/schema.sql"), schema).unwrap();
        } else {
            assert_eq!(super::AT_ONCE, schema);
        }
    }
}
