//! One folder's way into the store. Its cursor passes a mail only once that is stored or noted as
//! withheld, so a crash, or a second process, costs a repeated fetch and never a message.

use std::collections::BTreeMap;

use countersign_store::messages::Channel;
use jiff::{SignedDuration, Timestamp, civil::Date};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Intake, rebuild};

/// A mail that is withheld for this long gets a held case, so that a person knows of it.
const STAND_IN_AFTER: SignedDuration = SignedDuration::from_hours(1);
/// From then on it is asked for this often, and no longer on every poll.
const ASK_AGAIN_AFTER: SignedDuration = SignedDuration::from_mins(15);
/// So many mails withheld in a row are the server's fault, and not their own.
const OUTAGE_AT: usize = 3;

/// Where a folder's mails are fetched from. An error ends the poll.
pub(super) trait Source {
    /// Gives no more than `most_bytes` of the mail.
    async fn fetch(&mut self, id: &str, most_bytes: usize) -> anyhow::Result<Fetched>;

    /// The mail's `From` and `Subject` headers, each with its line end.
    async fn head(&mut self, id: &str) -> anyhow::Result<Vec<u8>>;
}

pub(super) enum Fetched {
    Mail(Vec<u8>),
    /// It was deleted after it was listed.
    Gone,
    /// The server has it and did not give it, for this reason.
    Withheld(String),
}

/// How far a folder has been read.
#[derive(Serialize, Deserialize)]
pub(super) struct Progress<Position> {
    /// Mail that was received before this day is left alone.
    pub(super) since: Date,
    pub(super) position: Option<Position>,
    /// By id. Each is asked for until the server gives it, or no longer has it.
    #[serde(default)]
    withheld: BTreeMap<String, Withheld>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Withheld {
    since: Timestamp,
    asked_at: Timestamp,
    why: String,
    has_stand_in: bool,
    /// The server has given another mail since, and so was working.
    overtaken: bool,
}

impl<P> Progress<P> {
    /// What the server last said, if it has stopped giving mail.
    fn outage(&self) -> Option<String> {
        let in_a_row = || self.withheld.values().filter(|mail| !mail.overtaken);
        let latest = in_a_row().max_by_key(|mail| mail.asked_at)?;
        (in_a_row().count() >= OUTAGE_AT).then(|| latest.why.clone())
    }
}

pub(super) struct Folder {
    intake: Intake,
    channel: Channel,
    pub(super) name: String,
    cursor: String,
    since: Option<Date>,
}

impl Folder {
    pub(super) fn new(
        intake: &Intake,
        channel: Channel,
        name: &str,
        cursor: String,
        since: Option<Date>,
    ) -> Self {
        Self { intake: intake.clone(), channel, name: name.to_owned(), cursor, since }
    }

    /// A new folder begins with today, so that years of paid invoices do not become open cases.
    /// Setting another `since` reads it again from that day.
    pub(super) async fn progress<P: Serialize + DeserializeOwned>(
        &self,
    ) -> anyhow::Result<Progress<P>> {
        let stored: Option<Progress<P>> =
            self.intake.store().read().await?.cursor(&self.cursor).await?;
        let withheld = match stored {
            Some(stored) if self.since.is_none_or(|day| day == stored.since) => return Ok(stored),
            stored => stored.map(|stored| stored.withheld).unwrap_or_default(),
        };
        let since = self.since.unwrap_or_else(|| self.intake.store().clock().today());
        let afresh = Progress { since, position: None, withheld };
        self.save(&afresh).await.map(|()| afresh)
    }

    pub(super) async fn save<P: Serialize>(&self, progress: &Progress<P>) -> anyhow::Result<()> {
        let mut writer = self.intake.store().write().await?;
        writer.move_cursor(&self.cursor, progress).await?;
        Ok(writer.commit().await?)
    }

    /// Stores the mail, or notes in `progress` that it is withheld, so that it blocks no other.
    pub(super) async fn take<P>(
        &self,
        source: &mut impl Source,
        id: &str,
        progress: &mut Progress<P>,
    ) -> anyhow::Result<()> {
        // One byte past the limit is enough to tell that a mail is too large.
        match source.fetch(id, self.intake.limits().message_bytes() + 1).await? {
            Fetched::Mail(mail) => {
                self.keep(mail).await?;
                progress.withheld.remove(id);
                progress.withheld.values_mut().for_each(|mail| mail.overtaken = true);
            }
            Fetched::Gone => {
                tracing::warn!("a mail in {} was deleted before it could be read", self.name);
                progress.withheld.remove(id);
            }
            Fetched::Withheld(why) => {
                tracing::warn!("a mail in {} will be asked for again: {why}", self.name);
                let now = self.now();
                let (since, has_stand_in, overtaken) = match progress.withheld.get(id) {
                    Some(known) => (known.since, known.has_stand_in, known.overtaken),
                    None => (now, false, false),
                };
                let mail = Withheld { since, asked_at: now, why, has_stand_in, overtaken };
                progress.withheld.insert(id.to_owned(), mail);
            }
        }
        Ok(())
    }

    /// Ends a poll by asking again for the mails that were withheld before it `began`.
    pub(super) async fn collect_withheld<P: Serialize>(
        &self,
        source: &mut impl Source,
        progress: &mut Progress<P>,
        began: Timestamp,
    ) -> anyhow::Result<()> {
        for (id, mail) in progress.withheld.clone() {
            let pause = if mail.has_stand_in { ASK_AGAIN_AFTER } else { SignedDuration::ZERO };
            if began.duration_since(mail.asked_at) > pause {
                self.take(source, &id, progress).await?;
                self.save(progress).await?;
            }
        }
        if let Some(why) = progress.outage() {
            // This time is the outage's, and brings no mail nearer to a stand-in.
            progress.withheld.values_mut().for_each(|mail| mail.since = mail.asked_at);
            self.save(progress).await?;
            anyhow::bail!("the server lists new mail and gives none of it ({why})");
        }
        for (id, mail) in progress.withheld.clone() {
            // Measured to its last refusal, so that a pause of our own does not count.
            if !mail.has_stand_in && mail.asked_at.duration_since(mail.since) >= STAND_IN_AFTER {
                self.keep(self.stand_in(source, &id).await).await?;
                progress.withheld.insert(id, Withheld { has_stand_in: true, ..mail });
                self.save(progress).await?;
            }
        }
        Ok(())
    }

    async fn stand_in(&self, source: &mut impl Source, id: &str) -> Vec<u8> {
        let unnamed = || format!("Subject: Message {id} in {}\r\n", self.name).into_bytes();
        let head = source.head(id).await.unwrap_or_else(|_| unnamed());
        let place = format!("X-Mailbox: {} {id}\r\n", self.cursor);
        let why = "withheld by the mailbox's server, and gets a case of its own once it is given";
        rebuild::stand_in(&[place.as_bytes(), &head].concat(), why)
    }

    async fn keep(&self, mail: Vec<u8>) -> anyhow::Result<()> {
        self.intake.join_backlog().await??;
        self.intake.accept(mail, self.channel, &crate::actor(self.channel)).await?;
        Ok(())
    }

    pub(super) fn now(&self) -> Timestamp {
        self.intake.store().clock().now()
    }
}
