//! The one history of a case: who did what, when and why. It is read from the signed log, so it
//! holds all that was ever done, however the case stands now.

mod sentences;

use countersign_store::{
    Reader, Result,
    audit::{Entry, EntryFilter},
};
use jiff::Timestamp;
use serde::Serialize;

pub use self::sentences::name_of;
use self::sentences::{of_a_case, of_the_rest, text};
use crate::cases::Review;

#[derive(Clone, Debug, Serialize)]
pub struct Happening {
    pub at: Timestamp,
    /// As the audit log names it.
    pub action: String,
    /// One sentence, which says who.
    pub what: String,
    /// In the person's own words.
    pub reason: Option<String>,
}

impl Review {
    /// Oldest first.
    pub async fn history(&self, reader: &mut Reader) -> Result<Vec<Happening>> {
        let key = reader.keyring()?;
        let mut entries = self.log_entries(reader).await?;
        // A worker can report anything, so nothing that it reports is history.
        entries.retain(|entry| {
            !entry.actor.starts_with("worker/") && !entry.actor.starts_with("agent:")
        });
        entries.retain(|entry| entry.check(&key).is_ok());
        let told = |entry| {
            let mut what = of_a_case(entry, &entry.facts())?;
            if self.is_lapsed_signature(entry, &entries) {
                what.push_str(" That signature no longer counts.");
            }
            Some(Happening::told(entry, what))
        };
        Ok(entries.iter().filter_map(told).collect())
    }

    /// A signature lapses when the facts change, and no entry marks that.
    fn is_lapsed_signature(&self, entry: &Entry, entries: &[Entry]) -> bool {
        let signed = entry.facts();
        let paid_it = |later: &Entry| {
            later.action == "payment.released" && later.facts()["terms"] == signed["terms"]
        };
        entry.action == "case.signed"
            && self.signatures.iter().all(|it| it.signature != text(&signed, "/signature"))
            && !entries.iter().any(paid_it)
    }

    /// All that the log says of the case, its message, its changes and its runs, oldest first.
    pub(crate) async fn log_entries(&self, reader: &mut Reader) -> Result<Vec<Entry>> {
        let mut entries = about(reader, self.case_id()).await?;
        let releases = entries.iter().filter(|entry| entry.action == "payment.released");
        let runs: Vec<_> = releases.map(|entry| text(&entry.facts(), "/run")).collect();
        for subject in runs.iter().map(String::as_str).chain([self.dossier.message_id.as_str()]) {
            entries.extend(about(reader, subject).await?);
        }
        if let Some(supplier) = &self.supplier {
            let is_ours = |entry: &Entry| {
                let detail = entry.facts();
                text(&detail, "/case") == **self.case_id()
                    || self.changes.iter().any(|it| text(&detail, "/change") == *it.id)
            };
            for id in supplier.ids() {
                entries.extend(about(reader, id).await?.into_iter().filter(is_ours));
            }
        }
        entries.sort_by_key(|entry| entry.seq);
        entries.dedup_by_key(|entry| entry.seq);
        Ok(entries)
    }
}

impl Happening {
    /// All that the signed log says of one subject, oldest first.
    pub async fn all_about(reader: &mut Reader, subject: &str) -> Result<Vec<Self>> {
        let (key, entries) = (reader.keyring()?, about(reader, subject).await?);
        let is_ours =
            |entry: &&Entry| !entry.actor.starts_with("worker/") && entry.check(&key).is_ok();
        Ok(entries.iter().rev().filter(is_ours).map(Self::of).collect())
    }

    /// For any entry. A worker can report anything, so its words are not put in a sentence of ours.
    pub fn of(entry: &Entry) -> Self {
        let (detail, is_ours) = (entry.facts(), !entry.actor.starts_with("worker/"));
        let sentence =
            of_a_case(entry, &detail).or_else(|| of_the_rest(entry, &detail)).filter(|_| is_ours);
        let noted = || {
            format!("{} noted “{}”.", name_of(&entry.actor), entry.action.replace(['.', '_'], " "))
        };
        Self::told(entry, sentence.unwrap_or_else(noted))
    }

    fn told(entry: &Entry, what: String) -> Self {
        let detail = entry.facts();
        let reasons = ["/reason", "/why", "/callback/note"].map(|path| text(&detail, path));
        let reason = reasons.into_iter().find(|reason| !reason.is_empty());
        // A login is written as it is typed.
        let what = what.strip_prefix("the ").map(|rest| format!("The {rest}")).unwrap_or(what);
        Self { at: entry.at, action: entry.action.clone(), what, reason }
    }
}

async fn about(reader: &mut Reader, subject: &str) -> Result<Vec<Entry>> {
    let filter = EntryFilter { subject: Some(subject.to_owned()), ..EntryFilter::default() };
    reader.entries(&filter, i64::MAX).await
}
