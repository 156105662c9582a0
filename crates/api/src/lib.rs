//! The JSON API, and the OpenAPI document that is made from its routes.
//!
//! Internal to Countersign: nothing here is a stable API.

mod bearer;
mod body;
mod cases;
mod error;
mod health;
mod inbox;
mod page;
mod providers;
mod state;
mod suppliers;

use axum::{Json, Router, middleware::map_response, routing::get};
use countersign_inboxes::{Config, Intake};
use countersign_store::ReadOnly;
use utoipa::openapi::{
    ComponentsBuilder, InfoBuilder, OpenApiBuilder,
    security::{Http, HttpAuthScheme, SecurityScheme},
};
use utoipa_axum::router::OpenApiRouter;

use self::state::Api;
pub use self::{
    bearer::Bearer,
    body::{Received, receive},
    error::{ApiError, reshape},
};

/// `of_ledger` are the routes that act through the ledger, which share this document and these errors.
pub fn router(
    store: ReadOnly,
    intake: Intake,
    inboxes: &Config,
    of_ledger: OpenApiRouter<()>,
) -> anyhow::Result<Router> {
    let info = InfoBuilder::new().title("Countersign").version(env!("CARGO_PKG_VERSION"));
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    let components = ComponentsBuilder::new().security_scheme("token", token);
    let basic = SecurityScheme::Http(Http::new(HttpAuthScheme::Basic));
    let components = components.security_scheme("basic", basic).build();
    let document = OpenApiBuilder::new().info(info).components(Some(components)).build();

    let (router, document) = OpenApiRouter::with_openapi(document)
        .merge(health::routes())
        .merge(inbox::routes())
        .merge(providers::routes(inboxes)?)
        .merge(cases::routes())
        .merge(suppliers::routes())
        .with_state::<()>(Api { store, intake })
        .merge(of_ledger)
        .split_for_parts();

    Ok(router
        .route_layer(map_response(reshape))
        .route("/openapi.json", get(Json(document)))
        .route("/v1/{*unknown}", axum::routing::any(ApiError::not_found("route")))
        .method_not_allowed_fallback(ApiError::wrong_method()))
}
