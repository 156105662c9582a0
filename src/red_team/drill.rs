//! A server's latest run of the red team. It goes on in the background, so that no request waits
//! for it, and one at a time, since several would starve the real inbox.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::sync::watch;

use super::Report;

#[derive(Default)]
pub(crate) struct Drill(watch::Sender<Progress>);

#[derive(Clone, Default)]
pub(crate) enum Progress {
    #[default]
    NotRun,
    Running,
    /// The log has the cause.
    Failed,
    Finished {
        started_at: Timestamp,
        report: Arc<Report>,
    },
}

impl Progress {
    pub(crate) fn is_running(&self) -> bool {
        matches!(self, Self::Running)
    }
}

impl Drill {
    pub(crate) fn progress(&self) -> Progress {
        self.0.borrow().clone()
    }

    /// Does nothing while a run is under way.
    pub(crate) fn start(
        &self,
        started_at: Timestamp,
        run: impl Future<Output = anyhow::Result<Report>> + Send + 'static,
    ) {
        if self.0.send_replace(Progress::Running).is_running() {
            return;
        }
        let progress = self.0.clone();
        tokio::spawn(async move {
            // In a task of its own, so that even a panic ends the run.
            let outcome = async { tokio::spawn(run).await? }.await;
            progress.send_replace(match outcome {
                Ok(report) => Progress::Finished { started_at, report: report.into() },
                Err(error) => {
                    tracing::error!("the red team did not finish: {error:#}");
                    Progress::Failed
                }
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn report_under(policy_version: u32) -> anyhow::Result<Report> {
        Ok(Report { policy_version, ..Report::default() })
    }

    async fn outcome(drill: &Drill) -> Option<u32> {
        match &*drill.0.subscribe().wait_for(|it| !it.is_running()).await.unwrap() {
            Progress::Finished { report, .. } => Some(report.policy_version),
            _ => None,
        }
    }

    #[tokio::test]
    async fn one_run_goes_at_a_time_and_a_crash_makes_way_for_the_next() {
        let (drill, now) = (Drill::default(), Timestamp::UNIX_EPOCH);
        drill.start(now, async { panic!("a fault in the script") });
        assert_eq!(outcome(&drill).await, None);

        drill.start(now, report_under(1));
        drill.start(now, report_under(2));
        assert_eq!(outcome(&drill).await, Some(1));
    }
}
