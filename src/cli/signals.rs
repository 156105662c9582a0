//! SIGTERM and Ctrl-C. A second one ends the process at once.

use std::{io, process};

use anyhow::Context;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

/// For a process that finishes the work in hand, and loses nothing if it cannot.
pub(super) fn stop_signal() -> io::Result<CancellationToken> {
    cancelled_by_signal("finishing the work in hand")
}

/// Drops the work, which deletes its unfinished files.
pub(super) async fn unless_stopped<T>(
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    let done = cancelled_by_signal("clearing up")?.run_until_cancelled_owned(work).await;
    done.context("it was stopped before it was finished: run it again")?
}

fn cancelled_by_signal(meanwhile: &'static str) -> io::Result<CancellationToken> {
    let stop = CancellationToken::new();
    for kind in [SignalKind::terminate(), SignalKind::interrupt()] {
        let (mut signal, stop) = (signal(kind)?, stop.clone());
        tokio::spawn(async move {
            signal.recv().await;
            tracing::info!("{meanwhile}; signal again to stop at once");
            stop.cancel();
            signal.recv().await;
            process::exit(1);
        });
    }
    Ok(stop)
}
