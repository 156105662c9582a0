//! Reading the log, in order or by what its entries say.

use std::ops::Range;

use jiff::Timestamp;

use super::{
    COMMAND_LINE, Entry,
    rows::{MOST_CALLS_IN_A_ROW, Packed, may_be_call},
};
use crate::{Reader, Result, sql::Sql};

const ROWS_IN_A_PAGE: i64 = 200;

#[derive(Clone, Debug, Default)]
pub struct EntryFilter {
    pub subject: Option<String>,
    pub actor: Option<String>,
    pub action: Option<String>,
    pub before: Option<i64>,
    pub during: Option<Range<Timestamp>>,
    /// What people did, in the console or on the command line.
    pub only_people: bool,
}

impl EntryFilter {
    fn may_want_calls(&self) -> bool {
        !self.only_people && may_be_call(self.actor.as_deref(), self.action.as_deref())
    }

    /// The rows that may hold a wanted entry, newest first.
    fn rows_before(&self, seq: Option<i64>, limit: i64) -> Sql {
        let mut sql = Sql::new("SELECT * FROM audit_log WHERE 1 = 1");
        sql.when(" AND subject = ", self.subject.as_deref())
            .when(" AND seq < ", seq)
            .when(" AND at >= ", self.during.as_ref().map(|it| it.start.as_millisecond()))
            .when(" AND at < ", self.during.as_ref().map(|it| it.end.as_millisecond()))
            .push(if self.may_want_calls() { " AND (calls IS NOT NULL OR" } else { " AND (" })
            .push(" 1 = 1")
            .when(" AND actor = ", self.actor.as_deref())
            .when(" AND action = ", self.action.as_deref())
            .push(")");
        if self.only_people {
            sql.push(" AND (actor LIKE 'user:%' OR actor = ").bind(COMMAND_LINE).push(")");
        }
        sql.push(" ORDER BY seq DESC").limit(limit);
        sql
    }

    /// For an entry of one of those rows.
    fn wants(&self, entry: &Entry) -> bool {
        self.actor.as_ref().is_none_or(|actor| *actor == entry.actor)
            && self.action.as_ref().is_none_or(|action| *action == entry.action)
            && self.before.is_none_or(|before| entry.seq < before)
    }
}

impl Reader {
    pub async fn has_entries(&mut self) -> Result<bool> {
        let any = sqlx::query("SELECT seq FROM audit_log LIMIT 1");
        Ok(any.fetch_optional(self.connection()).await?.is_some())
    }

    /// Where the log ended at that time.
    pub async fn last_seq_before(&mut self, time: Timestamp) -> Result<i64> {
        let mut sql = Sql::new("SELECT seq FROM audit_log WHERE at < ");
        sql.bind(time.as_millisecond()).push(" ORDER BY seq DESC LIMIT 1");
        Ok(sql.fetch(self.connection()).await?.pop().map_or(0, |(seq,): (i64,)| seq))
    }

    /// The next page of the log, oldest first.
    pub async fn entries_after(&mut self, seq: i64) -> Result<Vec<Entry>> {
        let mut sql = Sql::new("SELECT * FROM audit_log WHERE seq > ");
        sql.bind(seq).push(" ORDER BY seq").limit(ROWS_IN_A_PAGE);
        let rows = sql.fetch(self.connection()).await?.into_iter();
        Ok(rows.flat_map(Packed::into_entries).skip_while(|entry| entry.seq <= seq).collect())
    }

    /// Newest first.
    pub async fn entries(&mut self, filter: &EntryFilter, limit: i64) -> Result<Vec<Entry>> {
        let wants_calls = filter.may_want_calls();
        // A later row may hold calls from before that place.
        let slack = if wants_calls { MOST_CALLS_IN_A_ROW as i64 } else { 0 };
        let mut before = filter.before.map(|seq| seq.saturating_add(slack));
        let page = if wants_calls { ROWS_IN_A_PAGE } else { limit };
        let (mut found, limit) = (Vec::new(), usize::try_from(limit).unwrap_or_default());
        loop {
            let rows: Vec<Packed> =
                filter.rows_before(before, page).fetch(self.connection()).await?;
            let is_last_page = (rows.len() as i64) < page;
            before = rows.last().map(Packed::seq);
            let in_row = if wants_calls { usize::MAX } else { 1 };
            let entries =
                rows.into_iter().flat_map(|row| row.into_entries().into_iter().rev().take(in_row));
            found.extend(entries.filter(|entry| filter.wants(entry)).take(limit - found.len()));
            if is_last_page || found.len() == limit {
                return Ok(found);
            }
        }
    }
}
