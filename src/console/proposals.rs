//! All that outside agents have proposed.

use std::cmp::Reverse;

use askama::Template;
use axum::{Router, routing::get};
use countersign_ledger::proposals::{Proposal, ProposalReview, Proposed, Status};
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
/// How many a page shows that is about something else.
pub(super) const A_FEW: usize = 8;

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
    waiting: Waiting,
    decided: Vec<ProposalReview>,
    proposals: Vec<Proposal>,
    older: Option<i64>,
}

async fn page(visit: Visit, Asked(Place { skip }): Asked<Place>) -> Reply {
    let offset = i64::from(skip);
    let listing = Listing { offset, limit: Some(PAGE + 1), ..Listing::default() };
    let mut reader = visit.read().await?;
    let (mut proposals, mut proposed) =
        (reader.list(listing).await?, reader.list::<Proposed>(listing).await?);
    // These are about cases, which may be any company's.
    if !visit.human.user().companies.is_empty() {
        proposals.clear();
    }
    let has_more =
        cut_to_page(&mut proposals, PAGE).is_some() | cut_to_page(&mut proposed, PAGE).is_some();
    proposed.retain(|it| !it.is_open() && it.released().is_none_or(|it| !it.state.is_unsettled()));
    let waiting = if skip == 0 {
        Waiting::of(&visit, &mut reader, "", usize::MAX).await?
    } else {
        Waiting::default()
    };
    let (older, decided) =
        (has_more.then_some(offset + PAGE), cards(&visit, &mut reader, proposed).await?);
    visit.show(&ProposalsPage { frame: &visit.frame, waiting, decided, proposals, older })
}

/// The proposals of this person's companies that are not finished, for the queue and the first page.
#[derive(Default)]
pub(super) struct Waiting {
    pub(super) count: usize,
    pub(super) first: Vec<ProposalReview>,
}

impl Waiting {
    /// Those whose title or key has these words. What is in doubt at PayPal comes first, then what
    /// is ready to release, then the gravest, then the oldest.
    pub(super) async fn of(
        visit: &Visit,
        reader: &mut Reader,
        words: &str,
        most: usize,
    ) -> Result<Self, Problem> {
        let unfinished = Proposed::unfinished(reader).await?;
        let (mut first, words) = (cards(visit, reader, unfinished).await?, words.to_lowercase());
        first.retain(|it| {
            let text = format!(
                "{} {} {} {}",
                it.shown(),
                it.proposed.key(),
                it.proposed.ask.subject(),
                it.proposed.ask.money
            );
            words.split_whitespace().all(|word| text.to_lowercase().contains(word))
        });
        first.sort_by_cached_key(|it| {
            (
                it.proposed.is_open(),
                it.status() != Status::Signed,
                Reverse(it.assessment.level),
                it.proposed.at,
            )
        });
        let count = first.len();
        first.truncate(most);
        Ok(Self { count, first })
    }
}

/// Of this person's companies alone.
async fn cards(
    visit: &Visit,
    reader: &mut Reader,
    all: Vec<Proposed>,
) -> Result<Vec<ProposalReview>, Problem> {
    let mut cards = Vec::new();
    for proposed in all.into_iter().filter(|it| visit.human.user().acts_for(Some(&it.ask.company)))
    {
        cards.push(ProposalReview::of(reader, visit.ledger(), proposed).await?);
    }
    Ok(cards)
}
