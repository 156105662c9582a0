//! The HTTP server: the API for programs, and the console for people.

use std::{io, sync::Arc};

use axum::Router;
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
    Ok(api.merge(mcp::router(outside)).merge(console::router(console)))
}
