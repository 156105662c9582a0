//! Payment runs: what is ready to release, and what has been.

use std::collections::BTreeMap;

use askama::Template;
use axum::{
    Router,
    routing::{get, post},
};
use countersign_domain::id::CaseId;
use countersign_ledger::{
    Rail,
    cases::Review,
    human::{Release, Seen},
    payments::{Freeze, Run},
};
use countersign_store::{
    cases::{CaseFilter, Stage, Summary},
    records::Listing,
};
use jiff::civil::Date;
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, Posted, Reason, cut_to_page},
    reply::Reply,
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const SIGNED_SHOWN: i64 = 200;
const RUNS_SHOWN: i64 = 25;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/payments", get(page).post(release))
        .route("/payments/reconcile", post(reconcile))
}

#[derive(Deserialize)]
struct Place {
    /// The signed case after which the list begins.
    after: Option<CaseId>,
    /// How many runs to skip.
    #[serde(default)]
    skip: u32,
}

#[derive(Template)]
#[template(path = "payments.html")]
struct PaymentsPage<'a> {
    frame: &'a Frame,
    frozen: bool,
    ready: Vec<Review>,
    /// Signed, and stopped since. Each with the reason.
    stopped: Vec<(Summary, String)>,
    last: Option<CaseId>,
    rails: Vec<Rail>,
    runs: Vec<Run>,
    older: Option<i64>,
}

async fn page(visit: Visit, Asked(Place { after, skip }): Asked<Place>) -> Reply {
    let mut reader = visit.read().await?;
    let filter = CaseFilter { stage: Some(Stage::Signed), after, ..CaseFilter::default() };
    let mut cases = reader.cases(&filter, SIGNED_SHOWN + 1).await?;
    let last = cut_to_page(&mut cases, SIGNED_SHOWN).map(|case| case.id.clone());

    let (offset, limit) = (i64::from(skip), Some(RUNS_SHOWN + 1));
    let mut runs = reader.list(Listing { offset, limit, ..Listing::default() }).await?;
    let older = cut_to_page(&mut runs, RUNS_SHOWN).map(|_| offset + RUNS_SHOWN);
    let (frozen, rails) =
        (Freeze::is_on(&mut reader).await?, visit.console.config.payments.available());
    drop(reader);

    let (mut ready, mut stopped) = (Vec::new(), Vec::new());
    for (case, review) in visit.reviews(cases).await? {
        match review.and_then(|review| review.releasable_terms().map(drop).map(|()| review)) {
            Ok(review) => ready.push(review),
            Err(why) => stopped.push((case, why.to_string())),
        }
    }
    visit.show(&PaymentsPage {
        frame: &visit.frame,
        frozen,
        ready,
        stopped,
        last,
        rails,
        runs,
        older,
    })
}

#[derive(Deserialize)]
struct Chosen {
    #[serde(default)]
    case: Vec<CaseId>,
    /// For each row of the page, its case's id and state, with a space between.
    #[serde(default)]
    seen: Vec<String>,
    rail: Rail,
    execution_date: Option<Date>,
}

async fn release(
    Posted(visit, Chosen { case, seen, rail, execution_date }): Posted<Chosen>,
) -> Reply {
    let shown: BTreeMap<_, _> = seen.iter().filter_map(|pair| pair.split_once(' ')).collect();
    let as_seen =
        |case_id: CaseId| Seen { digest: shown.get(&*case_id).map(ToString::to_string), case_id };
    let cases: Vec<_> = case.into_iter().map(as_seen).collect();
    let run = visit.human.release(&cases, &Release { rail, execution_date }).await?;
    let notice = match &run.released_by {
        by if *by == visit.frame.name => {
            format!("Released {}.", show::counted(run.case_ids.len(), "payment"))
        }
        by => format!(
            "{by} has released this already, so nothing more was released. Ask them before you send its file to the bank."
        ),
    };
    visit.done(&format!("/payments/runs/{}", run.id), &notice)
}

async fn reconcile(Posted(visit, Reason { reason }): Posted<Reason>) -> Reply {
    visit.human.reconcile_restore(&reason).await?;
    visit.done("/payments", "The store is reconciled, and payments can be released again.")
}
