//! What a load balancer and a monitor ask.

use std::time::Duration;

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
};
use countersign_metrics::exposition;
use countersign_store::{ReadOnly, tokens::Scope};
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
    let asking = async {
        let mut reader = store.read().await?;
        reader.owner().await.map(|owner| (reader, owner))
    };
    let silent = |_| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "the store does not answer");
    let (mut reader, owner) =
        tokio::time::timeout(READY_WITHIN, asking).await.map_err(silent)??;
    if owner != Some(reader.keyring()?.current.to_string()) {
        let why = "the key has been replaced: give this server the new console.key, and restart it";
        return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, why));
    }
    intake.check_storage().map_err(|why| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, why))?;
    // Anyone may ask, so the mailbox is not named.
    if !reader.stopped_inboxes().await?.is_empty() {
        let why = "a mailbox has stopped: the console's first page says why";
        return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, why));
    }
    Ok(Json(json!({ "status": "ready" })))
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
