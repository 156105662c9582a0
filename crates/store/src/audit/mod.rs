//! The audit log: append-only, hash-chained, and signed under a key that is not in the database.

mod chain;
mod rows;
mod search;
#[cfg(test)]
mod tests;

use std::fmt::Display;

use countersign_domain::digest::sha256;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

pub use self::{
    chain::{Break, Checkpoint, Entry, Link, Verifier},
    search::EntryFilter,
};
use super::{Reader, Result, Store, StoreError, Writer, sql, sql::storable};
use crate::{clock::from_millis, notary::Keyring, random};

/// Something that happened, before it has its place in the log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    actor: String,
    action: String,
    subject: String,
    detail: Box<RawValue>,
}

impl Event {
    /// `actor` is `agent:NAME`, `user:NAME`, `token:NAME`, `command-line` or `system`.
    pub fn new(
        actor: impl Display,
        action: &str,
        subject: &str,
        detail: serde_json::Value,
    ) -> Self {
        Self {
            actor: storable(actor.to_string()),
            action: action.to_owned(),
            subject: storable(subject.to_owned()),
            detail: to_raw_value(&detail).unwrap_or_default(),
        }
    }
}

pub const COMMAND_LINE: &str = "command-line";
pub const SYSTEM: &str = "system";

impl Reader {
    /// The public key that this store was started under.
    pub async fn owner(&mut self) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT public_key FROM audit_head");
        Ok(query.fetch_optional(self.connection()).await?)
    }

    /// Whether the store has passed to another key since this process loaded its own.
    pub async fn is_key_replaced(&mut self) -> Result<bool> {
        Ok(self.owner().await? != Some(self.keyring()?.current.to_string()))
    }

    pub async fn checkpoint(&mut self) -> Result<Checkpoint> {
        let query = sqlx::query_as("SELECT seq, hash, signature FROM audit_head");
        let (seq, hash, signature) = query.fetch_one(self.connection()).await?;
        Ok(Checkpoint { end: Link { seq, hash }, signature })
    }
}

impl Writer {
    pub(super) async fn append_to_log(&mut self, events: Vec<Event>) -> Result<()> {
        let now = self.now();
        if events.is_empty() {
            Ok(())
        } else if self.store.notary.is_some() {
            self.chain(events.into_iter().map(|event| (now, event)).collect()).await
        } else {
            let id = random::hex::<16>();
            let row =
                [id.into(), now.as_millisecond().into(), serde_json::to_string(&events)?.into()];
            let head = "INSERT INTO audit_pending (id, at, events)";
            sql::insert(self.connection(), head, vec![row], "").await.map(drop)
        }
    }

    /// Locks the end of the log, and returns it.
    pub async fn end_of_log(&mut self) -> Result<Checkpoint> {
        // An update, to lock the row on PostgreSQL.
        let lock = sqlx::query_as("UPDATE audit_head SET id = id RETURNING seq, hash, signature");
        let (seq, hash, signature) = lock.fetch_one(self.connection()).await?;
        Ok(Checkpoint { end: Link { seq, hash }, signature })
    }

    /// Puts the store under this writer's key, if the log ends where the key before it was retired.
    pub async fn take_over_log(&mut self) -> Result<()> {
        let (head, store) = (self.end_of_log().await?, self.store.clone());
        let notary = store.notary()?;
        let Keyring { current, retired } = notary.keyring();
        if !retired
            .last()
            .is_some_and(|(last, key)| *last == head.end.seq && head.is_signed_by(key))
        {
            return Err(StoreError::Forged("end of the audit log".into()));
        }
        let update = sqlx::query("UPDATE audit_head SET public_key = $1, signature = $2");
        let signature = Checkpoint::at(head.end, notary).signature;
        update.bind(current.to_string()).bind(signature).execute(self.connection()).await?;
        Ok(())
    }

