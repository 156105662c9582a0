//! Writing to the supplier file. A record is never overwritten: each change is a new version.

use countersign_domain::{
    id::SupplierId,
    supplier::{Supplier, SupplierKey},
};
use countersign_store::{Result, clock::day_of, sql, sql::Sql, suppliers::KIND};

use crate::ledger::{Affected, Writer};

impl Writer {
    /// Stores each record as the version after the one that it carries, in effect from today.
    pub(crate) async fn save_suppliers(&mut self, suppliers: &[Supplier]) -> Result<()> {
        const AT_ONCE: usize = 1000;
        for suppliers in suppliers.chunks(AT_ONCE) {
            for supplier in suppliers.iter().filter(|supplier| supplier.version > 0) {
                self.unfile(&supplier.id).await?;
                self.affects(Affected::Undecided(Some(supplier.id.clone())));
            }
            self.add_versions(suppliers).await?;
        }
        Ok(())
    }

    /// Takes a record that was merged into another off the list. Its versions stay.
    pub(super) async fn delist_supplier(&mut self, id: &SupplierId) -> Result<()> {
        self.unfile(id).await?;
        let mut sql = Sql::new("DELETE FROM suppliers WHERE id = ");
        sql.bind(id.as_str());
        sql.execute(self.connection()).await.map(drop)
    }

    async fn add_versions(&mut self, suppliers: &[Supplier]) -> Result<()> {
        let (mut versions, mut current, mut keys) = (Vec::new(), Vec::new(), Vec::new());
        for supplier in suppliers {
            let next = Supplier {
                version: supplier.version + 1,
                effective_from: Some(day_of(self.now())),
                ..supplier.clone()
            };
            let (id, version) = (sql::storable(next.id.to_string()), i64::from(next.version));
            let body = serde_json::to_string(&next)?;
            let tag = self.keys().tag(&[KIND, &id, &body]);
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
    async fn unfile(&mut self, id: &SupplierId) -> Result<()> {
        let keys =
            self.supplier(id).await?.map(|old| SupplierKey::all_of(&old)).unwrap_or_default();
        if !keys.is_empty() {
            let mut sql = Sql::new("DELETE FROM supplier_keys WHERE supplier_id = ");
            sql.bind(id.as_str()).push(" AND key IN ").list(keys.iter().map(SupplierKey::as_str));
            sql.execute(self.connection()).await?;
        }
        Ok(())
    }
}

/// Begins with the name, which puts the list in order.
fn search_text(supplier: &Supplier) -> String {
    let ids = supplier.ids().map(ToString::to_string);
    let words = [supplier.name.clone()].into_iter().chain(ids).chain(supplier.domains.clone());
    let accounts = supplier.accounts.iter().map(ToString::to_string);
    let text: String = words.chain(accounts).collect::<Vec<_>>().join(" ").to_lowercase();
    // PostgreSQL cannot index much more.
    text.chars().take(500).collect()
}
