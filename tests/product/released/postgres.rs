//! A PostgreSQL database as version 0.1.0 would have left it, made from one of its backups.

use sqlx::{AssertSqlSafe, Connection, PgConnection, Row, SqliteConnection, TypeInfo, ValueRef};

const SCHEMA: &str = include_str!("../../../crates/store/migrations/0001_initial.sql");

const MIGRATIONS_TABLE: &str = "CREATE TABLE _sqlx_migrations (
    version BIGINT PRIMARY KEY,
    description TEXT NOT NULL,
    installed_on TIMESTAMPTZ NOT NULL DEFAULT now(),
    success BOOLEAN NOT NULL,
    checksum BYTEA NOT NULL,
    execution_time BIGINT NOT NULL
)";

pub(super) async fn fill(url: &str, snapshot: &mut SqliteConnection) {
    let mut database = PgConnection::connect(url).await.unwrap();
    for statements in [MIGRATIONS_TABLE, SCHEMA] {
        sqlx::raw_sql(statements).execute(&mut database).await.unwrap();
    }
    // The checksum is the backup's, so the binary refuses the store if that migration was edited.
    let checksum = sqlx::query_scalar("SELECT checksum FROM _sqlx_migrations WHERE version = 1");
    let checksum: Vec<u8> = checksum.fetch_one(&mut *snapshot).await.unwrap();
    let applied = "INSERT INTO _sqlx_migrations VALUES (1, 'initial', now(), TRUE, $1, 0)";
    sqlx::query(applied).bind(checksum).execute(&mut database).await.unwrap();

    // In the order of their making, each table follows those that it refers to.
    let tables = sqlx::query_scalar::<_, String>(
        "SELECT name FROM sqlite_schema WHERE type = 'table'
         AND name NOT LIKE 'sqlite%' AND name <> '_sqlx_migrations' ORDER BY rowid",
    );
    for table in tables.fetch_all(&mut *snapshot).await.unwrap() {
        copy_rows(&table, snapshot, &mut database).await;
    }
    database.close().await.unwrap();
}

async fn copy_rows(table: &str, from: &mut SqliteConnection, to: &mut PgConnection) {
    let rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}")));
    for row in rows.fetch_all(from).await.unwrap() {
        let places: Vec<_> = (1..=row.len()).map(|number| format!("${number}")).collect();
        let statement = format!("INSERT INTO {table} VALUES ({})", places.join(", "));
        let mut insert = sqlx::query(AssertSqlSafe(statement));
        for column in 0..row.len() {
            // Only text columns can be null in this schema.
            insert = match row.try_get_raw(column).unwrap().type_info().name() {
                "INTEGER" => insert.bind(row.get::<i64, _>(column)),
                "BLOB" => insert.bind(row.get::<Vec<u8>, _>(column)),
                _ => insert.bind(row.get::<Option<String>, _>(column)),
            };
        }
        insert.execute(&mut *to).await.unwrap();
    }
}
