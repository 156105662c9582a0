//! What the console does as time passes. A worker does none of it, since all of it takes the key.

use std::{sync::Arc, time::Duration};

use tokio_util::sync::CancellationToken;

use crate::{app::App, esign, payments, suppliers, telemetry::metrics, worker::logged};

const RECORDS_EVERY: Duration = Duration::from_secs(1);
const PAYOUTS_EVERY: Duration = Duration::from_secs(60);
const ENVELOPES_EVERY: Duration = Duration::from_secs(300);
const MEASURE_EVERY: Duration = Duration::from_secs(15);

pub(crate) async fn run(app: Arc<App>, stop: CancellationToken) {
    let records = every(RECORDS_EVERY, &stop, || async {
        logged("sign the workers' audit events", app.store.chain_pending().await);
        logged("apply supplier changes", suppliers::apply_due_changes(&app.store).await);
    });
    let payouts = every(PAYOUTS_EVERY, &stop, || async {
        logged("settle payouts", payments::settle_open(&app).await);
    });
    // It only asks, so stopping need not wait for a service that is slow.
    let envelopes = stop.run_until_cancelled(every(ENVELOPES_EVERY, &stop, || async {
        logged("follow envelopes", esign::follow_envelopes(&app).await);
    }));
    let gauges = every(MEASURE_EVERY, &stop, || async {
        if app.config.telemetry.otlp_endpoint.is_some() {
            logged("measure the store", metrics::measure_for_export(&app.store).await);
        }
    });
    tokio::join!(records, payouts, envelopes, gauges);
}

/// Runs a chore now and after each pause, and never cuts one short.
async fn every<Chore: Future<Output = ()>>(
    pause: Duration,
    stop: &CancellationToken,
    chore: impl Fn() -> Chore,
) {
    while !stop.is_cancelled() {
        chore().await;
        stop.run_until_cancelled(tokio::time::sleep(pause)).await;
    }
}
