//! Signing and releasing.

mod case_files;
mod check_run;
mod random_walk;
mod release;
mod services;
mod signing;

use countersign::{
    human::{Human, Release},
    payments::{Rail, Run, RunFile},
    refusal::Result,
};

use crate::support::Site;

async fn sign(site: &Site, person: &Human, case_id: &str) -> Result<()> {
    person.sign(case_id, &site.assent(case_id, "").await).await
}

async fn release(person: &Human, case_id: &str, rail: Rail) -> Result<Run> {
    person.release(&[case_id.to_owned()], &Release { rail, execution_date: None }).await
}

/// Investigates the mail and signs its case, and returns the case's id.
async fn signed(site: &Site, person: &Human, original: Vec<u8>) -> String {
    let case_id = site.investigate(original).await.id.clone();
    sign(site, person, &case_id).await.unwrap();
    case_id
}

async fn file_of(site: &Site, run: &Run) -> String {
    site.app.store.read().await.unwrap().get::<RunFile>(&run.id).await.unwrap().unwrap().text
}

#[track_caller]
fn refused<T>(result: Result<T>, because: &str) {
    let why = result.err().expect("it was allowed").to_string();
    assert!(why.contains(because), "{why}");
}
