//! How entries lie in the table. Most are agents' tool calls, which differ little from each other,
//! so they are deflated into the row of the entry that follows them. Each keeps its own signature.

use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec_with_limit};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use sqlx::{FromRow, Row, any::AnyRow};

use super::{Entry, Event, Link};
use crate::{Result, clock::from_millis, sql::Value};

pub(super) const MOST_CALLS_IN_A_ROW: usize = 64;
const LONGEST_CALL: usize = 1 << 10;
const MOST_INFLATED_BYTES: usize = 1 << 20;
const LEVEL: u8 = 4;

/// The numbers, time and subject follow from the row, and the hashes from the rest.
#[derive(Serialize, Deserialize)]
struct Calls {
    previous: String,
    /// Actor, action, detail and signature.
    calls: Vec<(String, String, Box<RawValue>, String)>,
}

/// Whether an entry with this actor and action may lie in another's row. `None` stands for any.
pub(super) fn may_be_call(actor: Option<&str>, action: Option<&str>) -> bool {
    actor.is_none_or(|it| it.trim_start_matches("worker/").starts_with("agent:"))
        && action.is_none_or(|it| it.starts_with("tool."))
}

pub(super) fn pack(entries: &[Entry]) -> Result<Vec<[Value; 10]>> {
    let goes_with = |call: &Entry, next: &Entry| {
        may_be_call(Some(&call.actor), Some(&call.action))
            && call.actor.len() + call.action.len() + call.detail.get().len() <= LONGEST_CALL
            && (call.at, &call.subject) == (next.at, &next.subject)
    };
    let rows = entries.chunk_by(goes_with).flat_map(|run| run.chunks(MOST_CALLS_IN_A_ROW + 1));
    rows.filter_map(<[_]>::split_last).map(|(entry, calls)| row(entry, calls)).collect()
}

fn row(entry: &Entry, calls: &[Entry]) -> Result<[Value; 10]> {
    let call =
        |it: &Entry| (it.actor.clone(), it.action.clone(), it.detail.clone(), it.signature.clone());
    let calls = calls.first().map(|first| {
        let previous = first.previous.clone();
        serde_json::to_vec(&Calls { previous, calls: calls.iter().map(call).collect() })
    });
    Ok([
        entry.seq.into(),
        entry.at.as_millisecond().into(),
        entry.actor.as_str().into(),
        entry.action.as_str().into(),
        entry.subject.as_str().into(),
        entry.detail.get().into(),
        entry.previous.as_str().into(),
        entry.hash.as_str().into(),
        entry.signature.as_str().into(),
        Value::Bytes(calls.transpose()?.map(|json| compress_to_vec(&json, LEVEL))),
    ])
}

/// One row of `SELECT *`.
pub(super) struct Packed {
    pub(super) entry: Entry,
    calls: Option<Vec<u8>>,
}

impl FromRow<'_, AnyRow> for Packed {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let (seq, at, actor, action, subject, detail, previous, hash, signature) =
            <(_, _, _, _, _, String, _, _, _)>::from_row(row)?;
        // Detail that is no longer JSON is shown as a string, and fails verification as edited.
        let detail = serde_json::from_str(&detail).or_else(|_| to_raw_value(&detail));
        let (at, detail) = (from_millis(at), detail.unwrap_or_default());
        let entry = Entry { seq, at, actor, action, subject, detail, previous, hash, signature };
        // A store that is backed up before its upgrade has no such column.
        Ok(Self { entry, calls: row.try_get("calls").unwrap_or_default() })
    }
}

impl Packed {
    /// Oldest first. Calls that cannot be unpacked are left out, and fail verification as missing.
    pub(super) fn into_entries(self) -> Vec<Entry> {
        let mut entries = self.unpack_calls().unwrap_or_default();
        entries.push(self.entry);
        entries
    }

    fn unpack_calls(&self) -> Option<Vec<Entry>> {
        let json = decompress_to_vec_with_limit(self.calls.as_ref()?, MOST_INFLATED_BYTES).ok()?;
        let Calls { previous, calls } = serde_json::from_slice(&json).ok()?;
        let Entry { seq, at, subject, .. } = &self.entry;
        let mut end = Link { seq: seq.checked_sub(calls.len() as i64 + 1)?, hash: previous };
        let entry = |(actor, action, detail, signature)| {
            let event = Event { actor, action, subject: subject.clone(), detail };
            let entry = Entry::after(&end, *at, event, |_| signature);
            end = entry.link();
            entry
        };
        Some(calls.into_iter().map(entry).collect())
    }
}
