//! Keeps one destination up to date. Any number of processes may run one for it: the cursor moves
//! under a lock, and each delivery is leased.

use std::time::Duration;

use countersign_metrics as metrics;
use countersign_store::{
    Reader, Result, Store, Writer,
    audit::{Event, SYSTEM},
    outbox::Delivery,
    random,
};
use futures_util::future::join_all;
use jiff::Timestamp;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{
    destination::{Answer, Destination, TIME_LIMIT},
    news::News,
};

const IDLE: Duration = Duration::from_millis(500);
const LEASE: Duration = TIME_LIMIT.saturating_mul(4);
const HOUR: u64 = 3600;
/// The seconds between attempts that Standard Webhooks suggests: about three days in all.
const GAPS: [u64; 9] =
    [5, 300, HOUR / 2, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR];

pub(super) struct Courier {
    store: Store,
    public_url: Option<String>,
    to: Destination,
    cursor: String,
    /// A new destination hears of what happens from here on, and not of all history.
    started_at: Timestamp,
}

/// When to look for work again. Of two, the later stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Next {
    After(Duration),
    /// The receiver has asked for this pause.
    NotBefore(Timestamp),
    Never,
}

impl Courier {
    pub(super) fn new(store: &Store, public_url: Option<&str>, to: Destination) -> Self {
        let cursor = format!("notify:{}", to.name);
        Self {
            store: store.clone(),
            public_url: public_url.map(str::to_owned),
            to,
            cursor,
            started_at: store.clock().now(),
        }
    }

    pub(super) async fn run(&self, stop: &CancellationToken) {
        let mut next = Next::After(Duration::ZERO);
        while !stop.is_cancelled() {
            let is_behind = logged("feed the outbox", self.feed().await).unwrap_or_default();
            if !matches!(next, Next::NotBefore(time) if self.store.clock().now() < time) {
                next = logged("deliver", self.deliver().await).unwrap_or(Next::After(IDLE));
            }
            let pause = match next {
                Next::Never => break,
                _ if is_behind => Duration::ZERO,
                Next::After(pause) => pause,
                Next::NotBefore(_) => IDLE,
            };
            stop.run_until_cancelled(tokio::time::sleep(pause)).await;
        }
    }

    /// Moves the cursor over a page of the log, and returns whether there is more.
    async fn feed(&self) -> Result<bool> {
        let mut reader = self.store.read().await?;
        let end = reader.checkpoint().await?.end.seq;
        let stored: Option<i64> = reader.cursor(&self.cursor).await?;
        if stored.is_some_and(|seq| seq >= end) {
            return Ok(false);
        }
        let (reached, wanted) = self.read_page(&mut reader, stored).await?;
        drop(reader);

        let mut writer = self.store.write().await?;
        writer.next_number(&self.cursor).await?;
        // Otherwise another process has been over this page.
        if writer.cursor(&self.cursor).await? == stored {
            writer.owe(&self.to.name, wanted).await?;
            writer.move_cursor(&self.cursor, reached).await?;
            writer.commit().await?;
        }
        Ok(reached < end && Some(reached) != stored)
    }

    async fn read_page(&self, reader: &mut Reader, after: Option<i64>) -> Result<(i64, Vec<i64>)> {
        let after = match after {
            Some(seq) => seq,
            None => reader.last_seq_before(self.started_at).await?,
        };
        let page = reader.entries_after(after).await?;
        let wanted = page.iter().filter(|it| self.to.wants(it)).map(|entry| entry.seq).collect();
        Ok((page.last().map_or(after, |entry| entry.seq), wanted))
    }

    async fn deliver(&self) -> Result<Next> {
        let (store, name) = (&self.store, &self.to.name);
        let is_due = store.read().await?.has_delivery_due(name).await?;
        if !is_due {
            return Ok(Next::After(IDLE));
        }
        let mut writer = store.write().await?;
        let until = writer.now() + LEASE;
        let leased = writer.lease_deliveries(name, self.to.at_once(), until).await?;
        writer.commit().await?;

        let answers = join_all(leased.iter().map(|delivery| self.attempt(delivery.seq))).await;
        let mut writer = store.write().await?;
        let mut next = Next::After(Duration::ZERO);
        for (delivery, answer) in leased.into_iter().zip(answers) {
            next = next.max(self.settle(&mut writer, delivery, answer).await?);
        }
        writer.commit().await.map(|()| next)
    }

    /// `None` if the log has nothing to tell at that place.
    async fn attempt(&self, seq: i64) -> Option<Answer> {
        let (store, site) = (&self.store, self.public_url.as_deref());
        let news = async { News::at(&mut store.read().await?, seq, site).await };
        match news.await {
            Ok(news) => {
                let news = news.filter(|news| self.to.wants(&news.entry))?;
                Some(self.to.send(&news, store.clock().now()).await)
            }
            Err(error) => Some(Answer::Failed { why: error.to_string(), pause: None }),
        }
    }

    async fn settle(
        &self,
        writer: &mut Writer,
        Delivery { seq, attempts }: Delivery,
        answer: Option<Answer>,
    ) -> Result<Next> {
        let name = self.to.name.as_str();
        let at_once = Next::After(Duration::ZERO);
        let outcome =
            if matches!(answer, Some(Answer::Delivered)) { "delivered" } else { "failed" };
        metrics::DELIVERIES.count(&[name, outcome]);
        match answer {
            None | Some(Answer::Delivered) => {
                writer.end_delivery(name, seq).await.map(|()| at_once)
            }
            Some(Answer::Gone) => {
                tracing::error!("notify.{name} answered 410, and is off until the next start");
                Ok(Next::Never)
            }
            Some(Answer::Failed { why, pause }) => {
                tracing::warn!("could not deliver to notify.{name} (attempt {attempts}): {why}");
                let now = writer.now();
                if let Some(gap) = gap_after(attempts) {
                    writer.retry_delivery(name, seq, now + gap.max(pause.unwrap_or(gap))).await?;
                } else {
                    writer.end_delivery(name, seq).await?;
                    let detail = json!({ "entry": seq, "attempts": attempts });
                    writer.audit(Event::new(SYSTEM, "delivery.abandoned", name, detail));
                }
                Ok(pause.map_or(at_once, |pause| Next::NotBefore(now + pause)))
            }
        }
    }
}

/// Whatever failed is tried again in the next round.
fn logged<T>(task: &str, result: Result<T>) -> Option<T> {
    result.inspect_err(|error| tracing::warn!("could not {task}: {error}")).ok()
}

/// Up to a tenth longer at random, so that what failed together does not return together.
fn gap_after(attempts: i64) -> Option<Duration> {
    let gap = Duration::from_secs(*GAPS.get(usize::try_from(attempts).ok()?.checked_sub(1)?)?);
    let [chance] = random::bytes();
    Some(gap + gap / 10 * u32::from(chance) / u32::from(u8::MAX))
}
