//! Admitting dossiers that were filed without the key: a worker's, or an earlier version's. It also
//! notices a message that a worker lost, and has it investigated again.

use std::sync::Arc;

use countersign_agents::{extractor, extractor::Perusal};
use countersign_domain::{
    case::Case,
    dossier::Dossier,
    id::{CaseId, MessageId},
    message::{Message, Portion},
    signal::ledger::DOSSIER_DISPUTED,
};
use countersign_store::{
    Reader, StoreError,
    audit::{EntryFilter, Event, SYSTEM},
    clock::day_of,
    messages::Arrival,
    records::Listing,
};
use futures_util::future::BoxFuture;
use serde_json::{Value, json};

use super::{Tagged, admit};
use crate::{
    cases::{Casework, Raised, Reading},
    ledger::{Ledger, Writer},
    refusal::{Refusal, Result},
};

/// Each is parsed again, and the other chores wait meanwhile.
const MESSAGES_AT_ONCE: i64 = 25;

/// What was filed for one message.
#[derive(Default)]
struct Filed {
    waiting: Vec<Dossier>,
    /// What some case is about.
    covered: Vec<Portion>,
    /// Cases that no investigation can have filed.
    unfit: Vec<CaseId>,
    cases: usize,
}

/// A message, and the portions into which the ledger itself cuts it.
struct Sorted {
    message: Arc<Message>,
    portions: Vec<Portion>,
}

impl Sorted {
    async fn of(message: Message) -> Self {
        let message = Arc::new(message);
        let whole = message.clone();
        let cases = tokio::task::spawn_blocking(move || extractor::sort_into_cases(&whole)).await;
        let uncut = |_| message.documents.iter().map(|it| it.portion()).collect();
        Self { portions: cases.map_or_else(uncut, |cases| cases.concat()), message }
    }

    /// A file that a worker cut in another place is read whole, or the worker could pair one
    /// invoice's number with another's total.
    fn vetted(&self, portion: Portion) -> Portion {
        if self.portions.contains(&portion) { portion } else { Portion::Whole(portion.document()) }
    }
}

impl Ledger {
    pub(crate) fn admit_waiting(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let mut reader = self.read().await?;
            let (stranded, waiting) =
                (reader.stranded_jobs().await?, reader.messages_to_admit(MESSAGES_AT_ONCE).await?);
            drop(reader);
            for message_id in stranded {
                let mut writer = self.write().await?;
                queue_again(
                    &mut writer,
                    &message_id,
                    "its job was put out of every worker's reach",
                )
                .await?;
                writer.commit().await?;
            }
            for message_id in waiting {
                self.admit_message(&message_id).await?;
            }
            Ok(())
        })
    }

    pub(crate) async fn admit_signed(&self) -> Result<()> {
        let signed = Listing::in_state(Casework::BEING_SIGNED);
        let signed: Vec<Casework> = self.read().await?.list(signed).await?;
        for casework in signed {
            self.admit_if_waiting(&casework.case_id).await?;
        }
        Ok(())
    }

    pub(crate) fn admit_if_waiting<'a>(&'a self, case_id: &'a CaseId) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let mut reader = self.read().await?;
            if reader.get::<Reading>(case_id).await?.is_some() {
                return Ok(());
            }
            let message_id = reader.message_of(case_id).await?.ok_or(Refusal::NotFound("case"))?;
            drop(reader);
            self.admit_message(&message_id).await
        })
    }

    async fn admit_message(&self, message_id: &MessageId) -> Result<()> {
        let mut reader = self.read().await?;
        let arrival = reader.arrival(message_id).await?.ok_or(Refusal::NotFound("message"))?;
        let filed = Filed::of(&mut reader, message_id).await?;
        drop(reader);

        let mut readings = Vec::new();
        if !filed.waiting.is_empty() {
            let message = match set_aside(&filed.waiting, &arrival) {
                Some(unread) => unread,
                None => self.originals.read(&arrival.original).await,
            };
            let sorted = Sorted::of(message).await;
            for dossier in &filed.waiting {
                let reading = self.read_part(dossier, &sorted, &filed.covered, &arrival).await?;
                readings.push(Tagged::by(self, reading)?);
            }
        }

        let mut writer = self.write().await?;
        admit(&mut writer, &Vec::from_iter(filed.waiting.iter().zip(&readings))).await?;
        for case_id in &filed.unfit {
            writer.discard_case(case_id).await?;
            writer.audit(Event::new(SYSTEM, "dossier.discarded", case_id, json!({})));
        }
        if filed.cases == 0 || !filed.unfit.is_empty() {
            queue_again(&mut writer, message_id, "its job ended without a sound dossier").await?;
        } else {
            writer.mark_admitted(&[message_id]).await?;
        }
        writer.commit().await
    }

    /// A document that no case is about is read with this one, since the account may be in it.
    async fn read_part(
        &self,
        dossier: &Dossier,
        sorted: &Sorted,
        covered: &[Portion],
        arrival: &Arrival,
    ) -> Result<Reading> {
        let Sorted { message, portions } = sorted;
        let is_left_out = |portion: &&Portion| !covered.iter().any(|it| it.covers(portion));
        let left_out: Vec<_> = portions.iter().filter(is_left_out).collect();
        let mut part: Vec<_> = dossier.portions().into_iter().map(|it| sorted.vetted(it)).collect();
        part.extend(left_out.iter().copied().cloned());
        let case = Case {
            message: Arc::new(message.only(&part)),
            organisation: Arc::new(self.settings.organisation.clone()),
            today: day_of(arrival.received_at),
            trusted_authserv: Vec::new(),
        };
        let mut reading = self.read_again(dossier, Perusal::of(case), arrival.received_at).await?;
        reading.raised.extend(left_out.into_iter().map(|portion| {
            let name = message.document(portion.document()).and_then(|it| it.name.as_ref());
            let name = name.map_or("a document".into(), |name| format!("“{name}”"));
            let text = format!("The message has {name}, which the agents left out.");
            Raised { signal: DOSSIER_DISPUTED.name.into(), text }
        }));
        Ok(reading)
    }
}

