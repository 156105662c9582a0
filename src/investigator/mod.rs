//! The way of a message from its original to its filed dossiers.

mod filer;
mod room;
mod slot;

use std::sync::Arc;

use anyhow::{Result, ensure};
use countersign_agents::extractor;
use countersign_domain::{
    case::{Case, Organisation},
    dossier::Dossier,
    message::{Message, Portion},
};
use countersign_fleet::{Crew, Fleet, Inquiry};
use countersign_ledger::cases::payable_as_reported;
use countersign_store::{cases::WithPayable, clock::day_of, history::Horizon, messages::Arrival};
use tokio::sync::SemaphorePermit;

use self::room::Room;
pub(crate) use self::room::Weighed;
pub use self::{filer::Filer, slot::Slot};
use crate::{
    config::{Config, Mail},
    parser::Parser,
};

pub struct Investigator {
    pub(crate) fleet: Arc<Fleet>,
    pub(crate) parser: Arc<Parser>,
    organisation: Arc<Organisation>,
    mail: Mail,
    filer: Filer,
    room: Room,
}

impl Investigator {
    pub async fn start(config: &Config, crew: Crew, filer: Filer) -> Result<Arc<Self>> {
        let (grants, resources) =
            (config.grants()?, config.services().open(filer.records()).await?);
        Ok(Arc::new(Self {
            fleet: Arc::new(Fleet::launch(crew, grants, resources)),
            parser: Arc::new(Parser::new(&config.ocr)),
            organisation: Arc::new(config.organisation.clone()),
            mail: config.mail.clone(),
            filer,
            room: Room::new(),
        }))
    }

    /// Accepts a message and investigates it at once. One that we have kept gives the dossiers
    /// that it gave then.
    pub async fn investigate_now(
        &self,
        arrival: Arrival,
        actor: &str,
        mut slot: Slot,
    ) -> Result<Vec<Dossier>> {
        let Some(store) = self.filer.accept(&arrival, actor).await? else {
            let message = self.parser.read(&arrival.original).await;
            return self.investigate(arrival, Weighed::new(message), slot).await;
        };
        slot.wait().await;
        let mut reader = store.read().await?;
        let (known, first) =
            (reader.dossiers_of(&arrival.id).await?, reader.arrival(&arrival.id).await?);
        drop(reader);
        if !known.is_empty() {
            return Ok(known);
        }
        let first = first.unwrap_or_else(|| arrival.clone());
        let is_removed = first.original.is_empty() && !arrival.original.is_empty();
        ensure!(
            !is_removed,
            "it was investigated before, and its dossier was removed at the end of the retention period"
        );
        let message = self.parser.read(&first.original).await;
        self.investigate(first, Weighed::new(message), slot).await
    }

    /// By the ledger's word if it admits these dossiers, and by the agents' if not.
    pub async fn with_payable(&self, dossier: Dossier) -> Result<WithPayable> {
        if let Some(store) = self.filer.store().filter(|_| self.filer.admits()) {
            return Ok(store.read().await?.with_payable(dossier).await?);
        }
        Ok(WithPayable { payable: payable_as_reported(&dossier, &self.organisation), dossier })
    }

    /// Recomputes a case from its original and what its tools answered. Changes nothing.
    pub async fn replay(&self, stored: &Dossier) -> Result<Option<Dossier>> {
        let Some(store) = self.filer.store() else { return Ok(None) };
        let mut reader = store.read().await?;
        let kept =
            (reader.transcript(&stored.id).await?, reader.arrival(&stored.message_id).await?);
        drop(reader);
        let (Some(transcript), Some(arrival)) = kept else { return Ok(None) };
        let message = match extractor::set_aside_in(stored, &arrival.original) {
            Some(unread) => unread,
            None => self.parser.read(&arrival.original).await,
        };
        Ok(Some(self.fleet.replay(&stored.id, transcript, arrival, &message).await?))
    }

    pub(crate) async fn investigate(
        &self,
        arrival: Arrival,
        message: Weighed,
        mut slot: Slot,
    ) -> Result<Vec<Dossier>> {
        let (message, _room) = self.find_room(message, &arrival, &mut slot).await;
        let mut inquiries = Vec::new();
        for (part, id) in into_cases(message).await.into_iter().zip(arrival.id.cases()) {
            let case = Case {
                message: part,
                organisation: self.organisation.clone(),
                today: day_of(arrival.received_at),
                trusted_authserv: self.mail.authserv_for(arrival.channel),
            };
            inquiries.push(self.fleet.open(id, arrival.clone(), case).await);
        }

        let horizons = self.note_arrivals(&inquiries, slot).await?;

        let (mut cases, mut given) = (Vec::new(), Vec::new());
        for (inquiry, horizon) in inquiries.into_iter().zip(horizons) {
            given.push(inquiry.perusal().clone());
            cases.push(inquiry.conclude(horizon).await?);
        }
        self.filer.file(arrival.id, cases, given).await
    }

    /// A long message that must wait is dropped and read again, or those that wait would fill the
    /// memory. In a batch it waits for those before it, which may need the room first.
    async fn find_room(
        &self,
        weighed: Weighed,
        arrival: &Arrival,
        slot: &mut Slot,
    ) -> (Message, Option<SemaphorePermit<'_>>) {
        if !weighed.is_long() {
            return (weighed.message, None);
        }
        let Weighed { message, words } = weighed;
        if slot.is_next()
            && let Some(room) = self.room.take_if_free(words)
        {
            return (message, Some(room));
        }
        drop(message);
        slot.wait().await;
        let room = self.room.take(words).await;
        (self.parser.read_in_own_turn(&arrival.original).await, room)
    }

    async fn note_arrivals(
        &self,
        inquiries: &[Inquiry<'_>],
        mut slot: Slot,
    ) -> Result<Vec<Horizon>> {
        let invoices: Vec<_> =
            inquiries.iter().map(|it| (it.id().to_owned(), it.as_past_invoice())).collect();
        let cut_offs: Vec<_> =
            invoices.iter().map(|(_, it)| it.issue_date.filter(|_| slot.backdated)).collect();
        slot.wait().await;
        let noted = self.filer.note(invoices);
        drop(slot);
        let horizon = |(arrival, paid_before)| Horizon { arrival, paid_before };
        Ok(noted.await?.into_iter().zip(cut_offs).map(horizon).collect())
    }
}

/// A case for each invoice. If the sorting fails, they all share one.
async fn into_cases(message: Message) -> Vec<Arc<Message>> {
    let message = Arc::new(message);
    let whole = message.clone();
    let sorted = tokio::task::spawn_blocking(move || {
        let cases = extractor::sort_into_cases(&whole);
        let is_whole = |portion: &Portion| matches!(portion, Portion::Whole(_));
        match cases.as_slice() {
            [only] if only.iter().all(is_whole) => vec![whole],
            _ => cases.iter().map(|portions| Arc::new(whole.only(portions))).collect(),
        }
    });
    sorted.await.unwrap_or_else(|_| vec![message])
}
