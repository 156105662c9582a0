//! The HTTP server: the API for programs, and the console for people.

mod api;
mod console;
mod mcp;

use std::{io, sync::Arc};

use axum::{Extension, Router};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::{
    app::App,
    inboxes::{self, gate::Gate},
    outbox, upkeep, worker,
};

/// Serves and investigates until `stop` is cancelled. Intake then closes, and the requests and
/// jobs in hand are finished.
pub async fn serve(
    app: Arc<App>,
    listener: TcpListener,
    stop: CancellationToken,
) -> io::Result<()> {
    let router = router(&app).map_err(io::Error::other)?;
    let mut background = vec![
        inboxes::start(app.clone(), stop.clone()).map_err(io::Error::other)?,
        outbox::start(app.clone(), stop.clone()).map_err(io::Error::other)?,
        tokio::spawn(upkeep::run(app.clone(), stop.clone())),
    ];
    if !app.config.server.no_worker {
        background.push(tokio::spawn(worker::work(app.clone(), stop.clone())));
    }
    let served =
        axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned()).await;
    stop.cancel();
    futures_util::future::try_join_all(background).await?;
    served
}

fn router(app: &Arc<App>) -> anyhow::Result<Router> {
    let gate = Extension(Arc::new(Gate::new(&app.config)?));
    Ok(api::router(app)?.merge(console::router()).route_layer(gate).with_state(app.clone()))
}
