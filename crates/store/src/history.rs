//! Past invoices: those paid before Countersign, and those received since.

use std::collections::BTreeSet;

use countersign_domain::{
    id::{CaseId, SupplierId},
    invoice::PastInvoice,
    name::name_key,
    number::number_index,
    order::order_index,
    supplier::{Supplier, names_of},
    tools::records::ReadHistory,
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{
    Reader, Result, Writer, sql,
    sql::{Sql, Value},
};

/// Of those that one question names.
pub(super) const MOST_ACCOUNTS: usize = 20;
/// Numbers that differ only in where their zeros are share an index.
pub(super) const NUMBERS_PER_INDEX: usize = 4;
pub(super) const IMPORTED: i64 = 0;
pub(super) const INSERT: &str = "INSERT INTO past_invoices";
pub(super) const KEEP_FIRST: &str = "ON CONFLICT DO NOTHING";
pub(super) const REPLACE: &str = "ON CONFLICT (id) DO UPDATE SET arrival = excluded.arrival,
    payee = excluded.payee, number_key = excluded.number_key, total = excluded.total,
    issue_date = excluded.issue_date, body = excluded.body, order_key = excluded.order_key";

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
    pub const IMPORTED: Self = Self { arrival: IMPORTED + 1, paid_before: None };
}

/// The rows of some cases in the history, without their places in the order of arrival.
pub struct Noted(Vec<[Value; 7]>);

impl Noted {
    /// In every column, since a worker can add a row that is indexed as another invoice.
    pub fn has(&self, case_id: &CaseId, invoice: &PastInvoice) -> Result<bool> {
        let [id, _, wanted @ ..] = received_row(case_id, IMPORTED, invoice)?;
        Ok(self.0.iter().any(|[its_id, values @ ..]| *its_id == id && *values == wanted))
    }
}

impl Reader {
    /// As [`ReadHistory`] describes, latest first.
    pub async fn history(
        &mut self,
        asked: &ReadHistory,
        horizon: Horizon,
    ) -> Result<Vec<PastInvoice>> {
        let on_file = match &asked.supplier_id {
            Some(id) => self.supplier(id).await?,
            None => None,
        };
        self.history_of(on_file.as_ref(), asked, horizon).await
    }

    /// For a caller that has the record of the supplier that is asked about.
    pub async fn history_of(
        &mut self,
        on_file: Option<&Supplier>,
        asked: &ReadHistory,
        horizon: Horizon,
    ) -> Result<Vec<PastInvoice>> {
        let joined = on_file.into_iter().filter(|it| !it.other_ids.is_empty()).flat_map(payees_of);
        let payees: BTreeSet<_> = payees_asked(asked).chain(joined).collect();

        let rows = history_query(asked, &payees, horizon).fetch(self.connection()).await?;
        let read = |(payee, body): (String, String)| {
            let mut bill: PastInvoice = serde_json::from_str(&body)?;
            let is_theirs = |id: &SupplierId| on_file.iter().any(|it| it.is_known_as(id));
            // One that was found by name may carry another system's id.
            if payees.contains(&payee) || bill.supplier_id.iter().any(is_theirs) {
                bill.supplier_id.clone_from(&asked.supplier_id);
            }
            Ok(bill)
        };
        rows.into_iter().map(read).collect()
    }

    /// Every bill of this supplier: those imported, and then those received. A worker can write the
    /// latter, so they only say which cases to look at.
    pub async fn all_bills(&mut self, supplier: &Supplier) -> Result<Vec<PastInvoice>> {
        let payees = payees_of(supplier);
        let mut sql = Sql::new("SELECT body FROM imported_bills WHERE payee IN ");
        sql.list(payees.clone()).push(" ORDER BY id");
        let mut bills = self.fetch_past(sql).await?;

        let mut sql = Sql::new("SELECT body FROM past_invoices WHERE payee IN ");
        sql.list(payees).push(" AND arrival > ").bind(IMPORTED).push(" ORDER BY arrival");
        let received = self.fetch_past(sql).await?.into_iter().filter(|bill| bill.case.is_some());
        bills.extend(received.map(|bill| PastInvoice { unpaid: false, ..bill }));
        Ok(bills)
    }

