//! Debts, and what has settled them. Many cases can speak of one payable: an invoice, its copy, a
//! reminder. Only what is open on it can be released.

mod allocation;

use std::ops::RangeInclusive;

use countersign_domain::{
    id::{CaseId, CompanyId, PayableId, SupplierId},
    money::Money,
    number::{number_index, same_number},
};
use countersign_store::{Reader, Result, history::indexable, random, sql, sql::Sql};
use jiff::{Timestamp, civil::Date};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use self::allocation::Allocation;
use crate::ledger::Writer;

const KIND: &str = "payable";
const PAYABLES: &str = "SELECT id, body, tag FROM payables WHERE 1 = 1";

/// What a case says that we owe.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Debt {
    pub case_id: CaseId,
    pub supplier_id: SupplierId,
    /// As the invoice writes it.
    pub number: String,
    pub money: Money,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Payable {
    pub id: PayableId,
    pub company: CompanyId,
    /// From the first case to state it, or from the one that paid it.
    pub debt: Debt,
    pub received_at: Timestamp,
    pub due_date: Option<Date>,
}

impl Payable {
    pub(crate) fn of(debt: Debt, received_at: Timestamp, due_date: Option<Date>) -> Self {
        Self {
            id: random::hex::<12>().into(),
            company: CompanyId::main(),
            debt,
            received_at,
            due_date,
        }
    }

    /// The one that this case states, if it is not another case that does.
    pub async fn stated_by(reader: &mut Reader, case_id: &CaseId) -> Result<Option<Self>> {
        let mut sql = Sql::new(PAYABLES);
        sql.push(" AND case_id = ").bind(case_id.as_str());
        Ok(fetch(reader, KIND, sql).await?.pop())
    }

    /// Those with this number, however it is spelt. There are several if the supplier reused it.
    pub async fn numbered(
        reader: &mut Reader,
        supplier_id: &SupplierId,
        number: &str,
    ) -> Result<Vec<Self>> {
        let mut sql = Sql::new(PAYABLES);
        sql.push(" AND supplier_id = ").bind(supplier_id.as_str());
        sql.push(" AND number_index = ").bind(indexable(&number_index(number)));
        sql.push(" ORDER BY received_at, id");
        let mut found: Vec<Self> = fetch(reader, KIND, sql).await?;
        found.retain(|payable| same_number(&payable.debt.number, number));
        Ok(found)
    }

    pub(crate) async fn received_within(
        reader: &mut Reader,
        supplier_id: &SupplierId,
        period: RangeInclusive<Timestamp>,
    ) -> Result<Vec<Self>> {
        let mut sql = Sql::new(PAYABLES);
        sql.push(" AND supplier_id = ").bind(supplier_id.as_str());
        sql.push(" AND received_at BETWEEN ").bind(period.start().as_millisecond());
        sql.push(" AND ").bind(period.end().as_millisecond()).push(" ORDER BY received_at, id");
        fetch(reader, KIND, sql).await
    }

    /// The amount less its allocations.
    pub async fn open(&self, reader: &mut Reader) -> Result<Decimal> {
        let allocations = self.allocations(reader).await?;
        Ok(allocations
            .iter()
            .fold(self.debt.money.amount, |open, it| open.saturating_sub(it.money.amount)))
    }

    pub(crate) async fn save(&self, writer: &mut Writer) -> Result<()> {
        let body = serde_json::to_string(self)?;
        let tag = writer.keys().tag(&[KIND, &self.id, &body]);
        let row = [
            self.id.as_str().into(),
            self.debt.case_id.as_str().into(),
            self.debt.supplier_id.as_str().into(),
            indexable(&number_index(&self.debt.number)).into(),
            self.received_at.as_millisecond().into(),
            body.into(),
            tag.into(),
        ];
        let replace = "ON CONFLICT (id) DO UPDATE SET case_id = excluded.case_id,
            supplier_id = excluded.supplier_id, number_index = excluded.number_index,
            received_at = excluded.received_at, body = excluded.body, tag = excluded.tag";
        sql::insert(writer.connection(), "INSERT INTO payables", vec![row], replace).await.map(drop)
    }

    /// The database refuses this while the payable has an allocation.
    pub(crate) async fn withdraw(&self, writer: &mut Writer) -> Result<()> {
        let mut sql = Sql::new("DELETE FROM payables WHERE id = ");
        sql.bind(self.id.as_str());
        sql.execute(writer.connection()).await.map(drop)
    }
}

/// The bodies of rows of an id, a body and a tag, if the ledger wrote them all.
async fn fetch<T: DeserializeOwned>(reader: &mut Reader, kind: &str, sql: Sql) -> Result<Vec<T>> {
    let rows = sql.fetch(reader.connection()).await?;
    let open = |(id, body, tag): (String, String, String)| {
        reader.authenticate(&[kind, &id, &body], &tag)?;
        Ok(serde_json::from_str(&body)?)
    };
    rows.into_iter().map(open).collect()
}
