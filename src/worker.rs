//! Takes jobs from the store and sees them through. The store remembers what is owed, so a worker
//! can stop at any moment: its leases run out, and another takes the jobs.

use std::{collections::HashMap, sync::Arc, time::Duration};

use countersign_domain::id::MessageId;
use countersign_store::{
    Result, Store,
    jobs::{Job, LEASE},
};
use tokio::{sync::Notify, task::JoinSet, time::interval};
use tokio_util::sync::CancellationToken;

use crate::{
    investigator::{Investigator, Slot},
    parser,
};

const IN_FLIGHT: usize = 32;
/// How often to look for jobs that another process queued or dropped.
const POLL: Duration = Duration::from_millis(500);
/// A message that has taken its worker down this often is held unread.
const MOST_ATTEMPTS: i64 = 20;

/// Once `stop` is cancelled, takes no more jobs and returns when those in hand are done.
pub async fn work(
    investigator: Arc<Investigator>,
    job_queued: Arc<Notify>,
    stop: CancellationToken,
) {
    let mut running = JoinSet::new();
    let mut held = HashMap::new();
    let (mut poll, mut renewal) = (interval(POLL), interval(LEASE / 4));
    let mut may_be_more = true;
    while !(stop.is_cancelled() && held.is_empty()) {
        // Jobs are taken several at a time, since each lease is a write.
        let room = IN_FLIGHT - held.len();
        if may_be_more && room >= IN_FLIGHT / 4 && !stop.is_cancelled() {
            let jobs =
                logged("lease jobs", lease(&investigator.store, room).await).unwrap_or_default();
            may_be_more = jobs.len() == room;
            for job in jobs {
                held.insert(
                    running.spawn(run(investigator.clone(), job.clone())).id(),
                    job.message_id,
                );
            }
        }
        tokio::select! {
            Some(ended) = running.join_next_with_id() => {
                held.remove(&ended.map_or_else(|panicked| panicked.id(), |(id, ())| id));
            }
            () = job_queued.notified() => may_be_more = true,
            _ = poll.tick() => may_be_more = true,
            _ = renewal.tick(), if !held.is_empty() => {
                logged("renew leases", renew(&investigator.store, held.values().cloned().collect()).await);
            }
            () = stop.cancelled(), if !stop.is_cancelled() => {}
        }
    }
}

async fn lease(store: &Store, most: usize) -> Result<Vec<Job>> {
    let mut writer = store.write().await?;
    let jobs = writer.lease(most).await?;
    writer.commit().await.map(|()| jobs)
}

async fn renew(store: &Store, message_ids: Vec<MessageId>) -> Result<()> {
    let mut writer = store.write().await?;
    writer.renew_leases(message_ids).await?;
    writer.commit().await
}

async fn run(investigator: Arc<Investigator>, job: Job) {
    let investigation = async {
        let Some(arrival) = investigator.store.read().await?.arrival(&job.message_id).await? else {
            return Ok(Vec::new());
        };
        let message = if job.attempts > MOST_ATTEMPTS {
            parser::unread(&arrival.original, "every attempt to investigate it failed")
        } else {
            investigator.parser.read(&arrival.original).await
        };
        investigator.investigate(arrival, message, Slot::default()).await
    };
    logged("finish a job", investigation.await);
}

/// Whatever failed is tried again when its lease ends or the next poll comes.
pub(crate) fn logged<T>(task: &str, result: Result<T, impl std::fmt::Display>) -> Option<T> {
    result.inspect_err(|error| tracing::warn!("could not {task}: {error}")).ok()
}
