//! Inboxes that cannot be read. A failure is kept from its start, and reported once it has lasted.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Reader, Result, Store, Writer,
    audit::{Event, SYSTEM},
    bookmarks::OUTAGE,
    records::{Attested, IfTaken, Listing},
};

/// The latest time that an inbox could not be read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outage {
    /// Such as `graph:ap@example.com`.
    pub inbox: String,
    /// The first of the polls that have failed in a row.
    pub since: Timestamp,
    /// What the last of them said.
    pub why: String,
    phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    /// It may yet prove a blip.
    Failing,
    Stopped,
    Over,
}

impl Phase {
    fn name(self) -> &'static str {
        match self {
            Self::Failing => "failing",
            Self::Stopped => "stopped",
            Self::Over => "over",
        }
    }
}

impl Attested for Outage {
    const KIND: &'static str = OUTAGE;

    fn id(&self) -> String {
        self.inbox.clone()
    }

    fn at(&self) -> Timestamp {
        self.since
    }

    fn state(&self) -> &'static str {
        self.phase.name()
    }
}

impl Reader {
    /// The inboxes that are stopped now, the latest to stop first.
    pub async fn stopped_inboxes(&mut self) -> Result<Vec<Outage>> {
        self.list(Listing::in_state(Phase::Stopped.name())).await
    }

    async fn ongoing_outage(&mut self, inbox: &str) -> Result<Option<Outage>> {
        Ok(self.get::<Outage>(inbox).await?.filter(|outage| outage.phase != Phase::Over))
    }
}

impl Store {
    /// Logs `inbox.stopped` when the failures have gone on for longer than a `blip`.
    pub async fn inbox_failed(&self, inbox: &str, why: &str, blip: SignedDuration) -> Result<()> {
        let (mut writer, ongoing) = self.lock_outage(inbox).await?;
        let now = writer.now();
        let (since, mut phase) = ongoing.map_or((now, Phase::Failing), |it| (it.since, it.phase));
        if phase == Phase::Failing && now.duration_since(since) >= blip {
            phase = Phase::Stopped;
            writer.audit(Event::new(SYSTEM, "inbox.stopped", inbox, json!({ "why": why })));
        }
        let outage = Outage { inbox: inbox.into(), since, why: why.into(), phase };
        writer.write_bookmark(&outage, IfTaken::Replace).await?;
        writer.commit().await
    }

    /// Logs `inbox.resumed` if the inbox had stopped.
    pub async fn inbox_worked(&self, inbox: &str) -> Result<()> {
        self.end_outage(inbox, "inbox.resumed").await
    }

    /// An inbox that has left the configuration would otherwise stay stopped for ever.
    pub async fn forget_inboxes_except(&self, configured: &[String]) -> Result<()> {
        let outages: Vec<Outage> = self.read().await?.list(Listing::default()).await?;
        for outage in outages.iter().filter(|outage| !configured.contains(&outage.inbox)) {
            self.end_outage(&outage.inbox, "inbox.removed").await?;
        }
        Ok(())
    }

    async fn end_outage(&self, inbox: &str, action: &str) -> Result<()> {
        // Nearly every poll ends here, without a write.
        if self.read().await?.ongoing_outage(inbox).await?.is_none() {
            return Ok(());
        }
        let (mut writer, Some(outage)) = self.lock_outage(inbox).await? else { return Ok(()) };
        if outage.phase == Phase::Stopped {
            writer.audit(Event::new(SYSTEM, action, inbox, json!({ "since": outage.since })));
        }
        writer.write_bookmark(&Outage { phase: Phase::Over, ..outage }, IfTaken::Replace).await?;
        writer.commit().await
    }

    /// Several servers may poll one inbox, and only one of them must report it.
    async fn lock_outage(&self, inbox: &str) -> Result<(Writer, Option<Outage>)> {
        let mut writer = self.write().await?;
        writer.lock(OUTAGE).await?;
        let ongoing = writer.ongoing_outage(inbox).await?;
        Ok((writer, ongoing))
    }
}
