//! The pages for people.

use std::sync::Arc;

use axum::Router;
use utoipa_axum::router::OpenApiRouter;

use crate::app::App;

pub(super) fn router() -> Router<Arc<App>> {
    Router::new()
}

/// The routes of the API that take a session, and refuse every token.
pub(super) fn human_routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
}