    /// This supplier's cases that may have this number.
    pub async fn cases_numbered(
        &mut self,
        supplier_id: &SupplierId,
        number: &str,
    ) -> Result<Vec<CaseId>> {
        let ids = self.ids_of(supplier_id).await?;
        let mut sql = Sql::new("SELECT id FROM past_invoices WHERE payee IN ");
        sql.list(ids.iter().map(|id| by_id(id)))
            .push(" AND number_key = ")
            .bind(number_column(number));
        sql.push(" AND arrival > ").bind(IMPORTED).push(" ORDER BY arrival");
        self.fetch_ids(sql).await
    }

    /// The case's place in the order of arrival.
    pub async fn arrival_of(&mut self, case_id: &CaseId) -> Result<Option<i64>> {
        let mut sql = Sql::new("SELECT arrival FROM past_invoices WHERE id = ");
        sql.bind(case_id.as_str()).push(" AND arrival > ").bind(IMPORTED);
        Ok(sql.fetch(self.connection()).await?.pop().map(|(arrival,)| arrival))
    }

    pub async fn noted(&mut self, case_ids: &[&CaseId]) -> Result<Noted> {
        let mut noted = Vec::new();
        for case_ids in case_ids.chunks(sql::ROWS_AT_ONCE) {
            let mut sql = Sql::new(
                "SELECT id, payee, number_key, total, issue_date, body, order_key FROM past_invoices",
            );
            sql.push(" WHERE id IN ").list(case_ids.iter().map(|id| id.as_str()));
            sql.push(" AND arrival > ").bind(IMPORTED);
            let rows: Vec<(String, _, _, _, _, _, _)> = sql.fetch(self.connection()).await?;
            noted.extend(rows.into_iter().map(|row| <[String; 7]>::from(row).map(Value::Text)));
        }
        Ok(Noted(noted))
    }

    /// Imported invoices, a page at a time: pass the last id to get the next page.
    pub async fn paid_history(&mut self, after: &str) -> Result<Vec<(String, PastInvoice)>> {
        let mut sql = Sql::new("SELECT id, body FROM past_invoices WHERE arrival = ");
        sql.bind(IMPORTED).push(" AND id > ").bind(after).push(" ORDER BY id LIMIT 5000");
        let parse = |(id, body): (String, String)| Ok((id, serde_json::from_str(&body)?));
        sql.fetch(self.connection()).await?.into_iter().map(parse).collect()
    }

    pub(super) async fn fetch_past(&mut self, sql: Sql) -> Result<Vec<PastInvoice>> {
        let parse = |(body,): (String,)| Ok(serde_json::from_str(&body)?);
        sql.fetch(self.connection()).await?.into_iter().map(parse).collect()
    }
}

impl Writer {
    /// Gives received invoices their places in the order of arrival. Of two copies that are
    /// investigated at once, the later is then sure to see the earlier.
    pub async fn note_arrivals(&mut self, invoices: &[&(CaseId, PastInvoice)]) -> Result<Vec<i64>> {
        let first = self.next_arrivals(invoices.len() as i64).await?;
        let mut rows = Vec::new();
        for ((case_id, invoice), next) in invoices.iter().zip(first..) {
            rows.push(received_row(case_id, next, invoice)?);
        }
        let noted = sql::insert(self.connection(), INSERT, rows, KEEP_FIRST).await?;

        let (mut places, mut shown) = (Vec::new(), Vec::new());
        for ((case_id, invoice), next) in invoices.iter().zip(first..) {
            // A job that is tried again keeps its first place.
            let is_new = noted == invoices.len() as u64;
            let place = if is_new { next } else { self.place_of(case_id).await? };
            shown.extend(invoice.accounts.iter().filter(|_| place == next).map(|account| {
                [indexable(&account.key()).into(), next.into(), case_id.as_str().into()]
            }));
            places.push(place);
        }
        sql::insert(self.connection(), "INSERT INTO past_accounts", shown, KEEP_FIRST).await?;
        Ok(places)
    }

    async fn place_of(&mut self, case_id: &CaseId) -> Result<i64> {
        let place = sqlx::query_scalar("SELECT arrival FROM past_invoices WHERE id = $1");
        Ok(place.bind(case_id.as_str()).fetch_one(self.connection()).await?)
    }

