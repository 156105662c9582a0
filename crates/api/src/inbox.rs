//! Posting a message, and asking what became of it.

use axum::{
    Json,
    body::Body,
    extract::{Path, State},
    http::StatusCode,
};
use countersign_domain::id::MessageId;
use countersign_store::{
    ReadOnly, cases::WithPayable, jobs::Status, messages::Channel, records::Attested, tokens::Scope,
};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    ApiError,
    bearer::Bearer,
    body::{Received, receive},
};
use crate::state::Api;

pub(super) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new().routes(routes!(post_message)).routes(routes!(get_message))
}

#[derive(Serialize, ToSchema)]
struct Accepted {
    #[schema(value_type = String)]
    id: MessageId,
}

/// Posts a raw mail, PDF, image or XML. The same bytes again give the same id.
#[utoipa::path(
    post,
    path = "/v1/inbox",
    security(("token" = ["inbox"])),
    request_body(content = String, content_type = "application/octet-stream"),
    responses(
        (status = 202, description = "The message is durable", body = Accepted),
        (status = "4XX", description = "Refused: 400, 401, 403, 413 or 429", body = ApiError),
        (status = 503, description = "Not stored: send it again", body = ApiError),
    ),
)]
async fn post_message(
    State(Api { intake, .. }): State<Api>,
    bearer: Bearer,
    body: Body,
) -> Result<(StatusCode, Json<Accepted>), ApiError> {
    bearer.require(Scope::Inbox)?;
    let (gate, limits) = (intake.gate(), intake.limits());
    gate.count_request(&bearer.0.id())?;
    intake.join_backlog().await??;

    let Received { bytes, room: _room } =
        receive(body, limits.message_bytes(), limits, &gate.known).await?;
    let id = intake.accept(bytes, Channel::Api, &bearer.0.actor()).await?;
    Ok((StatusCode::ACCEPTED, Json(Accepted { id })))
}

#[derive(Serialize, ToSchema)]
struct Progress {
    status: Status,
    /// Empty until the status is `done`, and for a token without the `read` scope.
    #[schema(value_type = Vec<Object>)]
    dossiers: Vec<WithPayable>,
}

/// A message's status, and its dossiers.
#[utoipa::path(
    get,
    path = "/v1/inbox/{id}",
    params(("id" = String, Path)),
    security(("token" = ["inbox"]), ("token" = ["read"])),
    responses(
        (status = 200, description = "The message is known", body = Progress),
        (status = "4XX", description = "Refused: 401, 403 or 404", body = ApiError),
    ),
)]
async fn get_message(
    State(store): State<ReadOnly>,
    bearer: Bearer,
    Path(id): Path<MessageId>,
) -> Result<Json<Progress>, ApiError> {
    bearer.require(Scope::Inbox).or_else(|_| bearer.require(Scope::Read))?;
    let mut reader = store.read().await?;
    let status = reader.status(&id).await?.ok_or_else(|| ApiError::not_found("message"))?;
    // Whoever can post could otherwise try frauds against us until one came back clear.
    let shown = status == Status::Done && bearer.may(Scope::Read);
    let mut dossiers = Vec::new();
    for dossier in if shown { reader.dossiers_of(&id).await? } else { Vec::new() } {
        dossiers.push(reader.with_payable(dossier).await?);
    }
    Ok(Json(Progress { status, dossiers }))
}