    async fn chain(&mut self, events: Vec<(Timestamp, Event)>) -> Result<()> {
        let head = self.end_of_log().await?;
        let notary = self.store.notary()?;
        // Signing on from a head that was wound back would make a cut log look whole.
        if !head.is_signed_by(&notary.keyring().current) {
            return Err(StoreError::Forged("end of the audit log".into()));
        }

        let mut end = head.end;
        let mut entries = Vec::with_capacity(events.len());
        for (at, event) in events {
            let entry = Entry::after(&end, at, event, |hash| notary.sign_entry(hash));
            end = entry.link();
            entries.push(entry);
        }
        let Checkpoint { end, signature } = Checkpoint::at(end, notary);

        sql::insert(self.connection(), "INSERT INTO audit_log", rows::pack(&entries)?, "").await?;
        let advance = sqlx::query("UPDATE audit_head SET seq = $1, hash = $2, signature = $3");
        advance.bind(end.seq).bind(end.hash).bind(signature).execute(self.connection()).await?;
        Ok(())
    }
}

impl Store {
    pub async fn start_log(&self) -> Result<()> {
        let notary = self.notary()?;
        let public_key = notary.keyring().current.to_string();
        let mut writer = self.write().await?;
        sqlx::query("INSERT INTO audit_head VALUES (1, $1, 0, '', $2)")
            .bind(public_key.as_str())
            .bind(Checkpoint::at(Link::default(), notary).signature)
            .execute(writer.connection())
            .await?;
        let detail = serde_json::json!({ "public_key": public_key });
        writer.audit(Event::new(SYSTEM, "store.created", "", detail));
        writer.commit().await
    }

    /// Chains and signs what workers have reported. Their actors are marked `worker/`, so that
    /// nothing a worker writes can pass for a person's act.
    pub async fn chain_pending(&self) -> Result<()> {
        loop {
            let waiting = sqlx::query("SELECT id FROM audit_pending LIMIT 1");
            if waiting.fetch_optional(self.read().await?.connection()).await?.is_none() {
                return Ok(());
            }
            let mut writer = self.write().await?;
            let take = sqlx::query_as(
                "DELETE FROM audit_pending
                 WHERE id IN (SELECT id FROM audit_pending ORDER BY at LIMIT 100)
                 RETURNING at, events",
            );
            let mut batches: Vec<(i64, String)> = take.fetch_all(writer.connection()).await?;
            batches.sort();
            let events = batches.iter().flat_map(|(at, batch)| {
                reported_by_worker(batch).map(|event| (from_millis(*at), event))
            });
            writer.chain(events.collect()).await?;
            writer.commit().await?;
        }
    }

    /// The number of entries in an intact log, or where it is broken.
    pub async fn verify_log(&self, kept: Option<Checkpoint>) -> Result<Result<i64, Break>> {
        self.verify_log_reporting(kept, |_, _| ()).await
    }

    /// `progress` is told how many entries are done, and of how many.
    pub async fn verify_log_reporting(
        &self,
        kept: Option<Checkpoint>,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Result<i64, Break>> {
        let mut reader = self.read().await?;
        let head = reader.checkpoint().await?;
        let (entries, checkpoints) = (head.end.seq, kept.into_iter().chain([head]).collect());
        let mut verifier = match Verifier::new(self.keyring()?, checkpoints) {
            Ok(verifier) => verifier,
            Err(broken) => return Ok(Err(broken)),
        };
        let mut seq = i64::MIN;
        loop {
            let page = reader.entries_after(seq).await?;
            let Some(last) = page.last() else { return Ok(verifier.finish()) };
            seq = last.seq;
            if let Err(broken) = page.iter().try_for_each(|entry| verifier.follow(entry)) {
                return Ok(Err(broken));
            }
            progress(seq.unsigned_abs(), entries.unsigned_abs());
        }
    }
}

/// A batch that is not ours is logged as such, so that it cannot stall the ones behind it.
fn reported_by_worker(batch: &str) -> impl Iterator<Item = Event> {
    let garbled = |_| vec![Event::new("unknown", "audit.garbled", "", sha256(batch).into())];
    serde_json::from_str(batch).unwrap_or_else(garbled).into_iter().map(|event: Event| Event {
        actor: storable(format!("worker/{}", event.actor)),
        action: storable(event.action),
        subject: storable(event.subject),
        detail: event.detail,
    })
}
