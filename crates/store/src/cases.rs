//! The queue: a line for each case, by which it is listed and found.

use countersign_domain::{
    dossier::Dossier,
    id::{CaseId, CompanyId, MessageId, SupplierId},
    invoice::Kind,
    owing::Owing,
    signal::Level,
    supplier::Supplier,
};
use jiff::{Timestamp, civil::Date};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::{Any, any::AnyArguments, query::Query};

use super::{
    Reader, Result, Writer,
    sql::{Sql, storable},
};
use crate::clock::from_millis;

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
#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Summary {
    #[schema(value_type = String)]
    pub id: CaseId,
    #[schema(value_type = String, format = DateTime)]
    pub received_at: Timestamp,
    #[schema(value_type = String, example = "review")]
    pub level: Level,
    pub stage: Stage,
    #[schema(value_type = Option<String>)]
    pub supplier_id: Option<SupplierId>,
    pub supplier_name: Option<String>,
    pub invoice_number: Option<String>,
    pub currency: Option<String>,
    #[schema(value_type = Option<String>, example = "1234.50")]
    pub amount: Option<Decimal>,
    pub reason: String,
    pub signals: Vec<String>,
    /// Which of our companies it is for, if that is known.
    #[schema(value_type = Option<String>)]
    pub company: Option<CompanyId>,
    /// Null for what is no bill, and until the ledger has admitted the case.
    pub payable: Option<PayableLine>,
    /// It closed itself though it was not understood, and nobody has glanced at it.
    pub unseen: bool,
}

/// What a bill makes payable, as the ledger sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct PayableLine {
    /// `owed`, `collected`, `settled` or `credit`.
    #[schema(value_type = String, example = "owed")]
    pub state: Owing,
    /// What is still due, will be collected, or is left of a credit.
    #[schema(value_type = Option<String>, example = "1234.50")]
    pub amount: Option<Decimal>,
    pub currency: Option<String>,
    #[schema(value_type = Option<String>, format = Date)]
    pub due_date: Option<Date>,
    #[schema(value_type = Option<String>)]
    pub company: Option<CompanyId>,
    /// It names one of our orders with this supplier, and the order has room for it.
    pub order_matched: bool,
}

/// A dossier as scripts get it. `payable` changes with the ledger, so no digest covers it.
#[derive(Debug, Serialize)]
pub struct WithPayable {
    #[serde(flatten)]
    pub dossier: Dossier,
    pub payable: Option<PayableLine>,
}

impl Summary {
    /// The line of a case as its agents left it, which stands until the ledger has admitted it.
    pub fn of(dossier: &Dossier) -> Self {
        let fields = &dossier.fields;
        let waits = dossier.kind() == Kind::Invoice || dossier.level > Level::Clear;
        Self {
            id: dossier.id.clone(),
            received_at: dossier.received_at,
            level: dossier.level,
            stage: if waits { Stage::Open } else { Stage::Closed },
            supplier_id: dossier.supplier.as_ref().map(|supplier| supplier.id.clone()),
            supplier_name: dossier.supplier_name().map(str::to_owned),
            invoice_number: fields.invoice_number.as_ref().map(|number| number.value.clone()),
            currency: fields.currency.as_ref().map(|currency| currency.value.clone()),
            amount: fields.payable().map(|amount| amount.value),
            reason: dossier.reason.clone(),
            signals: dossier.raising_signals().into_iter().map(str::to_owned).collect(),
            company: fields.company.as_ref().map(|company| company.value.clone()),
            payable: None,
            unseen: false,
        }
    }

    /// Binds the line as parameters 1 to 16. The dossier gives more words to find it by.
    fn bind(&self, statement: &'static str, dossier: &Dossier) -> Statement {
        let values = [
            self.supplier_id.as_deref().map(str::to_owned),
            self.supplier_name.clone(),
            self.invoice_number.clone(),
            self.currency.clone(),
            self.amount.map(|amount| amount.to_string()),
        ];
        let accounts = dossier.fields.accounts.iter().map(|account| account.value.to_string());
        let words = values.iter().flatten().cloned().chain(accounts).chain(dossier.sender.clone());
        let search =
            words.chain([self.id.to_string()]).collect::<Vec<_>>().join(" ").to_lowercase();
        let (level, stage, signals) =
            (self.level.name(), self.stage.name(), self.signals.join(" "));
        let rest = [&search, level, stage, &self.reason, &signals, &self.id, &dossier.message_id];
        let texts = values.into_iter().chain(rest.map(|text| Some(text.to_owned())));
        texts
            .fold(sqlx::query(statement), |statement, text| statement.bind(text.map(storable)))
            .bind(self.received_at.as_millisecond())
            .bind(self.company.as_deref().map(|id| storable(id.to_owned())))
            .bind(self.payable.as_ref().map(|payable| json!(payable).to_string()))
            .bind(i64::from(self.unseen))
    }
}

