//! How far each feed has been read.

use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Reader, Result, Writer, records::Attested};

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

impl Reader {
    pub(crate) async fn cursor<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let cursor: Option<Cursor> = self.get(name).await?;
        Ok(cursor.map(|cursor| serde_json::from_value(cursor.position)).transpose()?)
    }
}

impl Writer {
    pub(crate) async fn move_cursor(&mut self, name: &str, to: impl Serialize) -> Result<()> {
        let position = serde_json::to_value(to)?;
        self.put(&Cursor { name: name.to_owned(), moved_at: self.now(), position }).await
    }
}
