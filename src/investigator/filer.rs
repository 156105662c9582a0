//! What an investigation writes, and where.

use std::{future::ready, sync::Arc};

use countersign_agents::extractor::Perusal;
use countersign_domain::{
    dossier::Dossier,
    id::{CaseId, MessageId},
    invoice::PastInvoice,
};
use countersign_fleet::Records;
use countersign_inboxes::Accept;
use countersign_ledger::{Admissions, Ledger};
use countersign_store::{
    ReadOnly, Result, Store, Writer,
    batch_history::BatchHistory,
    dossiers::{Filing, Investigated},
    group_commit::{GroupCommit, Write},
    messages::Arrival,
};
use futures_util::FutureExt;

/// Puts each case's invoice into the history, and gives its place in the order of arrival.
struct NoteArrivals(Vec<(CaseId, PastInvoice)>);

impl Write for NoteArrivals {
    type Done = Vec<i64>;

    async fn apply(group: &[&Self], writer: &mut Writer) -> Result<Vec<Vec<i64>>> {
        let invoices = Vec::from_iter(group.iter().flat_map(|it| &it.0));
        let mut places = writer.note_arrivals(&invoices).await?.into_iter();
        Ok(group.iter().map(|it| places.by_ref().take(it.0.len()).collect()).collect())
    }
}

/// Where an investigator hands in what it has read.
pub struct Filer {
    history: History,
    /// `None` for a command that only reports, and keeps no original, dossier or log.
    keeping: Option<Keeping>,
}

/// Where invoices are noted, for later cases to be compared with.
enum History {
    Stored(ReadOnly, GroupCommit<NoteArrivals>),
    OfBatch(Arc<BatchHistory>),
}

struct Keeping {
    store: Store,
    accepting: GroupCommit<Accept>,
    way: Way,
}

enum Way {
    Admitted(Box<Admissions>),
    Unadmitted(GroupCommit<Filing>),
}

impl Filer {
    pub fn admitting(ledger: &Ledger) -> Self {
        Self::keeping(ledger.store(), Way::Admitted(ledger.admissions().into()))
    }

    /// For a worker, whose dossiers the ledger admits later.
    pub fn unadmitted(store: &Store) -> Self {
        Self::keeping(store, Way::Unadmitted(GroupCommit::start(store)))
    }

    /// For a command that only reports, against the records in this store.
    pub fn forgetting(store: &Store) -> Self {
        Self {
            history: History::Stored(store.read_only(), GroupCommit::start(store)),
            keeping: None,
        }
    }

    /// For a command that only reports, and has no records.
    pub fn without_a_store() -> Self {
        Self { history: History::OfBatch(Arc::default()), keeping: None }
    }

    fn keeping(store: &Store, way: Way) -> Self {
        let keeping = Keeping { store: store.clone(), accepting: GroupCommit::start(store), way };
        Self { keeping: Some(keeping), ..Self::forgetting(store) }
    }

    pub(super) fn records(&self) -> Records {
        match &self.history {
            History::Stored(store, _) => Records::Stored(store.clone()),
            History::OfBatch(batch) => Records::OfBatch(batch.clone()),
        }
    }

    /// The store that keeps the dossiers.
    pub(super) fn store(&self) -> Option<&Store> {
        self.keeping.as_ref().map(|keeping| &keeping.store)
    }

    pub(super) fn admits(&self) -> bool {
        matches!(self.keeping, Some(Keeping { way: Way::Admitted(_), .. }))
    }

    /// Gives the store, if that has had this message before.
    pub(super) async fn accept(&self, arrival: &Arrival, actor: &str) -> Result<Option<&Store>> {
        let Some(Keeping { store, accepting, .. }) = &self.keeping else { return Ok(None) };
        let accept = Accept { arrival: arrival.clone(), actor: actor.to_owned() };
        Ok((!accepting.write(accept).await?).then_some(store))
    }

    /// They take their places in the order of arrival at this call, and the future gives them.
    pub(super) fn note(
        &self,
        invoices: Vec<(CaseId, PastInvoice)>,
    ) -> impl Future<Output = Result<Vec<i64>>> {
        match &self.history {
            History::Stored(_, noting) => noting.write(NoteArrivals(invoices)).left_future(),
            History::OfBatch(batch) => {
                let places = invoices.iter().map(|(id, invoice)| batch.note_arrival(id, invoice));
                ready(Ok(places.collect())).right_future()
            }
        }
    }

    /// Gives the dossiers that stand, which are another process's if it finished first.
    pub(super) async fn file(
        &self,
        message_id: MessageId,
        cases: Vec<Investigated>,
        given: Vec<Perusal>,
    ) -> anyhow::Result<Vec<Dossier>> {
        let Some(Keeping { way, .. }) = &self.keeping else {
            return Ok(cases.into_iter().map(|case| case.dossier).collect());
        };
        let filing = Filing::new(message_id, cases);
        Ok(match way {
            Way::Admitted(admissions) => admissions.file(filing, given).await?,
            Way::Unadmitted(commits) => commits.write(filing).await?,
        })
    }
}
