//! What stands between every client and its service: a cache with one flight for each question,
//! a time-out, back-off, a budget, and a pause for a service that keeps failing.

mod budget;
mod health;
mod limits;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

use backon::{ExponentialBuilder, Retryable};
use countersign_domain::{
    evidence::Cited,
    record::{LookupReply, Receipts, Record},
    token::ToolError,
};
use jiff::Timestamp;
use moka::{Expiry, future::Cache};
use sha2::{Digest, Sha256};
use tokio::{
    sync::Semaphore,
    time::{Instant, timeout_at},
};

pub(crate) use self::limits::{LimitSettings, Limits};
use self::{budget::Budget, health::Health};
use crate::shared::Shared;

const RETRIES: usize = 2;
const FIRST_BACK_OFF: Duration = Duration::from_millis(200);
const MAX_EVIDENCE_BYTES: usize = 64 << 10;
const MAX_CACHE_BYTES: u64 = 16 << 20;
/// What a cached answer costs beside its text, so that empty ones are bounded too.
const CACHE_ENTRY_BYTES: usize = 512;

/// One outside service, whose answers are read into a `T`.
pub(crate) struct Service<T> {
    name: &'static str,
    limits: Limits,
    cache: Cache<String, Arc<Answer<T>>>,
    budget: Arc<Budget>,
    health: Health,
    turns: Semaphore,
}

/// What a reply means, and the reply itself.
pub(crate) struct Answer<T> {
    pub value: T,
    pub reply: LookupReply,
}

/// From when it was fetched, which may have been before this process began.
impl<T> Expiry<String, Arc<Answer<T>>> for Limits {
    fn expire_after_create(
        &self,
        _: &String,
        answer: &Arc<Answer<T>>,
        _: std::time::Instant,
    ) -> Option<Duration> {
        Some(self.cache_for.saturating_sub(age(answer.reply.fetched_at)))
    }
}

/// A time in the future comes of a wrong clock, and is no fresher for it.
pub(crate) fn age(fetched_at: Timestamp) -> Duration {
    Timestamp::now().duration_since(fetched_at).unsigned_abs()
}

/// Why one attempt gave no answer.
#[derive(Debug)]
pub(crate) struct Failure {
    kind: FailureKind,
    /// Continues a sentence that starts with the service's name.
    why: String,
    reply: Option<Box<LookupReply>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum FailureKind {
    /// Asking again would give the same.
    Lasting,
    /// An outage or a time-out.
    Passing,
    /// The service said how long to stay away.
    Throttled(Duration),
    /// We did not ask, so this says nothing new about the service.
    Withheld { retry_after: Option<Duration> },
}

impl Failure {
    pub(crate) fn lasting(why: impl Into<String>) -> Self {
        Self::new(FailureKind::Lasting, why)
    }

    pub(crate) fn passing(why: impl Into<String>) -> Self {
        Self::new(FailureKind::Passing, why)
    }

    pub(crate) fn throttled(wait: Duration) -> Self {
        Self::new(FailureKind::Throttled(wait), "asked us to slow down")
    }

    pub(crate) fn unreadable() -> Self {
        Self::lasting("gave a reply that could not be understood")
    }

    fn withheld(why: impl Into<String>, retry_after: Option<Duration>) -> Self {
        Self::new(FailureKind::Withheld { retry_after }, why)
    }

    fn new(kind: FailureKind, why: impl Into<String>) -> Self {
        Self { kind, why: why.into(), reply: None }
    }

    pub(crate) fn shown_by(self, reply: LookupReply) -> Self {
        Self { reply: Some(Box::new(reply)), ..self }
    }

