//! The JSON API, and the OpenAPI document that is made from its routes.

pub(super) mod error;

pub(super) mod bearer;
pub(super) mod body;
mod inbox;

use std::sync::Arc;

use axum::{Json, Router, http::StatusCode, routing::get};
use utoipa::openapi::{
    ComponentsBuilder, InfoBuilder, OpenApiBuilder,
    security::{Http, HttpAuthScheme, SecurityScheme},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use self::error::ApiError;
use crate::app::App;

pub(super) fn router(_app: &App) -> anyhow::Result<Router<Arc<App>>> {
    let info = InfoBuilder::new().title("Countersign").version(env!("CARGO_PKG_VERSION"));
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    let components = ComponentsBuilder::new().security_scheme("token", token).build();
    let document = OpenApiBuilder::new().info(info).components(Some(components)).build();

    let (router, document) = OpenApiRouter::with_openapi(document)
        .routes(routes!(health))
        .merge(inbox::routes())
        .merge(super::console::human_routes())
        .split_for_parts();
    let wrong_method =
        ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "the route has no such method");
    Ok(router
        .route("/openapi.json", get(Json(document)))
        .route("/v1/{*unknown}", axum::routing::any(ApiError::not_found("route")))
        .method_not_allowed_fallback(wrong_method))
}

/// Whether the process is up.
#[utoipa::path(get, path = "/healthz", responses((status = 200, description = "It is")))]
async fn health() -> Json<serde_json::Value> {
    Json(serde_json::json!({ "status": "ok" }))
}
