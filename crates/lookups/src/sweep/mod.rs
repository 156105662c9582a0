//! Sweeps the likeliest imitations of a supplier's domain, in the background. No invoice waits.

pub(crate) mod namecom;
mod survey;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

use countersign_domain::{
    host::likeliest_imitations,
    record::{Receipts, Record},
    token::ToolError,
    tools::domains::Sweep,
};
use jiff::Timestamp;
use moka::future::Cache;
use serde::{Deserialize, Serialize};
use tokio::{sync::mpsc, task::JoinSet};

use self::{namecom::NameCom, survey::Surveyor};
use crate::{
    SetupError, dns::Dns, domain::Domain, rdap::Rdap, service::age, shared::Shared, shelf::Shelf,
};

const MAX_WAITING: usize = 256;
const MAX_CACHE_BYTES: u64 = 64 << 20;
/// What a record costs beside its reply's text.
const RECORD_BYTES: usize = 256;
const REPEAT_AFTER: Duration = Duration::from_hours(24);
/// An old sweep is shown until the next is done, and most suppliers bill monthly.
const KEEP_FOR: Duration = Duration::from_hours(45 * 24);
/// For a sweep that learnt nothing, as in an outage.
const RETRY_AFTER: Duration = Duration::from_mins(15);

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    names: usize,
    pause_ms: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self { names: 50, pause_ms: 500 }
    }
}

pub(crate) struct Sweeper {
    finished: Arc<Sweeps>,
    waiting: mpsc::Sender<Domain>,
    /// Stops the worker when it is dropped.
    _worker: JoinSet<()>,
}

/// The last sweep of each domain.
struct Sweeps {
    cache: Cache<Domain, Arc<Finished>>,
    shelf: Shelf,
}

#[derive(Serialize, Deserialize)]
struct Finished {
    sweep: Sweep,
    records: Vec<Record>,
    at: Timestamp,
}

impl Sweeper {
    pub(crate) fn start(
        lookups: &crate::Config,
        shared: &Shared,
    ) -> Result<Option<Self>, SetupError> {
        let Some(config) = &lookups.sweep else {
            return match lookups.namecom {
                Some(_) => {
                    Err(SetupError::new("namecom", "only the sweep asks it: add [lookups.sweep]"))
                }
                None => Ok(None),
            };
        };
        let surveyor = Surveyor {
            dns: lookups
                .dns
                .as_ref()
                .map(|table| Dns::new(table, &shared.within("dns")))
                .transpose()?,
            rdap: lookups.rdap.as_ref().map(|table| Rdap::new(table, &shared.within("rdap"))),
            namecom: lookups
                .namecom
                .as_ref()
                .map(|table| NameCom::new(table, &shared.within("namecom")))
                .transpose()?,
            pause: Duration::from_millis(config.pause_ms.into()),
        };
        if surveyor.dns.is_none() && surveyor.rdap.is_none() && surveyor.namecom.is_none() {
            let why = "it needs [lookups.dns], [lookups.rdap] or [lookups.namecom]";
            return Err(SetupError::new("sweep", why));
        }
        let weigh = |_: &Domain, finished: &Arc<Finished>| finished.bytes();
        let finished = Arc::new(Sweeps {
            cache: Cache::builder().max_capacity(MAX_CACHE_BYTES).weigher(weigh).build(),
            shelf: Shelf::new(shared.path("answers"), KEEP_FOR),
        });
        let (waiting, queue) = mpsc::channel(MAX_WAITING);
        let mut worker = JoinSet::new();
        worker.spawn(work(surveyor, config.names, queue, finished.clone()));
        Ok(Some(Self { finished, waiting, _worker: worker }))
    }

    /// The last sweep of this domain. Asks for a new one if that is old, or there is none.
    pub(crate) async fn last(
        &self,
        domain: Domain,
        receipts: &mut Receipts,
    ) -> Result<Sweep, ToolError> {
        let last = self.finished.get(&domain).await;
        if last.as_deref().is_none_or(Finished::is_old) && self.waiting.try_send(domain).is_err() {
            tracing::debug!("the sweep's queue is full, so a later invoice will ask again");
        }
        let why = "the sweep runs in the background, and has not finished for this domain yet";
        let last = last.ok_or_else(|| ToolError::Unavailable(why.into()))?;
        for record in &last.records {
            receipts.keep(record.clone());
        }
        Ok(last.sweep.clone())
    }
}

async fn work(
    surveyor: Surveyor,
    most_names: usize,
    mut queue: mpsc::Receiver<Domain>,
    finished: Arc<Sweeps>,
) {
    while let Some(domain) = queue.recv().await {
        // Several invoices may have asked for it while it waited.
        if finished.get(&domain).await.is_some_and(|last| !last.is_old()) {
            continue;
        }
        let imitations = likeliest_imitations(domain.as_str());
        let names = imitations.iter().filter_map(|name| Domain::of(name).ok());
        let names = names.filter(|name| *name != domain).take(most_names).collect();
        let mut receipts = Receipts::default();
        let sweep = surveyor.survey(names, &mut receipts).await;
        let records = receipts.into_records().map(|(_, record)| record).collect();
        finished.insert(domain, Finished { sweep, records, at: Timestamp::now() }).await;
    }
}

impl Sweeps {
    async fn get(&self, domain: &Domain) -> Option<Arc<Finished>> {
        let shelved = async { self.shelf.get(domain.as_str()).await };
        self.cache.optionally_get_with_by_ref(domain, shelved).await
    }

    async fn insert(&self, domain: Domain, finished: Finished) {
        self.shelf.put(domain.as_str(), &finished).await;
        self.cache.insert(domain, Arc::new(finished)).await;
    }
}

impl Finished {
    fn is_old(&self) -> bool {
        let learnt = self.sweep.registered.len() + self.sweep.not_registered > 0;
        age(self.at) >= if learnt { REPEAT_AFTER } else { RETRY_AFTER }
    }

    fn bytes(&self) -> u32 {
        let text = |record: &Record| match record {
            Record::Lookup(kept) => kept.reply.len(),
            _ => 0,
        };
        let bytes =
            self.records.iter().map(text).sum::<usize>() + (self.records.len() + 1) * RECORD_BYTES;
        u32::try_from(bytes).unwrap_or(u32::MAX)
    }
}
