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
    /// The record that has this id, as its own or as one of its other ids.
    pub async fn supplier(&mut self, id: &SupplierId) -> Result<Option<Supplier>> {
        let mut sql = Sql::new(CURRENT);
        sql.push(" AND id = ").bind(id.as_str());
        if let Some(supplier) = self.fetch_suppliers(sql).await?.pop() {
            return Ok(Some(supplier));
        }
        let filed = self.suppliers_under(&[SupplierKey::other_id(id)]).await?;
        Ok(filed.into_iter().find(|supplier| supplier.is_known_as(id)))
    }

    /// Every id that this supplier's bills may be filed under.
    pub(super) async fn ids_of(&mut self, id: &SupplierId) -> Result<Vec<SupplierId>> {
        let supplier = self.supplier(id).await?;
        Ok(supplier.map_or_else(|| vec![id.clone()], |it| it.ids().cloned().collect()))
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

    /// As [`Self::supplier_ids`], with each record's other ids.
    pub async fn known_supplier_ids(&mut self) -> Result<BTreeSet<SupplierId>> {
        let mut sql = Sql::new(CURRENT);
        sql.push(" AND id IN (SELECT supplier_id FROM supplier_keys WHERE key LIKE 'id:%')");
        let others = self.fetch_suppliers(sql).await?.into_iter().flat_map(|it| it.other_ids);
        Ok(self.supplier_ids().await?.into_iter().chain(others).collect())
    }

    /// As [`FindSuppliers`] describes.
    pub async fn suppliers_under(&mut self, keys: &[SupplierKey]) -> Result<Vec<Supplier>> {
        const KEYS_AT_ONCE: usize = 32;
        let mut found = Vec::new();
        for keys in keys.chunks(KEYS_AT_ONCE) {
            let mut sql = Sql::new("WITH asked (key) AS (VALUES ");
            for (index, key) in keys.iter().enumerate() {
                sql.push(if index == 0 { "(" } else { ", (" }).bind(key.as_str()).push(")");
            }
            sql.push(") ").push(CURRENT).push(
                " AND id IN (SELECT filed.supplier_id FROM asked CROSS JOIN supplier_keys AS filed
                  WHERE filed.key = asked.key AND filed.supplier_id <= (SELECT MAX(supplier_id) FROM
                  (SELECT supplier_id FROM supplier_keys WHERE key = asked.key ORDER BY supplier_id",
            );
            sql.limit(FindSuppliers::PER_KEY as i64).push(") AS earliest))");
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
