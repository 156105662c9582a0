//! Sealed dossiers, each with the transcript that it can be recomputed from.

use serde_json::json;

use super::{
    Reader, Result, StoreError, Writer,
    audit::{Event, SYSTEM},
    sql::Sql,
};
use crate::{dossier::Dossier, fleet::Transcript};

impl Reader {
    pub async fn dossier(&mut self, case_id: &str) -> Result<Option<Dossier>> {
        let mut sql = Sql::new("SELECT case_id, dossier FROM dossiers WHERE case_id = ");
        sql.bind(case_id);
        Ok(self.load_dossiers(sql).await?.pop())
    }

    pub async fn dossiers_of(&mut self, message_id: &str) -> Result<Vec<Dossier>> {
        let mut sql = Sql::new(
            "SELECT case_id, dossier FROM dossiers JOIN cases ON id = case_id WHERE message_id = ",
        );
        sql.bind(message_id).push(" ORDER BY LENGTH(id), id");
        self.load_dossiers(sql).await
    }

    async fn load_dossiers(&mut self, sql: Sql) -> Result<Vec<Dossier>> {
        let load = |(case_id, json): (String, String)| match Dossier::load(json) {
            Ok(dossier) if dossier.id == case_id => Ok(dossier),
            Ok(_) => Err(StoreError::Forged(format!("dossier {case_id}"))),
            Err(flaw) => Err(StoreError::Dossier(flaw)),
        };
        sql.fetch(self.connection()).await?.into_iter().map(load).collect()
    }

    pub async fn transcript(&mut self, case_id: &str) -> Result<Option<Transcript>> {
        let mut sql = Sql::new("SELECT transcript FROM dossiers WHERE case_id = ");
        sql.bind(case_id);
        let row: Option<(String,)> = sql.fetch(self.connection()).await?.pop();
        Ok(row.map(|(json,)| serde_json::from_str(&json)).transpose()?)
    }
}

impl Writer {
    pub(crate) async fn file_case(
        &mut self,
        dossier: &Dossier,
        transcript: &Transcript,
    ) -> Result<()> {
        self.list_case(dossier).await?;
        sqlx::query("INSERT INTO dossiers VALUES ($1, $2, $3)")
            .bind(dossier.id.as_str())
            .bind(dossier.json())
            .bind(serde_json::to_string(transcript)?)
            .execute(self.connection())
            .await?;
        let detail = json!({ "level": dossier.level, "digest": dossier.digest() });
        self.audit(Event::new(SYSTEM, "dossier.sealed", &dossier.id, detail));
        Ok(())
    }
}
