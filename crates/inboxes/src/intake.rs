//! The one way by which a message gets into the store.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use countersign_domain::id::MessageId;
use countersign_metrics as metrics;
use countersign_store::{
    Result, Store, Writer,
    group_commit::{GroupCommit, Write},
    messages::{Arrival, Channel},
};
use tokio::sync::Notify;

use crate::{
    Config, Limits, aside,
    gate::{Gate, Overload},
    providers::mailgun::Ticket,
    rebuild,
};

/// Long enough for a probe to see it. It must lapse, since a server that is not ready gets no mail.
const FAILURE_SHOWN_FOR: Duration = Duration::from_secs(60);

/// Keeps the original and queues its job. Says whether the message is new.
pub struct Accept {
    pub arrival: Arrival,
    pub actor: String,
}

impl Write for Accept {
    type Done = bool;

    async fn apply(group: &[&Self], writer: &mut Writer) -> Result<Vec<bool>> {
        writer.accept_all(&Vec::from_iter(group.iter().map(|it| (&it.arrival, &*it.actor)))).await
    }
}

/// It can add a message to the queue, and change nothing else.
#[derive(Clone)]
pub struct Intake(Arc<Shared>);

struct Shared {
    store: Store,
    limits: Limits,
    gate: Gate,
    accepting: GroupCommit<Accept>,
    job_queued: Arc<Notify>,
    /// Set while the latest message is one that could not be stored.
    failed_at: Mutex<Option<Instant>>,
}

impl Intake {
    pub fn new(store: Store, config: &Config, limits: Limits) -> anyhow::Result<Self> {
        let (gate, accepting) = (Gate::new(config, &limits)?, GroupCommit::start(&store));
        let (job_queued, failed_at) = Default::default();
        Ok(Self(Arc::new(Shared { store, limits, gate, accepting, job_queued, failed_at })))
    }

    pub fn gate(&self) -> &Gate {
        &self.0.gate
    }

    pub fn limits(&self) -> &Limits {
        &self.0.limits
    }

    /// Tells this process's worker that there is a job, sooner than its next look.
    pub fn job_queued(&self) -> Arc<Notify> {
        self.0.job_queued.clone()
    }

    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    /// Says why the next message is unlikely to be stored, if it is.
    pub fn check_storage(&self) -> Result<(), String> {
        self.store().free_bytes().map_or(Ok(()), |free| self.limits().check_disk(free))?;
        if self.failed_at().is_some_and(|at| at.elapsed() < FAILURE_SHOWN_FOR) {
            return Err("the latest message could not be stored: see the server's log".into());
        }
        Ok(())
    }

    /// Takes a place in the queue for one message.
    pub async fn join_backlog(&self) -> Result<Result<(), Overload>> {
        self.gate().backlog.join(self.store()).await
    }

    /// Makes a message durable and queues it, and returns its id.
    pub async fn accept(
        &self,
        original: Vec<u8>,
        channel: Channel,
        actor: &str,
    ) -> Result<MessageId> {
        self.accept_once(original, channel, actor).await.map(|(id, _)| id)
    }

    /// Also says whether it is new.
    pub async fn accept_once(
        &self,
        original: Vec<u8>,
        channel: Channel,
        actor: &str,
    ) -> Result<(MessageId, bool)> {
        let arrival = self.arrival(original, channel).await;
        let id = arrival.id.clone();
        let stored = self.0.accepting.write(Accept { arrival, actor: actor.to_owned() }).await;
        let is_new = matches!(stored, Ok(true));
        self.announce(channel, stored).map(|()| (id, is_new))
    }

    /// Mailgun's signature does not cover the mail, so a ticket is spent in the mail's own
    /// transaction. `None` if it has brought another.
    pub async fn accept_with_ticket(
        &self,
        mail: Vec<u8>,
        ticket: Ticket,
    ) -> Result<Option<MessageId>> {
        let channel = Channel::Mailgun;
        let arrival = self.arrival(mail, channel).await;
        let mut writer = self.store().write().await?;
        if !writer.spend_ticket(&ticket.0, &arrival).await? {
            return Ok(None);
        }
        let stored = async {
            let is_new = writer.accept(&arrival, &crate::actor(channel)).await?;
            writer.commit().await.map(|()| is_new)
        };
        self.announce(channel, stored.await).map(|()| Some(arrival.id))
    }

    /// A mail past the limit arrives as a stand-in, since its sender is not there to be refused.
    async fn arrival(&self, mail: Vec<u8>, channel: Channel) -> Arrival {
        let (limits, now) = (self.limits().clone(), self.store().clock().now());
        aside(move || {
            let fits = mail.len() <= limits.message_bytes();
            let original = if fits { mail } else { rebuild::stand_in(&mail, &limits.too_large()) };
            Arrival::new(original, channel, now)
        })
        .await
    }

    fn announce(&self, channel: Channel, stored: Result<bool>) -> Result<()> {
        *self.failed_at() = stored.is_err().then(Instant::now);
        let is_new = stored?;
        self.0.job_queued.notify_one();
        metrics::RECEIVED.count(&[channel.name(), if is_new { "stored" } else { "known" }]);
        Ok(())
    }

    fn failed_at(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.failed_at.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