    /// Has later cases compared with these values, in place of those that were first read.
    pub async fn restate_arrival(&mut self, case_id: &CaseId, invoice: &PastInvoice) -> Result<()> {
        let [id, _, values @ ..] = received_row(case_id, IMPORTED, invoice)?;
        let mut update = Sql::new(
            "UPDATE past_invoices SET (payee, number_key, total, issue_date, body, order_key) = ",
        );
        update.list(values).push(" WHERE id = ").bind(id).push(" AND arrival > ").bind(IMPORTED);
        if update.execute(self.connection()).await? == 1 {
            return Ok(());
        }
        let row = received_row(case_id, self.next_arrivals(1).await?, invoice)?;
        sql::insert(self.connection(), INSERT, vec![row], REPLACE).await.map(drop)
    }

    /// The first of so many places, from the one counter that workers share. If one has put it out
    /// of range, it goes on from the latest arrival.
    async fn next_arrivals(&mut self, count: i64) -> Result<i64> {
        let query = sqlx::query_scalar::<_, i64>(
            "INSERT INTO counters (name, value) VALUES ('arrivals', $1)
             ON CONFLICT (name) DO UPDATE SET value = $1 + CASE
                 WHEN counters.value BETWEEN 0 AND $2 THEN counters.value
                 ELSE (SELECT COALESCE(MAX(arrival), 0) FROM past_invoices
                     WHERE arrival BETWEEN 0 AND $2)
             END RETURNING value",
        );
        let last = query.bind(count).bind(i64::MAX / 2).fetch_one(self.connection()).await?;
        Ok(last - count + 1)
    }
}

/// Each part follows an index, so that it takes no longer for a supplier with many bills.
fn history_query(asked: &ReadHistory, payees: &BTreeSet<String>, horizon: Horizon) -> Sql {
    let limit = ReadHistory::PER_QUESTION as i64;
    let narrowings = [
        Some(("", None, limit)),
        asked.number.as_deref().map(|number| {
            (" AND number_key = ", Some(number_column(number)), limit * NUMBERS_PER_INDEX as i64)
        }),
        asked.total.map(|total| (" AND total = ", Some(total_column(total)), limit)),
    ];
    let mut sql = Sql::new("SELECT payee, body FROM past_invoices WHERE id IN (SELECT ''");
    for payee in payees {
        for (clause, value, limit) in narrowings.iter().flatten() {
            sql.push(" UNION ALL SELECT * FROM (SELECT id FROM past_invoices WHERE payee = ");
            sql.bind(payee.as_str()).when(clause, value.as_deref());
            match horizon.arrival.saturating_sub(1) {
                // Written out, or the planner cannot use the index of imported bills.
                IMPORTED => sql.push(" AND arrival = 0"),
                _ => sql.push(" AND arrival < ").bind(horizon.arrival),
            };
            if let Some(day) = horizon.paid_before {
                sql.push(" AND (arrival > 0 OR issue_date < ").bind(day.to_string()).push(")");
            }
            sql.push(" ORDER BY issue_date DESC, id").limit(*limit).push(") AS latest");
        }
    }
    for payee in payees.iter().filter(|_| !asked.named.is_empty()) {
        let named = asked.named.iter().take(ReadHistory::MOST_NAMED);
        sql.push(" UNION ALL SELECT * FROM (SELECT id FROM past_invoices WHERE payee = ");
        sql.bind(payee.as_str()).push(" AND number_key IN ");
        sql.list(named.map(|number| number_column(number)));
        sql.push(" AND arrival < ").bind(horizon.arrival);
        sql.push(" ORDER BY number_key, issue_date DESC, id");
        sql.limit((ReadHistory::MOST_NAMED * NUMBERS_PER_INDEX) as i64).push(") AS named");
    }
    if let Some((number, total)) = asked.number.as_deref().zip(asked.total) {
        sql.push(" UNION ALL SELECT * FROM (SELECT id FROM past_invoices WHERE arrival = 0");
        sql.push(" AND total = ").bind(total_column(total));
        sql.push(" AND number_key = ").bind(number_column(number));
        sql.when(" AND issue_date < ", horizon.paid_before.map(|day| day.to_string()));
        sql.push(" ORDER BY issue_date DESC, id").limit(limit).push(") AS booked");
    }
    for account in asked.accounts.iter().take(MOST_ACCOUNTS) {
        sql.push(" UNION ALL SELECT * FROM (SELECT invoice_id FROM past_accounts");
        sql.push(" WHERE account_key = ").bind(account.key());
        sql.push(" AND arrival < ").bind(horizon.arrival);
        sql.push(" ORDER BY arrival DESC").limit(limit).push(") AS shown");
    }
    sql.push(") ORDER BY issue_date DESC, arrival DESC, id");
    sql
}

