//! Reading each supplier's habits. Only the ledger writes them.

use countersign_domain::{habits::Habits, id::SupplierId};

use super::{Reader, Result, sql::Sql};

/// The first part of what a row's tag covers. The supplier's id and the body follow.
pub const KIND: &str = "habits";

impl Reader {
    /// A worker cannot check the tag, and need not: the ledger reads them again to admit a case.
    pub async fn habits(&mut self, id: &SupplierId) -> Result<Option<Habits>> {
        let mut sql = Sql::new("SELECT body, tag FROM habits WHERE supplier_id = ");
        sql.bind(id.as_str());
        let mut rows: Vec<(String, String)> = sql.fetch(self.connection()).await?;
        let Some((body, tag)) = rows.pop() else { return Ok(None) };
        if self.store.notary.is_some() {
            self.authenticate(&[KIND, id, &body], &tag)?;
        }
        Ok(Some(serde_json::from_str(&body)?))
    }
}
