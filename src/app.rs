//! A running Countersign, and the way of a message through it.

use std::sync::Arc;

use countersign_agents::{
    case::{Case, Organisation},
    extractor,
    message::{DocumentId, Message},
};
use countersign_lookups::Lookups;
use countersign_models::Model;
use tokio::sync::{Notify, oneshot};

use crate::{
    clock::day_of,
    config::Config,
    dossier::Dossier,
    esign::Esign,
    fleet::{Crew, Fleet, Grants, Inquiry, Outcome},
    inboxes,
    parser::Parser,
    store::{
        Result, Store,
        history::Horizon,
        messages::{Arrival, Channel},
    },
    tools::Resources,
};

pub struct App {
    pub config: Config,
    pub store: Store,
    pub fleet: Fleet,
    pub(crate) parser: Parser,
    /// Tells this process's worker that there is a job, sooner than its next look.
    pub(crate) job_queued: Notify,
    organisation: Arc<Organisation>,
}

/// A message's place in a batch. Of two copies of an invoice, the later one in the batch is then
/// the duplicate, however the threads are scheduled.
#[derive(Default)]
pub struct Turn {
    after: Option<oneshot::Receiver<()>>,
    /// Dropping it lets the next message go.
    _next: Option<oneshot::Sender<()>>,
    /// The mail is old, and the paid history may already hold its invoice.
    backdated: bool,
}

impl Turn {
    pub fn in_order() -> impl Iterator<Item = Self> {
        let mut previous = None;
        std::iter::repeat_with(move || {
            let (next, done) = oneshot::channel();
            Self { after: previous.replace(done), _next: Some(next), backdated: false }
        })
    }

    pub fn backdated(self) -> Self {
        Self { backdated: true, ..self }
    }

    /// Waits for the messages before this one. Even a message that is skipped must wait, or those
    /// behind it would overtake those in front.
    pub async fn wait(&mut self) {
        if let Some(previous) = self.after.take() {
            let _ = previous.await;
        }
    }
}

impl App {
    pub async fn start(config: Config, store: Store, crew: Crew) -> anyhow::Result<Arc<Self>> {
        let grants = match &config.capabilities {
            Some(path) => Grants::load(path)?,
            None => Grants::built_in(),
        };
        let lookups = Lookups::open(&config.lookups).await?;
        let model = config.models.as_ref().map(Model::open).transpose()?;
        let esign = config.esign.as_ref().map(Esign::drafts).transpose()?;
        Ok(Arc::new(Self {
            fleet: Fleet::launch(
                crew,
                grants,
                Resources { store: store.clone(), lookups, esign, model },
            ),
            parser: Parser::new(countersign_reader::Options { ocr: config.ocr.enabled }),
            job_queued: Notify::new(),
            organisation: Arc::new(config.organisation.clone()),
            config,
            store,
        }))
    }

    /// Makes a message durable and queues it, and returns its id.
    pub async fn accept(
        self: &Arc<Self>,
        original: Vec<u8>,
        channel: Channel,
        actor: &str,
    ) -> Result<String> {
        let arrival = inboxes::arrival(self, original, channel).await;
        inboxes::keep(self, self.store.write().await?, arrival, actor).await
    }

    /// Accepts a message and investigates it at once. One that we have seen gives the dossiers
    /// that it gave then.
    pub async fn investigate_now(
        &self,
        arrival: Arrival,
        actor: &str,
        mut turn: Turn,
    ) -> Result<Vec<Dossier>> {
        if self.keep(&arrival, actor).await? {
            let message = self.parser.read(&arrival.original).await;
            return self.investigate(arrival, message, turn).await;
        }
        turn.wait().await;
        let mut reader = self.store.read().await?;
        let (known, first) =
            (reader.dossiers_of(&arrival.id).await?, reader.arrival(&arrival.id).await?);
        drop(reader);
        if !known.is_empty() {
            return Ok(known);
        }
        let first = first.unwrap_or(arrival);
        let message = self.parser.read(&first.original).await;
        self.investigate(first, message, turn).await
    }

