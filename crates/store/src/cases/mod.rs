//! The queue: a line for each case, by which it is listed and found.

mod filter;
mod line;
mod row;

use countersign_domain::{
    dossier::Dossier,
    id::{CaseId, MessageId, SupplierId},
    supplier::Supplier,
};

pub use self::{
    filter::{CaseFilter, Order},
    line::{Need, PayableLine, Stage, Summary, WithPayable},
};
use super::{Reader, Result, Writer, sql, sql::Sql};

impl Reader {
    pub async fn summary(&mut self, case_id: &CaseId) -> Result<Option<Summary>> {
        let mut sql = Sql::new(row::SELECT);
        sql.push(" AND id = ").bind(case_id.as_str());
        Ok(sql.fetch(self.connection()).await?.pop())
    }

    pub async fn with_payable(&mut self, dossier: Dossier) -> Result<WithPayable> {
        let payable = self.summary(&dossier.id).await?.and_then(|line| line.payable);
        Ok(WithPayable { dossier, payable })
    }

    pub async fn case_ids_of(&mut self, message_id: &MessageId) -> Result<Vec<CaseId>> {
        let mut sql = Sql::new("SELECT id FROM cases WHERE message_id = ");
        sql.bind(message_id.as_str()).push(" ORDER BY LENGTH(id), id");
        self.fetch_ids(sql).await
    }

    pub async fn message_of(&mut self, case_id: &CaseId) -> Result<Option<MessageId>> {
        let mut sql = Sql::new("SELECT message_id FROM cases WHERE id = ");
        sql.bind(case_id.as_str());
        Ok(self.fetch_ids(sql).await?.pop())
    }

    /// The cases that are open or signed, of one supplier or of all, oldest first.
    pub async fn undecided_cases(&mut self, of: Option<&SupplierId>) -> Result<Vec<CaseId>> {
        let mut sql = Sql::new("SELECT id FROM cases WHERE stage IN ");
        sql.list([Stage::Open.name(), Stage::Signed.name()]);
        sql.when(" AND supplier_id = ", of.map(SupplierId::as_str))
            .push(" ORDER BY received_at, id");
        self.fetch_ids(sql).await
    }

    pub async fn cases(&mut self, filter: &CaseFilter, limit: i64) -> Result<Vec<Summary>> {
        let mut sql = filter.narrowing(row::SELECT);
        sql.push(filter.order.clause())
            .limit(limit)
            .when(" OFFSET ", (filter.skip > 0).then_some(i64::from(filter.skip)));
        sql.fetch(self.connection()).await
    }

    pub async fn count_cases(&mut self, filter: &CaseFilter) -> Result<i64> {
        let sql = filter.narrowing("SELECT COUNT(*) FROM cases WHERE 1 = 1");
        Ok(sql.fetch(self.connection()).await?.pop().map_or(0, |(count,)| count))
    }
}

impl Writer {
    pub(super) async fn list_cases(&mut self, dossiers: &[&Dossier]) -> Result<()> {
        let rows = dossiers.iter().map(|dossier| Summary::of(dossier).row(dossier));
        sql::insert(self.connection(), row::INSERT, rows.collect(), "").await.map(drop)
    }

    /// Lists one supplier's cases under another.
    pub async fn move_cases(&mut self, from: &SupplierId, to: &Supplier) -> Result<()> {
        let mut sql = Sql::new("UPDATE cases SET supplier_id = ");
        sql.bind(to.id.as_str()).push(", supplier_name = ").bind(to.name.as_str());
        sql.push(" WHERE supplier_id = ").bind(from.as_str());
        sql.execute(self.connection()).await.map(drop)
    }

    pub async fn relist_case(&mut self, line: &Summary, dossier: &Dossier) -> Result<()> {
        let [id, values @ ..] = line.row(dossier);
        let mut update = Sql::new(row::UPDATE);
        update.list(values).push(" WHERE id = ").bind(id);
        update.execute(self.connection()).await.map(drop)
    }
}
