//! What a person can do to a case or a change.

use std::sync::Arc;

use axum::{
    Json,
    body::Bytes,
    extract::{Path, State},
    http::StatusCode,
};
use countersign_api::ApiError;
use countersign_domain::id::{CaseId, ChangeId};
use countersign_ledger::{
    cases::{Correctable, Correction, Decision},
    human::{Assent, CallbackReport, Release, Seen},
    payments::Run,
};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    Body, Person, read, refused,
    standing::{CaseView, ChangeView, view},
};
use crate::console::Console;

pub(super) fn routes() -> OpenApiRouter<Arc<Console>> {
    OpenApiRouter::new()
        .routes(routes!(call_back))
        .routes(routes!(approve_change))
        .routes(routes!(correct))
        .routes(routes!(answer))
        .routes(routes!(decide))
        .routes(routes!(reopen))
        .routes(routes!(sign))
        .routes(routes!(release))
}

/// An act, and what the person saw before it.
#[derive(Deserialize, ToSchema)]
struct AsSeen<Act> {
    /// The `digest` or `state` that the person saw. If that has changed, the answer is 409.
    digest: Option<String>,
    #[serde(flatten)]
    act: Act,
}

fn on_case<Act>(case_id: CaseId, body: Body<AsSeen<Act>>) -> Result<(Seen, Act), ApiError> {
    read(body).map(|AsSeen { digest, act }| (Seen { case_id, digest }, act))
}

