//! The ledger's own reading: the rules that payment values rest on, run with no agent in between,
//! against the supplier file as the key vouches for it.

use std::sync::{Arc, Mutex, PoisonError};

use countersign_agents::{
    accounts,
    domain_sentinel::correspondent,
    extractor,
    extractor::{Extracted, Link, Perusal},
    habits, verdict,
};
use countersign_domain::{
    claim::Claim,
    dossier::Dossier,
    evidence::{Cited, Source},
    habits::{Habits, Specimen},
    signal::{INCOMPLETE, Weight, extractor::AMOUNT_UNCORROBORATED, verdict::PAID_IN_ADVANCE},
    supplier::Supplier,
    token::{Token, Tool, ToolError},
    tools::records::{FindSuppliers, ReadHabits},
};
use countersign_store::{ReadOnly, Result, StoreError};
use futures_util::future::BoxFuture;
use jiff::Timestamp;
use tokio::runtime::Handle;

use super::other_bills;
use crate::{
    cases::{Letter, Raised, Reading, Says},
    ledger::Ledger,
};

#[derive(Default)]
pub(crate) struct OwnReading {
    pub(crate) extracted: Extracted,
    pub(crate) specimen: Option<Specimen>,
    sender: Option<String>,
    mentions: Vec<(String, Says)>,
}

impl Ledger {
    pub(crate) async fn read_for_itself(&self, perusal: Perusal) -> Result<OwnReading> {
        let outage = Arc::new(Mutex::new(None));
        let file = SupplierFile { store: self.store().read_only(), outage: Arc::clone(&outage) };
        let reading = tokio::task::spawn_blocking(move || {
            let (find_suppliers, read_habits) = (Token::new(file.clone()), Token::new(file));
            let tokens = extractor::Tokens { find_suppliers, read_habits };
            let mut extracted = Handle::current().block_on(extractor::run(&perusal, &tokens));
            let case = perusal.case();
            let Extracted { invoice, identity, findings, .. } = &mut extracted;
            findings.merge(accounts::judge(case, invoice, identity));
            OwnReading {
                specimen: habits::specimen(case, &extracted),
                sender: correspondent(case),
                mentions: other_bills::read(&case.message, &extracted),
                extracted,
            }
        });
        let reading = reading.await.unwrap_or_else(|_| crashed());
        outage.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(reading), Err)
    }

    pub(super) async fn read_again(
        &self,
        dossier: &Dossier,
        perusal: Perusal,
        received_at: Timestamp,
    ) -> Result<Reading> {
        let case = perusal.case();
        let (outsiders, is_bare_file) = (verdict::outsiders(case), case.message.mails.is_empty());
        let letter = Letter::of(&case.message);
        let OwnReading { extracted, specimen, sender, mentions } =
            self.read_for_itself(perusal).await?;

        let (invoice, claims) = (&extracted.invoice, &extracted.findings.claims);
        let matters = |claim: &&Claim| {
            claim.signal().weight >= Weight::Hold || claim.signal() == &AMOUNT_UNCORROBORATED
        };
        let is_left_out = |claim: &&Claim| {
            !dossier
                .claims
                .iter()
                .any(|it| it.signal == claim.signal().name && it.text == claim.text())
        };
        let raise = |claim: &Claim| Raised {
            signal: claim.signal().name.into(),
            text: claim.text().into(),
        };
        Ok(Reading {
            case_id: dossier.id.clone(),
            dossier_digest: dossier.digest().to_owned(),
            received_at,
            sender,
            letter,
            outsiders,
            is_bare_file,
            bill: extracted.as_past_invoice(&dossier.id),
            to_pay: invoice.payable().map(|amount| amount.value),
            net: invoice.net.as_ref().map(|net| net.value),
            company: invoice.company.as_ref().map(|company| company.value.clone()),
            settlement: verdict::settlement(
                invoice.settlement.as_ref().map(|it| it.value),
                |signal| extracted.findings.has(signal),
            ),
            discount: invoice.discount.as_ref().map(|discount| discount.value),
            instalments: invoice.instalments.iter().flat_map(|it| it.value.clone()).collect(),
            due_date: invoice.due_date.as_ref().map(|date| date.value),
            payment_reference: invoice.payment_reference.as_ref().map(|it| it.value.clone()),
            mentions: [mentions, other_bills::reported(dossier, &extracted)].concat(),
            names: extracted.names_bills(Link::Invoice),
            advance: dossier.bill_cited_by(&PAID_IN_ADVANCE).cloned(),
            specimen,
            removed_on: None,
            raised: claims.iter().filter(matters).filter(is_left_out).map(raise).collect(),
        })
    }
}

fn crashed() -> OwnReading {
    let mut reading = OwnReading::default();
    let text = "The original could not be read a second time.";
    reading.extracted.findings.claim(Claim::new(&INCOMPLETE, text, Source::Message));
    reading
}

#[derive(Clone)]
struct SupplierFile {
    store: ReadOnly,
    /// An outage is no reason to hold an honest invoice for good: it is read again later instead.
    outage: Arc<Mutex<Option<StoreError>>>,
}

impl SupplierFile {
    fn unavailable(&self, error: StoreError) -> ToolError {
        let why = ToolError::Unavailable(error.to_string());
        if matches!(error, StoreError::Database(_)) {
            *self.outage.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
        }
        why
    }
}

/// Only the words of this reading's claims are kept, so it needs no records to cite.
fn uncited<T>(record: T) -> Cited<T> {
    Cited::new(record, Source::Message)
}

impl Tool<FindSuppliers> for SupplierFile {
    fn call(
        &self,
        request: FindSuppliers,
    ) -> BoxFuture<'_, Result<Vec<Cited<Supplier>>, ToolError>> {
        Box::pin(async move {
            let found = async { self.store.read().await?.suppliers_under(&request.keys).await };
            let found = found.await.map_err(|error| self.unavailable(error))?;
            Ok(found.into_iter().map(uncited).collect())
        })
    }
}

impl Tool<ReadHabits> for SupplierFile {
    fn call(&self, request: ReadHabits) -> BoxFuture<'_, Result<Option<Cited<Habits>>, ToolError>> {
        Box::pin(async move {
            let found = async { self.store.read().await?.habits(&request.supplier_id).await };
            Ok(found.await.map_err(|error| self.unavailable(error))?.map(uncited))
        })
    }
}
