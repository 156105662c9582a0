//! The three writes that every message makes.

use countersign_agents::invoice::PastInvoice;

use crate::{
    dossier::Dossier,
    fleet::Outcome,
    store::{Result, Writer, group_commit::Write, messages::Arrival},
};

/// Keeps the original and queues its job. Says whether the message is new.
pub(super) struct Accept {
    pub(super) arrival: Arrival,
    pub(super) actor: String,
}

impl Write for Accept {
    type Done = bool;

    async fn apply(&self, writer: &mut Writer) -> Result<bool> {
        writer.accept(&self.arrival, &self.actor).await
    }
}

/// Puts each case's invoice into the history, and gives its place in the order of arrival.
pub(super) struct NoteArrivals(pub(super) Vec<(String, PastInvoice)>);

impl Write for NoteArrivals {
    type Done = Vec<i64>;

    async fn apply(&self, writer: &mut Writer) -> Result<Vec<i64>> {
        let mut places = Vec::new();
        for (case_id, invoice) in &self.0 {
            places.push(writer.note_arrival(case_id, invoice).await?);
        }
        Ok(places)
    }
}

/// Commits the dossiers, their audit events and the end of the job together. Gives the dossiers
/// that stand, which are another process's if it finished first.
pub(super) struct File {
    pub(super) message_id: String,
    pub(super) outcomes: Vec<Outcome>,
}

impl Write for File {
    type Done = Vec<Dossier>;

    async fn apply(&self, writer: &mut Writer) -> Result<Vec<Dossier>> {
        if !writer.finish_job(&self.message_id).await? {
            return writer.dossiers_of(&self.message_id).await;
        }
        for Outcome { dossier, transcript, events } in &self.outcomes {
            events.iter().for_each(|event| writer.audit(event.clone()));
            writer.file_case(dossier, transcript).await?;
        }
        Ok(self.outcomes.iter().map(|outcome| outcome.dossier.clone()).collect())
    }
}
