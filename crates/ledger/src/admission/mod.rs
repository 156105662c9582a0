//! Admitting a dossier. It is only a proposal: the ledger reads the original for itself, keeps what
//! it read beside the dossier's digest, and raises whatever the agents left out.

mod late;
mod other_bills;
mod read_again;

use countersign_agents::extractor::Perusal;
use countersign_domain::{dossier::Dossier, id::CaseId};
use countersign_store::{
    dossiers::Filing,
    group_commit::{Database, GroupCommit, Write},
};
use futures_util::future::BoxFuture;

pub(crate) use self::read_again::OwnReading;
use crate::{
    cases::{Reading, Review},
    ledger::{Ledger, Writer},
    refusal::{Refusal, Result, is_one_case_alone},
};

/// The handle of whoever runs agents beside the key. All that it can do is propose dossiers.
pub struct Admissions {
    ledger: Ledger,
    commits: GroupCommit<Admit, Locked>,
}

impl Ledger {
    pub fn admissions(&self) -> Admissions {
        Admissions { ledger: self.clone(), commits: GroupCommit::start(&Locked(self.clone())) }
    }

    /// The case as it stands. One from another machine is admitted first, if it is not yet.
    pub fn review<'a>(&'a self, case_id: &'a CaseId) -> BoxFuture<'a, Result<Review>> {
        Box::pin(async move {
            self.admit_if_waiting(case_id).await?;
            let (review, affected) = self.current(case_id).await?;
            self.follow(affected).await.map(|()| review)
        })
    }
}

impl Admissions {
    /// Files and admits a message's dossiers, each with the case that its agents were given.
    /// Returns the dossiers that stand.
    pub async fn file(&self, filing: Filing, cases: Vec<Perusal>) -> Result<Vec<Dossier>> {
        let mut readings = Vec::new();
        for (dossier, case) in filing.dossiers().zip(cases) {
            readings.push(self.ledger.read_again(dossier, case, dossier.received_at).await?);
        }
        self.commits.write(Admit { filing, readings }).await
    }
}

struct Admit {
    filing: Filing,
    readings: Vec<Reading>,
}

impl Write<Locked> for Admit {
    type Done = Vec<Dossier>;

    async fn apply(group: &[&Self], writer: &mut Writer) -> Result<Vec<Vec<Dossier>>> {
        let filed = writer.file(&Vec::from_iter(group.iter().map(|it| &it.filing))).await?;
        let mut admitted = Vec::new();
        for (Self { filing, readings }, standing) in group.iter().zip(&filed) {
            // Those of another process that finished first are admitted later, as a worker's are.
            let read = readings.iter().map(|reading| reading.dossier_digest.as_str());
            if standing.iter().map(Dossier::digest).eq(read) {
                for (dossier, reading) in standing.iter().zip(readings) {
                    admit(writer, dossier, reading).await?;
                }
                admitted.push(&filing.message_id);
            }
        }
        writer.mark_admitted(&admitted).await?;
        Ok(filed)
    }
}

async fn admit(writer: &mut Writer, dossier: &Dossier, reading: &Reading) -> Result<()> {
    if !writer.add(reading).await? {
        return Ok(());
    }
    let staged = async {
        let admitted = (dossier.clone(), reading.clone());
        let review = Review::of_admitted(&mut writer.transaction, &writer.ledger, admitted).await?;
        writer.restage_by(review).await
    };
    match staged.await {
        // Later cases are compared with the ledger's reading, whatever the agents noted.
        Ok(review) => {
            other_bills::record(writer, &review).await?;
            if review.close_if_muted(writer).await? {
                writer.restage(&reading.case_id).await?;
            }
            Ok(writer.restate_arrival(&reading.case_id, &review.bill()).await?)
        }
        Err(refusal) if is_one_case_alone(&refusal) => Ok(()),
        Err(refusal) => Err(refusal),
    }
}

/// The ledger, as something that a group commit can write to.
#[derive(Clone)]
struct Locked(Ledger);

impl Database for Locked {
    type Writer = Writer;
    type Error = Refusal;

    async fn begin(&self) -> Result<Writer> {
        Ok(self.0.write().await?)
    }

    async fn commit(writer: Writer) -> Result<()> {
        writer.commit().await
    }
}
