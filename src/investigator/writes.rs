//! What an investigation writes.

use countersign_domain::{
    case::Case,
    dossier::Dossier,
    id::{CaseId, MessageId},
    invoice::PastInvoice,
};
use countersign_ledger::{Admissions, Ledger};
use countersign_store::{
    Result, Store, Writer,
    dossiers::{Filing, Investigated},
    group_commit::{GroupCommit, Write},
};

/// Puts each case's invoice into the history, and gives its place in the order of arrival.
pub(super) struct NoteArrivals(pub(super) Vec<(CaseId, PastInvoice)>);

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

/// Where an investigator hands in its dossiers.
pub struct Filer {
    pub(super) store: Store,
    way: Way,
}

enum Way {
    Admitted(Box<Admissions>),
    Unadmitted(GroupCommit<Filing>),
    Nowhere,
}

impl Filer {
    pub fn admitting(ledger: &Ledger) -> Self {
        Self { store: ledger.store().clone(), way: Way::Admitted(ledger.admissions().into()) }
    }

    /// For a worker, whose dossiers the ledger admits later.
    pub fn unadmitted(store: &Store) -> Self {
        Self { store: store.clone(), way: Way::Unadmitted(GroupCommit::start(store)) }
    }

    /// For a command that only reports. The store gets no original, dossier or log of a case, but
    /// only its invoice, for later cases to be compared with.
    pub fn forgetting(store: &Store) -> Self {
        Self { store: store.clone(), way: Way::Nowhere }
    }

    pub(super) fn forgets(&self) -> bool {
        matches!(self.way, Way::Nowhere)
    }

    pub(super) fn admits(&self) -> bool {
        matches!(self.way, Way::Admitted(_))
    }

    /// Gives the dossiers that stand, which are another process's if it finished first.
    pub(super) async fn file(
        &self,
        message_id: MessageId,
        cases: Vec<Investigated>,
        given: Vec<Case>,
    ) -> anyhow::Result<Vec<Dossier>> {
        Ok(match &self.way {
            Way::Admitted(ledger) => ledger.file(Filing::new(message_id, cases), given).await?,
            Way::Unadmitted(commits) => commits.write(Filing::new(message_id, cases)).await?,
            Way::Nowhere => cases.into_iter().map(|case| case.dossier).collect(),
        })
    }
}
