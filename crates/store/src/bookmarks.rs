//! How far each feed has been read, and which tickets are spent: the records that need no ledger.

use countersign_domain::id::MessageId;
use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Reader, Result, StoreError, Writer,
    messages::Arrival,
    records::{Attested, IfTaken, RecordRow},
};

pub const KINDS: [&str; 3] = [Cursor::KIND, SpentTicket::KIND, OUTAGE];
pub(super) const OUTAGE: &str = "inbox_outage";

/// A place in the audit log or in a mailbox.
#[derive(Serialize, Deserialize)]
struct Cursor {
    name: String,
    moved_at: Timestamp,
    position: serde_json::Value,
}

impl Attested for Cursor {
    const KIND: &'static str = "cursor";

    fn id(&self) -> String {
        self.name.clone()
    }

    fn at(&self) -> Timestamp {
        self.moved_at
    }
}

#[derive(Serialize, Deserialize)]
struct SpentTicket {
    ticket: String,
    message_id: MessageId,
    at: Timestamp,
}

impl Attested for SpentTicket {
    const KIND: &'static str = "mailgun_ticket";

    fn id(&self) -> String {
        self.ticket.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }
}

impl Reader {
    pub async fn cursor<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let cursor: Option<Cursor> = self.get(name).await?;
        Ok(cursor.map(|cursor| serde_json::from_value(cursor.position)).transpose()?)
    }
}

impl Writer {
    pub async fn move_cursor(&mut self, name: &str, to: impl Serialize) -> Result<()> {
        let position = serde_json::to_value(to)?;
        let cursor = Cursor { name: name.to_owned(), moved_at: self.now(), position };
        self.write_bookmark(&cursor, IfTaken::Replace).await
    }

    /// A ticket is good for one mail alone. Returns false if it has brought another.
    pub async fn spend_ticket(&mut self, ticket: &str, on: &Arrival) -> Result<bool> {
        let spent =
            SpentTicket { ticket: ticket.into(), message_id: on.id.clone(), at: on.received_at };
        self.write_bookmark(&spent, IfTaken::Keep).await?;
        let first: Option<SpentTicket> = self.get(ticket).await?;
        Ok(first.is_some_and(|first| first.message_id == on.id))
    }

    pub(super) async fn write_bookmark(
        &mut self,
        bookmark: &impl Attested,
        if_taken: IfTaken,
    ) -> Result<()> {
        let store = self.store.clone();
        let tag = |parts: &[&str]| store.notary()?.tag_bookmark(parts).ok_or(StoreError::NoKey);
        self.write_record(RecordRow::of(bookmark, tag)?, if_taken).await.map(drop)
    }
}
