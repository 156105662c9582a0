//! The payments that outside agents have proposed.

use askama::Template;
use axum::{Router, routing::get};
use countersign_ledger::proposals::Proposal;
use countersign_store::records::Listing;
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, cut_to_page},
    reply::Reply,
    show::Shown,
    visit::{Frame, Visit},
};

const PAGE: i64 = 50;

pub(super) fn routes() -> Routes {
    Router::new().route("/proposals", get(page))
}

#[derive(Deserialize)]
struct Place {
    #[serde(default)]
    skip: u32,
}

#[derive(Template)]
#[template(path = "proposals.html")]
struct ProposalsPage<'a> {
    frame: &'a Frame,
    proposals: Vec<Proposal>,
    older: Option<i64>,
}

async fn page(visit: Visit, Asked(Place { skip }): Asked<Place>) -> Reply {
    let offset = i64::from(skip);
    let listing = Listing { offset, limit: Some(PAGE + 1), ..Listing::default() };
    let mut proposals = visit.read().await?.list(listing).await?;
    let older = cut_to_page(&mut proposals, PAGE).map(|_| offset + PAGE);
    visit.show(&ProposalsPage { frame: &visit.frame, proposals, older })
}
