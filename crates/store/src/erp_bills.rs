//! The ERP's bills. No worker can add to these, as one can to the history.

use std::collections::BTreeSet;

use countersign_domain::{
    digest::sha256, id::SupplierId, invoice::PastInvoice, supplier::Supplier,
};

use super::{
    Reader, Result, Writer,
    history::{IMPORTED, INSERT, REPLACE, number_column, payee_column, payees_of, row},
    sql,
    sql::{Sql, Value},
};

pub struct ErpBill {
    /// For a bill that a connected ERP keeps up to date. Any other is filed under its contents, so
    /// importing a longer export again adds only what is new.
    pub key: Option<String>,
    pub bill: PastInvoice,
    /// Whether invoices are to be compared with it. One that has been so stays so.
    pub is_precedent: bool,
}

impl Reader {
    /// Every imported bill of this supplier that may have this number.
    pub async fn imported_bills(
        &mut self,
        supplier: &Supplier,
        number: &str,
    ) -> Result<Vec<PastInvoice>> {
        Ok(self.keyed_bills(supplier, number).await?.into_iter().map(|(_, bill)| bill).collect())
    }

    /// As [`Self::imported_bills`], each after its key.
    pub async fn keyed_bills(
        &mut self,
        supplier: &Supplier,
        number: &str,
    ) -> Result<Vec<(String, PastInvoice)>> {
        let mut sql = Sql::new("SELECT id, body FROM imported_bills WHERE payee IN ");
        sql.list(payees_of(supplier));
        sql.push(" AND number_key = ").bind(number_column(number)).push(" ORDER BY id");
        let parse = |(id, body): (String, String)| Ok((id, serde_json::from_str(&body)?));
        sql.fetch(self.connection()).await?.into_iter().map(parse).collect()
    }

    /// Of the bills and the orders whose keys begin so.
    pub async fn erp_keys(&mut self, prefix: &str) -> Result<Vec<String>> {
        let mut sql = Sql::new("SELECT id FROM (SELECT id FROM imported_bills UNION ALL");
        sql.push(" SELECT id FROM orders) AS keyed WHERE SUBSTR(id, 1, LENGTH(").bind(prefix);
        sql.push(")) = ").bind(prefix);
        self.fetch_ids(sql).await
    }

    async fn is_in_history(&mut self, key: &str) -> Result<bool> {
        let mut sql = Sql::new("SELECT id FROM past_invoices WHERE id = ");
        sql.bind(key);
        Ok(!self.fetch_ids::<String>(sql).await?.is_empty())
    }
}

impl Writer {
    /// Returns how many are new or changed.
    pub async fn save_bills(&mut self, bills: impl IntoIterator<Item = ErpBill>) -> Result<u64> {
        const AT_ONCE: usize = 5000;
        const IF_CHANGED: &str = "ON CONFLICT (id) DO UPDATE SET payee = excluded.payee,
            number_key = excluded.number_key, body = excluded.body
            WHERE imported_bills.body <> excluded.body";
        let on_file = self.known_supplier_ids().await?;
        // PostgreSQL refuses to change one row twice in a statement.
        let (mut bills, mut seen, mut changed) = (bills.into_iter().peekable(), BTreeSet::new(), 0);
        while bills.peek().is_some() {
            let (mut imported, mut history) = (Vec::new(), Vec::new());
            for it in Vec::from_iter(bills.by_ref().take(AT_ONCE)) {
                let (key, row) = it.row(&on_file)?;
                if !seen.insert(key.clone()) {
                    continue;
                }
                let [id, _, payee, number, .., body, _] = row.clone();
                imported.push([id, payee, number, body]);
                if it.is_precedent || self.is_in_history(&key).await? {
                    history.push(row);
                }
            }
            let head = "INSERT INTO imported_bills";
            changed += sql::insert(self.connection(), head, imported, IF_CHANGED).await?;
            sql::insert(self.connection(), INSERT, history, REPLACE).await?;
        }
        Ok(changed)
    }

    /// Drops the bill or the order with this key, and returns whether there was one.
    pub async fn drop_keyed(&mut self, key: &str) -> Result<bool> {
        let mut dropped = 0;
        for head in [
            "DELETE FROM imported_bills WHERE id = ",
            "DELETE FROM past_invoices WHERE id = ",
            "DELETE FROM orders WHERE id = ",
        ] {
            let mut sql = Sql::new(head);
            sql.bind(key);
            dropped += sql.execute(self.connection()).await?;
        }
        Ok(dropped > 0)
    }
}

impl ErpBill {
    fn row(&self, on_file: &BTreeSet<SupplierId>) -> Result<(String, [Value; 8])> {
        // An id from another system is worth less than a name.
        let id = self.bill.supplier_id.as_deref();
        let id = id.filter(|id| on_file.contains(*id) || self.bill.supplier_name.is_none());
        let (payee, body) = (payee_column(id, &self.bill), serde_json::to_string(&self.bill)?);
        let key = self.key.clone().unwrap_or_else(|| sha256(format!("{payee}{body}"))[..32].into());
        Ok((key.clone(), row(key, IMPORTED, payee, &self.bill, body)))
    }
}
