//! The second pass: each verdict again, from the stored original and evidence.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use countersign::app::App;
use countersign_domain::id::{CaseId, MessageId};
use countersign_fleet::{Transcript, Turn};
use futures_util::{StreamExt, stream};

use crate::{
    check::Check,
    latency::{Interval, Latencies},
    load::progress,
};

struct Replayed {
    case: CaseId,
    same: bool,
    /// Of the first pass.
    turns: Vec<Turn>,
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
    let spawn = |id: &String| tokio::spawn(replay(app.clone(), id.as_str().into()));
    let mut messages = stream::iter(message_ids).map(spawn).buffer_unordered(concurrency);
    while let Some(cases) = messages.next().await {
        for Replayed { case, same, turns } in cases?? {
            check.record(same, || format!("case {case}"));
            for turn in turns {
                latencies.add(Interval::Agent(turn.agent), Duration::from_micros(turn.micros));
            }
        }
        progress.inc(1);
    }
    Ok(check)
}

async fn replay(app: Arc<App>, message_id: MessageId) -> anyhow::Result<Vec<Replayed>> {
    let dossiers = app.store.read().await?.dossiers_of(&message_id).await?;
    let mut cases = Vec::new();
    for stored in dossiers {
        let transcript: Option<Transcript> = app.store.read().await?.transcript(&stored.id).await?;
        let turns =
            transcript.with_context(|| format!("case {} has no transcript", stored.id))?.turns;
        let same = app
            .investigator
            .replay(&stored)
            .await?
            .is_some_and(|again| again.digest() == stored.digest());
        cases.push(Replayed { case: stored.id.clone(), same, turns });
    }
    Ok(cases)
}
