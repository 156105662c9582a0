//! Takes jobs from the store and sees them through. The store remembers what is owed, so a worker
//! can stop at any moment: its leases run out, and another takes the jobs.

mod job;
mod places;
mod turns;

use std::{collections::HashMap, sync::Arc, time::Duration};

use countersign_domain::id::MessageId;
use countersign_store::{
    Result, Store,
    jobs::{Job, LEASE},
};
use tokio::{
    sync::Notify,
    task::{Id, JoinError, JoinSet},
    time::{interval, sleep},
};
use tokio_util::sync::CancellationToken;

use self::{
    job::Outcome,
    places::{LARGE_PLACES, Places},
    turns::Turns,
};
use crate::{investigator::Investigator, parser::senders_share};

/// How often to look for jobs that another process queued or dropped.
const POLL: Duration = Duration::from_millis(500);
/// How long the jobs in hand may take once the worker is told to stop.
pub(crate) const TIME_TO_FINISH: Duration = Duration::from_secs(30);

/// Once `stop` is cancelled, takes no more jobs, and returns when those in hand are done or have
/// been handed back.
pub async fn work(
    store: Store,
    investigator: Arc<Investigator>,
    job_queued: Arc<Notify>,
    stop: CancellationToken,
) {
    let mut worker = Worker::new(store, investigator, stop.clone());
    let (mut poll, mut renewal) = (interval(POLL), interval(LEASE / 4));
    let mut time_is_up = std::pin::pin!(async {
        stop.cancelled().await;
        sleep(TIME_TO_FINISH).await;
    });
    loop {
        if !stop.is_cancelled() {
            logged("lease jobs", worker.take_more().await);
        }
        worker.hand_back_undone().await;
        if stop.is_cancelled() && worker.held.is_empty() {
            return;
        }
        tokio::select! {
            Some(ended) = worker.running.join_next_with_id() => worker.ended(ended),
            () = worker.places.until_one_shrinks() => {}
            () = job_queued.notified() => worker.may_be_more = true,
            _ = poll.tick() => worker.may_be_more = true,
            _ = renewal.tick(), if !worker.held.is_empty() => {
                logged("renew leases", worker.renew().await);
            }
            () = stop.cancelled(), if !stop.is_cancelled() => {}
            () = &mut time_is_up => return worker.give_up().await,
        }
    }
}

struct Worker {
    store: Store,
    investigator: Arc<Investigator>,
    stop: CancellationToken,
    running: JoinSet<Outcome>,
    held: HashMap<Id, MessageId>,
    places: Arc<Places>,
    /// Jobs to hand back, each with its pause.
    undone: Vec<(MessageId, Duration)>,
    /// The one job in hand that may have killed a process.
    suspect: Option<Id>,
    turns: Turns,
    /// The senders whose jobs the last lease left in the store.
    passed_over: Vec<String>,
    may_be_more: bool,
}

impl Worker {
    fn new(store: Store, investigator: Arc<Investigator>, stop: CancellationToken) -> Self {
        Self {
            store,
            investigator,
            stop,
            running: JoinSet::new(),
            held: HashMap::new(),
            places: Arc::new(Places::new()),
            undone: Vec::new(),
            suspect: None,
            turns: Turns::new(senders_share()),
            passed_over: Vec::new(),
            may_be_more: true,
        }
    }

    /// How many more jobs to take. Those that wait for their sender's turn do not count.
    fn room(&self) -> usize {
        let waiting: usize = self.turns.waiting().map(|(_, jobs)| jobs).sum();
        (self.places.jobs_wanted() + waiting).saturating_sub(self.held.len())
    }

    fn busy_senders(&self) -> Vec<String> {
        self.turns.waiting().map(|(sender, _)| sender.clone()).collect()
    }

    async fn take_more(&mut self) -> Result<()> {
        let busy = self.busy_senders();
        self.may_be_more |= self.passed_over.iter().any(|sender| !busy.contains(sender));
        // Jobs are taken several at a time, since each lease is a write.
        if !self.may_be_more || self.room() < LARGE_PLACES / 4 {
            return Ok(());
        }
        self.may_be_more = false;
        let mut writer = self.store.write().await?;
        // Most places come free while this waits for the database.
        while let Some(ended) = self.running.try_join_next_with_id() {
            self.ended(ended);
        }
        let room = self.room();
        self.passed_over = self.busy_senders();
        let jobs = writer.lease(room, &self.passed_over).await?;
        let suspect = if self.suspect.is_none() { writer.lease_suspect().await? } else { None };
        writer.commit().await?;

        self.may_be_more = jobs.len() == room;
        if let Some(job) = suspect {
            self.suspect = Some(self.begin(job));
        }
        for job in jobs {
            self.begin(job);
        }
        Ok(())
    }

    fn begin(&mut self, job: Job) -> Id {
        let (message_id, ticket) = (job.message_id.clone(), self.turns.ticket(&job.sender));
        let attempt = job::attempt(
            self.store.read_only(),
            self.investigator.clone(),
            job,
            ticket,
            self.places.clone(),
            self.stop.clone(),
        );
        let task = self.running.spawn(attempt).id();
        self.held.insert(task, message_id);
        task
    }

    fn ended(&mut self, ended: Result<(Id, Outcome), JoinError>) {
        let (task, outcome) = ended.unwrap_or_else(|panicked| (panicked.id(), Outcome::Failed));
        self.may_be_more |= self.suspect.take_if(|suspect| *suspect == task).is_some();
        let Some(message_id) = self.held.remove(&task) else { return };
        let pause = match outcome {
            Outcome::Done => return,
            Outcome::Failed => LEASE,
            Outcome::NotBegun => Duration::ZERO,
        };
        self.undone.push((message_id, pause));
    }

    async fn hand_back_undone(&mut self) {
        for (message_id, pause) in std::mem::take(&mut self.undone) {
            logged("hand a job back", self.hand_back(&[message_id], pause).await);
        }
    }

    async fn give_up(mut self) {
        self.running.shutdown().await;
        let unfinished: Vec<_> = self.held.values().cloned().collect();
        tracing::warn!("jobs that are left for the next start: {}", unfinished.len());
        logged("hand jobs back", self.hand_back(&unfinished, Duration::ZERO).await);
    }

    async fn renew(&self) -> Result<()> {
        let mut writer = self.store.write().await?;
        writer.renew_leases(self.held.values().cloned().collect()).await?;
        writer.commit().await
    }

    async fn hand_back(&self, message_ids: &[MessageId], pause: Duration) -> Result<()> {
        let mut writer = self.store.write().await?;
        writer.hand_back(message_ids, pause).await?;
        writer.commit().await
    }
}

/// Whatever failed is tried again when its lease ends or the next poll comes.
pub(crate) fn logged<T>(task: &str, result: Result<T, impl std::fmt::Display>) -> Option<T> {
    result.inspect_err(|error| tracing::warn!("could not {task}: {error}")).ok()
}
