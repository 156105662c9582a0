//! All that outside agents have proposed.

use askama::Template;
use axum::{Router, routing::get};
use countersign_ledger::proposals::{Proposal, ProposalReview, Proposed};
use countersign_store::{Reader, records::Listing};
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, cut_to_page},
    reply::{Problem, Reply},
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const PAGE: i64 = 50;
const CARDS: usize = 20;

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
    cards: Vec<ProposalReview>,
    proposals: Vec<Proposal>,
    older: Option<i64>,
}

async fn page(visit: Visit, Asked(Place { skip }): Asked<Place>) -> Reply {
    let offset = i64::from(skip);
    let listing = Listing { offset, limit: Some(PAGE + 1), ..Listing::default() };
    let mut reader = visit.read().await?;
    let (mut proposals, mut proposed) = (reader.list(listing).await?, reader.list(listing).await?);
    let has_more =
        cut_to_page(&mut proposals, PAGE).is_some() | cut_to_page(&mut proposed, PAGE).is_some();
    let (older, cards) =
        (has_more.then_some(offset + PAGE), cards(&visit, &mut reader, proposed).await?);
    visit.show(&ProposalsPage { frame: &visit.frame, cards, proposals, older })
}

/// The proposals of this person's companies that are not finished, for the queue and the first page.
#[derive(Default)]
pub(super) struct Waiting {
    pub(super) count: usize,
    pub(super) oldest: Vec<ProposalReview>,
}

impl Waiting {
    pub(super) async fn of(visit: &Visit, reader: &mut Reader) -> Result<Self, Problem> {
        let mut waiting = Proposed::unfinished(reader).await?;
        waiting.retain(|it| visit.human.user().acts_for(Some(&it.ask.company)));
        waiting.sort_by_key(|it| it.at);
        let count = waiting.len();
        waiting.truncate(CARDS);
        Ok(Self { count, oldest: cards(visit, reader, waiting).await? })
    }
}

async fn cards(
    visit: &Visit,
    reader: &mut Reader,
    all: Vec<Proposed>,
) -> Result<Vec<ProposalReview>, Problem> {
    let mut cards = Vec::new();
    for proposed in all {
        cards.push(ProposalReview::of(reader, visit.ledger(), proposed).await?);
    }
    Ok(cards)
}
