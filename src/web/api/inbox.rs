//! Posting a message, and asking what became of it.

use std::sync::Arc;

use axum::{
    Extension, Json,
    body::Body,
    extract::{Path, State},
    http::StatusCode,
};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    ApiError,
    bearer::Bearer,
    body::{Received, receive},
};
use crate::{
    app::App,
    dossier::Dossier,
    inboxes::gate::Gate,
    store::{jobs::Status, messages::Channel, records::Attested},
    tokens::Scope,
};

pub(super) fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new().routes(routes!(post_message)).routes(routes!(get_message))
}

#[derive(Serialize, ToSchema)]
struct Accepted {
    id: String,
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
    State(app): State<Arc<App>>,
    Extension(gate): Extension<Arc<Gate>>,
    bearer: Bearer,
    body: Body,
) -> Result<(StatusCode, Json<Accepted>), ApiError> {
    bearer.require(Scope::Inbox)?;
    gate.count_request(&bearer.0.id())?;
    gate.backlog.join(&app.store).await??;
    let limits = &app.config.limits;
    let Received { bytes, room: _room } =
        receive(body, limits.message_bytes(), limits, &gate.known).await?;
    let id = app.accept(bytes, Channel::Api, &bearer.0.actor()).await?;
    Ok((StatusCode::ACCEPTED, Json(Accepted { id })))
}

#[derive(Serialize, ToSchema)]
struct Progress {
    status: Status,
    /// Empty until the status is `done`, and for a token without the `read` scope.
    #[schema(value_type = Vec<Object>)]
    dossiers: Vec<Dossier>,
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
    State(app): State<Arc<App>>,
    bearer: Bearer,
    Path(id): Path<String>,
) -> Result<Json<Progress>, ApiError> {
    bearer.require(Scope::Inbox).or_else(|_| bearer.require(Scope::Read))?;
    let mut reader = app.store.read().await?;
    let status = reader.status(&id).await?.ok_or_else(|| ApiError::not_found("message"))?;
    // Whoever can post could otherwise try frauds against us until one came back clear.
    let shown = status == Status::Done && bearer.may(Scope::Read);
    let dossiers = if shown { reader.dossiers_of(&id).await? } else { Vec::new() };
    Ok(Json(Progress { status, dossiers }))
}
