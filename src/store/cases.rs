//! The queue: a line for each case, by which it is listed and found.

use std::ops::RangeInclusive;

use countersign_agents::{invoice::Kind, signal::Level};
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use sqlx::{Any, any::AnyArguments, query::Query};

use super::{
    Reader, Result, Writer,
    sql::{Sql, storable},
};
use crate::{clock::from_millis, dossier::Dossier};

/// Where a case stands with the people who handle it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Open,
    Signed,
    Released,
    /// A person decided that it must not be paid.
    Rejected,
    /// There is nothing to pay.
    Closed,
}

impl Stage {
    pub const ALL: [Self; 5] =
        [Self::Open, Self::Signed, Self::Released, Self::Rejected, Self::Closed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Signed => "signed",
            Self::Released => "released",
            Self::Rejected => "rejected",
            Self::Closed => "closed",
        }
    }
}

/// A case's line in the queue.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Summary {
    pub id: String,
    #[schema(value_type = String, format = DateTime)]
    pub received_at: Timestamp,
    #[schema(value_type = String, example = "review")]
    pub level: Level,
    pub stage: Stage,
    pub supplier_id: Option<String>,
    pub supplier_name: Option<String>,
    pub invoice_number: Option<String>,
    pub currency: Option<String>,
    #[schema(value_type = Option<String>, example = "1234.50")]
    pub amount: Option<Decimal>,
    pub reason: String,
    pub signals: Vec<String>,
}

/// The part of a case's line that a correction can change.
pub(crate) struct Listed {
    pub(crate) supplier_id: Option<String>,
    pub(crate) supplier_name: Option<String>,
    pub(crate) invoice_number: Option<String>,
    pub(crate) currency: Option<String>,
    pub(crate) amount: Option<Decimal>,
    /// What else it can be found by.
    pub(crate) keywords: Vec<String>,
}

type Statement = Query<'static, Any, AnyArguments>;

impl Listed {
    pub(crate) fn of(dossier: &Dossier) -> Self {
        let fields = &dossier.fields;
        let accounts = fields.accounts.iter().map(|account| account.value.to_string());
        Self {
            supplier_id: dossier.supplier.as_ref().map(|supplier| supplier.id.clone()),
            supplier_name: dossier.supplier_name().map(str::to_owned),
            invoice_number: fields.invoice_number.as_ref().map(|number| number.value.clone()),
            currency: fields.currency.as_ref().map(|currency| currency.value.clone()),
            amount: fields.payable().map(|amount| amount.value),
            keywords: accounts.chain(dossier.sender.clone()).chain([dossier.id.clone()]).collect(),
        }
    }

