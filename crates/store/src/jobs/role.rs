//! The PostgreSQL role of a worker: what a job takes, and nothing else.

use anyhow::ensure;
use sqlx::AssertSqlSafe;

use crate::{Engine, Reader, Result, Store, StoreError, copy::quoted};

/// A table that is not here is closed to a worker, so a new one is closed until someone decides.
const PRIVILEGES: [(&str, &str); 16] = [
    ("_sqlx_migrations", "SELECT"),
    ("messages", "SELECT"),
    ("suppliers", "SELECT"),
    ("supplier_versions", "SELECT"),
    ("supplier_keys", "SELECT"),
    ("habits", "SELECT"),
    ("orders", "SELECT"),
    ("watches", "SELECT"),
    ("watch_keys", "SELECT"),
    ("jobs", "SELECT, UPDATE, DELETE"),
    ("counters", "SELECT, INSERT, UPDATE"),
    ("past_invoices", "SELECT, INSERT"),
    ("past_accounts", "SELECT, INSERT"),
    ("cases", "SELECT, INSERT"),
    ("dossiers", "SELECT, INSERT"),
    ("audit_pending", "INSERT"),
];

impl Store {
    /// The SQL that leaves a role with a worker's privileges.
    pub async fn worker_grants(&self, role: &str) -> anyhow::Result<String> {
        ensure!(self.engine == Engine::Postgres, "only PostgreSQL has roles: set database.url");
        let tables: Vec<_> = self.read().await?.tables().await?;
        let tables: Vec<_> = tables.iter().map(|table| quoted(table)).collect();
        let role = quoted(role);
        let revoke = format!("REVOKE ALL ON {} FROM {role};\n", tables.join(", "));
        let grants = PRIVILEGES.map(|(table, may)| format!("GRANT {may} ON {table} TO {role};\n"));
        Ok(revoke + &grants.concat())
    }

    /// Runs that SQL, unless the role would keep more by some other right.
    pub async fn grant_to_worker(&self, role: &str) -> anyhow::Result<()> {
        let grants = self.worker_grants(role).await?;
        let mut writer = self.write().await?;
        let granted = sqlx::raw_sql(AssertSqlSafe(grants)).execute(writer.connection()).await;
        granted.map_err(StoreError::from)?;
        let excess = writer.beyond_a_worker(Some(role)).await?.join(", ");
        ensure!(excess.is_empty(), "{role} could still change {excess}: use a role of its own");
        Ok(writer.commit().await?)
    }
}

impl Reader {
    /// The tables that the role, or else our own, can change and a worker must not.
    pub async fn beyond_a_worker(&mut self, role: Option<&str>) -> Result<Vec<String>> {
        if self.store.engine == Engine::Sqlite {
            return Ok(Vec::new());
        }
        // An owner can grant itself whatever was revoked.
        let writable = sqlx::query_scalar(
            "SELECT CAST(relname AS TEXT) FROM pg_class
             JOIN pg_namespace ON pg_namespace.oid = relnamespace
             JOIN pg_roles ON rolname = COALESCE($1, CAST(current_user AS TEXT))
             WHERE nspname = current_schema() AND relkind = 'r'
             AND (pg_has_role(pg_roles.oid, relowner, 'MEMBER') OR has_table_privilege(
                 pg_roles.oid, pg_class.oid, 'INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER'))
             ORDER BY relname",
        );
        let mut tables: Vec<String> = writable.bind(role).fetch_all(self.connection()).await?;
        tables.retain(|table| !PRIVILEGES.iter().any(|(it, may)| it == table && *may != "SELECT"));
        Ok(tables)
    }
}
