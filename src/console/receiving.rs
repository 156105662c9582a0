//! Uploading mail and documents, and what came of each.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    http::header,
    response::IntoResponse,
    routing::{get, post},
};
use countersign_domain::id::MessageId;
use countersign_ledger::{people::Role, refusal::Refusal};
use countersign_store::{jobs::Status, messages::Channel};

use super::{
    Routes,
    reply::{Reply, redirect, with_query},
    uploads::{Uploaded, WithEmpty},
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new().route("/messages", post(upload)).route("/messages/{id}", get(message))
}

#[derive(Template)]
#[template(path = "received.html")]
struct ReceivedPage<'a> {
    frame: &'a Frame,
    files: Vec<Receipt>,
    empty: Vec<String>,
}

struct Receipt {
    name: String,
    id: MessageId,
    is_repeat: bool,
}

async fn upload(WithEmpty(Uploaded(visit, parts), empty): WithEmpty) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let (intake, mut files) = (&visit.console.intake, Vec::new());
    for part in parts {
        intake.join_backlog().await??;
        let name = part.file_name().to_owned();
        let (id, is_new) =
            intake.accept_once(part.bytes, Channel::Upload, &visit.human.user().actor()).await?;
        files.push(Receipt { name, id, is_repeat: !is_new });
    }
    match &files[..] {
        [] => Err(Refusal::Invalid("Choose a file that is not empty.".into()).into()),
        [only] if empty.is_empty() && only.is_repeat => visit.done(
            &format!("/messages/{}", only.id),
            "This very file came before, so here is its case.",
        ),
        [only] if empty.is_empty() => Ok(redirect(&format!("/messages/{}", only.id))),
        _ => visit.show(&ReceivedPage { frame: &visit.frame, files, empty }),
    }
}

#[derive(Template)]
#[template(path = "waiting.html")]
struct WaitingPage<'a> {
    frame: &'a Frame,
    running: bool,
}

/// Waits for a message's investigation, and then goes on to its cases.
async fn message(visit: Visit, Path(id): Path<MessageId>) -> Reply {
    let mut reader = visit.read().await?;
    let status = reader.status(&id).await?.ok_or(Refusal::NotFound("message"))?;
    if status != Status::Done {
        let page = WaitingPage { frame: &visit.frame, running: status == Status::Running };
        return Ok(([(header::REFRESH, "1")], visit.show(&page)?).into_response());
    }
    Ok(redirect(&match &reader.case_ids_of(&id).await?[..] {
        [only] => format!("/cases/{only}"),
        _ => with_query("/cases", "q", &id),
    }))
}
