//! What one of our payments settles of a debt, or takes of a credit. A payment that comes back
//! takes its allocations with it.

use countersign_domain::{
    id::{CaseId, PayableId, RunId},
    money::Money,
};
use countersign_store::{Reader, Result, sql, sql::Sql};
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::{Payable, fetch};
use crate::ledger::Writer;

pub(super) const KIND: &str = "allocation";
const ALLOCATIONS: &str = "SELECT payment, body, tag FROM allocations WHERE ";
pub(super) const OF_PAYABLES: &str = "SELECT payment, allocations.body, allocations.tag
    FROM allocations JOIN payables ON payables.id = payable_id WHERE 1 = 1";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allocation {
    /// The payment's end-to-end id.
    pub payment: String,
    pub payable_id: PayableId,
    pub case_id: CaseId,
    /// `None` for a payment that a person recorded as made outside, such as a cheque.
    pub run_id: Option<RunId>,
    /// That person.
    pub recorded_by: Option<String>,
    pub is_credit: bool,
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
    pub(crate) fn of(
        payable: &Payable,
        amount: Decimal,
        payment: &str,
        run_id: Option<&RunId>,
        at: Timestamp,
    ) -> Self {
        Self {
            payment: payment.to_owned(),
            payable_id: payable.id.clone(),
            case_id: payable.debt.case_id.clone(),
            run_id: run_id.cloned(),
            recorded_by: None,
            is_credit: payable.is_credit,
            money: Money { amount, ..payable.debt.money.clone() },
            at,
        }
    }

    /// What runs have paid since then.
    pub(crate) async fn released_since(reader: &mut Reader, time: Timestamp) -> Result<Vec<Self>> {
        let mut sql = Sql::new(ALLOCATIONS);
        sql.push("at >= ").bind(time.as_millisecond());
        let mut found: Vec<Self> = fetch(reader, KIND, sql).await?;
        found.retain(|allocation| allocation.run_id.is_some() && !allocation.is_credit);
        Ok(found)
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
