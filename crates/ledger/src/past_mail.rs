//! A past mailbox that an administrator attests. It teaches habits, and makes no case and no debt.

use std::{collections::BTreeSet, sync::Arc};

use countersign_agents::{extractor, extractor::Perusal, screener, verdict};
use countersign_domain::{
    case::Case, host::Address, id::SupplierId, signal::Weight, supplier::Contacts,
};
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

/// The invoices of past mail that habits can be learned from.
#[derive(Debug, Default)]
pub struct PastMail(Vec<Vouched>);

/// Why a bill or a letter teaches nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum PassedOver {
    #[error("it holds no invoice")]
    NoInvoice,
    #[error("not all of it could be read")]
    Unread,
    #[error("its supplier is not on file")]
    NotOnFile,
    #[error("its sender or Reply-To is not on file for the supplier")]
    StrangeSender,
    #[error("it shows an account that is not verified, or a sign of tampering")]
    Doubtful,
}

impl PastMail {
    pub fn invoices(&self) -> usize {
        self.0.len()
    }

    pub fn suppliers(&self) -> BTreeSet<&SupplierId> {
        self.0.iter().map(|invoice| &invoice.supplier_id).collect()
    }

    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }
}

fn vouch(case: &Case, reading: OwnReading, received_at: Timestamp) -> Result<Vouched, PassedOver> {
    let OwnReading { extracted, specimen, .. } = reading;
    let is_unread = !extractor::gaps(&case.message).is_empty();
    let specimen =
        specimen.ok_or(if is_unread { PassedOver::Unread } else { PassedOver::NoInvoice })?;
    let supplier = extracted.identity.supplier.ok_or(PassedOver::NotOnFile)?.value;
    let contacts = Contacts::of(&supplier);
    let is_theirs = |address: &String| {
        supplier.confirmed_senders.contains(address)
            || Address::parse(address).is_some_and(|it| contacts.includes(&it))
    };
    let screened = screener::screen(&case.message, &case.organisation).findings;
    let mut claims = extracted.findings.claims.iter().chain(&screened.claims);
    if claims.any(|it| it.signal().weight >= Weight::Destination) {
        Err(PassedOver::Doubtful)
    } else if !contacts.is_empty() && !verdict::outsiders(case).iter().all(is_theirs) {
        Err(PassedOver::StrangeSender)
    } else {
        Ok(Vouched { case: None, supplier_id: supplier.id, received_at, specimen })
    }
}

impl Operator {
    /// Changes nothing.
    pub async fn read_past_mail(
        &self,
        original: Arc<[u8]>,
        sent: Timestamp,
    ) -> Result<(PastMail, Vec<PassedOver>)> {
        let ledger = self.ledger();
        let message = ledger.originals.read(&original).await;
        let sorted = tokio::task::spawn_blocking(move || {
            let cases = extractor::sort_into_cases(&message);
            cases.iter().map(|portions| Arc::new(message.only(portions))).collect::<Vec<_>>()
        });
        let (mut past, mut passed_over) = (PastMail::default(), Vec::new());
        for message in sorted.await.unwrap_or_default() {
            let case = Case {
                message,
                organisation: Arc::new(ledger.settings.organisation.clone()),
                today: day_of(sent),
                trusted_authserv: Vec::new(),
            };
            match vouch(&case, ledger.read_for_itself(Perusal::of(case.clone())).await?, sent) {
                Ok(invoice) => past.0.push(invoice),
                Err(why) => passed_over.push(why),
            }
        }
        Ok((past, passed_over))
    }

    /// Returns how many of the invoices were not attested before.
    pub async fn attest(&self, past: &PastMail, dry_run: bool) -> Result<usize> {
        let (mut writer, mut added) = (self.ledger().write().await?, 0);
        for invoice in &past.0 {
            added += usize::from(writer.add(invoice).await?);
        }
        for supplier_id in past.suppliers() {
            writer.relearn(supplier_id).await?;
        }
        let detail = json!({ "added": added, "suppliers": past.suppliers() });
        writer.audit(Event::new(COMMAND_LINE, "habits.attested", "", detail));
        if !dry_run {
            writer.commit().await?;
        }
        Ok(added)
    }

    /// What was learned from signed invoices stays. Returns how many attested ones there were.
    pub async fn forget_past_mail(&self, supplier_id: &SupplierId) -> Result<usize> {
        let mut writer = self.ledger().write().await?;
        let unknown =
            format!("No supplier has the id {supplier_id}. `vendors list` prints the ids.");
        let supplier_id = &writer.supplier(supplier_id).await?.ok_or(Refusal::Invalid(unknown))?.id;
        let forgotten = writer.forget_attested(supplier_id).await?;
        let detail = json!({ "forgotten": forgotten });
        writer.audit(Event::new(COMMAND_LINE, "habits.forgotten", supplier_id, detail));
        writer.commit().await.map(|()| forgotten)
    }
}
