//! The forms of a case's page.

use axum::{Router, http::StatusCode, response::IntoResponse, routing::post};
use countersign_domain::{id::CaseId, money::typed_amount};
use countersign_ledger::{
    Refusal,
    cases::{Correctable, Correction, Decision},
    human::{CallbackReport, Newcomer, Seen},
};
use serde::Deserialize;

use super::show_case;
use crate::console::{
    Routes, changes,
    forms::{OnCase, Signed},
    reply::Reply,
    visit::Visit,
};

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/cases/{id}/callback", post(call_back))
        .route("/cases/{id}/onboard", post(onboard))
        .route("/cases/{id}/sender", post(confirm_sender))
        .route("/cases/{id}/correct", post(correct))
        .route("/cases/{id}/answer", post(answer))
        .route("/cases/{id}/sign", post(sign))
        .route("/cases/{id}/envelope", post(send_envelope))
        .route("/cases/{id}/decide", post(decide))
        .route("/cases/{id}/paid", post(paid_outside))
}

pub(super) fn back(visit: &Visit, seen: &Seen, notice: &str) -> Reply {
    visit.done(&format!("/cases/{}", seen.case_id), notice)
}

/// After an act that finishes this person's work on a case. The form names the case to go on to.
async fn onward(visit: &Visit, seen: &Seen, next: Option<CaseId>, notice: &str) -> Reply {
    let Some(next) = next else { return back(visit, seen, notice) };
    let name = visit.ledger().review(&seen.case_id).await?.name();
    visit.done(&format!("/cases/{next}"), &format!("{name:.200}: {notice} Here is the next case."))
}

async fn call_back(OnCase(visit, seen, report): OnCase<CallbackReport>) -> Reply {
    visit.human.call_back_case(&seen, &report).await?;
    back(&visit, &seen, changes::call_recorded(report.outcome))
}

async fn onboard(OnCase(visit, seen, newcomer): OnCase<Newcomer>) -> Reply {
    visit.human.onboard(&seen, &newcomer).await?;
    back(&visit, &seen, "The supplier is on file. Its details now wait for a callback.")
}

async fn confirm_sender(OnCase(visit, seen, _): OnCase) -> Reply {
    visit.human.confirm_sender(&seen).await?;
    back(&visit, &seen, "The sender is confirmed for this supplier.")
}

#[derive(Deserialize)]
struct Corrected {
    field: Correctable,
    #[serde(default)]
    value: String,
    reason: String,
}

/// A correction that was refused, to be shown beside its field with all that was typed.
pub(super) struct Mistake {
    pub(super) field: Correctable,
    pub(super) value: String,
    pub(super) reason: String,
    pub(super) why: String,
}

async fn correct(
    OnCase(visit, seen, Corrected { field, value, reason }): OnCase<Corrected>,
) -> Reply {
    let corrected =
        async { visit.human.correct(&seen, Correction::parse(field, &value)?, &reason).await };
    match corrected.await {
        Err(Refusal::Invalid(why)) => {
            let mistake = Mistake { field, value, reason, why };
            let page = show_case(&visit, &seen.case_id, None, Some(mistake)).await?;
            Ok((StatusCode::BAD_REQUEST, page).into_response())
        }
        Err(refusal) => Err(refusal.into()),
        Ok(()) => {
            back(&visit, &seen, "The correction is on record, and the case was checked again.")
        }
    }
}

#[derive(Deserialize)]
struct Answered {
    hold: String,
    reason: String,
}

async fn answer(OnCase(visit, seen, form): OnCase<Answered>) -> Reply {
    visit.human.answer(&seen, &form.hold, &form.reason).await?;
    back(&visit, &seen, "Your answer is on record.")
}

async fn sign(OnCase(visit, seen, signed): OnCase<Signed>) -> Reply {
    visit.human.sign(&seen.case_id, &signed.assent()).await?;
    onward(&visit, &seen, signed.next, "Your signature is on record.").await
}

async fn send_envelope(OnCase(visit, seen, _): OnCase) -> Reply {
    visit.human.send_envelope(&seen).await?;
    back(&visit, &seen, "The eSign envelope has been handed to Foxit.")
}

#[derive(Deserialize)]
struct Decided {
    decision: Option<Decision>,
    reason: String,
    next: Option<CaseId>,
}

async fn decide(OnCase(visit, seen, Decided { decision, reason, next }): OnCase<Decided>) -> Reply {
    match decision {
        Some(decision) => visit.human.decide_case(&seen, decision, &reason).await?,
        None => visit.human.reopen_case(&seen, &reason).await?,
    }
    let notice = match decision {
        Some(Decision::Rejected) => "The case is rejected.",
        Some(Decision::Fraud) => "The case is rejected, and its sender is under watch.",
        Some(Decision::NothingToPay) => "The case is closed.",
        Some(Decision::PaidOutside) => "It is on record as paid, and no copy of it will be.",
        None => "The case is open again.",
    };
    onward(&visit, &seen, next, notice).await
}

#[derive(Deserialize)]
struct Paid {
    amount: String,
    reason: String,
}

async fn paid_outside(OnCase(visit, seen, Paid { amount, reason }): OnCase<Paid>) -> Reply {
    let amount = typed_amount(&amount).map_err(|why| Refusal::Invalid(why.to_string()))?;
    visit.human.record_paid_outside(&seen, Some(amount), &reason).await?;
    back(&visit, &seen, "The payment is on record.")
}
