//! What one of our payments settles. A payment that comes back takes its allocation with it.

use countersign_domain::{
    id::{CaseId, PayableId, RunId},
    money::Money,
};
use countersign_store::{Reader, Result, sql, sql::Sql};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Payable, fetch};
use crate::ledger::Writer;

const KIND: &str = "allocation";
const ALLOCATIONS: &str = "SELECT payment, body, tag FROM allocations WHERE ";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allocation {
    /// The payment's end-to-end id.
    pub payment: String,
    pub payable_id: PayableId,
    pub case_id: CaseId,
    pub run_id: RunId,
    pub money: Money,
    pub at: Timestamp,
}

impl Payable {
    pub async fn allocations(&self, reader: &mut Reader) -> Result<Vec<Allocation>> {
        let mut sql = Sql::new(ALLOCATIONS);
        sql.push("payable_id = ").bind(self.id.as_str()).push(" ORDER BY at, payment");
        fetch(reader, KIND, sql).await
    }
}

impl Allocation {
    /// Settles the whole of a payable.
    pub(crate) fn of(payable: &Payable, payment: &str, run_id: &RunId, at: Timestamp) -> Self {
        Self {
            payment: payment.to_owned(),
            payable_id: payable.id.clone(),
            case_id: payable.debt.case_id.clone(),
            run_id: run_id.clone(),
            money: payable.debt.money.clone(),
            at,
        }
    }

    pub(crate) async fn since(reader: &mut Reader, time: Timestamp) -> Result<Vec<Self>> {
        let mut sql = Sql::new(ALLOCATIONS);
        sql.push("at >= ").bind(time.as_millisecond());
        fetch(reader, KIND, sql).await
    }

    pub(crate) async fn save(&self, writer: &mut Writer) -> Result<()> {
        let body = serde_json::to_string(self)?;
        let tag = writer.keys().tag(&[KIND, &self.payment, &body]);
        let (payment, payable) = (self.payment.as_str(), self.payable_id.as_str());
        let row = [
            payment.into(),
            payable.into(),
            self.at.as_millisecond().into(),
            body.into(),
            tag.into(),
        ];
        sql::insert(writer.connection(), "INSERT INTO allocations", vec![row], "").await.map(drop)
    }

    pub(crate) async fn undo(writer: &mut Writer, payment: &str) -> Result<()> {
        let mut sql = Sql::new("DELETE FROM allocations WHERE payment = ");
        sql.bind(payment);
        sql.execute(writer.connection()).await.map(drop)
    }
}
