//! Records that only the ledger may write. Each is authenticated under its key and checked when
//! it is read, so that access to the database is not enough to make a login or an approval.

mod survey;

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};
use sqlx::{FromRow, Row, any::AnyRow};

pub use self::survey::By;
pub(crate) use self::survey::Survey;
use super::{
    Reader, Result, Writer,
    deflate::READING,
    sql,
    sql::{Sql, Value},
};

const DEFLATED: &str = "deflated:";
const MOST_INFLATED_BYTES: usize = 256 << 20;

pub trait Attested: Serialize + DeserializeOwned + Send + Sync {
    const KIND: &'static str;
    /// For a kind that is long and that every case has.
    const IS_DEFLATED: bool = false;

    /// Unique within the kind.
    fn id(&self) -> String;

    /// What records are listed by, newest first.
    fn at(&self) -> Timestamp;

    /// What the record is about, such as a supplier or a case.
    fn subject(&self) -> String {
        String::new()
    }

    fn state(&self) -> &'static str {
        ""
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Listing<'a> {
    pub subject: Option<&'a str>,
    pub state: Option<&'a str>,
    /// The id of a record to leave out.
    pub except: Option<&'a str>,
    pub since: Option<Timestamp>,
    pub before: Option<Timestamp>,
    pub offset: i64,
    pub limit: Option<i64>,
}

impl<'a> Listing<'a> {
    pub fn about(subject: &'a str) -> Self {
        Self { subject: Some(subject), ..Self::default() }
    }

    pub fn in_state(state: &'a str) -> Self {
        Self { state: Some(state), ..Self::default() }
    }
}

const RECORDS: &str = "SELECT * FROM records WHERE kind = ";
const INSERT: &str = "INSERT INTO records (kind, id, subject, state, at, body, tag, deflated)";

struct Tagged {
    id: String,
    subject: String,
    state: String,
    body: String,
    tag: String,
}

impl FromRow<'_, AnyRow> for Tagged {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        // A store that is examined before its upgrade has no such column.
        let deflated: Option<&[u8]> = row.try_get("deflated").unwrap_or_default();
        Ok(Self {
            id: row.try_get("id")?,
            subject: row.try_get("subject")?,
            state: row.try_get("state")?,
            body: tagged_text(row.try_get("body")?, deflated),
            tag: row.try_get("tag")?,
        })
    }
}

impl Reader {
    pub async fn get<T: Attested>(&mut self, id: &str) -> Result<Option<T>> {
        if self.survey.rules_out::<T>(By::Id, id, None) {
            return Ok(None);
        }
        let mut sql = Sql::new(RECORDS);
        sql.bind(T::KIND).push(" AND id = ").bind(id);
        Ok(self.authenticated(sql).await?.pop())
    }

    pub async fn list<T: Attested>(&mut self, listing: Listing<'_>) -> Result<Vec<T>> {
        let is_ruled_out = |it| self.survey.rules_out::<T>(By::Subject, it, listing.except);
        if listing.subject.is_some_and(is_ruled_out) {
            return Ok(Vec::new());
        }
        let mut sql = Sql::new(RECORDS);
        sql.bind(T::KIND)
            .when(" AND subject = ", listing.subject)
            .when(" AND state = ", listing.state)
            .when(" AND id <> ", listing.except)
            .when(" AND at >= ", listing.since.map(Timestamp::as_millisecond))
            .when(" AND at < ", listing.before.map(Timestamp::as_millisecond));
        sql.push(" ORDER BY at DESC, id").limit(listing.limit.unwrap_or(i64::MAX));
        sql.push(" OFFSET ").bind(listing.offset);
        self.authenticated(sql).await
    }

    async fn authenticated<T: Attested>(&mut self, sql: Sql) -> Result<Vec<T>> {
        let rows = sql.fetch(self.connection()).await?;
        let open = |Tagged { id, subject, state, body, tag }| {
            self.authenticate(&[T::KIND, &id, &subject, &state, &body], &tag)?;
            Ok(serde_json::from_slice(&json_of(body))?)
        };
        rows.into_iter().map(open).collect()
    }
}

/// What a tag covers of a row's two columns for its body.
pub fn tagged_text(body: String, deflated: Option<&[u8]>) -> String {
    deflated.map_or(body, |bytes| format!("{DEFLATED}{}", BASE64_STANDARD.encode(bytes)))
}

/// For a body that its tag has vouched for.
fn json_of(body: String) -> Vec<u8> {
    let inflated = |text| READING.inflate(&BASE64_STANDARD.decode(text).ok()?, MOST_INFLATED_BYTES);
    body.strip_prefix(DEFLATED).and_then(inflated).unwrap_or_else(|| body.into_bytes())
}

/// What to do with a record that has the same id.
#[derive(Clone, Copy)]
pub enum IfTaken {
    Keep,
    Replace,
}

/// A record as it is stored. One can be made before the transaction, for which others wait.
#[derive(Clone)]
pub struct RecordRow([Value; 8]);

impl RecordRow {
    pub fn of<T: Attested>(
        record: &T,
        tag: impl FnOnce(&[&str]) -> Result<String>,
    ) -> Result<Self> {
        let (id, subject) = (sql::storable(record.id()), sql::storable(record.subject()));
        let json = serde_json::to_string(record)?;
        let deflated = T::IS_DEFLATED.then(|| READING.deflate(json.as_bytes()));
        let body = if T::IS_DEFLATED { String::new() } else { json };
        let text = tagged_text(body.clone(), deflated.as_deref());
        let tag = tag(&[T::KIND, &id, &subject, record.state(), &text])?;
        Ok(Self([
            T::KIND.into(),
            id.into(),
            subject.into(),
            record.state().into(),
            record.at().as_millisecond().into(),
            body.into(),
            tag.into(),
            Value::Bytes(deflated),
        ]))
    }
}

impl Writer {
    /// Returns false if another record was kept in its place.
    pub async fn write_record(
        &mut self,
        RecordRow(row): RecordRow,
        if_taken: IfTaken,
    ) -> Result<bool> {
        self.survey = Survey::default();
        let tail = match if_taken {
            IfTaken::Keep => "ON CONFLICT DO NOTHING",
            IfTaken::Replace => {
                "ON CONFLICT (kind, id) DO UPDATE SET subject = excluded.subject,
                state = excluded.state, at = excluded.at, body = excluded.body, tag = excluded.tag,
                deflated = excluded.deflated"
            }
        };
        Ok(sql::insert(self.connection(), INSERT, vec![row], tail).await? == 1)
    }

    /// Adds those whose ids are not taken, and gives their ids.
    pub async fn add_records(&mut self, rows: Vec<RecordRow>) -> Result<BTreeSet<String>> {
        self.survey = Survey::default();
        let rows = rows.into_iter().map(|row| row.0).collect();
        let mut added = BTreeSet::new();
        for sql in sql::batches(INSERT, rows, "ON CONFLICT DO NOTHING RETURNING id") {
            added.extend(self.fetch_ids::<String>(sql).await?);
        }
        Ok(added)
    }
}