    /// Recomputes a case from its original and what its tools answered. Changes nothing.
    pub async fn replay(&self, stored: &Dossier) -> Result<Option<Dossier>> {
        let mut reader = self.store.read().await?;
        let kept =
            (reader.transcript(&stored.id).await?, reader.arrival(&stored.message_id).await?);
        drop(reader);
        let (Some(transcript), Some(arrival)) = kept else { return Ok(None) };
        let message = self.parser.read(&arrival.original).await;
        self.fleet.replay(&stored.id, transcript, arrival, &message).await.map(Some)
    }

    async fn keep(&self, arrival: &Arrival, actor: &str) -> Result<bool> {
        let mut writer = self.store.write().await?;
        let is_new = writer.accept(arrival, actor).await?;
        writer.commit().await.map(|()| is_new)
    }

    pub(crate) async fn investigate(
        &self,
        arrival: Arrival,
        message: Message,
        mut turn: Turn,
    ) -> Result<Vec<Dossier>> {
        let mut inquiries = Vec::new();
        for (part, number) in into_cases(message).await.into_iter().zip(1..) {
            let case = Case {
                message: part,
                organisation: self.organisation.clone(),
                today: day_of(arrival.received_at),
                trusted_authserv: self.config.mail.authserv_for(arrival.channel),
            };
            let id = format!("{}-{number}", arrival.id);
            inquiries.push(self.fleet.open(id, arrival.clone(), case).await);
        }

        turn.wait().await;
        let horizons = self.note_arrivals(&inquiries, turn.backdated).await?;
        drop(turn);

        let mut outcomes = Vec::new();
        for (inquiry, horizon) in inquiries.into_iter().zip(horizons) {
            outcomes.push(inquiry.conclude(horizon).await?);
        }
        self.file(&arrival.id, outcomes).await
    }

    async fn note_arrivals(
        &self,
        inquiries: &[Inquiry<'_>],
        backdated: bool,
    ) -> Result<Vec<Horizon>> {
        let mut writer = self.store.write().await?;
        let mut horizons = Vec::new();
        for inquiry in inquiries {
            let invoice = inquiry.as_past_invoice();
            let arrival = writer.note_arrival(inquiry.id(), &invoice).await?;
            horizons
                .push(Horizon { arrival, paid_before: invoice.issue_date.filter(|_| backdated) });
        }
        writer.commit().await.map(|()| horizons)
    }

    /// The dossiers, their audit events and the end of the job commit together.
    async fn file(&self, message_id: &str, outcomes: Vec<Outcome>) -> Result<Vec<Dossier>> {
        let mut writer = self.store.write().await?;
        if !writer.finish_job(message_id).await? {
            return writer.dossiers_of(message_id).await;
        }
        let mut dossiers = Vec::new();
        for Outcome { dossier, transcript, events } in outcomes {
            events.into_iter().for_each(|event| writer.audit(event));
            writer.file_case(&dossier, &transcript).await?;
            dossiers.push(dossier);
        }
        writer.commit().await.map(|()| dossiers)
    }
}

/// A case for each invoice. If the sorting fails or would lose a document, they all share one.
async fn into_cases(message: Message) -> Vec<Arc<Message>> {
    let message = Arc::new(message);
    if message.documents.len() < 2 {
        return vec![message];
    }
    let whole = message.clone();
    let sorted = tokio::task::spawn_blocking(move || extractor::sort_into_cases(&whole)).await;
    let has = |cases: &[Vec<DocumentId>], id| cases.iter().any(|case| case.contains(id));
    match sorted {
        Ok(cases) if message.documents.iter().all(|document| has(&cases, &document.id)) => {
            cases.iter().map(|documents| Arc::new(message.only(documents))).collect()
        }
        _ => vec![message],
    }
}
