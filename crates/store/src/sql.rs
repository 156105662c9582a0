//! Statements whose shape depends on their arguments. Text is always bound, never spliced.

use std::fmt::Write;

use countersign_domain::text::glyphs::latin;
use futures_util::future::BoxFuture;
use sqlx::{
    Any, AnyConnection, AssertSqlSafe, Database, FromRow, Postgres,
    any::{AnyArguments, AnyRow},
    query::Query,
};

use super::{Engine, Reader, Result};

/// Stands in a statement's text for each of its values, and for nothing else.
const PARAMETER: &str = "?";
/// Well within what either database takes in one statement.
pub(crate) const ROWS_AT_ONCE: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    Integer(i64),
    // These are for a list alone.
    Bytes(Option<Vec<u8>>),
    NoText,
    NoInteger,
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(storable(text))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl From<Option<String>> for Value {
    fn from(text: Option<String>) -> Self {
        text.map_or(Self::NoText, Self::from)
    }
}

impl From<Option<i64>> for Value {
    fn from(integer: Option<i64>) -> Self {
        integer.map_or(Self::NoInteger, Self::Integer)
    }
}

/// PostgreSQL refuses NUL in text, and a document can hold one.
pub fn storable(text: String) -> String {
    if text.contains('\0') { text.replace('\0', "\u{fffd}") } else { text }
}

/// Without accents, and without the marks that people put in numbers in so many ways.
pub(crate) fn searchable(text: &str) -> String {
    let letters: Vec<char> = latin(text).chars().collect();
    let is_mark = |at: usize| match letters.get(at.saturating_sub(1)..at + 2) {
        Some([before, '.' | ',' | '\'', after]) => {
            before.is_ascii_digit() && after.is_ascii_digit()
        }
        Some([before, '-' | '/', after]) => before.is_alphanumeric() && after.is_ascii_digit(),
        _ => false,
    };
    (0..letters.len()).filter(|at| !is_mark(*at)).map(|at| letters[at]).collect()
}

#[derive(Default)]
pub struct Sql {
    text: String,
    values: Vec<Value>,
}

impl Sql {
    pub fn new(text: &'static str) -> Self {
        Self { text: text.to_owned(), values: Vec::new() }
    }

    pub fn push(&mut self, text: &'static str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    /// SQLite's planner looks at a bare parameter that a column is compared with, and must then
    /// compile the statement anew for each run. It does not look inside a cast.
    pub fn bind(&mut self, value: impl Into<Value>) -> &mut Self {
        let value = value.into();
        let as_type = if matches!(value, Value::Text(_)) { " AS TEXT)" } else { " AS BIGINT)" };
        self.push("CAST(").parameter(value).push(as_type)
    }

    fn parameter(&mut self, value: Value) -> &mut Self {
        self.values.push(value);
        self.push(PARAMETER)
    }

    /// Written out, so that the planner knows it beforehand.
    pub fn limit(&mut self, rows: i64) -> &mut Self {
        let _ = write!(self.text, " LIMIT {rows}");
        self
    }

    /// Locks the rows of a query, and passes over those that another transaction has locked.
    pub fn unless_locked(&mut self, engine: Engine) -> &mut Self {
        // SQLite has one writer at a time.
        self.push(if engine == Engine::Postgres { " FOR UPDATE SKIP LOCKED" } else { "" })
    }

    /// Appends `(?, ?, …)`.
    pub fn list(&mut self, values: impl IntoIterator<Item = impl Into<Value>>) -> &mut Self {
        self.push("(");
        for (index, value) in values.into_iter().enumerate() {
            self.push(if index == 0 { "" } else { ", " }).parameter(value.into());
        }
        self.push(")")
    }

    /// Appends the clause and its value, if there is a value.
    pub fn when(&mut self, clause: &'static str, value: Option<impl Into<Value>>) -> &mut Self {
        match value {
            Some(value) => self.push(clause).bind(value),
            None => self,
        }
    }

    /// Requires a lower-case `search` column to hold each of the words, as it is or as
    /// [`searchable`] writes it.
    pub fn searching(&mut self, words: &str) -> &mut Self {
        const MOST_WORDS: usize = 8;
        let within = |word: &str| {
            format!("%{}%", word.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
        };
        for word in
            words.to_lowercase().replace(['€', '$', '£'], " ").split_whitespace().take(MOST_WORDS)
        {
            self.push(" AND (search LIKE ").bind(within(word)).push(" ESCAPE '!'");
            self.push(" OR search LIKE ").bind(within(&searchable(word))).push(" ESCAPE '!')");
        }
        self
    }

    #[cfg(test)]
    pub(crate) fn explained(self) -> Self {
        Self { text: format!("EXPLAIN QUERY PLAN {}", self.text), ..self }
    }

    pub async fn fetch<T>(self, connection: &mut AnyConnection) -> Result<Vec<T>>
    where
        T: for<'row> FromRow<'row, AnyRow>,
    {
        let rows = self.rows(connection).await?;
        Ok(rows.iter().map(T::from_row).collect::<Result<_, _>>()?)
    }

    fn rows(self, connection: &mut AnyConnection) -> BoxFuture<'_, Result<Vec<AnyRow>>> {
        Box::pin(async move { Ok(self.query_for(connection).fetch_all(connection).await?) })
    }

    /// Returns the number of rows changed.
    pub fn execute(self, connection: &mut AnyConnection) -> BoxFuture<'_, Result<u64>> {
        Box::pin(async move {
            Ok(self.query_for(connection).execute(connection).await?.rows_affected())
        })
    }

