//! The entries of the audit log that other systems hear of, and the events that say so.

use countersign_domain::{dossier::Dossier, id::CompanyId, signal::Level};
use countersign_store::{
    Reader, Result,
    audit::{Entry, EntryFilter, SYSTEM},
};
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::{Value, json};

/// What an entry announces, as far as the entry alone says.
pub(super) enum Topic {
    Verdict(Level),
    Payment(Box<Release>),
}

#[derive(Deserialize)]
struct Sealed {
    level: Level,
}

#[derive(Deserialize)]
pub(super) struct Release {
    run: String,
    rail: Value,
    terms: Terms,
    /// Version 1 took nothing off, and logged none.
    transferred: Option<Decimal>,
}

/// As much of what was signed as a webhook tells.
#[derive(Deserialize)]
struct Terms {
    #[serde(default = "CompanyId::main")]
    company: CompanyId,
    supplier_id: String,
    invoice_number: String,
    currency: String,
    amount: Decimal,
}

impl Topic {
    /// A worker may report a verdict. Only a person releases a payment.
    pub(super) fn of(entry: &Entry) -> Option<Self> {
        let (actor, detail) = (entry.actor.as_str(), entry.detail.get());
        match entry.action.as_str() {
            "dossier.sealed" if actor.strip_prefix("worker/").unwrap_or(actor) == SYSTEM => {
                serde_json::from_str(detail).ok().map(|Sealed { level }| Self::Verdict(level))
            }
            "payment.released" if actor.starts_with("user:") => {
                serde_json::from_str(detail).ok().map(Self::Payment)
            }
            _ => None,
        }
    }
}

pub(super) struct News {
    pub(super) entry: Entry,
    pub(super) topic: Topic,
    pub(super) dossier: Dossier,
    /// The case's page in the console.
    pub(super) link: Option<String>,
}

impl News {
    /// `None` unless our key signed the entry, and it announces something about a case.
    pub(super) async fn at(
        reader: &mut Reader,
        seq: i64,
        site: Option<&str>,
    ) -> Result<Option<Self>> {
        let filter = EntryFilter { before: Some(seq.saturating_add(1)), ..Default::default() };
        let key = reader.public_key()?;
        let entry = reader.entries(&filter, 1).await?.pop();
        let entry = entry.filter(|entry| entry.seq == seq && entry.check(&key).is_ok());
        let Some((topic, entry)) = entry.as_ref().and_then(Topic::of).zip(entry) else {
            return Ok(None);
        };
        Ok(reader.dossier(&entry.subject.as_str().into()).await?.map(|dossier| {
            let link =
                site.map(|site| format!("{}/cases/{}", site.trim_end_matches('/'), dossier.id));
            Self { entry, topic, dossier, link }
        }))
    }

    /// The same on every attempt and from every process.
    pub(super) fn id(&self) -> String {
        format!("msg_{}", self.entry.hash)
    }

    /// As a webhook's body. It names no account.
    pub(super) fn event(&self) -> Value {
        let Self { dossier, link, .. } = self;
        let (kind, data) = match &self.topic {
            Topic::Verdict(_) => (
                "verdict.reached",
                json!({
                    "case_id": dossier.id,
                    "message_id": dossier.message_id,
                    "level": dossier.level,
                    "signals": dossier.raising_signals(),
                    "supplier_id": dossier.supplier.as_ref().map(|supplier| &supplier.id),
                    "invoice_number": dossier.fields.invoice_number.as_ref().map(|it| &it.value),
                    "currency": dossier.fields.currency.as_ref().map(|it| &it.value),
                    "amount": dossier.fields.payable().map(|it| it.value),
                    "url": link,
                }),
            ),
            Topic::Payment(release) => (
                "payment.released",
                json!({
                    "case_id": dossier.id,
                    "run_id": release.run,
                    "rail": release.rail,
                    "supplier_id": release.terms.supplier_id,
                    "invoice_number": release.terms.invoice_number,
                    "currency": release.terms.currency,
                    "amount": release.terms.amount,
                    "transferred": release.transferred.unwrap_or(release.terms.amount),
                    "company": release.terms.company,
                    "url": link,
                }),
            ),
        };
        json!({ "type": kind, "timestamp": self.entry.at, "data": data })
    }
}
