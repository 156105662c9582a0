//! A past mailbox that an administrator attests. It teaches habits, and makes no case and no debt.

use std::{collections::BTreeSet, sync::Arc};

use countersign_agents::{extractor, screener};
use countersign_domain::{case::Case, id::SupplierId, signal::Weight};
use countersign_store::{
    audit::{COMMAND_LINE, Event},
    clock::day_of,
};
use jiff::Timestamp;
use serde_json::json;

use crate::{
    Operator,
    admission::OwnReading,
    habits::Vouched,
    refusal::{Refusal, Result},
};

/// The invoices of a mailbox so far, and why the rest teaches nothing.
#[derive(Debug, Default)]
pub struct PastMail {
    invoices: Vec<Vouched>,
    pub no_invoice: usize,
    pub not_on_file: usize,
    /// Those that show an account that is not verified today, or were tampered with.
    pub doubtful: usize,
}

impl PastMail {
    pub fn invoices(&self) -> usize {
        self.invoices.len()
    }

    pub fn suppliers(&self) -> BTreeSet<&SupplierId> {
        self.invoices.iter().map(|invoice| &invoice.supplier_id).collect()
    }

    pub fn extend(&mut self, more: Self) {
        self.invoices.extend(more.invoices);
        self.no_invoice += more.no_invoice;
        self.not_on_file += more.not_on_file;
        self.doubtful += more.doubtful;
    }

    fn add(&mut self, case: &Case, reading: OwnReading, received_at: Timestamp) {
        let OwnReading { extracted, specimen, .. } = reading;
        let screened = screener::screen(&case.message, &case.organisation).findings;
        let claims = [extracted.findings.claims, screened.claims].concat();
        let is_doubtful = claims.iter().any(|it| it.signal().weight >= Weight::Destination);
        match (specimen, extracted.identity.supplier) {
            (None, _) => self.no_invoice += 1,
            (_, None) => self.not_on_file += 1,
            _ if is_doubtful => self.doubtful += 1,
            (Some(specimen), Some(supplier)) => {
                let supplier_id = supplier.value.id;
                self.invoices.push(Vouched { case: None, supplier_id, received_at, specimen });
            }
        }
    }
}

impl Operator {
    /// Changes nothing.
    pub async fn read_past_mail(&self, original: Arc<[u8]>, sent: Timestamp) -> Result<PastMail> {
        let ledger = self.ledger();
        let message = ledger.originals.read(&original).await;
        let sorted = tokio::task::spawn_blocking(move || {
            let cases = extractor::sort_into_cases(&message);
            cases.iter().map(|portions| Arc::new(message.only(portions))).collect::<Vec<_>>()
        });
        let mut past = PastMail::default();
        for message in sorted.await.unwrap_or_default() {
            let case = Case {
                message,
                organisation: Arc::new(ledger.settings.organisation.clone()),
                today: day_of(sent),
                trusted_authserv: Vec::new(),
            };
            past.add(&case, ledger.read_for_itself(case.clone()).await?, sent);
        }
        Ok(past)
    }

    /// Returns how many of the invoices were not attested before.
    pub async fn attest(&self, past: &PastMail) -> Result<usize> {
        let (mut writer, mut added) = (self.ledger().write().await?, 0);
        for invoice in &past.invoices {
            added += usize::from(writer.add(invoice).await?);
        }
        for supplier_id in past.suppliers() {
            writer.relearn(supplier_id).await?;
        }
        let detail = json!({ "added": added, "suppliers": past.suppliers() });
        writer.audit(Event::new(COMMAND_LINE, "habits.attested", "", detail));
        writer.commit().await.map(|()| added)
    }

    /// What was learned from signed invoices stays. Returns how many attested ones there were.
    pub async fn forget_past_mail(&self, supplier_id: &SupplierId) -> Result<usize> {
        let mut writer = self.ledger().write().await?;
        writer.supplier(supplier_id).await?.ok_or(Refusal::NotFound("supplier"))?;
        let forgotten = writer.forget_attested(supplier_id).await?;
        let detail = json!({ "forgotten": forgotten });
        writer.audit(Event::new(COMMAND_LINE, "habits.forgotten", supplier_id, detail));
        writer.commit().await.map(|()| forgotten)
    }
}
