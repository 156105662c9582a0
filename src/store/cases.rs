//! Sealed dossiers, and the queue that lists them.

use countersign_agents::{invoice::Kind, signal::Level};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Reader, Result, StoreError, Writer,
    audit::{Event, SYSTEM},
    sql::{Sql, storable},
};
use crate::{clock::from_millis, dossier::Dossier, fleet::Transcript};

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
    pub amount: Option<String>,
    pub reason: String,
    pub signals: Vec<String>,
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
    pub async fn dossier(&mut self, case_id: &str) -> Result<Option<Dossier>> {
        let mut sql = Sql::new("SELECT case_id, dossier FROM dossiers WHERE case_id = ");
        sql.bind(case_id);
        Ok(self.load_dossiers(sql).await?.pop())
    }

    pub async fn dossiers_of(&mut self, message_id: &str) -> Result<Vec<Dossier>> {
        let mut sql = Sql::new(
            "SELECT case_id, dossier FROM dossiers JOIN cases ON id = case_id WHERE message_id = ",
        );
        sql.bind(message_id).push(" ORDER BY LENGTH(id), id");
        self.load_dossiers(sql).await
    }

    async fn load_dossiers(&mut self, sql: Sql) -> Result<Vec<Dossier>> {
        let load = |(case_id, json): (String, String)| match Dossier::load(json) {
            Ok(dossier) if dossier.id == case_id => Ok(dossier),
            Ok(_) => Err(StoreError::Forged(format!("dossier {case_id}"))),
            Err(flaw) => Err(StoreError::Dossier(flaw)),
        };
        sql.fetch(self.connection()).await?.into_iter().map(load).collect()
    }

    pub async fn transcript(&mut self, case_id: &str) -> Result<Option<Transcript>> {
        let mut sql = Sql::new("SELECT transcript FROM dossiers WHERE case_id = ");
        sql.bind(case_id);
        let row: Option<(String,)> = sql.fetch(self.connection()).await?.pop();
        Ok(row.map(|(json,)| serde_json::from_str(&json)).transpose()?)
    }

    pub async fn summary(&mut self, case_id: &str) -> Result<Option<Summary>> {
        let mut sql = Sql::new(SUMMARIES);
        sql.push(" AND id = ").bind(case_id);
        sql.fetch(self.connection()).await?.pop().map(summary).transpose()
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
        sql.push(" ORDER BY received_at DESC, id DESC LIMIT ").bind(limit);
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
        amount: row.8,
        reason: row.9,
        signals: row.10.split_whitespace().map(str::to_owned).collect(),
    })
}

impl Writer {
    pub(crate) async fn file_case(
        &mut self,
        dossier: &Dossier,
        transcript: &Transcript,
    ) -> Result<()> {
        let fields = &dossier.fields;
        let owed = dossier.kind() == Kind::Invoice;
        let stage = if owed || dossier.level > Level::Clear { Stage::Open } else { Stage::Closed };
        let amount = fields.payable().map(|amount| amount.value.to_string());
        let name = dossier.supplier_name().map(str::to_owned).map(storable);
        let number = fields.invoice_number.as_ref().map(|number| storable(number.value.clone()));
        let accounts = fields.accounts.iter().map(|account| account.value.to_string());
        let words = [Some(dossier.id.clone()), name.clone(), number.clone(), amount.clone()];
        let search = words.into_iter().flatten().chain(accounts).collect::<Vec<_>>().join(" ");

        sqlx::query(
            "INSERT INTO cases VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
        )
        .bind(dossier.id.as_str())
        .bind(dossier.message_id.as_str())
        .bind(dossier.received_at.as_millisecond())
        .bind(dossier.level.name())
        .bind(stage.name())
        .bind(dossier.supplier.as_ref().map(|supplier| storable(supplier.id.clone())))
        .bind(name)
        .bind(number)
        .bind(fields.currency.as_ref().map(|currency| storable(currency.value.clone())))
        .bind(amount)
        .bind(storable(dossier.reason.clone()))
        .bind(dossier.raising_signals().join(" "))
        .bind(storable(search.to_lowercase()))
        .execute(self.connection())
        .await?;
        sqlx::query("INSERT INTO dossiers VALUES ($1, $2, $3)")
            .bind(dossier.id.as_str())
            .bind(dossier.json())
            .bind(serde_json::to_string(transcript)?)
            .execute(self.connection())
            .await?;
        let detail = json!({ "level": dossier.level, "digest": dossier.digest() });
        self.audit(Event::new(SYSTEM, "dossier.sealed", &dossier.id, detail));
        Ok(())
    }

    pub(crate) async fn move_case(&mut self, case_id: &str, stage: Stage) -> Result<()> {
        let update = sqlx::query("UPDATE cases SET stage = $1 WHERE id = $2");
        update.bind(stage.name()).bind(case_id).execute(self.connection()).await?;
        Ok(())
    }
}
