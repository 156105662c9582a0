//! Watches: the confirmed frauds, and the cases that are linked to each.

use askama::Template;
use axum::{Router, extract::Path, routing::get};
use countersign_domain::{id::WatchId, watch::Watch};
use countersign_ledger::Refusal;
use countersign_store::cases::{CaseFilter, Summary};

use super::{
    Routes,
    forms::{Posted, Reason},
    reply::Reply,
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const WATCHES_SHOWN: i64 = 200;
const CASES_FOR_EACH_TRACE: i64 = 25;

pub(super) fn routes() -> Routes {
    Router::new().route("/watches", get(list)).route("/watches/{id}", get(page).post(end))
}

#[derive(Template)]
#[template(path = "watches.html")]
struct WatchesPage<'a> {
    frame: &'a Frame,
    watches: Vec<Watch>,
}

async fn list(visit: Visit) -> Reply {
    let watches = visit.read().await?.watches(WATCHES_SHOWN).await?;
    visit.show(&WatchesPage { frame: &visit.frame, watches })
}

#[derive(Template)]
#[template(path = "watch.html")]
struct WatchPage<'a> {
    frame: &'a Frame,
    watch: Watch,
    cases: Vec<Summary>,
}

async fn page(visit: Visit, Path(id): Path<WatchId>) -> Reply {
    let mut reader = visit.read().await?;
    let watch = reader.watch(&id).await?.ok_or(Refusal::NotFound("watch"))?;
    let traces = &watch.traces;
    let words = (watch.case.iter().map(ToString::to_string))
        .chain(traces.mailboxes.iter().chain(&traces.domains).cloned())
        .chain(traces.accounts.iter().map(ToString::to_string));
    let mut cases = Vec::new();
    for search in words {
        let filter = CaseFilter { search, ..visit.own_cases() };
        cases.extend(reader.cases(&filter, CASES_FOR_EACH_TRACE).await?);
    }
    cases.sort_by(|one, other| (other.received_at, &other.id).cmp(&(one.received_at, &one.id)));
    cases.dedup();
    visit.show(&WatchPage { frame: &visit.frame, watch, cases })
}

async fn end(Path(id): Path<WatchId>, Posted(visit, Reason { reason }): Posted<Reason>) -> Reply {
    visit.human.end_watch(&id, &reason).await?;
    visit.done(
        &format!("/watches/{id}"),
        "The watch has ended, and the cases that it held were checked again.",
    )
}

fn subject(watch: &Watch) -> &str {
    let mailbox = watch.traces.mailboxes.first();
    watch.supplier_name.as_ref().or(mailbox).map_or("An account", String::as_str)
}
