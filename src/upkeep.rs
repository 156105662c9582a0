//! What the server does as time passes. A worker does none of it, since all of it takes the key.

use std::time::Duration;

use countersign_ledger::Ledger;
use tokio_util::sync::CancellationToken;

use crate::worker::logged;

const RECORDS_EVERY: Duration = Duration::from_secs(1);
const STAGES_EVERY: Duration = Duration::from_secs(60);
const PAYOUTS_EVERY: Duration = Duration::from_secs(60);
const ENVELOPES_EVERY: Duration = Duration::from_secs(300);
const ERPS_EVERY: Duration = Duration::from_secs(20);
const RETENTION_EVERY: Duration = Duration::from_hours(24);
const MEASURE_EVERY: Duration = Duration::from_secs(15);

/// `exports_gauges` says whether a collector is waiting for them.
pub(crate) async fn run(ledger: Ledger, exports_gauges: bool, stop: CancellationToken) {
    let records = every(RECORDS_EVERY, &stop, || async {
        logged("catch up with the workers and supplier changes", ledger.catch_up().await);
    });
    let stages = every(STAGES_EVERY, &stop, || async {
        logged("check the signed cases again", ledger.restage_signed().await);
    });
    let payouts = every(PAYOUTS_EVERY, &stop, || async {
        logged("follow what was sent to PayPal", ledger.follow_paypal().await);
    });
    // It only asks, so stopping need not wait for a service that is slow.
    let envelopes = stop.run_until_cancelled(every(ENVELOPES_EVERY, &stop, || async {
        logged("follow envelopes", ledger.follow_envelopes().await);
    }));
    let erps = every(ERPS_EVERY, &stop, || async {
        logged("read the connected ERPs", ledger.read_due_erps().await);
    });
    // Each message goes whole or not at all, so stopping need not wait for a year's worth.
    let retention = stop.run_until_cancelled(every(RETENTION_EVERY, &stop, || async {
        logged("remove what is past its retention period", ledger.remove_expired(false).await);
    }));
    let gauges = every(MEASURE_EVERY, &stop, || async {
        if exports_gauges {
            logged(
                "measure the store",
                countersign_metrics::measure_for_export(&ledger.store().read_only()).await,
            );
        }
    });
    tokio::join!(records, stages, payouts, envelopes, erps, retention, gauges);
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