type Statement = Query<'static, Any, AnyArguments>;

#[derive(Clone, Debug, Default)]
pub struct CaseFilter {
    /// Words of the supplier's name, the invoice number, the amount, an account or the case's id.
    pub search: String,
    pub level: Option<Level>,
    pub stage: Option<Stage>,
    pub supplier_id: Option<SupplierId>,
    /// Lists those of these companies, and those whose company is not known. Empty for all.
    pub companies: Vec<CompanyId>,
    pub only_unseen: bool,
    /// Lists the cases that come after the one with this id.
    pub after: Option<CaseId>,
}

type Text = Option<String>;
type SummaryRow =
    (String, i64, String, String, Text, Text, Text, Text, Text, String, String, Text, Text, i64);
const SUMMARIES: &str = "SELECT id, received_at, level, stage, supplier_id, supplier_name,
                         invoice_number, currency, amount, reason, signals, company, payable, unseen
                         FROM cases WHERE 1 = 1";

impl Reader {
    pub async fn summary(&mut self, case_id: &CaseId) -> Result<Option<Summary>> {
        let mut sql = Sql::new(SUMMARIES);
        sql.push(" AND id = ").bind(case_id.as_str());
        Ok(sql.fetch(self.connection()).await?.pop().map(summary))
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

    /// Newest first.
    pub async fn cases(&mut self, filter: &CaseFilter, limit: i64) -> Result<Vec<Summary>> {
        let mut sql = Sql::new(SUMMARIES);
        sql.when(" AND level = ", filter.level.map(Level::name))
            .when(" AND stage = ", filter.stage.map(Stage::name))
            .when(" AND supplier_id = ", filter.supplier_id.as_deref())
            .searching(&filter.search);
        if filter.only_unseen {
            sql.push(" AND unseen = 1");
        }
        if !filter.companies.is_empty() {
            sql.push(" AND (company IS NULL OR company IN ");
            sql.list(filter.companies.iter().map(CompanyId::as_str)).push(")");
        }
        if let Some(after) = filter.after.as_deref() {
            sql.push(" AND (received_at, id) < (SELECT received_at, id FROM cases WHERE id = ");
            sql.bind(after).push(")");
        }
        sql.push(" ORDER BY received_at DESC, id DESC").limit(limit);
        Ok(sql.fetch(self.connection()).await?.into_iter().map(summary).collect())
    }
}

/// A worker can insert any row. One that makes no sense is listed as held, and stops no list.
fn summary(row: SummaryRow) -> Summary {
    Summary {
        id: row.0.into(),
        received_at: from_millis(row.1),
        level: serde_json::from_value(row.2.into()).unwrap_or(Level::Review),
        stage: serde_json::from_value(row.3.into()).unwrap_or(Stage::Open),
        supplier_id: row.4.map(Into::into),
        supplier_name: row.5,
        invoice_number: row.6,
        currency: row.7,
        amount: row.8.and_then(|amount| amount.parse().ok()),
        reason: row.9,
        signals: row.10.split_whitespace().map(str::to_owned).collect(),
        company: row.11.map(Into::into),
        payable: row.12.and_then(|json| serde_json::from_str(&json).ok()),
        unseen: row.13 == 1,
    }
}

impl Writer {
    pub(super) async fn list_case(&mut self, dossier: &Dossier) -> Result<()> {
        let insert =
            "INSERT INTO cases (supplier_id, supplier_name, invoice_number, currency, amount,
                search, level, stage, reason, signals, id, message_id, received_at, company, payable, unseen)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)";
        Summary::of(dossier).bind(insert, dossier).execute(self.connection()).await?;
        Ok(())
    }

    /// Lists one supplier's cases under another.
    pub async fn move_cases(&mut self, from: &SupplierId, to: &Supplier) -> Result<()> {
        let mut sql = Sql::new("UPDATE cases SET supplier_id = ");
        sql.bind(to.id.as_str()).push(", supplier_name = ").bind(to.name.as_str());
        sql.push(" WHERE supplier_id = ").bind(from.as_str());
        sql.execute(self.connection()).await.map(drop)
    }

    pub async fn relist_case(&mut self, line: &Summary, dossier: &Dossier) -> Result<()> {
        let update = "UPDATE cases SET supplier_id = $1, supplier_name = $2, invoice_number = $3,
                currency = $4, amount = $5, search = $6, level = $7, stage = $8, reason = $9,
                signals = $10, message_id = $12, received_at = $13, company = $14, payable = $15,
                unseen = $16
            WHERE id = $11";
        line.bind(update, dossier).execute(self.connection()).await?;
        Ok(())
    }
}