    fn wait(&self, back_off: Duration) -> Option<Duration> {
        match self.kind {
            FailureKind::Lasting => None,
            FailureKind::Passing => Some(back_off),
            FailureKind::Throttled(wait) => Some(wait.max(back_off)),
            FailureKind::Withheld { retry_after } => retry_after,
        }
    }
}

impl<T: Clone + Send + Sync + 'static> Service<T> {
    pub(crate) fn new(name: &'static str, limits: Limits, shared: &Shared) -> Self {
        let weigh = |_: &String, answer: &Arc<Answer<T>>| {
            u32::try_from(answer.reply.reply.len() + CACHE_ENTRY_BYTES).unwrap_or(u32::MAX)
        };
        let cache = Cache::builder().max_capacity(MAX_CACHE_BYTES).weigher(weigh);
        Self {
            name,
            cache: cache.expire_after(limits).build(),
            budget: Budget::new(limits.requests, limits.per, shared.path("budget")).into(),
            health: Health::default(),
            turns: Semaphore::new(limits.at_once),
            limits,
        }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Answers `query` from the cache or by calling `attempt`, and keeps the reply in `receipts`.
    ///
    /// `server` names the part of the service that answers, so that one registry's outage does not
    /// pause the rest.
    pub(crate) async fn ask<F: Future<Output = Result<Answer<T>, Failure>>>(
        &self,
        server: &str,
        query: &str,
        receipts: &mut Receipts,
        attempt: impl Fn() -> F,
    ) -> Result<Cited<T>, ToolError> {
        self.answer(query, receipts, self.persist(server, attempt)).await
    }

    /// Answers `query` from the cache, or else by awaiting `flight`.
    pub(crate) async fn answer(
        &self,
        query: &str,
        receipts: &mut Receipts,
        flight: impl Future<Output = Result<Answer<T>, Failure>>,
    ) -> Result<Cited<T>, ToolError> {
        let flight = async { flight.await.map(Arc::new) };
        match self.cache.try_get_with(query.to_owned(), Box::pin(flight)).await {
            Ok(answer) => {
                let source = receipts.keep(Record::Lookup(answer.reply.clone()));
                Ok(Cited::new(answer.value.clone(), source))
            }
            Err(failure) => {
                if let Some(reply) = &failure.reply {
                    receipts.keep(Record::Lookup(LookupReply::clone(reply)));
                }
                Err(self.unavailable(&failure))
            }
        }
    }

    pub(crate) fn unavailable(&self, failure: &Failure) -> ToolError {
        ToolError::Unavailable(format!("{} {}", self.name, failure.why))
    }

    /// Tries again for as long as the time-out leaves room.
    pub(crate) async fn persist<U, F: Future<Output = Result<U, Failure>>>(
        &self,
        server: &str,
        attempt: impl Fn() -> F,
    ) -> Result<U, Failure> {
        let deadline = Instant::now() + self.limits.timeout;
        let back_off = ExponentialBuilder::new().with_min_delay(FIRST_BACK_OFF).with_jitter();
        let outcome = (|| self.try_once(server, deadline, attempt()))
            .retry(back_off.with_max_times(RETRIES))
            .adjust(|failure, back_off| {
                let left = deadline.saturating_duration_since(Instant::now());
                failure.wait(back_off?).filter(|wait| *wait < left)
            })
            .await;
        if let Err(failure) = &outcome {
            tracing::debug!(service = self.name, why = failure.why, "a look-up failed");
            if failure.kind == FailureKind::Passing {
                self.health.failed(server);
            }
        }
        outcome
    }

    async fn try_once<U>(
        &self,
        server: &str,
        deadline: Instant,
        attempt: impl Future<Output = Result<U, Failure>>,
    ) -> Result<U, Failure> {
        let _turn = timeout_at(deadline, self.turns.acquire())
            .await
            .map_err(|_| Failure::withheld("is busy with other questions", None))?;
        self.health.admit(server)?;
        let budget = Arc::clone(&self.budget);
        let spent = tokio::task::spawn_blocking(move || budget.spend()).await;
        spent.map_err(|_| Failure::withheld("was not asked, since we are stopping", None))??;
        let outcome = timeout_at(deadline, attempt)
            .await
            .unwrap_or_else(|_| Err(Failure::passing("did not answer in time")));
        match outcome.as_ref().map_err(|failure| failure.kind) {
            Ok(_) | Err(FailureKind::Lasting) => self.health.answered(server),
            Err(FailureKind::Throttled(wait)) => self.health.throttled(server, wait),
            Err(FailureKind::Passing | FailureKind::Withheld { .. }) => {}
        }
        outcome
    }
}

/// The evidence of a reply that has just arrived: `received` is hashed, and `text` is shown.
pub(crate) fn evidence(service: &str, query: &str, received: &[u8], text: &str) -> LookupReply {
    LookupReply {
        service: service.to_owned(),
        query: query.to_owned(),
        fetched_at: Timestamp::now(),
        sha256: hex::encode(Sha256::digest(received)),
        reply: text[..text.floor_char_boundary(MAX_EVIDENCE_BYTES)].to_owned(),
    }
}
