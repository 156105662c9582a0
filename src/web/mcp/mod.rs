//! The MCP server.

use std::sync::Arc;

use axum::Router;

use crate::app::App;

pub(super) fn router(_app: &Arc<App>) -> Router<Arc<App>> {
    Router::new()
}
