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
    group_commit::Write,
    sql::Sql,
};

impl Reader {
    pub async fn dossier(&mut self, case_id: &CaseId) -> Result<Option<Dossier>> {
        let mut sql = Sql::new("SELECT case_id, dossier FROM dossiers WHERE case_id = ");
        sql.bind(case_id.as_str());
        Ok(self.load_dossiers(sql).await?.pop())
    }

    pub async fn dossiers_of(&mut self, message_id: &MessageId) -> Result<Vec<Dossier>> {
        let mut sql = Sql::new(
            "SELECT case_id, dossier FROM dossiers JOIN cases ON id = case_id WHERE message_id = ",
        );
        sql.bind(message_id.as_str()).push(" ORDER BY LENGTH(id), id");
        self.load_dossiers(sql).await
    }

    async fn load_dossiers(&mut self, sql: Sql) -> Result<Vec<Dossier>> {
        let load = |(case_id, json): (String, String)| match Dossier::load(json) {
            Ok(dossier) if *dossier.id == case_id => Ok(dossier),
            Ok(_) => Err(StoreError::Forged(format!("dossier {case_id}"))),
            Err(flaw) => Err(StoreError::Dossier(flaw)),
        };
        sql.fetch(self.connection()).await?.into_iter().map(load).collect()
    }

    pub async fn transcript<T: DeserializeOwned>(&mut self, case_id: &CaseId) -> Result<Option<T>> {
        let mut sql = Sql::new("SELECT transcript FROM dossiers WHERE case_id = ");
        sql.bind(case_id.as_str());
        let row: Option<(String,)> = sql.fetch(self.connection()).await?.pop();
        Ok(row.map(|(json,)| serde_json::from_str(&json)).transpose()?)
    }
}

/// All that the agents made of one message.
pub struct Filing {
    pub message_id: MessageId,
    pub cases: Vec<Investigated>,
}

pub struct Investigated {
    pub dossier: Dossier,
    /// As JSON.
    pub transcript: String,
    /// Every use and refusal of a tool.
    pub events: Vec<Event>,
}

/// Commits the dossiers, their audit events and the end of the job together. Gives the dossiers
/// that stand, which are another process's if it finished first.
impl Write for Filing {
    type Done = Vec<Dossier>;

    async fn apply(&self, writer: &mut Writer) -> Result<Vec<Dossier>> {
        if !writer.finish_job(&self.message_id).await? {
            return writer.dossiers_of(&self.message_id).await;
        }
        // A message that was queued again keeps the cases that were admitted.
        let kept = writer.case_ids_of(&self.message_id).await?;
        for case in self.cases.iter().filter(|case| !kept.contains(&case.dossier.id)) {
            writer.file_case(case).await?;
        }
        if !kept.is_empty() {
            return writer.dossiers_of(&self.message_id).await;
        }
        Ok(self.cases.iter().map(|case| case.dossier.clone()).collect())
    }
}

impl Writer {
    async fn file_case(&mut self, case: &Investigated) -> Result<()> {
        let Investigated { dossier, transcript, events } = case;
        self.list_case(dossier).await?;
        sqlx::query("INSERT INTO dossiers VALUES ($1, $2, $3)")
            .bind(dossier.id.as_str())
            .bind(dossier.json())
            .bind(transcript.as_str())
            .execute(self.connection())
            .await?;
        events.iter().for_each(|event| self.audit(event.clone()));
        let detail = json!({ "level": dossier.level, "digest": dossier.digest() });
        self.audit(Event::new(SYSTEM, "dossier.sealed", &dossier.id, detail));
        Ok(())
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
