//! Signing several clear invoices at once.

use askama::Template;
use axum::{Router, routing::get};
use countersign_agents::signal::Level;
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, Posted, cut_to_page},
    reply::Reply,
    show::{self, Shown},
    visit::{Frame, Visit},
};
use crate::{
    payments::{Review, Terms},
    people::Role,
    refusal::Refusal,
    store::cases::{CaseFilter, Stage, Summary},
};

const PAGE: i64 = 100;

pub(super) fn routes() -> Routes {
    Router::new().route("/batch", get(page).post(sign))
}

#[derive(Deserialize)]
struct After {
    after: Option<String>,
}

#[derive(Template)]
#[template(path = "batch.html")]
struct BatchPage<'a> {
    frame: &'a Frame,
    offered: Vec<Terms>,
    /// Each with the reason.
    left_out: Vec<(Summary, String)>,
    last: Option<String>,
}

async fn page(visit: Visit, Asked(After { after }): Asked<After>) -> Reply {
    visit.human.require(Role::Approver)?;
    let (level, stage) = (Some(Level::Clear), Some(Stage::Open));
    let filter = CaseFilter { level, stage, after, ..CaseFilter::default() };
    let mut reader = visit.read().await?;
    let mut cases = reader.cases(&filter, PAGE + 1).await?;
    let last = cut_to_page(&mut cases, PAGE).map(|case| case.id.clone());

    let (mut offered, mut left_out) = (Vec::new(), Vec::new());
    for case in cases {
        let review = Review::of(&mut reader, &visit.app.config, &case.id).await?;
        match why_left_out(&review, &visit.frame.name) {
            Some(why) => left_out.push((case, why)),
            None => offered.extend(review.terms),
        }
    }
    visit.show(&BatchPage { frame: &visit.frame, offered, left_out, last })
}

fn why_left_out(review: &Review, signer: &str) -> Option<String> {
    if let Err(held) = review.signable_terms() {
        Some(held.to_string())
    } else if !review.suits_batch() {
        Some("The sender is not one that we know for this supplier.".into())
    } else if review.signatures.iter().any(|signature| signature.signer == signer) {
        Some("You have signed it, and it waits for someone else.".into())
    } else {
        (!review.ruling.admits(signer)).then(|| "Policy names other approvers.".into())
    }
}

#[derive(Deserialize)]
struct Ticked {
    /// Each is a case's id and the digest of its terms, with a space between.
    #[serde(default)]
    terms: Vec<String>,
}

async fn sign(Posted(visit, ticked): Posted<Ticked>) -> Reply {
    let pairs = ticked.terms.iter().filter_map(|pair| pair.split_once(' '));
    let shown: Vec<_> = pairs.map(|(id, digest)| (id.to_owned(), digest.to_owned())).collect();
    if shown.is_empty() {
        return Err(Refusal::Invalid("Tick the invoices to sign.".into()).into());
    }
    visit.human.sign_batch(&shown).await?;
    visit.done("/payments", &format!("Signed {}.", show::counted(shown.len(), "invoice")))
}
