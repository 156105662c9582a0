//! What a load balancer and a monitor ask.

use std::time::Duration;

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use countersign_metrics::exposition;
use countersign_store::{ReadOnly, StoreError, tokens::Scope};
use serde_json::{Value, json};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{ApiError, bearer::Bearer};
use crate::state::Api;

/// A probe would give up long before the pool does.
const READY_WITHIN: Duration = Duration::from_secs(3);

pub(super) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new().routes(routes!(health)).routes(routes!(ready)).routes(routes!(metrics))
}

/// Whether the process is up.
#[utoipa::path(get, path = "/healthz", responses((status = 200, description = "It is")))]
async fn health() -> Json<Value> {
    Json(json!({ "status": "ok" }))
}

/// Whether the store answers and can take mail, and every mailbox is being read.
#[utoipa::path(
    get,
    path = "/readyz",
    responses(
        (status = 200, description = "It does"),
        (status = 503, description = "It does not", body = ApiError),
    ),
)]
async fn ready(State(Api { store, intake }): State<Api>) -> Result<Json<Value>, ApiError> {
    let silent = |_| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "the store does not answer");
    if tokio::time::timeout(READY_WITHIN, is_key_replaced(&store)).await.map_err(silent)?? {
        return Err(key_replaced());
    }
    intake.check_storage().map_err(|why| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, why))?;
    // Anyone may ask, so the mailbox is not named.
    if !store.read().await?.stopped_inboxes().await?.is_empty() {
        let why = "a mailbox has stopped: the console's first page says why";
        return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, why));
    }
    Ok(Json(json!({ "status": "ready" })))
}

/// To a server with a replaced key every record looks forged, though nothing is wrong with the store.
pub(super) async fn explain_replaced_key(
    State(store): State<ReadOnly>,
    response: Response,
) -> Response {
    let has_failed = response.status() == StatusCode::INTERNAL_SERVER_ERROR;
    if has_failed && is_key_replaced(&store).await.unwrap_or(false) {
        return key_replaced().into_response();
    }
    response
}

async fn is_key_replaced(store: &ReadOnly) -> Result<bool, StoreError> {
    let mut reader = store.read().await?;
    Ok(reader.owner().await? != Some(reader.keyring()?.current.to_string()))
}

fn key_replaced() -> ApiError {
    let why = "the key has been replaced: give this server the new console.key, and restart it";
    ApiError::new(StatusCode::SERVICE_UNAVAILABLE, why)
}

/// Metrics in Prometheus's text format.
#[utoipa::path(
    get,
    path = "/metrics",
    security(("token" = ["read"])),
    responses(
        (status = 200, description = "The metrics", body = String, content_type = "text/plain"),
        (status = "4XX", description = "Refused: 401 or 403", body = ApiError),
    ),
)]
async fn metrics(
    State(store): State<ReadOnly>,
    bearer: Bearer,
) -> Result<impl IntoResponse, ApiError> {
    bearer.require(Scope::Read)?;
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4")], exposition(&store).await?))
}