    /// SQLite takes `$n` too, but binds them in a time that is quadratic in their number.
    fn query_for(self, connection: &AnyConnection) -> Query<'static, Any, AnyArguments> {
        let is_postgres = connection.backend_name() == Postgres::NAME;
        let text = if is_postgres { numbered(&self.text) } else { self.text };
        let query = sqlx::query(AssertSqlSafe(text));
        self.values.into_iter().fold(query, |query, value| match value {
            Value::Text(text) => query.bind(text),
            Value::Integer(integer) => query.bind(integer),
            Value::Bytes(bytes) => query.bind(bytes),
            Value::NoText => query.bind(None::<String>),
            Value::NoInteger => query.bind(None::<i64>),
        })
    }
}

/// With `$1`, `$2` and so on for the parameters.
fn numbered(text: &str) -> String {
    let piece = |(n, piece)| if n == 0 { String::from(piece) } else { format!("${n}{piece}") };
    text.split(PARAMETER).enumerate().map(piece).collect()
}

impl Reader {
    /// The one column of a query, as ids.
    pub async fn fetch_ids<Id: From<String>>(&mut self, sql: Sql) -> Result<Vec<Id>> {
        let rows: Vec<(String,)> = sql.fetch(self.connection()).await?;
        Ok(rows.into_iter().map(|(id,)| id.into()).collect())
    }
}

/// Runs `head VALUES (…), (…) tail` in batches, and returns the number of rows changed.
pub async fn insert<const COLUMNS: usize>(
    connection: &mut AnyConnection,
    head: &'static str,
    rows: Vec<[Value; COLUMNS]>,
    tail: &'static str,
) -> Result<u64> {
    let mut changed = 0;
    for sql in batches(head, rows, tail) {
        changed += sql.execute(connection).await?;
    }
    Ok(changed)
}

/// The statements of [`insert`].
pub(crate) fn batches<const COLUMNS: usize>(
    head: &'static str,
    rows: Vec<[Value; COLUMNS]>,
    tail: &'static str,
) -> impl Iterator<Item = Sql> {
    let mut rows = rows.into_iter().peekable();
    std::iter::from_fn(move || {
        rows.peek()?;
        let mut sql = Sql::new(head);
        for (index, row) in rows.by_ref().take(ROWS_AT_ONCE).enumerate() {
            sql.push(if index == 0 { " VALUES " } else { ", " }).list(row);
        }
        sql.push(" ").push(tail);
        Some(sql)
    })
}
