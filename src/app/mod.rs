//! A running Countersign, and the way of a message through it.

mod turn;
mod writes;

use std::sync::Arc;

use countersign_agents::{
    case::{Case, Organisation},
    extractor,
    message::{DocumentId, Message},
};
use countersign_lookups::Lookups;
use countersign_models::Model;
use tokio::sync::Notify;

pub use self::turn::Turn;
use self::writes::{Accept, File, NoteArrivals};
use crate::{
    clock::day_of,
    config::Config,
    dossier::Dossier,
    esign::Esign,
    fleet::{Crew, Fleet, Grants, Inquiry},
    inboxes,
    parser::Parser,
    store::{
        Result, Store,
        group_commit::GroupCommit,
        history::Horizon,
        messages::{Arrival, Channel},
    },
    telemetry::metrics,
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
    accepting: GroupCommit<Accept>,
    noting: GroupCommit<NoteArrivals>,
    filing: GroupCommit<File>,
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
            accepting: GroupCommit::start(&store),
            noting: GroupCommit::start(&store),
            filing: GroupCommit::start(&store),
            config,
            store,
        }))
    }

    /// Makes a message durable and queues it, and returns its id.
    pub async fn accept(&self, original: Vec<u8>, channel: Channel, actor: &str) -> Result<String> {
        let arrival = inboxes::arrival(self, original, channel).await;
        let is_new = self.keep(&arrival, actor).await?;
        self.announce(&arrival, is_new);
        Ok(arrival.id)
    }

    /// Tells the worker and the metrics of a message that has been made durable.
    pub(crate) fn announce(&self, arrival: &Arrival, is_new: bool) {
        self.job_queued.notify_one();
        metrics::RECEIVED.count(&[arrival.channel.name(), if is_new { "stored" } else { "known" }]);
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
        self.accepting.write(Accept { arrival: arrival.clone(), actor: actor.to_owned() }).await
    }

    pub(crate) async fn investigate(
        &self,
        arrival: Arrival,
        message: Message,
        turn: Turn,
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

        let horizons = self.note_arrivals(&inquiries, turn).await?;

        let mut outcomes = Vec::new();
        for (inquiry, horizon) in inquiries.into_iter().zip(horizons) {
            outcomes.push(inquiry.conclude(horizon).await?);
        }
        self.filing.write(File { message_id: arrival.id, outcomes }).await
    }

    async fn note_arrivals(
        &self,
        inquiries: &[Inquiry<'_>],
        mut turn: Turn,
    ) -> Result<Vec<Horizon>> {
        let invoices: Vec<_> =
            inquiries.iter().map(|it| (it.id().to_owned(), it.as_past_invoice())).collect();
        let cut_offs: Vec<_> =
            invoices.iter().map(|(_, it)| it.issue_date.filter(|_| turn.backdated)).collect();
        turn.wait().await;
        let noted = self.noting.write(NoteArrivals(invoices));
        drop(turn);
        let horizon = |(arrival, paid_before)| Horizon { arrival, paid_before };
        Ok(noted.await?.into_iter().zip(cut_offs).map(horizon).collect())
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
