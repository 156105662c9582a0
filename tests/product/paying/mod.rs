//! Signing and releasing.

mod bank_files;
mod bank_replies;
mod case_files;
mod check_run;
mod check_run_files;
mod check_run_matching;
mod held_accounts;
mod holders;
mod release;
mod returns;
mod services;
mod signing;

use countersign_domain::id::CaseId;
use countersign_ledger::{
    Rail,
    human::{Human, Release},
    payments::{PaymentLine, Run, RunFile},
    refusal::Result,
};
use countersign_store::records::Listing;

use crate::support::Site;

async fn sign(site: &Site, person: &Human, case_id: &CaseId) -> Result<()> {
    person.sign(case_id, &site.assent(case_id, "").await).await
}

async fn release(person: &Human, case_id: &CaseId, rail: Rail) -> Result<Run> {
    person.release(&[case_id.into()], &Release::by(rail)).await
}

/// Investigates the mail and signs its case, and returns the case's id.
async fn signed(site: &Site, person: &Human, original: Vec<u8>) -> CaseId {
    let case_id = site.investigate(original).await.id.clone();
    sign(site, person, &case_id).await.unwrap();
    case_id
}

/// As [`signed`], for a case that may be held as a copy of another.
async fn signed_with_reason(site: &Site, person: &Human, original: Vec<u8>) -> CaseId {
    let case_id = site.investigate(original).await.id.clone();
    person
        .sign(&case_id, &site.assent(&case_id, "The buyer says that it is owed.").await)
        .await
        .unwrap();
    case_id
}

/// The case's latest payment, from whichever run has one.
async fn payment_of(site: &Site, case_id: &CaseId) -> Option<PaymentLine> {
    let mut reader = site.app.store.read().await.unwrap();
    let mut payments = Vec::new();
    for run in reader.list::<Run>(Listing::default()).await.unwrap() {
        payments.extend(run.payments(&mut reader).await.unwrap());
    }
    payments.into_iter().find(|payment| payment.terms.case_id == *case_id)
}

async fn file_of(site: &Site, run: &Run) -> String {
    site.app.store.read().await.unwrap().get::<RunFile>(&run.id).await.unwrap().unwrap().text
}

#[track_caller]
fn refused<T>(result: Result<T>, because: &str) {
    let why = result.err().expect("it was allowed").to_string();
    assert!(why.contains(because), "{why}");
}
