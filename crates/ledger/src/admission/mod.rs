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
    history::Noted,
    records::RecordRow,
};
use futures_util::future::BoxFuture;

pub(crate) use self::read_again::OwnReading;
use crate::{
    cases::{Reading, Review, survey_for},
    ledger::{Ledger, Writer},
    policy::Policy,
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
            let reading = self.ledger.read_again(dossier, case, dossier.received_at).await?;
            readings.push(Tagged::by(&self.ledger, reading)?);
        }
        self.commits.write(Admit { filing, readings }).await
    }
}

struct Admit {
    filing: Filing,
    readings: Vec<Tagged>,
}

impl Write<Locked> for Admit {
    type Done = Vec<Dossier>;

    async fn apply(group: &[&Self], writer: &mut Writer) -> Result<Vec<Vec<Dossier>>> {
        let filed = writer.file(&Vec::from_iter(group.iter().map(|it| &it.filing))).await?;
        let (mut cases, mut admitted) = (Vec::new(), Vec::new());
        for (Self { filing, readings }, standing) in group.iter().zip(&filed) {
            // Those of another process that finished first are admitted later, as a worker's are.
            let read = readings.iter().map(|it| it.reading.dossier_digest.as_str());
            if standing.iter().map(Dossier::digest).eq(read) {
                cases.extend(standing.iter().zip(readings));
                admitted.push(&filing.message_id);
            }
        }
        admit(writer, &cases).await?;
        writer.mark_admitted(&admitted).await?;
        Ok(filed)
    }
}

/// A reading with its row, which is made before the transaction, since other writers wait for that.
struct Tagged {
    reading: Reading,
    row: RecordRow,
}

impl Tagged {
    fn by(ledger: &Ledger, reading: Reading) -> Result<Self> {
        Ok(Self { row: ledger.tagged(&reading)?, reading })
    }
}

/// In their order, passing over any that is admitted already.
async fn admit(writer: &mut Writer, cases: &[(&Dossier, &Tagged)]) -> Result<()> {
    let mut new = writer.add_records(cases.iter().map(|(_, it)| it.row.clone()).collect()).await?;
    let noted = writer.noted(&Vec::from_iter(cases.iter().map(|(it, _)| &it.id))).await?;
    survey_for(writer, &Vec::from_iter(cases.iter().map(|(_, it)| &it.reading))).await?;
    // If it cannot be read, each case finds that out for itself.
    let policy = Policy::in_force(writer).await.ok();
    for (dossier, Tagged { reading, .. }) in cases {
        if new.remove(reading.case_id.as_str()) {
            stage(writer, ((*dossier).clone(), reading.clone()), policy.as_ref(), &noted).await?;
        }
    }
    Ok(())
}

async fn stage(
    writer: &mut Writer,
    admitted: (Dossier, Reading),
    policy: Option<&Policy>,
    noted: &Noted,
) -> Result<()> {
    let staged = async {
        let Writer { transaction, ledger, .. } = writer;
        let review = Review::of_admitted(transaction, ledger, policy, admitted).await?;
        writer.restage_by(review).await
    };
    let review = match staged.await {
        Err(refusal) if is_one_case_alone(&refusal) => return Ok(()),
        staged => staged?,
    };
    other_bills::record(writer, &review).await?;
    if review.close_if_muted(writer).await? {
        writer.restage(review.case_id()).await?;
    }
    // Later cases are compared with the ledger's reading, whatever the agents noted.
    let bill = review.bill();
    if !noted.has(review.case_id(), &bill)? {
        writer.restate_arrival(review.case_id(), &bill).await?;
    }
    Ok(())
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
