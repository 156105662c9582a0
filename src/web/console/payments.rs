//! Payment runs: what is ready to release, and what has been.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use jiff::civil::Date;
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, Posted, Reason, cut_to_page},
    reply::{Reply, download},
    show::{self, Shown},
    visit::{Frame, Visit},
};
use crate::{
    human::Release,
    payments::{Freeze, Payment, Rail, Review, Run, RunFile},
    refusal::Refusal,
    store::{
        cases::{CaseFilter, Stage},
        records::Listing,
    },
};

const SIGNED_SHOWN: i64 = 200;
const RUNS_SHOWN: i64 = 25;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/payments", get(page).post(release))
        .route("/payments/reconcile", post(reconcile))
        .route("/payments/runs/{id}", get(run))
        .route("/payments/runs/{id}/returned", post(returned))
        .route("/payments/runs/{id}/file", get(file))
}

#[derive(Deserialize)]
struct Place {
    /// The signed case after which the list begins.
    after: Option<String>,
    /// How many runs to skip.
    #[serde(default)]
    skip: u32,
}

#[derive(Template)]
#[template(path = "payments.html")]
struct PaymentsPage<'a> {
    frame: &'a Frame,
    frozen: bool,
    signed: Vec<Review>,
    last: Option<String>,
    rails: Vec<Rail>,
    runs: Vec<Run>,
    older: Option<i64>,
}

async fn page(visit: Visit, Asked(Place { after, skip }): Asked<Place>) -> Reply {
    let mut reader = visit.read().await?;
    let filter = CaseFilter { stage: Some(Stage::Signed), after, ..CaseFilter::default() };
    let mut cases = reader.cases(&filter, SIGNED_SHOWN + 1).await?;
    let last = cut_to_page(&mut cases, SIGNED_SHOWN).map(|case| case.id.clone());
    let mut signed = Vec::new();
    for case in cases {
        signed.push(Review::of(&mut reader, &visit.app.config, &case.id).await?);
    }

    let (offset, limit) = (i64::from(skip), Some(RUNS_SHOWN + 1));
    let mut runs = reader.list(Listing { offset, limit, ..Listing::default() }).await?;
    let older = cut_to_page(&mut runs, RUNS_SHOWN).map(|_| offset + RUNS_SHOWN);
    let (frozen, rails) =
        (Freeze::is_on(&mut reader).await?, visit.app.config.payments.available());
    visit.show(&PaymentsPage { frame: &visit.frame, frozen, signed, last, rails, runs, older })
}

#[derive(Deserialize)]
struct Chosen {
    #[serde(default)]
    case: Vec<String>,
    rail: Rail,
    execution_date: Option<Date>,
}

async fn release(Posted(visit, Chosen { case, rail, execution_date }): Posted<Chosen>) -> Reply {
    let run = visit.human.release(&case, &Release { rail, execution_date }).await?;
    let notice = format!("Released {}.", show::counted(run.case_ids.len(), "payment"));
    visit.done(&format!("/payments/runs/{}", run.id), &notice)
}

async fn reconcile(Posted(visit, Reason { reason }): Posted<Reason>) -> Reply {
    visit.human.reconcile_restore(&reason).await?;
    visit.done("/payments", "The store is reconciled, and payments can be released again.")
}

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage<'a> {
    frame: &'a Frame,
    run: Run,
    payments: Vec<Payment>,
}

async fn run(visit: Visit, Path(id): Path<String>) -> Reply {
    let mut reader = visit.read().await?;
    let run: Run = reader.get(&id).await?.ok_or(Refusal::NotFound("run"))?;
    let payments = run.payments(&mut reader).await?;
    visit.show(&RunPage { frame: &visit.frame, run, payments })
}

#[derive(Deserialize)]
struct Returned {
    case: String,
    reason: String,
}

async fn returned(Path(id): Path<String>, Posted(visit, form): Posted<Returned>) -> Reply {
    let request = visit.human.report_returned(&id, &form.case, &form.reason).await?;
    let outcome = super::people::outcome(request.as_ref(), "The case is open again.");
    visit.done(&format!("/payments/runs/{id}"), outcome)
}

async fn file(visit: Visit, Path(id): Path<String>) -> Reply {
    let file: RunFile = visit.read().await?.get(&id).await?.ok_or(Refusal::NotFound("file"))?;
    Ok(download(&file.name, file.text))
}
