//! Callbacks: the changes to suppliers that are not verified yet.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use countersign_domain::id::ChangeId;
use countersign_ledger::{
    human::CallbackReport,
    suppliers::{CallbackOutcome, Change, ChangeState, NumberSource},
};
use countersign_store::records::Listing;
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, Posted, Reason, cut_to_page},
    reply::Reply,
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const PAGE: i64 = 25;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/callbacks", get(page))
        .route("/callbacks/{id}/callback", post(call_back))
        .route("/callbacks/{id}/second", post(second))
        .route("/callbacks/{id}/reject", post(reject))
}

#[derive(Deserialize)]
struct Place {
    state: Option<ChangeState>,
    #[serde(default)]
    skip: u32,
}

#[derive(Template)]
#[template(path = "callbacks.html")]
struct CallbacksPage<'a> {
    frame: &'a Frame,
    groups: Vec<Group>,
}

struct Group {
    state: ChangeState,
    changes: Vec<Change>,
    /// How many to skip for the next page, if there is one.
    next: Option<i64>,
}

async fn page(visit: Visit, Asked(place): Asked<Place>) -> Reply {
    let (mut reader, mut groups) = (visit.read().await?, Vec::new());
    let offset = i64::from(place.skip);
    for state in place.state.map_or(ChangeState::OPEN.to_vec(), |state| vec![state]) {
        let listing = Listing { offset, limit: Some(PAGE + 1), ..Listing::in_state(state.name()) };
        let mut changes = reader.list(listing).await?;
        let next = cut_to_page(&mut changes, PAGE).map(|_| offset + PAGE);
        groups.push(Group { state, changes, next });
    }
    groups.retain(|group| !group.changes.is_empty());
    visit.show(&CallbacksPage { frame: &visit.frame, groups })
}

/// A change is shown on several pages, and each of its forms returns to the one that it was on.
#[derive(Deserialize)]
struct Origin {
    #[serde(default)]
    back: String,
    /// Of the change as that page showed it.
    digest: Option<String>,
}

pub(super) fn call_recorded(outcome: CallbackOutcome) -> &'static str {
    match outcome {
        CallbackOutcome::Confirmed => "The call is on record. A second person must now approve.",
        CallbackOutcome::Denied => "The call is on record, and the change is turned down.",
        CallbackOutcome::NoAnswer => "The call is on record. Try the number again later.",
    }
}

async fn call_back(
    Path(id): Path<ChangeId>,
    Asked(Origin { back, digest }): Asked<Origin>,
    Posted(visit, report): Posted<CallbackReport>,
) -> Reply {
    visit.human.call_back(&id, digest.as_deref(), &report).await?;
    visit.done(&back, call_recorded(report.outcome))
}

async fn second(
    Path(id): Path<ChangeId>,
    Asked(Origin { back, digest }): Asked<Origin>,
    Posted(visit, _): Posted,
) -> Reply {
    let notice = match visit.human.second_change(&id, digest.as_deref()).await?.state {
        ChangeState::Applied => "The change is approved and in effect.",
        _ => "The change is approved. It takes effect after its cooling-off period.",
    };
    visit.done(&back, notice)
}

async fn reject(
    Path(id): Path<ChangeId>,
    Asked(Origin { back, digest }): Asked<Origin>,
    Posted(visit, Reason { reason }): Posted<Reason>,
) -> Reply {
    visit.human.reject_change(&id, digest.as_deref(), &reason).await?;
    visit.done(&back, "The change is turned down.")
}
