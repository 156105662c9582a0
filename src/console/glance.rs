//! Mail that asks for no money and that we did not understand. It holds nothing up, but someone
//! should have seen it.

use askama::Template;
use axum::{
    Router,
    routing::{get, post},
};
use countersign_ledger::cases::{Muted, Review};
use countersign_store::{
    cases::{CaseFilter, Summary},
    records::Listing,
};
use serde::Deserialize;

use super::{
    Routes,
    forms::{Posted, pairs},
    reply::Reply,
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const PAGE: i64 = 50;

pub(super) fn routes() -> Routes {
    Router::new().route("/glance", get(page).post(close)).route("/glance/unmute", post(unmute))
}

#[derive(Template)]
#[template(path = "glance.html")]
struct GlancePage<'a> {
    frame: &'a Frame,
    rows: Vec<(Summary, Review)>,
    muted: Vec<Muted>,
}

async fn page(visit: Visit) -> Reply {
    let filter = CaseFilter { only_unseen: true, ..visit.own_cases() };
    let unseen = visit.read().await?.cases(&filter, PAGE).await?;
    let muted = visit.read().await?.list(Listing::default()).await?;
    let reviews = visit.reviews(unseen).await?.into_iter();
    let rows = reviews.filter_map(|(case, review)| Some((case, review.ok()?))).collect();
    visit.show(&GlancePage { frame: &visit.frame, rows, muted })
}

#[derive(Deserialize)]
struct Ticked {
    #[serde(default)]
    seen: Vec<String>,
    #[serde(default)]
    always: bool,
}

async fn close(Posted(visit, Ticked { seen, always }): Posted<Ticked>) -> Reply {
    let shown = pairs(&seen, "Tick the mail that you have seen.")?;
    visit.human.close_cases(&shown, "Seen at a glance.", always).await?;
    visit.done("/glance", &format!("Marked {} as seen.", show::counted(shown.len(), "message")))
}

#[derive(Deserialize)]
struct Sender {
    sender: String,
}

async fn unmute(Posted(visit, Sender { sender }): Posted<Sender>) -> Reply {
    visit.human.unmute(&sender).await?;
    visit.done("/glance", "That sender’s mail will be shown again.")
}
