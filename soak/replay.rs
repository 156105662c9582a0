//! The second pass: each verdict again, from the stored original and evidence.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use countersign::{app::App, fleet::Step};
use futures_util::{StreamExt, stream};

use crate::{
    check::Check,
    latency::{Latencies, Stage},
    load::progress,
};

struct Replayed {
    case: String,
    same: bool,
    /// Of the first pass.
    steps: Vec<Step>,
}

/// Also collects how long each agent took on the first pass, which only the store knows.
pub(crate) async fn run(
    app: &Arc<App>,
    message_ids: &[String],
    concurrency: usize,
    latencies: &mut Latencies,
) -> anyhow::Result<Check> {
    let mut check = Check::new("The same dossier on a second pass");
    let progress = progress("Replaying", message_ids.len());
    let spawn = |id: &String| tokio::spawn(replay(app.clone(), id.clone()));
    let mut messages = stream::iter(message_ids).map(spawn).buffer_unordered(concurrency);
    while let Some(cases) = messages.next().await {
        for Replayed { case, same, steps } in cases?? {
            check.record(same, || format!("case {case}"));
            for step in steps {
                latencies.add(Stage::Agent(step.agent), Duration::from_micros(step.micros));
            }
        }
        progress.inc(1);
    }
    Ok(check)
}

async fn replay(app: Arc<App>, message_id: String) -> anyhow::Result<Vec<Replayed>> {
    let dossiers = app.store.read().await?.dossiers_of(&message_id).await?;
    let mut cases = Vec::new();
    for stored in dossiers {
        let transcript = app.store.read().await?.transcript(&stored.id).await?;
        let steps =
            transcript.with_context(|| format!("case {} has no transcript", stored.id))?.steps;
        let same =
            app.replay(&stored).await?.is_some_and(|again| again.digest() == stored.digest());
        cases.push(Replayed { case: stored.id.clone(), same, steps });
    }
    Ok(cases)
}
