//! The one history of a case: who did what, when and why. It is read from the signed log, so it
//! holds all that was ever done, however the case stands now.

use countersign_store::{
    Reader, Result,
    audit::{Entry, EntryFilter},
};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use crate::cases::{Correction, Review};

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
        let key = reader.public_key()?;
        let mut entries = self.log_entries(reader).await?;
        // A worker can report anything, so nothing that it reports is history.
        entries.retain(|entry| {
            !entry.actor.starts_with("worker/") && !entry.actor.starts_with("agent:")
        });
        Ok(entries
            .iter()
            .filter(|entry| entry.check(&key).is_ok())
            .filter_map(Happening::of)
            .collect())
    }

    /// All that the log says of the case, its message, its changes and its runs, oldest first.
    pub(crate) async fn log_entries(&self, reader: &mut Reader) -> Result<Vec<Entry>> {
        let mut entries = about(reader, self.case_id()).await?;
        let releases = entries.iter().filter(|entry| entry.action == "payment.released");
        let runs: Vec<_> = releases.map(|entry| text(&detail_of(entry), "/run")).collect();
        for subject in runs.iter().map(String::as_str).chain([self.dossier.message_id.as_str()]) {
            entries.extend(about(reader, subject).await?);
        }
        if let Some(supplier) = &self.supplier {
            let is_ours = |entry: &Entry| {
                let detail = detail_of(entry);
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
    fn of(entry: &Entry) -> Option<Self> {
        let detail = detail_of(entry);
        let reasons = ["/reason", "/why", "/callback/note"].map(|path| text(&detail, path));
        Some(Self {
            at: entry.at,
            action: entry.action.clone(),
            what: sentence(entry, &detail)?,
            reason: reasons.into_iter().find(|reason| !reason.is_empty()),
        })
    }
}

fn sentence(entry: &Entry, detail: &Value) -> Option<String> {
    let (who, said) = (name_of(&entry.actor), |path| text(detail, path));
    let sum = || format!("{} {}", said("/terms/currency"), said("/terms/amount"));
    Some(match entry.action.as_str() {
        "message.accepted" => format!("It was handed in by {who}."),
        "message.queued_again" => "Its investigation was lost, and was started again.".into(),
        "dossier.sealed" => format!("The agents rated it {}.", said("/level")),
        "case.corrected" => {
            let correction: Correction =
                serde_json::from_value(detail["correction"].clone()).ok()?;
            format!("{who} recorded that {correction}.")
        }
        "case.answered" => format!("{who} answered this hold: {}", said("/hold/text")),
        "case.signed" => format!("{who} signed for {}.", sum()),
        "case.decided" => match said("/decision").as_str() {
            "rejected" => format!("{who} rejected it."),
            "fraud" => format!("{who} rejected it as fraud."),
            "paid_outside" => format!("{who} recorded it as paid outside Countersign."),
            "" => format!("{who} opened it again."),
            _ => format!("{who} closed it, with nothing to pay."),
        },
        "payment.released" => {
            let note = Some(said("/note")).filter(|it| !it.is_empty()).map(|it| format!(", {it},"));
            format!("{who} released {}{} in run {}.", sum(), note.unwrap_or_default(), said("/run"))
        }
        "credit.taken" => {
            format!("{who} took {} off invoice {}.", said("/money"), said("/invoice_number"))
        }
        "case.paid_in_part" => {
            format!("{who} recorded {} as paid outside Countersign.", said("/amount"))
        }
        "payment.return_reported" => format!("{who} reported that the payment was returned."),
        "payment.return_declined" => format!("{who} turned down the report of a return."),
        "payment.booked" => {
            format!("{who} uploaded {}, in which the bank has booked it.", said("/file"))
        }
        "payment.updated" => match said("/state").as_str() {
            "failed" if entry.actor.starts_with("user:") => format!(
                "{who} confirmed that the payment was returned, which opened the case again."
            ),
            "failed" => "The payment failed, which opened the case again.".into(),
            "paid" => "PayPal paid it.".into(),
            _ => return None,
        },
        "envelope.sending" => format!("{who} sent the eSign envelope."),
        "supplier.added" => format!("{who} added the supplier to the file."),
        "supplier.sender_confirmed" => format!("{who} confirmed {} as a sender.", said("/sender")),
        "change.called_back" => {
            let outcome = match said("/callback/outcome").as_str() {
                "confirmed" => "the supplier confirmed the change",
                "denied" => "the supplier denied the change",
                _ => "nobody answered",
            };
            format!("{who} called {}, and {outcome}.", said("/callback/number"))
        }
        "change.seconded" => format!("{who} approved the change to the supplier’s record."),
        "change.rejected" => format!("{who} turned down the change to the supplier’s record."),
        "change.lapsed" => "The change to the supplier’s record went back a step.".into(),
        "change.dropped" => "The change to the supplier’s record lapsed.".into(),
        "change.applied" => "The change to the supplier’s record took effect.".into(),
        _ => return None,
    })
}

fn name_of(actor: &str) -> String {
    match actor.split_once(':') {
        Some(("user", login)) => login.to_owned(),
        Some(("token", name)) => format!("the API token {name}"),
        Some(("inbox", channel)) => format!("the {channel} inbox"),
        _ => format!("the {}", actor.replace('-', " ")),
    }
}

async fn about(reader: &mut Reader, subject: &str) -> Result<Vec<Entry>> {
    let filter = EntryFilter { subject: Some(subject.to_owned()), ..EntryFilter::default() };
    reader.entries(&filter, i64::MAX).await
}

fn detail_of(entry: &Entry) -> Value {
    serde_json::from_str(entry.detail.get()).unwrap_or_default()
}

/// Empty where the detail has no text at that path.
fn text(detail: &Value, path: &str) -> String {
    detail.pointer(path).and_then(Value::as_str).unwrap_or_default().to_owned()
}
