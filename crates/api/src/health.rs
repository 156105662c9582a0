//! What a load balancer and a monitor ask.

use std::time::Duration;

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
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
    let unready = |why: &str| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, why);
    let ask = async {
        let mut reader = store.read().await?;
        Ok::<_, StoreError>((reader.is_key_replaced().await?, reader.stopped_inboxes().await?))
    };
    let answer = tokio::time::timeout(READY_WITHIN, ask).await;
    let (is_key_replaced, stopped) = answer.map_err(|_| unready("the store does not answer"))??;
    if is_key_replaced {
        return Err(ApiError::key_replaced());
    }
    intake.check_storage().map_err(|why| unready(&why))?;
    // Anyone may ask, so the mailbox is not named.
    if !stopped.is_empty() {
        return Err(unready("a mailbox has stopped: the console's first page says why"));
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
