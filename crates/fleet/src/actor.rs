//! An agent as a task: a loop over a bounded mailbox, with many cases in flight.

use std::{sync::Arc, time::Duration};

use countersign_domain::capability::Agent;
use tokio::{
    runtime::Handle,
    sync::{Semaphore, mpsc, oneshot},
};
use tracing::{Instrument, Span, info_span};

use super::crew::{Briefing, Conduct};

const MAILBOX: usize = 64;
const IN_FLIGHT: usize = 32;
/// Room for two questions to a slow model, one after the other.
const TIME_LIMIT: Duration = Duration::from_secs(300);
/// Up to 128 cases ask at once, so one may wait for three rounds of others.
const LONGEST_WAIT: Duration = TIME_LIMIT.saturating_mul(4);

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("it crashed")]
    Crashed,
    #[error("it took too long")]
    TimedOut,
}

struct Letter<Report> {
    briefing: Briefing,
    span: Span,
    /// Is sent where the report will come, once the agent begins.
    begun: oneshot::Sender<oneshot::Receiver<Report>>,
}

/// The task ends when this handle is dropped.
pub(super) struct Actor<Report> {
    pub(super) agent: Agent,
    mailbox: mpsc::Sender<Letter<Report>>,
}

impl<Report: Send + 'static> Actor<Report> {
    pub(super) fn spawn(agent: Agent, conduct: Conduct<Report>) -> Self {
        let (mailbox, letters) = mpsc::channel(MAILBOX);
        tokio::spawn(serve(letters, conduct));
        Self { agent, mailbox }
    }

    pub(super) async fn ask(&self, briefing: Briefing, case: &Span) -> Result<Report, Failure> {
        let span = info_span!(parent: case, "agent", otel.name = self.agent.name());
        let (begun, beginning) = oneshot::channel();
        let waiting = async {
            self.mailbox.send(Letter { briefing, span, begun }).await.ok()?;
            beginning.await.ok()
        };
        let report = within(LONGEST_WAIT, waiting).await?;
        within(TIME_LIMIT, async { report.await.ok() }).await
    }
}

async fn within<T>(limit: Duration, step: impl Future<Output = Option<T>>) -> Result<T, Failure> {
    tokio::time::timeout(limit, step).await.map_err(|_| Failure::TimedOut)?.ok_or(Failure::Crashed)
}

/// Each case runs afresh on a thread of the blocking pool. Rules then never stall the async
/// threads, and a panic ends that one run: it drops the reply, and the loop goes on.
async fn serve<Report: Send + 'static>(
    mut letters: mpsc::Receiver<Letter<Report>>,
    conduct: Conduct<Report>,
) {
    let places = Arc::new(Semaphore::new(IN_FLIGHT));
    while let Ok(place) = places.clone().acquire_owned().await
        && let Some(Letter { briefing, span, begun }) = letters.recv().await
    {
        let (reply, report) = oneshot::channel();
        if begun.send(report).is_err() {
            continue;
        }
        let conduct = conduct.clone();
        tokio::task::spawn_blocking(move || {
            let run = async { tokio::time::timeout(TIME_LIMIT, conduct(briefing)).await };
            if let Ok(report) = Handle::current().block_on(run.instrument(span)) {
                // The asker may have given up.
                let _ = reply.send(report);
            }
            drop(place);
        });
    }
}
