//! Records that only the ledger may write. Each is authenticated under its key and checked when
//! it is read, so that access to the database is not enough to make a login or an approval.

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec};
use serde::{Serialize, de::DeserializeOwned};

use super::{Reader, Result, Writer, sql, sql::Sql};

/// A longer record, as the ledger's reading of a case is, is kept deflated.
const LONGEST_PLAIN_BODY: usize = 1_500;
const DEFLATED: &str = "deflated:";
const LEVEL: u8 = 4;

pub trait Attested: Serialize + DeserializeOwned + Send + Sync {
    const KIND: &'static str;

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

type Row = (String, String, String, String, String);
const RECORDS: &str = "SELECT id, subject, state, body, tag FROM records WHERE kind = ";

impl Reader {
    pub async fn get<T: Attested>(&mut self, id: &str) -> Result<Option<T>> {
        let mut sql = Sql::new(RECORDS);
        sql.bind(T::KIND).push(" AND id = ").bind(id);
        Ok(self.authenticated(sql).await?.pop())
    }

    pub async fn list<T: Attested>(&mut self, listing: Listing<'_>) -> Result<Vec<T>> {
        let mut sql = Sql::new(RECORDS);
        sql.bind(T::KIND)
            .when(" AND subject = ", listing.subject)
            .when(" AND state = ", listing.state)
            .when(" AND at >= ", listing.since.map(Timestamp::as_millisecond))
            .when(" AND at < ", listing.before.map(Timestamp::as_millisecond));
        sql.push(" ORDER BY at DESC, id").limit(listing.limit.unwrap_or(i64::MAX));
        sql.push(" OFFSET ").bind(listing.offset);
        self.authenticated(sql).await
    }

    async fn authenticated<T: Attested>(&mut self, sql: Sql) -> Result<Vec<T>> {
        let rows = sql.fetch(self.connection()).await?;
        let open = |(id, subject, state, body, tag): Row| {
            self.authenticate(&[T::KIND, &id, &subject, &state, &body], &tag)?;
            Ok(serde_json::from_slice(&json_of(body))?)
        };
        rows.into_iter().map(open).collect()
    }
}

fn body_of(json: String) -> String {
    if json.len() <= LONGEST_PLAIN_BODY {
        return json;
    }
    format!("{DEFLATED}{}", BASE64_STANDARD.encode(compress_to_vec(json.as_bytes(), LEVEL)))
}

/// For a body that its tag has vouched for.
fn json_of(body: String) -> Vec<u8> {
    let inflated = |text| decompress_to_vec(&BASE64_STANDARD.decode(text).ok()?).ok();
    body.strip_prefix(DEFLATED).and_then(inflated).unwrap_or_else(|| body.into_bytes())
}

/// What to do with a record that has the same id.
#[derive(Clone, Copy)]
pub enum IfTaken {
    Keep,
    Replace,
}

impl Writer {
    /// Returns false if another record was kept in its place.
    pub async fn write_record<T: Attested>(
        &mut self,
        record: &T,
        if_taken: IfTaken,
        tag: impl FnOnce(&[&str]) -> Result<String>,
    ) -> Result<bool> {
        let tail = match if_taken {
            IfTaken::Keep => "ON CONFLICT DO NOTHING",
            IfTaken::Replace => {
                "ON CONFLICT (kind, id) DO UPDATE SET subject = excluded.subject,
                state = excluded.state, at = excluded.at, body = excluded.body, tag = excluded.tag"
            }
        };
        let (id, subject) = (sql::storable(record.id()), sql::storable(record.subject()));
        let body = body_of(serde_json::to_string(record)?);
        let tag = tag(&[T::KIND, &id, &subject, record.state(), &body])?;
        let row = [
            T::KIND.into(),
            id.into(),
            subject.into(),
            record.state().into(),
            record.at().as_millisecond().into(),
            body.into(),
            tag.into(),
        ];
        let head = "INSERT INTO records (kind, id, subject, state, at, body, tag)";
        Ok(sql::insert(self.connection(), head, vec![row], tail).await? == 1)
    }
}
