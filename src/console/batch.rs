//! Signing several clear invoices at once.

use askama::Template;
use axum::{Router, routing::get};
use countersign_domain::{id::CaseId, signal::Level};
use countersign_ledger::{
    cases::{Review, Terms},
    people::Role,
    refusal::Refusal,
};
use countersign_store::cases::{CaseFilter, Stage, Summary};
use rust_decimal::Decimal;
use serde::Deserialize;

use super::{
    Routes,
    case::Cutting,
    forms::{Asked, Posted, cut_to_page, pairs},
    prose::plain,
    reply::Reply,
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const PAGE: i64 = 100;

pub(super) fn routes() -> Routes {
    Router::new().route("/batch", get(page).post(sign))
}

#[derive(Deserialize)]
struct After {
    after: Option<CaseId>,
}

#[derive(Template)]
#[template(path = "batch.html")]
struct BatchPage<'a> {
    frame: &'a Frame,
    offered: Vec<Row>,
    /// Each with the reason.
    left_out: Vec<(Summary, String)>,
    last: Option<CaseId>,
}

struct Row {
    terms: Terms,
    review: Review,
    usual: Option<Decimal>,
}

async fn page(visit: Visit, Asked(After { after }): Asked<After>) -> Reply {
    visit.human.require(Role::Approver)?;
    let (level, stage) = (Some(Level::Clear), Some(Stage::Open));
    let filter = CaseFilter { level, stage, after, ..visit.own_cases() };
    let mut cases = visit.read().await?.cases(&filter, PAGE + 1).await?;
    let last = cut_to_page(&mut cases, PAGE).map(|case| case.id.clone());

    let (mut offered, mut left_out) = (Vec::new(), Vec::new());
    for (case, review) in visit.reviews(cases).await? {
        match review.and_then(|review| Ok((terms_to_offer(&review, &visit.frame.name)?, review))) {
            Ok((terms, review)) => {
                let usual = review.usual_amount(&mut visit.read().await?).await?;
                offered.push(Row { terms, review, usual });
            }
            Err(why) => left_out.push((case, plain(why))),
        }
    }
    visit.show(&BatchPage { frame: &visit.frame, offered, left_out, last })
}

fn terms_to_offer(review: &Review, signer: &str) -> Result<Terms, Refusal> {
    let terms = review.terms_for_batch()?;
    if review.signatures.iter().any(|signature| signature.signer == signer) {
        Err(Refusal::Conflict("You have signed it, and it waits for someone else.".into()))
    } else if !review.ruling.admits(signer) {
        Err(Refusal::Conflict("Your policy says that other approvers must sign it.".into()))
    } else {
        Ok(terms.clone())
    }
}

#[derive(Deserialize)]
struct Ticked {
    #[serde(default)]
    terms: Vec<String>,
}

async fn sign(Posted(visit, ticked): Posted<Ticked>) -> Reply {
    let shown = pairs(&ticked.terms, "Tick the invoices to sign.")?;
    visit.human.sign_batch(&shown).await?;
    visit.done("/payments", &format!("Signed {}.", show::counted(shown.len(), "invoice")))
}