    /// Binds these columns, the search text and the case's id, as parameters 1 to 7.
    fn bind(&self, statement: Statement, case_id: &str) -> Statement {
        let amount = self.amount.map(|amount| amount.to_string());
        let columns =
            [&self.supplier_id, &self.supplier_name, &self.invoice_number, &self.currency, &amount];
        let words = columns.into_iter().flatten().chain(&self.keywords);
        let search = words.map(|word| word.to_lowercase()).collect::<Vec<_>>().join(" ");
        let values = columns.into_iter().cloned().chain([Some(search), Some(case_id.to_owned())]);
        values.fold(statement, |statement, value| statement.bind(value.map(storable)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct CaseFilter {
    /// Words of the supplier's name, the invoice number, the amount, an account or the case's id.
    pub search: String,
    pub level: Option<Level>,
    pub stage: Option<Stage>,
    pub supplier_id: Option<String>,
    /// Lists the cases that come after the one with this id.
    pub after: Option<String>,
}

type Text = Option<String>;
type SummaryRow = (String, i64, String, String, Text, Text, Text, Text, Text, String, String);
const SUMMARIES: &str = "SELECT id, received_at, level, stage, supplier_id, supplier_name,
                         invoice_number, currency, amount, reason, signals FROM cases WHERE 1 = 1";

impl Reader {
    pub async fn summary(&mut self, case_id: &str) -> Result<Option<Summary>> {
        let mut sql = Sql::new(SUMMARIES);
        sql.push(" AND id = ").bind(case_id);
        sql.fetch(self.connection()).await?.pop().map(summary).transpose()
    }

    /// The id and amount of a supplier's cases in that period that nobody has turned down.
    pub(crate) async fn live_amounts(
        &mut self,
        supplier_id: &str,
        currency: &str,
        received: RangeInclusive<Timestamp>,
    ) -> Result<Vec<(String, Decimal)>> {
        let mut sql = Sql::new("SELECT id, amount FROM cases WHERE amount IS NOT NULL");
        sql.push(" AND supplier_id = ").bind(supplier_id).push(" AND currency = ").bind(currency);
        sql.push(" AND received_at BETWEEN ").bind(received.start().as_millisecond());
        sql.push(" AND ").bind(received.end().as_millisecond());
        sql.push(" AND stage NOT IN ").list([Stage::Rejected.name(), Stage::Closed.name()]);
        let rows: Vec<(String, String)> = sql.fetch(self.connection()).await?;
        Ok(rows.into_iter().filter_map(|(id, amount)| Some((id, amount.parse().ok()?))).collect())
    }

    /// Newest first.
    pub async fn cases(&mut self, filter: &CaseFilter, limit: i64) -> Result<Vec<Summary>> {
        let mut sql = Sql::new(SUMMARIES);
        sql.when(" AND level = ", filter.level.map(Level::name))
            .when(" AND stage = ", filter.stage.map(Stage::name))
            .when(" AND supplier_id = ", filter.supplier_id.as_deref())
            .searching(&filter.search);
        if let Some(after) = filter.after.as_deref() {
            sql.push(" AND (received_at, id) < (SELECT received_at, id FROM cases WHERE id = ");
            sql.bind(after).push(")");
        }
        sql.push(" ORDER BY received_at DESC, id DESC").limit(limit);
        sql.fetch(self.connection()).await?.into_iter().map(summary).collect()
    }
}

fn summary(row: SummaryRow) -> Result<Summary> {
    Ok(Summary {
        id: row.0,
        received_at: from_millis(row.1),
        level: serde_json::from_value(row.2.into())?,
        stage: serde_json::from_value(row.3.into())?,
        supplier_id: row.4,
        supplier_name: row.5,
        invoice_number: row.6,
        currency: row.7,
        amount: row.8.and_then(|amount| amount.parse().ok()),
        reason: row.9,
        signals: row.10.split_whitespace().map(str::to_owned).collect(),
    })
}

impl Writer {
    pub(super) async fn list_case(&mut self, dossier: &Dossier) -> Result<()> {
        let owed = dossier.kind() == Kind::Invoice;
        let stage = if owed || dossier.level > Level::Clear { Stage::Open } else { Stage::Closed };
        let insert = sqlx::query(
            "INSERT INTO cases (supplier_id, supplier_name, invoice_number, currency, amount, search,
                                id, message_id, received_at, level, stage, reason, signals)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
        );
        Listed::of(dossier)
            .bind(insert, &dossier.id)
            .bind(dossier.message_id.as_str())
            .bind(dossier.received_at.as_millisecond())
            .bind(dossier.level.name())
            .bind(stage.name())
            .bind(storable(dossier.reason.clone()))
            .bind(dossier.raising_signals().join(" "))
            .execute(self.connection())
            .await?;
        Ok(())
    }

    pub(crate) async fn relist_case(&mut self, case_id: &str, listed: &Listed) -> Result<()> {
        let update = sqlx::query(
            "UPDATE cases SET supplier_id = $1, supplier_name = $2, invoice_number = $3,
                              currency = $4, amount = $5, search = $6 WHERE id = $7",
        );
        listed.bind(update, case_id).execute(self.connection()).await?;
        Ok(())
    }

    pub(crate) async fn reopen_signed_cases(&mut self) -> Result<()> {
        let update = sqlx::query("UPDATE cases SET stage = $1 WHERE stage = $2");
        update
            .bind(Stage::Open.name())
            .bind(Stage::Signed.name())
            .execute(self.connection())
            .await?;
        Ok(())
    }

    pub(crate) async fn move_case(&mut self, case_id: &str, stage: Stage) -> Result<()> {
        let update = sqlx::query("UPDATE cases SET stage = $1 WHERE id = $2");
        update.bind(stage.name()).bind(case_id).execute(self.connection()).await?;
        Ok(())
    }
}
