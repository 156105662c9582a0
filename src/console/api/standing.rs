//! A case as it stands, as JSON.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, State},
};
use countersign_api::ApiError;
use countersign_domain::{id::CaseId, signal::Level};
use countersign_ledger::{
    Human,
    cases::{Check, Credit, Hold, Step, Terms},
    history::Happening,
    suppliers::Change,
};
use countersign_store::cases::{PayableLine, Stage};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{Person, refused};
use crate::console::Console;

pub(super) fn routes() -> OpenApiRouter<Arc<Console>> {
    OpenApiRouter::new().routes(routes!(review_case))
}

#[derive(Serialize, ToSchema)]
pub(super) struct CaseView {
    /// What a signature would be over. Null until payee, account, amount and number are known.
    #[schema(value_type = Option<Object>)]
    terms: Option<Terms>,
    payable: Option<PayableLine>,
    /// The supplier's credits that its release would take, once it has a signature.
    #[schema(value_type = Vec<Object>)]
    credits: Vec<Credit>,
    /// Of the terms and the holds, to send back with an act.
    digest: Option<String>,
    /// Changes with every act, signatures too. It can be sent back in place of `digest`.
    state: String,
    /// As today's records have it, which is never below the dossier's.
    #[schema(value_type = String, example = "review")]
    level: Level,
    stage: Stage,
    /// What the case waits for.
    #[schema(value_type = String, example = "sign")]
    step: Step,
    #[schema(value_type = Vec<Object>)]
    holds: Vec<Hold>,
    #[schema(value_type = Vec<Object>)]
    checks: Vec<Check>,
    signed_by: Vec<String>,
    signatures_needed: usize,
    #[schema(value_type = Vec<Object>)]
    history: Vec<Happening>,
    /// For the `X-CSRF-Token` header.
    csrf_token: String,
}

#[derive(Serialize)]
pub(super) struct ChangeView {
    #[serde(flatten)]
    change: Change,
    /// To send back when approving.
    digest: String,
}

impl ChangeView {
    pub(super) fn of(change: Change) -> Json<Self> {
        Json(Self { digest: change.digest(), change })
    }
}

pub(super) async fn view(
    console: &Console,
    human: &Human,
    case_id: &CaseId,
) -> Result<Json<CaseView>, ApiError> {
    let review = console.ledger.review(case_id).await.map_err(refused)?;
    human.require_company(review.dues.company.as_ref()).map_err(refused)?;
    Ok(Json(CaseView {
        payable: review.payable_line(),
        digest: review.terms.as_ref().map(Terms::digest),
        state: review.state(),
        level: review.assessment.level,
        stage: review.stage(),
        step: review.step(),
        checks: review.checks(),
        history: review.history(&mut console.ledger.read().await?).await?,
        holds: review.assessment.holds,
        signed_by: review.signatures.into_iter().map(|signature| signature.signer).collect(),
        signatures_needed: review.signatures_needed,
        terms: review.terms,
        credits: review.credits,
        csrf_token: human.csrf_token(),
    }))
}

/// A case's terms, holds, checks, signatures and history as they stand.
#[utoipa::path(
    get,
    path = "/v1/cases/{id}/review",
    params(("id" = String, Path)),
    security(("session" = [])),
    responses(
        (status = 200, description = "The case is known", body = CaseView),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn review_case(
    Person(human): Person,
    State(console): State<Arc<Console>>,
    Path(id): Path<CaseId>,
) -> Result<Json<CaseView>, ApiError> {
    view(&console, &human, &id).await
}
