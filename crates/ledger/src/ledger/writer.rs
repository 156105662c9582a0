//! A transaction under the key. It is the only way to write a row that the ledger will believe.

use std::{
    collections::BTreeSet,
    ops::{Deref, DerefMut},
};

use countersign_domain::id::{CaseId, SupplierId};
use countersign_store::{
    Result,
    records::{Attested, IfTaken, RecordRow},
    sql::Sql,
};

use super::Ledger;
use crate::key::Keys;

pub(crate) struct Writer {
    pub(crate) ledger: Ledger,
    pub(crate) transaction: countersign_store::Writer,
    pub(crate) affected: BTreeSet<Affected>,
}

/// The cases whose stage or level a write may have changed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Affected {
    Case(CaseId),
    /// Those that are open or signed, of one supplier or of all.
    Undecided(Option<SupplierId>),
    /// Those that have a signature, of one supplier or of all.
    Signed(Option<SupplierId>),
    /// Those that may have this invoice number.
    Numbered(SupplierId, String),
}

impl Ledger {
    pub(crate) fn tagged(&self, record: &impl Attested) -> Result<RecordRow> {
        RecordRow::of(record, |parts| Ok(self.keys.tag(parts)))
    }

    /// Holds the ledger's one lock, so that what is checked from here on still holds at the commit.
    pub(crate) async fn write(&self) -> Result<Writer> {
        let mut transaction = self.store().write().await?;
        transaction.lock("ledger").await?;
        Ok(Writer { ledger: self.clone(), transaction, affected: BTreeSet::new() })
    }
}

impl Writer {
    pub(crate) fn keys(&self) -> &Keys {
        &self.ledger.keys
    }

    pub(crate) fn affects(&mut self, cases: Affected) {
        self.affected.insert(cases);
    }

    /// Adds the record, or replaces the one with its id.
    pub(crate) async fn put(&mut self, record: &impl Attested) -> Result<()> {
        self.write_tagged(record, IfTaken::Replace).await.map(drop)
    }

    /// Adds the record, and returns false if its id is taken.
    pub(crate) async fn add(&mut self, record: &impl Attested) -> Result<bool> {
        self.write_tagged(record, IfTaken::Keep).await
    }

    /// Returns false if there was no such record.
    pub(crate) async fn remove<T: Attested>(&mut self, id: &str) -> Result<bool> {
        let mut sql = Sql::new("DELETE FROM records WHERE kind = ");
        sql.bind(T::KIND).push(" AND id = ").bind(id);
        Ok(sql.execute(self.connection()).await? == 1)
    }

    async fn write_tagged(&mut self, record: &impl Attested, if_taken: IfTaken) -> Result<bool> {
        self.transaction.write_record(self.ledger.tagged(record)?, if_taken).await
    }
}

impl Deref for Writer {
    type Target = countersign_store::Writer;

    fn deref(&self) -> &Self::Target {
        &self.transaction
    }
}

impl DerefMut for Writer {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.transaction
    }
}
