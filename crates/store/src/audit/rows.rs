//! How entries lie in the table. Most are agents' tool calls, which differ little from each other,
//! so they are deflated into the row of the entry that follows them. Each keeps its own signature.
//! A row's hashes and signatures lie together as bytes, in `proof`, and their text is left empty.

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use sqlx::{FromRow, Row, any::AnyRow};

use super::{Entry, Event, Link};
use crate::{Result, clock::from_millis, deflate::CALLS, sql::Value};

pub(super) const MOST_CALLS_IN_A_ROW: usize = 64;
const LONGEST_CALL: usize = 1 << 10;
const MOST_INFLATED_BYTES: usize = 1 << 20;
const HASH_BYTES: usize = 32;
const SIGNATURE_BYTES: usize = 64;

/// The numbers, time and subject follow from the row, and the hashes from the rest.
#[derive(Default, Serialize, Deserialize)]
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

pub(super) fn pack(entries: &[Entry]) -> Result<Vec<[Value; 11]>> {
    let goes_with = |call: &Entry, next: &Entry| {
        may_be_call(Some(&call.actor), Some(&call.action))
            && call.actor.len() + call.action.len() + call.detail.get().len() <= LONGEST_CALL
            && (call.at, &call.subject) == (next.at, &next.subject)
    };
    let rows = entries.chunk_by(goes_with).flat_map(|run| run.chunks(MOST_CALLS_IN_A_ROW + 1));
    rows.filter_map(<[_]>::split_last).map(|(entry, calls)| row(entry, calls)).collect()
}

fn row(entry: &Entry, calls: &[Entry]) -> Result<[Value; 11]> {
    let call =
        |it: &Entry| (it.actor.clone(), it.action.clone(), it.detail.clone(), it.signature.clone());
    let previous = calls.first().map(|first| first.previous.clone()).unwrap_or_default();
    let (mut entry, mut calls) =
        (entry.clone(), Calls { previous, calls: calls.iter().map(call).collect() });
    let proof = take_proof(&mut entry, &mut calls);
    let json = (!calls.calls.is_empty()).then(|| serde_json::to_vec(&calls)).transpose()?;
    Ok([
        entry.seq.into(),
        entry.at.as_millisecond().into(),
        entry.actor.into(),
        entry.action.into(),
        entry.subject.into(),
        entry.detail.get().into(),
        entry.previous.into(),
        entry.hash.into(),
        entry.signature.into(),
        Value::Bytes(json.map(|json| CALLS.deflate(&json))),
        Value::Bytes(proof),
    ])
}

/// A row's hashes and signatures in the order of `proof`, each with its length there.
fn proof_fields<'a>(
    entry: &'a mut Entry,
    Calls { previous, calls }: &'a mut Calls,
) -> impl Iterator<Item = (&'a mut String, usize)> {
    let own = [
        (&mut entry.previous, HASH_BYTES),
        (&mut entry.hash, HASH_BYTES),
        (&mut entry.signature, SIGNATURE_BYTES),
    ];
    let before_calls = (!calls.is_empty()).then_some((previous, HASH_BYTES));
    let signatures = calls.iter_mut().map(|(.., signature)| (signature, SIGNATURE_BYTES));
    own.into_iter().chain(before_calls).chain(signatures)
}

/// `None` for the log's first row, which has no hash before it and stays as text.
fn take_proof(entry: &mut Entry, calls: &mut Calls) -> Option<Vec<u8>> {
    let as_bytes = |(text, length): (&mut String, usize)| {
        hex::decode(text).ok().filter(|bytes| bytes.len() == length)
    };
    let proof = proof_fields(entry, calls).map(as_bytes).collect::<Option<Vec<_>>>()?.concat();
    proof_fields(entry, calls).for_each(|(text, _)| text.clear());
    Some(proof)
}

/// One row of `SELECT *`.
pub(super) struct Packed {
    entry: Entry,
    calls: Option<Vec<u8>>,
    proof: Option<Vec<u8>>,
}

impl FromRow<'_, AnyRow> for Packed {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let (seq, at, actor, action, subject, detail, previous, hash, signature) =
            <(_, _, _, _, _, String, _, _, _)>::from_row(row)?;
        // Detail that is no longer JSON is shown as a string, and fails verification as edited.
        let detail = serde_json::from_str(&detail).or_else(|_| to_raw_value(&detail));
        let (at, detail) = (from_millis(at), detail.unwrap_or_default());
        let entry = Entry { seq, at, actor, action, subject, detail, previous, hash, signature };
        // A store that is backed up before its upgrade has no such columns.
        let [calls, proof] = ["calls", "proof"].map(|name| row.try_get(name).unwrap_or_default());
        Ok(Self { entry, calls, proof })
    }
}

impl Packed {
    pub(super) fn seq(&self) -> i64 {
        self.entry.seq
    }

    /// Oldest first. Calls that cannot be unpacked are left out, and fail verification as missing.
    pub(super) fn into_entries(self) -> Vec<Entry> {
        let Self { mut entry, calls, proof } = self;
        let unpack = |deflated: Vec<u8>| {
            serde_json::from_slice(&CALLS.inflate(&deflated, MOST_INFLATED_BYTES)?).ok()
        };
        let calls: Option<Calls> = calls.map_or(Some(Calls::default()), unpack);
        let is_garbled = calls.is_none();
        let (mut calls, mut rest) =
            (calls.unwrap_or_default(), proof.as_deref().unwrap_or_default());
        for (text, length) in proof_fields(&mut entry, &mut calls) {
            text.extend(rest.split_off(..length).map(hex::encode));
        }
        // Bytes that stand for nothing are an edit too.
        if is_garbled || !rest.is_empty() {
            entry.hash.clear();
        }
        let mut entries = calls.before(&entry);
        entries.push(entry);
        entries
    }
}

impl Calls {
    fn before(self, Entry { seq, at, subject, .. }: &Entry) -> Vec<Entry> {
        let seq = seq.saturating_sub(self.calls.len() as i64 + 1);
        let mut end = Link { seq, hash: self.previous };
        let entry = |(actor, action, detail, signature)| {
            let event = Event { actor, action, subject: subject.clone(), detail };
            let entry = Entry::after(&end, *at, event, |_| signature);
            end = entry.link();
            entry
        };
        self.calls.into_iter().map(entry).collect()
    }
}
