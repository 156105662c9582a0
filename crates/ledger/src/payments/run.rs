//! A payment run, and its file for the bank.

use std::collections::{BTreeMap, BTreeSet};

use countersign_domain::{
    digest::sha256,
    id::{CaseId, CompanyId, RunId},
    money::Currency,
};
use countersign_rails::Batch;
use countersign_store::{
    Reader,
    audit::Event,
    clock::day_of,
    random,
    records::{Attested, Listing},
};
use jiff::{Timestamp, civil::Date};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Payment, PaymentLine};
use crate::{
    cases::Casework,
    ledger::Writer,
    people::PasskeyUse,
    refusal::{Refusal, Result},
    settings::{Rail, Rails},
};

/// One release. Its payments are listed under its id.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub id: RunId,
    /// Whose account it leaves.
    #[serde(default = "CompanyId::main")]
    pub company: CompanyId,
    pub rail: Rail,
    pub execution_date: Date,
    pub released_by: String,
    pub released_at: Timestamp,
    pub case_ids: Vec<CaseId>,
    /// What is transferred, by currency.
    pub totals: BTreeMap<Currency, Decimal>,
    /// Of the [`RunFile`] with the same id, if the rail has a file.
    pub file_sha256: Option<String>,
    /// That of whoever released it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passkey: Option<PasskeyUse>,
}

/// Written once, so that every download is the same, byte for byte.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunFile {
    pub run_id: RunId,
    pub name: String,
    pub text: String,
    written_at: Timestamp,
}

impl Run {
    pub(crate) fn begin(
        company: CompanyId,
        rail: Rail,
        execution_date: Date,
        by: &str,
        at: Timestamp,
    ) -> Self {
        Self {
            // Random, so that a store restored from a backup cannot repeat an id at the bank.
            id: format!("CS{}-{}", at.strftime("%y%m%d"), hex::encode_upper(random::bytes::<5>()))
                .into(),
            company,
            rail,
            execution_date,
            released_by: by.to_owned(),
            released_at: at,
            case_ids: Vec::new(),
            totals: BTreeMap::new(),
            file_sha256: None,
            passkey: None,
        }
    }

    pub async fn numbered(reader: &mut Reader, id: &RunId) -> Result<Self> {
        reader.get(id).await?.ok_or(Refusal::NotFound("run"))
    }

    /// The run that released exactly these cases in this way, if one did.
    pub(crate) async fn repeated(
        reader: &mut Reader,
        case_ids: &[CaseId],
        rail: Rail,
    ) -> Result<Option<Self>> {
        let Some(first) = case_ids.first() else { return Ok(None) };
        let Some(Casework { run_id: Some(id), .. }) = reader.get(first).await? else {
            return Ok(None);
        };
        let same = |run: &Self| {
            run.rail == rail && BTreeSet::from_iter(&run.case_ids) == BTreeSet::from_iter(case_ids)
        };
        Ok(reader.get(&id).await?.filter(same))
    }

    pub(crate) fn include(&mut self, payment: &Payment) {
        self.case_ids.push(payment.terms.case_id.clone());
        let total = self.totals.entry(payment.terms.money.currency.clone()).or_default();
        *total = total.saturating_add(payment.transferred());
    }

    /// Stores the run and its file, if the rail can carry every payment.
    pub(crate) async fn record(
        &mut self,
        writer: &mut Writer,
        rails: &Rails,
        payments: &[Payment],
    ) -> Result<()> {
        let mut transfers = Vec::new();
        for first in payments.iter().filter(|it| it.shares_transfer.is_none()) {
            let others = payments
                .iter()
                .filter(|it| it.shares_transfer.as_ref() == Some(&first.end_to_end_id));
            let transfer =
                first.transfer(writer.supplier(&first.terms.supplier_id).await?.as_ref(), others);
            if !transfer.amount.is_zero() {
                rails.carries(self.rail, &transfer)?;
                transfers.push(transfer);
            }
        }
        let series = format!("{} files of {}", self.rail.name(), day_of(self.released_at));
        let batch = Batch {
            message_id: self.id.to_string(),
            created: self.released_at,
            earlier_today: usize::try_from(writer.next_number(&series).await? - 1)
                .unwrap_or_default(),
            execution_date: self.execution_date,
            transfers,
        };
        if let Some((text, extension)) = rails.write(self.rail, &batch)? {
            self.file_sha256 = Some(sha256(&text));
            let (run_id, name) = (self.id.clone(), format!("{}.{extension}", self.id));
            writer.put(&RunFile { run_id, name, text, written_at: self.released_at }).await?;
        }
        let actor = format!("user:{}", self.released_by);
        writer.audit(Event::new(
            actor,
            "run.recorded",
            &self.id,
            json!({ "file_sha256": self.file_sha256 }),
        ));
        Ok(writer.put(self).await?)
    }

    pub async fn payments(&self, reader: &mut Reader) -> Result<Vec<PaymentLine>> {
        let mut payments: Vec<Payment> = reader.list(Listing::about(&self.id)).await?;
        payments.sort_by_key(|it| self.case_ids.iter().position(|id| *id == it.terms.case_id));
        Ok(payments.into_iter().map(Into::into).collect())
    }
}

impl Attested for Run {
    const KIND: &'static str = "run";

    fn id(&self) -> String {
        self.id.to_string()
    }

    fn at(&self) -> Timestamp {
        self.released_at
    }

    fn subject(&self) -> String {
        self.file_sha256.clone().unwrap_or_default()
    }
}

impl Attested for RunFile {
    const KIND: &'static str = "run_file";

    fn id(&self) -> String {
        self.run_id.to_string()
    }

    fn at(&self) -> Timestamp {
        self.written_at
    }
}
