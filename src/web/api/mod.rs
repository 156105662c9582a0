//! The JSON API, and the OpenAPI document that is made from its routes.

pub(super) mod bearer;
pub(super) mod body;
pub(super) mod error;

mod cases;
mod health;
mod inbox;
mod page;
mod providers;
mod suppliers;

use std::sync::Arc;

use axum::{Json, Router, http::StatusCode, middleware::map_response, routing::get};
use utoipa::openapi::{
    ComponentsBuilder, InfoBuilder, OpenApiBuilder,
    security::{Http, HttpAuthScheme, SecurityScheme},
};
use utoipa_axum::router::OpenApiRouter;

use self::error::ApiError;
use crate::app::App;

pub(super) fn router(app: &App) -> anyhow::Result<Router<Arc<App>>> {
    let info = InfoBuilder::new().title("Countersign").version(env!("CARGO_PKG_VERSION"));
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    let components = ComponentsBuilder::new().security_scheme("token", token);
    let basic = SecurityScheme::Http(Http::new(HttpAuthScheme::Basic));
    let components = components.security_scheme("basic", basic).build();
    let document = OpenApiBuilder::new().info(info).components(Some(components)).build();

    let (router, document) = OpenApiRouter::with_openapi(document)
        .merge(health::routes())
        .merge(inbox::routes())
        .merge(providers::routes(&app.config.inboxes)?)
        .merge(cases::routes())
        .merge(suppliers::routes())
        .merge(super::console::human_routes())
        .split_for_parts();
    let wrong_method =
        ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "the route has no such method");
    Ok(router
        .route_layer(map_response(error::reshape))
        .merge(super::mcp::router())
        .route("/openapi.json", get(Json(document)))
        .route("/v1/{*unknown}", axum::routing::any(ApiError::not_found("route")))
        .method_not_allowed_fallback(wrong_method))
}
