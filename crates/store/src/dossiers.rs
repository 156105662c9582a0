//! Sealed dossiers, each with the transcript that it can be recomputed from.

use countersign_domain::{
    dossier::Dossier,
    id::{CaseId, MessageId},
};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{
    Reader, Result, StoreError, Writer,
    audit::{Event, SYSTEM},
    deflate::DOSSIER,
    group_commit::Write,
    sql,
    sql::{Sql, Value},
};

/// A worker can write any row, and must not fill our memory with a small one.
const MOST_INFLATED_BYTES: usize = 256 << 20;
const DOSSIERS: &str = "SELECT case_id, dossier, transcript, deflated FROM dossiers";

/// A row, with both its parts as JSON.
struct Kept {
    case_id: String,
    dossier: String,
    transcript: String,
}

impl Reader {
    pub async fn dossier(&mut self, case_id: &CaseId) -> Result<Option<Dossier>> {
        self.kept_of(case_id).await?.map(Kept::load).transpose()
    }

    pub async fn dossiers_of(&mut self, message_id: &MessageId) -> Result<Vec<Dossier>> {
        let mut sql = Sql::new(DOSSIERS);
        sql.push(" JOIN cases ON id = case_id WHERE message_id = ").bind(message_id.as_str());
        sql.push(" ORDER BY LENGTH(id), id");
        sql.fetch(self.connection()).await?.into_iter().map(Kept::of).map(Kept::load).collect()
    }

    pub async fn transcript<T: DeserializeOwned>(&mut self, case_id: &CaseId) -> Result<Option<T>> {
        let kept = self.kept_of(case_id).await?;
        Ok(kept.map(|it| serde_json::from_str(&it.transcript)).transpose()?)
    }

    async fn kept_of(&mut self, case_id: &CaseId) -> Result<Option<Kept>> {
        let mut sql = Sql::new(DOSSIERS);
        sql.push(" WHERE case_id = ").bind(case_id.as_str());
        Ok(sql.fetch(self.connection()).await?.pop().map(Kept::of))
    }
}

impl Kept {
    /// What cannot be inflated is left empty, which is no dossier.
    fn of(
        (case_id, dossier, transcript, deflated): (String, String, String, Option<Vec<u8>>),
    ) -> Self {
        let Some(deflated) = deflated else { return Self { case_id, dossier, transcript } };
        let bytes = DOSSIER.inflate(&deflated, MOST_INFLATED_BYTES).unwrap_or_default();
        let both = String::from_utf8(bytes).unwrap_or_default();
        let (dossier, transcript) = both.split_once('\0').unwrap_or_default();
        Self { case_id, dossier: dossier.into(), transcript: transcript.into() }
    }

    fn load(self) -> Result<Dossier> {
        match Dossier::load(self.dossier) {
            Ok(dossier) if *dossier.id == self.case_id => Ok(dossier),
            Ok(_) => Err(StoreError::Forged(format!("dossier {}", self.case_id))),
            Err(flaw) => Err(StoreError::Dossier(flaw)),
        }
    }
}

/// All that the agents made of one message.
pub struct Filing {
    pub message_id: MessageId,
    cases: Vec<(Investigated, Deflated)>,
}

/// Made before the transaction, for which every other writer waits.
struct Deflated(Vec<u8>);

impl Filing {
    pub fn new(message_id: MessageId, cases: Vec<Investigated>) -> Self {
        let with_bytes = |case: Investigated| {
            let both = [case.dossier.json(), &case.transcript].join("\0");
            (case, Deflated(DOSSIER.deflate(both.as_bytes())))
        };
        Self { message_id, cases: cases.into_iter().map(with_bytes).collect() }
    }

    pub fn dossiers(&self) -> impl Iterator<Item = &Dossier> {
        self.cases.iter().map(|(case, _)| &case.dossier)
    }
}

pub struct Investigated {
    pub dossier: Dossier,
    /// As JSON.
    pub transcript: String,
    /// Every use and refusal of a tool.
    pub events: Vec<Event>,
}

impl Write for Filing {
    type Done = Vec<Dossier>;

    async fn apply(group: &[&Self], writer: &mut Writer) -> Result<Vec<Vec<Dossier>>> {
        writer.file(group).await
    }
}

impl Writer {
    /// Commits the dossiers, their audit events and the end of their jobs together. Gives each
    /// message's dossiers as they stand, which are another process's if it finished first.
    pub async fn file(&mut self, filings: &[&Filing]) -> Result<Vec<Vec<Dossier>>> {
        let message_ids = Vec::from_iter(filings.iter().map(|it| &it.message_id));
        let mut finished = self.finish_jobs(&message_ids).await?;
        let (mut new, mut filed_whole) = (Vec::new(), Vec::new());
        for Filing { message_id, cases } in filings {
            let has_cases = finished.remove(message_id);
            match has_cases {
                None => {}
                Some(false) => new.extend(cases),
                // A message that was queued again keeps the cases that were admitted.
                Some(true) => {
                    let kept = self.case_ids_of(message_id).await?;
                    new.extend(cases.iter().filter(|(it, _)| !kept.contains(&it.dossier.id)));
                }
            }
            filed_whole.push(has_cases == Some(false));
        }
        self.file_cases(&new).await?;

        let mut standing = Vec::new();
        for (filing, is_whole) in filings.iter().zip(filed_whole) {
            standing.push(if is_whole {
                filing.dossiers().cloned().collect()
            } else {
                self.dossiers_of(&filing.message_id).await?
            });
        }
        Ok(standing)
    }

    async fn file_cases(&mut self, cases: &[&(Investigated, Deflated)]) -> Result<()> {
        self.list_cases(&Vec::from_iter(cases.iter().map(|(case, _)| &case.dossier))).await?;
        let mut rows = Vec::new();
        for (Investigated { dossier, events, .. }, Deflated(bytes)) in cases {
            let deflated = Value::Bytes(Some(bytes.clone()));
            rows.push([dossier.id.as_str().into(), "".into(), "".into(), deflated]);
            events.iter().for_each(|event| self.audit(event.clone()));
            let detail = json!({ "level": dossier.level, "digest": dossier.digest() });
            self.audit(Event::new(SYSTEM, "dossier.sealed", &dossier.id, detail));
        }
        sql::insert(self.connection(), "INSERT INTO dossiers", rows, "").await.map(drop)
    }

    /// For what a worker filed, and the ledger would not admit.
    pub async fn discard_case(&mut self, case_id: &CaseId) -> Result<()> {
        for delete in [
            "DELETE FROM dossiers WHERE case_id = $1",
            "DELETE FROM cases WHERE id = $1",
            "DELETE FROM past_accounts WHERE invoice_id = $1",
            "DELETE FROM past_invoices WHERE id = $1",
        ] {
            sqlx::query(delete).bind(case_id.as_str()).execute(self.connection()).await?;
        }
        Ok(())
    }
}
