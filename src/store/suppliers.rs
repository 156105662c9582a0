//! The supplier file. A record is never overwritten: each change is a new version.

use std::collections::BTreeSet;

use countersign_agents::{
    identity::SupplierKey, supplier::Supplier, tools::records::FindSuppliers,
};

use super::{
    Reader, Result, StoreError, Writer,
    sql::{self, Sql},
};
use crate::clock::day_of;

const KIND: &str = "supplier";
const CURRENT: &str = "SELECT supplier_id, body, tag FROM suppliers JOIN supplier_versions
                       ON supplier_id = id AND supplier_versions.version = suppliers.version
                       WHERE 1 = 1";

impl Reader {
    pub async fn supplier(&mut self, id: &str) -> Result<Option<Supplier>> {
        let mut sql = Sql::new(CURRENT);
        sql.push(" AND id = ").bind(id);
        Ok(self.fetch_suppliers(sql).await?.pop())
    }

    /// Oldest first.
    pub async fn supplier_versions(&mut self, id: &str) -> Result<Vec<Supplier>> {
        let mut sql = Sql::new("SELECT supplier_id, body, tag FROM supplier_versions");
        sql.push(" WHERE supplier_id = ").bind(id).push(" ORDER BY version");
        self.fetch_suppliers(sql).await
    }

    /// In order of name, from the supplier after the one with this id.
    pub async fn suppliers(
        &mut self,
        search: &str,
        after: Option<&str>,
        limit: i64,
    ) -> Result<Vec<Supplier>> {
        let mut sql = Sql::new(CURRENT);
        if let Some(after) = after {
            sql.push(" AND (search, id) > (SELECT search, id FROM suppliers WHERE id = ");
            sql.bind(after).push(")");
        }
        sql.searching(search).push(" ORDER BY search, id").limit(limit);
        self.fetch_suppliers(sql).await
    }

    pub async fn supplier_ids(&mut self) -> Result<BTreeSet<String>> {
        let ids =
            sqlx::query_scalar("SELECT id FROM suppliers").fetch_all(self.connection()).await?;
        Ok(ids.into_iter().collect())
    }

    /// As [`FindSuppliers`] describes.
    pub async fn suppliers_under(&mut self, keys: &[SupplierKey]) -> Result<Vec<Supplier>> {
        const KEYS_AT_ONCE: usize = 32;
        let mut found = Vec::new();
        for keys in keys.chunks(KEYS_AT_ONCE) {
            let mut sql = Sql::new(CURRENT);
            for (index, key) in keys.iter().enumerate() {
                sql.push(if index == 0 { " AND id IN (" } else { " UNION ALL " });
                sql.push("SELECT * FROM (SELECT supplier_id FROM supplier_keys WHERE key = ");
                sql.bind(key.as_str())
                    .push(" ORDER BY supplier_id")
                    .limit(FindSuppliers::PER_KEY as i64)
                    .push(") AS filed");
            }
            sql.push(")");
            found.extend(self.fetch_suppliers(sql).await?);
        }
        found.sort_by(|a, b| a.id.cmp(&b.id));
        found.dedup();
        Ok(found)
    }

    /// A worker cannot check a tag, and need not: the console reads the record again to pay.
    async fn fetch_suppliers(&mut self, sql: Sql) -> Result<Vec<Supplier>> {
        let rows = sql.fetch(self.connection()).await?;
        let open = |(id, body, tag): (String, String, String)| {
            if self.keys().is_ok_and(|keys| !keys.vouches_for(&[KIND, &id, &body], &tag)) {
                return Err(StoreError::Forged(format!("{KIND} {id}")));
            }
            Ok(serde_json::from_str(&body)?)
        };
        rows.into_iter().map(open).collect()
    }
}

impl Writer {
    /// Stores each record as the version after the one that it carries, in effect from today.
    pub(crate) async fn save_suppliers(&mut self, suppliers: &[Supplier]) -> Result<()> {
        const AT_ONCE: usize = 1000;
        for suppliers in suppliers.chunks(AT_ONCE) {
            for supplier in suppliers.iter().filter(|supplier| supplier.version > 0) {
                self.unfile(&supplier.id).await?;
            }
            self.add_versions(suppliers).await?;
        }
        Ok(())
    }

    async fn add_versions(&mut self, suppliers: &[Supplier]) -> Result<()> {
        let (mut versions, mut current, mut keys) = (Vec::new(), Vec::new(), Vec::new());
        for supplier in suppliers {
            let next = Supplier {
                version: supplier.version + 1,
                effective_from: Some(day_of(self.now())),
                ..supplier.clone()
            };
            let (id, version) = (sql::storable(next.id.clone()), i64::from(next.version));
            let body = serde_json::to_string(&next)?;
            let tag = self.keys()?.tag(&[KIND, &id, &body]);
            versions.push([id.as_str().into(), version.into(), body.into(), tag.into()]);
            current.push([id.as_str().into(), version.into(), search_text(&next).into()]);
            let filed_under = SupplierKey::all_of(&next);
            keys.extend(filed_under.iter().map(|key| [key.as_str().into(), id.as_str().into()]));
        }
        let advance = "ON CONFLICT (id) DO UPDATE
                       SET version = excluded.version, search = excluded.search";
        let connection = self.connection();
        sql::insert(connection, "INSERT INTO supplier_versions", versions, "").await?;
        sql::insert(connection, "INSERT INTO suppliers", current, advance).await?;
        sql::insert(connection, "INSERT INTO supplier_keys", keys, "ON CONFLICT DO NOTHING")
            .await?;
        Ok(())
    }

    /// Removes the keys of the version that is about to be replaced.
    async fn unfile(&mut self, id: &str) -> Result<()> {
        let keys =
            self.supplier(id).await?.map(|old| SupplierKey::all_of(&old)).unwrap_or_default();
        if !keys.is_empty() {
            let mut sql = Sql::new("DELETE FROM supplier_keys WHERE supplier_id = ");
            sql.bind(id).push(" AND key IN ").list(keys.iter().map(SupplierKey::as_str));
            sql.execute(self.connection()).await?;
        }
        Ok(())
    }
}

/// Begins with the name, which puts the list in order.
fn search_text(supplier: &Supplier) -> String {
    let words = [&supplier.name, &supplier.id].into_iter().chain(&supplier.domains).cloned();
    let accounts = supplier.accounts.iter().map(ToString::to_string);
    let text: String = words.chain(accounts).collect::<Vec<_>>().join(" ").to_lowercase();
    // PostgreSQL cannot index much more.
    text.chars().take(500).collect()
}
