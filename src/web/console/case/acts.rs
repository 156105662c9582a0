//! The forms of a case's page.

use axum::{Router, extract::Path, routing::post};
use serde::Deserialize;

use crate::{
    human::{Assent, CallbackReport, Newcomer},
    payments::{Correction, Decision},
    web::console::{Routes, changes, forms::Posted, reply::Reply, visit::Visit},
};

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/cases/{id}/callback", post(call_back))
        .route("/cases/{id}/onboard", post(onboard))
        .route("/cases/{id}/sender", post(confirm_sender))
        .route("/cases/{id}/correct", post(correct))
        .route("/cases/{id}/sign", post(sign))
        .route("/cases/{id}/envelope", post(send_envelope))
        .route("/cases/{id}/decide", post(decide))
}

fn back(visit: &Visit, case_id: &str, notice: &str) -> Reply {
    visit.done(&format!("/cases/{case_id}"), notice)
}

async fn call_back(Path(id): Path<String>, Posted(visit, report): Posted<CallbackReport>) -> Reply {
    visit.human.call_back_case(&id, &report).await?;
    back(&visit, &id, changes::call_recorded(report.outcome))
}

async fn onboard(Path(id): Path<String>, Posted(visit, newcomer): Posted<Newcomer>) -> Reply {
    visit.human.onboard(&id, &newcomer).await?;
    back(&visit, &id, "The supplier is on file. Its details now wait for a callback.")
}

async fn confirm_sender(Path(id): Path<String>, Posted(visit, _): Posted) -> Reply {
    visit.human.confirm_sender(&id).await?;
    back(&visit, &id, "The sender is confirmed for this supplier.")
}

#[derive(Deserialize)]
struct Corrected {
    field: String,
    #[serde(default)]
    value: String,
    reason: String,
}

async fn correct(Path(id): Path<String>, Posted(visit, form): Posted<Corrected>) -> Reply {
    visit.human.correct(&id, Correction::parse(&form.field, &form.value)?, &form.reason).await?;
    back(&visit, &id, "The correction is on record.")
}

async fn sign(Path(id): Path<String>, Posted(visit, assent): Posted<Assent>) -> Reply {
    visit.human.sign(&id, &assent).await?;
    back(&visit, &id, "Your signature is on record.")
}

async fn send_envelope(Path(id): Path<String>, Posted(visit, _): Posted) -> Reply {
    visit.human.send_envelope(&id).await?;
    back(&visit, &id, "The eSign envelope has been handed to Foxit.")
}

#[derive(Deserialize)]
struct Decided {
    decision: Option<Decision>,
    reason: String,
}

async fn decide(Path(id): Path<String>, Posted(visit, form): Posted<Decided>) -> Reply {
    visit.human.decide_case(&id, form.decision, &form.reason).await?;
    let notice = match form.decision {
        Some(Decision::Rejected) => "The case is rejected.",
        Some(Decision::NothingToPay) => "The case is closed.",
        None => "The case is open again.",
    };
    back(&visit, &id, notice)
}