impl Filed {
    async fn of(reader: &mut Reader, message_id: &MessageId) -> Result<Self> {
        let case_ids = reader.case_ids_of(message_id).await?;
        let mut filed = Self { cases: case_ids.len(), ..Self::default() };
        for case_id in case_ids {
            let dossier = match reader.dossier(&case_id).await {
                Err(StoreError::Dossier(_) | StoreError::Forged(_)) => None,
                dossier => dossier?,
            };
            let is_numbered = message_id.cases().take(filed.cases).any(|id| id == case_id);
            let dossier = dossier.filter(|it| is_numbered && it.message_id == *message_id);
            filed.covered.extend(dossier.iter().flat_map(|dossier| dossier.portions()));
            if reader.get::<Reading>(&case_id).await.is_ok_and(|it| it.is_some()) {
                continue;
            }
            match (dossier, sealed_here(reader, &case_id).await?) {
                (Some(dossier), Some(digest)) if digest == dossier.digest() => {
                    filed.waiting.push(dossier)
                }
                // It was changed since. It stays as evidence, and is never admitted.
                (_, Some(_)) => {}
                (Some(dossier), None) => filed.waiting.push(dossier),
                (None, None) => filed.unfit.push(case_id),
            }
        }
        Ok(filed)
    }
}

/// What killed a worker would kill this process too. Taking the worker's word leaves the case held,
/// with nothing in it to pay.
fn set_aside(dossiers: &[Dossier], arrival: &Arrival) -> Option<Message> {
    let [dossier] = dossiers else { return None };
    extractor::set_aside_in(dossier, &arrival.original)
}

/// The digest that a process with the key logged for this case, if one did.
async fn sealed_here(reader: &mut Reader, case_id: &CaseId) -> Result<Option<String>> {
    let filter = EntryFilter {
        subject: Some(case_id.to_string()),
        actor: Some(SYSTEM.into()),
        action: Some("dossier.sealed".into()),
        ..EntryFilter::default()
    };
    let (entry, key) = (reader.entries(&filter, 1).await?.pop(), reader.keyring()?);
    Ok(entry.map(|entry| {
        let detail = entry
            .check(&key)
            .ok()
            .and_then(|()| serde_json::from_str::<Value>(entry.detail.get()).ok());
        detail.and_then(|it| Some(it["digest"].as_str()?.to_owned())).unwrap_or_default()
    }))
}

async fn queue_again(writer: &mut Writer, message_id: &MessageId, why: &str) -> Result<()> {
    tracing::warn!("message {message_id} is queued again, since {why}: check the workers");
    writer.audit(Event::new(SYSTEM, "message.queued_again", message_id, json!({ "why": why })));
    Ok(writer.queue_again(message_id).await?)
}
