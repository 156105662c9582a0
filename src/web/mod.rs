//! The HTTP server: the API for programs, and the console for people.

mod api;

use std::sync::Arc;

use axum::Router;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::{app::App, worker};

/// Serves and investigates until `stop` is cancelled. Intake then closes, and the requests and
/// jobs in hand are finished.
pub async fn serve(
    app: Arc<App>,
    listener: TcpListener,
    stop: CancellationToken,
) -> std::io::Result<()> {
    let working = tokio::spawn(worker::work(app.clone(), stop.clone()));
    let server = axum::serve(listener, router(app));
    let served = server.with_graceful_shutdown(stop.clone().cancelled_owned()).await;
    stop.cancel();
    working.await?;
    served
}

fn router(app: Arc<App>) -> Router {
    api::router().with_state(app)
}
