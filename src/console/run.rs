//! One run: its file for the bank, and what has become of each payment.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use countersign_domain::id::{CaseId, RunId};
use countersign_ledger::{
    payments::{PaymentLine, Run, RunFile},
    refusal::Refusal,
};
use serde::Deserialize;

use super::{
    Routes,
    forms::Posted,
    reply::{Reply, download},
    show,
    show::Shown,
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/payments/runs/{id}", get(run))
        .route("/payments/runs/{id}/returned", post(returned))
        .route("/payments/runs/{id}/file", get(file))
}

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage<'a> {
    frame: &'a Frame,
    run: Run,
    payments: Vec<PaymentLine>,
}

impl RunPage<'_> {
    fn has_standing_payment(&self) -> bool {
        self.payments.iter().any(|payment| !payment.has_failed())
    }
}

async fn run(visit: Visit, Path(id): Path<RunId>) -> Reply {
    let mut reader = visit.read().await?;
    let run = Run::numbered(&mut reader, &id).await?;
    let payments = run.payments(&mut reader).await?;
    visit.show(&RunPage { frame: &visit.frame, run, payments })
}

#[derive(Deserialize)]
struct Returned {
    case: CaseId,
    reason: String,
}

async fn returned(Path(id): Path<RunId>, Posted(visit, form): Posted<Returned>) -> Reply {
    let request = visit.human.report_returned(&id, &form.case, &form.reason).await?;
    let outcome = super::people::outcome(request.as_ref(), "The case is open again.");
    visit.done(&format!("/payments/runs/{id}"), outcome)
}

async fn file(visit: Visit, Path(id): Path<RunId>) -> Reply {
    let file: RunFile = visit.read().await?.get(&id).await?.ok_or(Refusal::NotFound("file"))?;
    Ok(download(&file.name, file.text))
}
