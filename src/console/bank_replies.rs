//! The bank's answers: uploading one, what came of each, and the accounts that they hold.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use countersign_domain::supplier::Supplier;
use countersign_ledger::{
    bank_replies::{BankReply, Upload, Urgency},
    people::Role,
    refusal::Refusal,
    suppliers::{AccountNotice, holders_of},
};
use countersign_store::records::Listing;
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, Posted, Reason, cut_to_page},
    reply::{Problem, Reply, redirect},
    show,
    show::Shown,
    uploads::Uploaded,
    visit::{Frame, Visit},
};

const PAGE: i64 = 25;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/bank-replies", get(page).post(upload))
        .route("/bank-replies/{id}", get(reply))
        .route("/bank-replies/holds/{id}", post(answer))
}

#[derive(Deserialize)]
struct Place {
    #[serde(default)]
    skip: u32,
}

#[derive(Template)]
#[template(path = "bank_replies.html")]
struct RepliesPage<'a> {
    frame: &'a Frame,
    /// Each with the suppliers that have its account.
    held: Vec<(AccountNotice, Vec<Supplier>)>,
    replies: Vec<BankReply>,
    older: Option<i64>,
}

async fn page(visit: Visit, Asked(Place { skip }): Asked<Place>) -> Reply {
    let mut reader = visit.read().await?;
    let mut held: Vec<(AccountNotice, _)> = Vec::new();
    for notice in AccountNotice::unanswered(&mut reader).await? {
        let holders = holders_of(&mut reader, &notice.account).await?;
        if !holders.is_empty() && !held.iter().any(|(shown, _)| shown.repeats(&notice)) {
            held.push((notice, holders));
        }
    }
    let (offset, limit) = (i64::from(skip), Some(PAGE + 1));
    let mut replies = reader.list(Listing { offset, limit, ..Listing::default() }).await?;
    let older = cut_to_page(&mut replies, PAGE).map(|_| offset + PAGE);
    visit.show(&RepliesPage { frame: &visit.frame, held, replies, older })
}

async fn upload(Uploaded(visit, parts): Uploaded) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let no_file = || Refusal::Invalid("Choose a file that is not empty.".into());
    let part = parts.into_iter().find(|part| part.name == "file").ok_or_else(no_file)?;
    let reading = tokio::task::spawn_blocking(move || Upload::read(part.file_name(), &part.bytes));
    let upload = reading.await.map_err(Problem::internal)??;
    let (reply, is_new) = visit.human.take_bank_reply(upload).await?;
    let path = format!("/bank-replies/{}", reply.id);
    if is_new {
        return Ok(redirect(&path));
    }
    visit.done(&path, "This file has been uploaded before, so nothing was changed.")
}

#[derive(Template)]
#[template(path = "bank_reply.html")]
struct ReplyPage<'a> {
    frame: &'a Frame,
    reply: BankReply,
}

impl ReplyPage<'_> {
    /// The class and the icon of a remark's mark.
    fn mark(&self, urgency: &Urgency) -> (&'static str, &'static str) {
        match urgency {
            Urgency::Alarm => ("high", "high"),
            Urgency::Attention => ("review", "review"),
            Urgency::Aside => ("muted", "note"),
            Urgency::Fine => ("clear", "tick"),
        }
    }
}

/// A statement shows more than the payments to suppliers, so it is not for every login.
async fn reply(visit: Visit, Path(id): Path<String>) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let reply = visit.read().await?.get(&id).await?.ok_or(Refusal::NotFound("reply"))?;
    visit.show(&ReplyPage { frame: &visit.frame, reply })
}

async fn answer(Path(id): Path<String>, Posted(visit, Reason { reason }): Posted<Reason>) -> Reply {
    visit.human.answer_notice(&id, &reason).await?;
    visit.done("/bank-replies", "Your answer is on record, and that hold is lifted.")
}
