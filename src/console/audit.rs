//! The audit log.

use askama::Template;
use axum::{Router, routing::get};
use countersign_ledger::refusal::Refusal;
use countersign_store::audit::{Entry, EntryFilter};
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, Posted, cut_to_page},
    reply::Reply,
    show::Shown,
    visit::{Frame, Visit},
};

const PAGE: i64 = 100;

pub(super) fn routes() -> Routes {
    Router::new().route("/audit", get(page).post(verify))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Search {
    actor: String,
    action: String,
    subject: String,
    before: Option<i64>,
}

#[derive(Template)]
#[template(path = "audit.html")]
struct AuditPage<'a> {
    frame: &'a Frame,
    search: Search,
    entries: Vec<Entry>,
    last: Option<i64>,
    public_key: String,
}

async fn page(visit: Visit, Asked(search): Asked<Search>) -> Reply {
    let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let filter = EntryFilter {
        actor: given(&search.actor),
        action: given(&search.action),
        subject: given(&search.subject),
        before: search.before,
    };
    let mut entries = visit.read().await?.entries(&filter, PAGE + 1).await?;
    let last = cut_to_page(&mut entries, PAGE).map(|entry| entry.seq);
    let public_key = visit.ledger().public_key().to_string();
    visit.show(&AuditPage { frame: &visit.frame, search, entries, last, public_key })
}

async fn verify(Posted(visit, _): Posted) -> Reply {
    let broken = |at| Refusal::Conflict(format!("The audit log is broken: {at}."));
    let entries = visit.ledger().store().verify_log(None).await?.map_err(broken)?;
    visit.done("/audit", &format!("The audit log is intact: {} entries.", entries.shown()))
}
