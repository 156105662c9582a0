//! Reading the supplier file. Only the ledger writes it.

use std::collections::BTreeSet;

use countersign_domain::{
    id::SupplierId,
    supplier::{Supplier, SupplierKey},
    tools::records::FindSuppliers,
};

use super::{Reader, Result, sql::Sql};

/// The first part of what a record's tag covers. Its id and its body follow.
pub const KIND: &str = "supplier";
const CURRENT: &str = "SELECT supplier_id, body, tag FROM suppliers JOIN supplier_versions
                       ON supplier_id = id AND supplier_versions.version = suppliers.version
                       WHERE 1 = 1";

impl Reader {
    pub async fn supplier(&mut self, id: &SupplierId) -> Result<Option<Supplier>> {
        let mut sql = Sql::new(CURRENT);
        sql.push(" AND id = ").bind(id.as_str());
        Ok(self.fetch_suppliers(sql).await?.pop())
    }

    /// Oldest first.
    pub async fn supplier_versions(&mut self, id: &SupplierId) -> Result<Vec<Supplier>> {
        let mut sql = Sql::new("SELECT supplier_id, body, tag FROM supplier_versions");
        sql.push(" WHERE supplier_id = ").bind(id.as_str()).push(" ORDER BY version");
        self.fetch_suppliers(sql).await
    }

    /// In order of name, from the supplier after the one with this id.
    pub async fn suppliers(
        &mut self,
        search: &str,
        after: Option<&SupplierId>,
        limit: i64,
    ) -> Result<Vec<Supplier>> {
        let mut sql = Sql::new(CURRENT);
        if let Some(after) = after {
            sql.push(" AND (search, id) > (SELECT search, id FROM suppliers WHERE id = ");
            sql.bind(after.as_str()).push(")");
        }
        sql.searching(search).push(" ORDER BY search, id").limit(limit);
        self.fetch_suppliers(sql).await
    }

    pub async fn supplier_ids(&mut self) -> Result<BTreeSet<SupplierId>> {
        Ok(self.fetch_ids(Sql::new("SELECT id FROM suppliers")).await?.into_iter().collect())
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

    /// A worker cannot check a tag, and need not: the ledger reads the record again to pay.
    async fn fetch_suppliers(&mut self, sql: Sql) -> Result<Vec<Supplier>> {
        let rows = sql.fetch(self.connection()).await?;
        let open = |(id, body, tag): (String, String, String)| {
            if self.store.notary.is_some() {
                self.authenticate(&[KIND, &id, &body], &tag)?;
            }
            Ok(serde_json::from_str(&body)?)
        };
        rows.into_iter().map(open).collect()
    }
}
