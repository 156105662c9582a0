//! What the console does as time passes. A worker does none of it, since all of it takes the key.

use std::{sync::Arc, time::Duration};

use tokio_util::sync::CancellationToken;

use crate::{app::App, payments, suppliers, worker::logged};

const RECORDS_EVERY: Duration = Duration::from_secs(1);
const PAYOUTS_EVERY: Duration = Duration::from_secs(60);

pub(crate) async fn run(app: Arc<App>, stop: CancellationToken) {
    let records = every(RECORDS_EVERY, &stop, || async {
        logged("sign the workers' audit events", app.store.chain_pending().await);
        logged("apply supplier changes", suppliers::apply_due_changes(&app.store).await);
    });
    let payouts = every(PAYOUTS_EVERY, &stop, || async {
        logged("settle payouts", payments::settle_open(&app).await);
    });
    tokio::join!(records, payouts);
}

/// Runs a chore now and after each pause, and never cuts one short.
pub(crate) async fn every<Chore: Future<Output = ()>>(
    pause: Duration,
    stop: &CancellationToken,
    chore: impl Fn() -> Chore,
) {
    while !stop.is_cancelled() {
        chore().await;
        stop.run_until_cancelled(tokio::time::sleep(pause)).await;
    }
}
