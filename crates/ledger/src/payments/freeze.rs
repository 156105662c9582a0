//! A store restored from a backup has forgotten what was released since, and could pay it again.
//! It releases nothing until a person has compared it with the bank.

use countersign_store::{
    Reader, Result,
    audit::{COMMAND_LINE, Event},
    records::Attested,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{ledger::Writer, refusal};

const ID: &str = "restore";

#[derive(Serialize, Deserialize)]
pub struct Freeze {
    since: Timestamp,
}

impl Attested for Freeze {
    const KIND: &'static str = "freeze";

    fn id(&self) -> String {
        ID.to_owned()
    }

    fn at(&self) -> Timestamp {
        self.since
    }
}

impl Freeze {
    pub async fn is_on(reader: &mut Reader) -> Result<bool> {
        Ok(reader.get::<Self>(ID).await?.is_some())
    }

    pub(crate) async fn require_off(reader: &mut Reader) -> refusal::Result<()> {
        let why = "Countersign was restored from a backup. Compare it with the bank’s statement, under Payments, before you release anything.";
        refusal::require(!Self::is_on(reader).await?, why)
    }

    pub(crate) async fn impose(writer: &mut Writer) -> Result<()> {
        let freeze = Self { since: writer.now() };
        writer.audit(Event::new(COMMAND_LINE, "store.restored", "", serde_json::json!({})));
        writer.put(&freeze).await
    }

    /// Returns false if there was none.
    pub(crate) async fn lift(writer: &mut Writer) -> Result<bool> {
        writer.remove::<Self>(ID).await
    }
}