/// Records a call to the supplier about the unverified accounts that a case shows.
#[utoipa::path(
    post,
    path = "/v1/cases/{id}/callback",
    params(("id" = String, Path)),
    security(("session" = [], "csrf" = [])),
    request_body = AsSeen<CallbackReport>,
    responses(
        (status = 200, description = "The change, with the call on record", body = Object),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn call_back(
    Person(human): Person,
    Path(id): Path<CaseId>,
    body: Body<AsSeen<CallbackReport>>,
) -> Result<Json<ChangeView>, ApiError> {
    let (seen, report) = on_case(id, body)?;
    human.call_back_case(&seen, &report).await.map(ChangeView::of).map_err(refused)
}

#[derive(Default, Deserialize, ToSchema)]
struct Approved {
    /// The change's `digest`, as the person saw it.
    digest: Option<String>,
}

/// Approves a change that a callback has confirmed, as its second person.
#[utoipa::path(
    post,
    path = "/v1/changes/{id}/approve",
    params(("id" = String, Path)),
    security(("session" = [], "csrf" = [])),
    request_body = Option<Approved>,
    responses(
        (status = 200, description = "The change, approved", body = Object),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn approve_change(
    Person(human): Person,
    Path(id): Path<ChangeId>,
    body: Bytes,
) -> Result<Json<ChangeView>, ApiError> {
    let approved =
        if body.is_empty() { Ok(Approved::default()) } else { serde_json::from_slice(&body) };
    let Approved { digest } =
        approved.map_err(|why| ApiError::new(StatusCode::BAD_REQUEST, why.to_string()))?;
    human.second_change(&id, digest.as_deref()).await.map(ChangeView::of).map_err(refused)
}

#[derive(Deserialize, ToSchema)]
struct Corrected {
    field: Correctable,
    /// As a person would type it. An amount that could mean two things is refused.
    #[serde(default)]
    value: String,
    reason: String,
}

/// Corrects one value. The case is assessed anew, and its answers and signatures are void.
#[utoipa::path(
    post,
    path = "/v1/cases/{id}/correct",
    params(("id" = String, Path)),
    security(("session" = [], "csrf" = [])),
    request_body = AsSeen<Corrected>,
    responses(
        (status = 200, description = "The case, corrected", body = CaseView),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn correct(
    Person(human): Person,
    State(console): State<Arc<Console>>,
    Path(id): Path<CaseId>,
    body: Body<AsSeen<Corrected>>,
) -> Result<Json<CaseView>, ApiError> {
    let (seen, Corrected { field, value, reason }) = on_case(id, body)?;
    let correction = Correction::parse(field, &value).map_err(refused)?;
    human.correct(&seen, correction, &reason).await.map_err(refused)?;
    view(&console, &human, &seen.case_id).await
}

#[derive(Deserialize, ToSchema)]
struct Answered {
    /// The hold's `id`.
    hold: String,
    reason: String,
}

/// Records the reason why a hold need not stop the payment.
#[utoipa::path(
    post,
    path = "/v1/cases/{id}/answer",
    params(("id" = String, Path)),
    security(("session" = [], "csrf" = [])),
    request_body = AsSeen<Answered>,
    responses(
        (status = 200, description = "The case, with the answer", body = CaseView),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn answer(
    Person(human): Person,
    State(console): State<Arc<Console>>,
    Path(id): Path<CaseId>,
    body: Body<AsSeen<Answered>>,
) -> Result<Json<CaseView>, ApiError> {
    let (seen, Answered { hold, reason }) = on_case(id, body)?;
    human.answer(&seen, &hold, &reason).await.map_err(refused)?;
    view(&console, &human, &seen.case_id).await
}

#[derive(Deserialize, ToSchema)]
struct Decided {
    /// `rejected`, `fraud`, `closed` where there is nothing to pay, or `paid_outside` for a cheque or the like.
    #[schema(value_type = String, example = "rejected")]
    decision: Decision,
    reason: String,
}

/// Rejects a case, closes it, or records it as paid outside.
#[utoipa::path(
    post,
    path = "/v1/cases/{id}/decide",
    params(("id" = String, Path)),
    security(("session" = [], "csrf" = [])),
    request_body = AsSeen<Decided>,
    responses(
        (status = 200, description = "The case, decided", body = CaseView),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn decide(
    Person(human): Person,
    State(console): State<Arc<Console>>,
    Path(id): Path<CaseId>,
    body: Body<AsSeen<Decided>>,
) -> Result<Json<CaseView>, ApiError> {
    let (seen, Decided { decision, reason }) = on_case(id, body)?;
    human.decide_case(&seen, decision, &reason).await.map_err(refused)?;
    view(&console, &human, &seen.case_id).await
}

#[derive(Deserialize, ToSchema)]
struct Reopened {
    reason: String,
}

/// Opens a rejected or closed case again.
#[utoipa::path(
    post,
    path = "/v1/cases/{id}/reopen",
    params(("id" = String, Path)),
    security(("session" = [], "csrf" = [])),
    request_body = AsSeen<Reopened>,
    responses(
        (status = 200, description = "The case, open again", body = CaseView),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn reopen(
    Person(human): Person,
    State(console): State<Arc<Console>>,
    Path(id): Path<CaseId>,
    body: Body<AsSeen<Reopened>>,
) -> Result<Json<CaseView>, ApiError> {
    let (seen, Reopened { reason }) = on_case(id, body)?;
    human.reopen_case(&seen, &reason).await.map_err(refused)?;
    view(&console, &human, &seen.case_id).await
}

/// Signs the terms with this digest.
#[utoipa::path(
    post,
    path = "/v1/cases/{id}/sign",
    params(("id" = String, Path)),
    security(("session" = [], "csrf" = [])),
    request_body = Assent,
    responses(
        (status = 200, description = "The case, with the signature", body = CaseView),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn sign(
    Person(human): Person,
    State(console): State<Arc<Console>>,
    Path(id): Path<CaseId>,
    assent: Body<Assent>,
) -> Result<Json<CaseView>, ApiError> {
    human.sign(&id, &read(assent)?).await.map_err(refused)?;
    view(&console, &human, &id).await
}

/// Releases a signed case in a run of its own. Asking again returns the same run.
#[utoipa::path(
    post,
    path = "/v1/cases/{id}/release",
    params(("id" = String, Path)),
    security(("session" = [], "csrf" = [])),
    request_body = AsSeen<Release>,
    responses(
        (status = 200, description = "The run", body = Object),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn release(
    Person(human): Person,
    Path(id): Path<CaseId>,
    body: Body<AsSeen<Release>>,
) -> Result<Json<Run>, ApiError> {
    let (seen, release) = on_case(id, body)?;
    human.release(&[seen], &release).await.map(Json).map_err(refused)
}
