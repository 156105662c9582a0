//! The HTTP server: the API for programs, and the console for people.

use std::{io, sync::Arc};

use axum::{
    Router,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    middleware::map_response_with_state,
    response::{IntoResponse, Response},
};
use countersign_api::ApiError;
use countersign_store::ReadOnly;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::{
    app::App,
    console,
    console::Console,
    erp_api,
    outside_agents::{Services, mcp, webhook},
    serving, upkeep, worker,
    worker::TIME_TO_FINISH,
};

/// Serves and investigates until `stop` is cancelled. Intake then closes, and the requests and
/// jobs in hand get a limited time to finish.
pub async fn serve(
    app: Arc<App>,
    listener: TcpListener,
    stop: CancellationToken,
) -> io::Result<()> {
    let router = router(&app).map_err(io::Error::other)?;
    let limits = serving::Limits::of_this_process(TIME_TO_FINISH)?;
    let App { config, ledger, store, intake, investigator, .. } = &*app;
    let public_url = config.server.public_url.as_deref();
    let exports_gauges = config.telemetry.otlp_endpoint.is_some();
    let mut background = vec![
        countersign_inboxes::start(intake.clone(), &config.inboxes, stop.clone())
            .map_err(io::Error::other)?,
        countersign_outbox::start(store.clone(), &config.notify, public_url, stop.clone())
            .map_err(io::Error::other)?,
        tokio::spawn(upkeep::run(ledger.clone(), exports_gauges, stop.clone())),
    ];
    if !config.server.no_worker {
        background.push(tokio::spawn(worker::work(
            store.clone(),
            investigator.clone(),
            intake.job_queued(),
            stop.clone(),
        )));
    }
    serving::serve(listener, router, limits, &stop).await;
    serving::wind_down(background, TIME_TO_FINISH * 3 / 2).await
}

fn router(app: &App) -> anyhow::Result<Router> {
    let App { config, ledger, store, fleet, intake, parser, .. } = app;
    let console = Arc::new(Console {
        ledger: ledger.clone(),
        intake: intake.clone(),
        fleet: fleet.clone(),
        parser: parser.clone(),
        config: config.clone(),
    });
    let outside = Services {
        store: store.clone(),
        intake: intake.clone(),
        fleet: fleet.clone(),
        proposals: ledger.proposals(),
    };
    let for_erps = erp_api::Services {
        store: store.read_only(),
        intake: intake.clone(),
        imports: ledger.imports(),
    };
    let of_ledger = console::human_routes(&console)
        .merge(erp_api::routes(for_erps))
        .merge(webhook::routes(outside.clone()));
    let api =
        countersign_api::router(store.read_only(), intake.clone(), &config.inboxes, of_ledger)?;
    let all = api.merge(mcp::router(outside)).merge(console::router(console));
    Ok(all.layer(map_response_with_state(store.read_only(), explain_replaced_key)))
}

/// To a server with a replaced key every record looks forged, though nothing is wrong with the store.
async fn explain_replaced_key(State(store): State<ReadOnly>, response: Response) -> Response {
    let is_replaced = async { store.read().await?.is_key_replaced().await };
    if response.status() != StatusCode::INTERNAL_SERVER_ERROR || !is_replaced.await.unwrap_or(false)
    {
        return response;
    }
    tracing::error!(
        "a request failed because the key has been replaced: restart with the new console.key"
    );
    let kind = response.headers().get(CONTENT_TYPE);
    if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html")) {
        return console::key_replaced().await;
    }
    ApiError::key_replaced().into_response()
}
