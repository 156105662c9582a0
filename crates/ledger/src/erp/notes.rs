//! Writing each verdict back to the ERP, as a note on its bill.

use countersign_connectors::{Connector, Fault, Tokens};
use countersign_domain::{digest::sha256, invoice::Kind, number::same_number, signal::Level};
use countersign_store::{
    Reader,
    audit::Event,
    cases::{CaseFilter, Stage, Summary},
    records::Attested,
};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Connection;
use crate::{ledger::Ledger, refusal::Result};

/// A bill may be keyed this long after its invoice came.
const REACH: SignedDuration = SignedDuration::from_hours(45 * 24);
const LATEST_CASES: i64 = 2000;
/// Leaves most of a day's calls for reading.
const MOST_AT_ONCE: usize = 25;

#[derive(Serialize, Deserialize)]
struct Note {
    /// The same for the same words on the same bill.
    key: String,
    bill_id: String,
    case: String,
    text: String,
    at: Timestamp,
}

impl Ledger {
    pub(super) async fn write_notes(
        &self,
        connector: &Connector,
        connection: &Connection,
        tokens: &Tokens,
    ) -> Result<Result<(), Fault>> {
        if !connector.writes_notes() {
            return Ok(Ok(()));
        }
        // One bill that takes no note must not keep the others from theirs.
        let mut outcome = Ok(());
        for note in self.notes_owed(connection).await? {
            match connector
                .note(tokens, &connection.tenant, (&note.bill_id, &note.key), &note.text)
                .await
            {
                Ok(()) => {
                    let mut writer = self.write().await?;
                    writer.put(&note).await?;
                    let detail = json!({ "bill": note.bill_id, "text": note.text });
                    writer.audit(Event::new(connection.actor(), "erp.noted", &note.case, detail));
                    writer.commit().await?;
                }
                Err(fault @ Fault::Other(_)) => outcome = Err(fault),
                fault => return Ok(fault),
            }
        }
        Ok(outcome)
    }

    async fn notes_owed(&self, connection: &Connection) -> Result<Vec<Note>> {
        let (mut reader, mut notes) = (self.read().await?, Vec::new());
        let filter =
            CaseFilter { companies: vec![connection.company.clone()], ..CaseFilter::default() };
        let since = reader.now() - REACH;
        let cases = reader.cases(&filter, LATEST_CASES).await?;
        for case in cases.iter().take_while(|case| case.received_at >= since) {
            let site = self.settings.public_url.as_deref().unwrap_or_default();
            let text = format!("Countersign: {} {site}/cases/{}", verdict_on(case), case.id);
            for bill_id in bills_of(&mut reader, case, connection).await? {
                let key = sha256(json!([connection.prefix(), bill_id, text]).to_string())[..32]
                    .to_owned();
                if notes.len() < MOST_AT_ONCE && reader.get::<Note>(&key).await?.is_none() {
                    let (case, text, at) = (case.id.to_string(), text.clone(), reader.now());
                    notes.push(Note { key, bill_id, case, text, at });
                }
            }
        }
        Ok(notes)
    }
}

/// None of the sender's words, which would carry our name there.
fn verdict_on(case: &Summary) -> &'static str {
    match (case.stage, case.level) {
        (Stage::Rejected, _) => {
            "an invoice with this number was rejected. Do not pay it before you have read why."
        }
        (Stage::Released, _) => "this invoice has been paid. Do not pay it again.",
        (_, Level::High) => "an invoice with this number is rated high. Do not pay it.",
        (_, Level::Review) => "an invoice with this number is held for review.",
        (_, Level::Clear) => "this invoice is clear.",
    }
}

async fn bills_of(
    reader: &mut Reader,
    case: &Summary,
    connection: &Connection,
) -> Result<Vec<String>> {
    let Some((id, number)) = case.supplier_id.as_ref().zip(case.invoice_number.as_ref()) else {
        return Ok(Vec::new());
    };
    let Some(supplier) = reader.supplier(id).await? else { return Ok(Vec::new()) };
    let mut bills = reader.keyed_bills(&supplier, number).await?;
    bills.retain(|(_, bill)| {
        bill.kind == Kind::Invoice && bill.number.iter().any(|it| same_number(it, number))
    });
    let prefix = connection.prefix();
    Ok(bills.iter().filter_map(|(key, _)| key.strip_prefix(&prefix)).map(str::to_owned).collect())
}

impl Attested for Note {
    const KIND: &'static str = "erp_note";

    fn id(&self) -> String {
        self.key.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }
}
