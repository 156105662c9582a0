//! Debts and credits, and what has settled them. Many cases can speak of one payable: an invoice, its copy, a
//! reminder. Only what is open on it can be released.

mod allocation;
mod outlay;

use std::{collections::BTreeMap, ops::RangeInclusive};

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
pub(crate) use self::outlay::Outlay;
use crate::ledger::Writer;

const KIND: &str = "payable";
const DEBT: &str = "debt";
const CREDIT: &str = "credit";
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
    /// It is the supplier that owes it to us.
    pub is_credit: bool,
}

impl Payable {
    pub(crate) fn of(debt: Debt, received_at: Timestamp, due_date: Option<Date>) -> Self {
        Self {
            id: random::hex::<12>().into(),
            company: CompanyId::main(),
            debt,
            received_at,
            due_date,
            is_credit: false,
        }
    }

    /// The one that this case states, if it is not another case that does.
    pub async fn stated_by(reader: &mut Reader, case_id: &CaseId) -> Result<Option<Self>> {
        let mut sql = Sql::new(PAYABLES);
        sql.push(" AND case_id = ").bind(case_id.as_str());
        Ok(fetch(reader, KIND, sql).await?.pop())
    }

    /// The debts with this number, however it is spelt. There are several if the supplier reused it.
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
        found.retain(|payable| !payable.is_credit && same_number(&payable.debt.number, number));
        Ok(found)
    }

    /// Its debts and its credits.
    pub(crate) async fn of_supplier(reader: &mut Reader, id: &SupplierId) -> Result<Vec<Self>> {
        let mut sql = Sql::new(PAYABLES);
        sql.push(" AND supplier_id = ").bind(id.as_str()).push(" ORDER BY received_at, id");
        fetch(reader, KIND, sql).await
    }

    pub(crate) async fn received_within(
        reader: &mut Reader,
        supplier_id: &SupplierId,
        period: RangeInclusive<Timestamp>,
    ) -> Result<Vec<Self>> {
        let mut sql = Sql::new(PAYABLES);
        sql.push(" AND side = ").bind(DEBT).push(" AND supplier_id = ").bind(supplier_id.as_str());
        sql.push(" AND received_at BETWEEN ").bind(period.start().as_millisecond());
        sql.push(" AND ").bind(period.end().as_millisecond()).push(" ORDER BY received_at, id");
        fetch(reader, KIND, sql).await
    }

    /// The credits of one supplier or of all, oldest first, each with what is left of it.
    pub(crate) async fn credits(
        reader: &mut Reader,
        of: Option<&SupplierId>,
    ) -> Result<Vec<(Self, Decimal)>> {
        let narrowed = |head| {
            let mut sql = Sql::new(head);
            sql.push(" AND side = ").bind(CREDIT);
            sql.when(" AND supplier_id = ", of.map(SupplierId::as_str));
            sql
        };
        let mut sql = narrowed(PAYABLES);
        sql.push(" ORDER BY received_at, id");
        let mut credits: Vec<Self> = fetch(reader, KIND, sql).await?;
        credits.retain(|credit| credit.is_credit);
        if credits.is_empty() {
            return Ok(Vec::new());
        }
        let taken: Vec<Allocation> =
            fetch(reader, allocation::KIND, narrowed(allocation::OF_PAYABLES)).await?;
        let with_rest = |credit: Self| {
            let left = credit.less(taken.iter().filter(|it| it.payable_id == credit.id));
            (credit, left)
        };
        Ok(credits.into_iter().map(with_rest).collect())
    }

    /// The debts and credits that had come before that time, each with what was then open of it.
    pub(crate) async fn open_at(
        reader: &mut Reader,
        time: Timestamp,
    ) -> Result<Vec<(Self, Decimal)>> {
        let before = |head, clause| {
            let mut sql = Sql::new(head);
            sql.push(clause).bind(time.as_millisecond());
            sql
        };
        let mut settled = BTreeMap::<_, Vec<Allocation>>::new();
        for it in fetch::<Allocation>(
            reader,
            allocation::KIND,
            before(allocation::OF_PAYABLES, " AND at < "),
        )
        .await?
        {
            settled.entry(it.payable_id.clone()).or_default().push(it);
        }
        let known: Vec<Self> = fetch(reader, KIND, before(PAYABLES, " AND received_at < ")).await?;
        let with_rest = |payable: Self| {
            let open = payable.less(settled.get(&payable.id).into_iter().flatten());
            (open > Decimal::ZERO).then_some((payable, open))
        };
        Ok(known.into_iter().filter_map(with_rest).collect())
    }

    /// The amount less its allocations.
    pub async fn open(&self, reader: &mut Reader) -> Result<Decimal> {
        Ok(self.less(&self.allocations(reader).await?))
    }

    fn less<'a>(&self, allocations: impl IntoIterator<Item = &'a Allocation>) -> Decimal {
        let amounts = allocations.into_iter().map(|allocation| allocation.money.amount);
        amounts.fold(self.debt.money.amount, Decimal::saturating_sub)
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
            (if self.is_credit { CREDIT } else { DEBT }).into(),
            body.into(),
            tag.into(),
        ];
        let replace = "ON CONFLICT (id) DO UPDATE SET case_id = excluded.case_id,
            supplier_id = excluded.supplier_id, number_index = excluded.number_index,
            received_at = excluded.received_at, side = excluded.side,
            body = excluded.body, tag = excluded.tag";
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
