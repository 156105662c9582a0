//! Past invoices: those paid before Countersign, and those received since.

use std::collections::BTreeSet;

use countersign_agents::{
    identity::{name_key, number_key},
    invoice::PastInvoice,
    tools::records::ReadHistory,
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{
    Reader, Result, Writer,
    sql::{self, Sql, Value},
};
use crate::keys::sha256;

const IMPORTED: i64 = 0;
const INSERT: &str = "INSERT INTO past_invoices";

/// How far a case may see into the history.
#[derive(Clone, Copy, Debug)]
pub struct Horizon {
    /// The case's own place in the order of arrival.
    pub arrival: i64,
    /// In a backtest: the invoice's own date, from which on the paid history is hindsight.
    pub paid_before: Option<Date>,
}

impl Horizon {
    pub const EVERYTHING: Self = Self { arrival: i64::MAX, paid_before: None };
}

impl Reader {
    /// As [`ReadHistory`] describes, latest first.
    pub async fn history(
        &mut self,
        asked: &ReadHistory,
        horizon: Horizon,
    ) -> Result<Vec<PastInvoice>> {
        const MOST_ACCOUNTS: usize = 20;
        let limit = ReadHistory::PER_QUESTION as i64;
        let narrowings = [
            Some(("", None)),
            asked
                .number
                .as_deref()
                .map(|number| (" AND number_key = ", Some(number_column(number)))),
            asked.total.map(|total| (" AND total = ", Some(total_column(total)))),
        ];
        let payees =
            [asked.supplier_id.as_deref().map(by_id), asked.supplier_name.as_deref().map(by_name)];

        let mut sql = Sql::new("SELECT body FROM past_invoices WHERE id IN (SELECT ''");
        for payee in payees.iter().flatten() {
            for (clause, value) in narrowings.iter().flatten() {
                sql.push(" UNION ALL SELECT * FROM (SELECT id FROM past_invoices WHERE payee = ");
                sql.bind(payee.as_str()).when(clause, value.as_deref());
                sql.push(" AND arrival < ").bind(horizon.arrival);
                if let Some(day) = horizon.paid_before {
                    sql.push(" AND (arrival > 0 OR issue_date < ").bind(day.to_string()).push(")");
                }
                sql.push(" ORDER BY issue_date DESC, id").limit(limit).push(") AS latest");
            }
        }
        for account in asked.accounts.iter().take(MOST_ACCOUNTS) {
            sql.push(" UNION ALL SELECT * FROM (SELECT invoice_id FROM past_accounts");
            sql.push(" WHERE account_key = ").bind(account.key());
            sql.push(" AND arrival < ").bind(horizon.arrival);
            sql.push(" ORDER BY arrival DESC").limit(limit).push(") AS shown");
        }
        sql.push(") ORDER BY issue_date DESC, arrival DESC, id");
        self.fetch_past(sql).await
    }

    /// Imported invoices, a page at a time: pass the last id to get the next page.
    pub async fn paid_history(&mut self, after: &str) -> Result<Vec<(String, PastInvoice)>> {
        let mut sql = Sql::new("SELECT id, body FROM past_invoices WHERE arrival = ");
        sql.bind(IMPORTED).push(" AND id > ").bind(after).push(" ORDER BY id LIMIT 5000");
        let parse = |(id, body): (String, String)| Ok((id, serde_json::from_str(&body)?));
        sql.fetch(self.connection()).await?.into_iter().map(parse).collect()
    }

    async fn fetch_past(&mut self, sql: Sql) -> Result<Vec<PastInvoice>> {
        let parse = |(body,): (String,)| Ok(serde_json::from_str(&body)?);
        sql.fetch(self.connection()).await?.into_iter().map(parse).collect()
    }
}

impl Writer {
    /// Adds paid invoices, and returns how many were not known already.
    pub async fn add_paid(&mut self, invoices: &[PastInvoice]) -> Result<u64> {
        const AT_ONCE: usize = 5000;
        let on_file = self.supplier_ids().await?;
        let mut added = 0;
        for invoices in invoices.chunks(AT_ONCE) {
            let rows = invoices
                .iter()
                .map(|invoice| paid_row(invoice, &on_file))
                .collect::<Result<_>>()?;
            added += sql::insert(self.connection(), INSERT, rows, "ON CONFLICT DO NOTHING").await?;
        }
        Ok(added)
    }

    /// Gives a received invoice its place in the order of arrival. Of two copies that are
    /// investigated at once, the later is then sure to see the earlier.
    pub(crate) async fn note_arrival(
        &mut self,
        case_id: &str,
        invoice: &PastInvoice,
    ) -> Result<i64> {
        let next = self.next_number("arrivals").await?;
        let payee = payee_column(invoice.supplier_id.as_deref(), invoice);
        let row = row(case_id.to_owned(), next, payee, invoice, serde_json::to_string(invoice)?);
        // A job that is tried again keeps its first place.
        if sql::insert(self.connection(), INSERT, vec![row], "ON CONFLICT DO NOTHING").await? == 0 {
            let first = sqlx::query_scalar("SELECT arrival FROM past_invoices WHERE id = $1");
            return Ok(first.bind(case_id).fetch_one(self.connection()).await?);
        }
        let shown = invoice
            .accounts
            .iter()
            .map(|account| [indexable(&account.key()).into(), next.into(), case_id.into()]);
        let head = "INSERT INTO past_accounts";
        sql::insert(self.connection(), head, shown.collect(), "ON CONFLICT DO NOTHING").await?;
        Ok(next)
    }
}

/// The id comes from the content, so importing a longer export again adds only what is new.
fn paid_row(invoice: &PastInvoice, on_file: &BTreeSet<String>) -> Result<[Value; 7]> {
    // An id from another system is worth less than a name.
    let id = invoice.supplier_id.as_deref();
    let id = id.filter(|id| on_file.contains(*id) || invoice.supplier_name.is_none());
    let (payee, body) = (payee_column(id, invoice), serde_json::to_string(invoice)?);
    Ok(row(sha256(format!("{payee}{body}"))[..32].to_owned(), IMPORTED, payee, invoice, body))
}

fn row(id: String, arrival: i64, payee: String, invoice: &PastInvoice, body: String) -> [Value; 7] {
    [
        id.into(),
        arrival.into(),
        payee.into(),
        invoice.number.as_deref().map(number_column).unwrap_or_default().into(),
        invoice.total.map(total_column).unwrap_or_default().into(),
        invoice.issue_date.map(|date| date.to_string()).unwrap_or_default().into(),
        body.into(),
    ]
}

fn payee_column(supplier_id: Option<&str>, invoice: &PastInvoice) -> String {
    supplier_id.map(by_id).or(invoice.supplier_name.as_deref().map(by_name)).unwrap_or_default()
}

fn by_id(id: &str) -> String {
    indexable(&format!("id:{id}"))
}

fn by_name(name: &str) -> String {
    indexable(&format!("name:{}", name_key(name)))
}

fn number_column(number: &str) -> String {
    indexable(&number_key(number))
}

fn total_column(total: Decimal) -> String {
    total.normalize().to_string()
}

/// PostgreSQL refuses a very long value in an index, and a document chooses these.
fn indexable(text: &str) -> String {
    text.chars().take(200).collect()
}