fn received_row(case_id: &CaseId, arrival: i64, invoice: &PastInvoice) -> Result<[Value; 8]> {
    let payee = payee_column(invoice.supplier_id.as_deref(), invoice);
    Ok(row(case_id.to_string(), arrival, payee, invoice, serde_json::to_string(invoice)?))
}

pub(super) fn row(
    id: String,
    arrival: i64,
    payee: String,
    invoice: &PastInvoice,
    body: String,
) -> [Value; 8] {
    [
        id.into(),
        arrival.into(),
        payee.into(),
        invoice.number.as_deref().map(number_column).unwrap_or_default().into(),
        invoice.total.map(total_column).unwrap_or_default().into(),
        invoice.issue_date.map(|date| date.to_string()).unwrap_or_default().into(),
        body.into(),
        invoice.order_number.as_deref().map(order_column).unwrap_or_default().into(),
    ]
}

pub(super) fn payee_column(supplier_id: Option<&str>, invoice: &PastInvoice) -> String {
    supplier_id.map(by_id).or(invoice.supplier_name.as_deref().map(by_name)).unwrap_or_default()
}

pub(super) fn payees_asked(asked: &ReadHistory) -> impl Iterator<Item = String> {
    asked
        .supplier_id
        .as_deref()
        .map(by_id)
        .into_iter()
        .chain(asked.supplier_name.as_deref().map(by_name))
}

/// All that a supplier's bills may be filed under.
pub(super) fn payees_of(supplier: &Supplier) -> Vec<String> {
    let names = names_of(supplier).map(|name| by_name(name));
    names.chain(supplier.ids().map(|id| by_id(id))).collect()
}

pub(super) fn by_id(id: &str) -> String {
    indexable(&format!("id:{id}"))
}

fn by_name(name: &str) -> String {
    indexable(&format!("name:{}", name_key(name)))
}

pub(super) fn number_column(number: &str) -> String {
    indexable(&number_index(number))
}

pub(super) fn order_column(number: &str) -> String {
    indexable(&order_index(number))
}

pub(super) fn total_column(total: Decimal) -> String {
    total.normalize().to_string()
}

/// PostgreSQL refuses a very long value in an index, and a document chooses these.
pub fn indexable(text: &str) -> String {
    text.chars().take(200).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Store;

    #[tokio::test]
    async fn no_question_goes_through_all_of_a_suppliers_bills() {
        let asked = ReadHistory {
            number: Some("A-7".into()),
            total: Some(Decimal::TEN),
            named: vec!["A-5".into(), "A-6".into()],
            ..ReadHistory::default()
        };
        let mut reader = Store::throwaway().await.unwrap().0.read().await.unwrap();
        for (horizon, latest) in
            [(Horizon::EVERYTHING, "by_date (payee=?)"), (Horizon::IMPORTED, "imported (payee=?)")]
        {
            let query = history_query(&asked, &[by_id("V1")].into(), horizon).explained();
            let plan: Vec<(i64, i64, i64, String)> =
                query.fetch(reader.connection()).await.unwrap();
            let indexes = plan.iter().filter_map(|(.., step)| step.split_once(" past_invoices_"));
            let by_number = "by_number (payee=? AND number_key=?)";
            let booked = "booked (total=? AND number_key=?)";
            assert_eq!(
                indexes.map(|(_, index)| index).collect::<Vec<_>>(),
                [latest, by_number, "by_total (payee=? AND total=?)", by_number, booked]
            );
        }
    }
}
