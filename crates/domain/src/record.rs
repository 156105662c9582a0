//! The records that tools collect, for sources to point at.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    digest::short_key,
    evidence::{RecordId, Source},
    habits::Habits,
    invoice::PastInvoice,
    order::Order,
    prelude::*,
    supplier::Supplier,
    watch::Watch,
};

/// Evidence from outside the message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Record {
    Supplier { supplier: Box<Supplier> },
    PastInvoice { invoice: Box<PastInvoice> },
    Order { order: Box<Order> },
    Watch { watch: Box<Watch> },
    Habits { habits: Box<Habits> },
    Lookup(LookupReply),
}

/// What an outside service answered, as it answered it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LookupReply {
    pub service: String,
    /// What was asked, with no credentials in it.
    pub query: String,
    pub fetched_at: Timestamp,
    /// Of the whole reply, in hex.
    pub sha256: String,
    /// The reply's text, cut short if it is very long.
    pub reply: String,
}

impl Record {
    pub fn id(&self) -> RecordId {
        RecordId(short_key(serde_json::to_vec(self).expect("a record has only string keys")))
    }
}

/// The records behind one reply. A tool fills it, and the host moves it into the case's notebook.
#[derive(Debug, Default)]
pub struct Receipts(Vec<(RecordId, Record)>);

impl Receipts {
    pub fn keep(&mut self, record: Record) -> Source {
        let id = record.id();
        self.0.push((id, record));
        Source::Record(id)
    }

    pub fn into_records(self) -> impl Iterator<Item = (RecordId, Record)> {
        self.0.into_iter()
    }
}
