//! One set of metrics, for Prometheus and OTLP alike. Counters are this process's own, and gauges
//! are read from the store. A label is one of our words or a destination's name, never an input.
//!
//! Internal to Countersign: nothing here is a stable API.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use countersign_store::{ReadOnly, Result};

#[derive(Clone, Copy)]
pub struct Metric {
    pub name: &'static str,
    labels: &'static [&'static str],
    pub help: &'static str,
}

/// Each label's name and value.
pub type Labels = Vec<(&'static str, String)>;

pub const RECEIVED: Metric = Metric {
    name: "countersign_messages_received_total",
    labels: &["channel", "outcome"],
    help: "Messages that were stored, or were known already",
};
pub const OVERLOADS: Metric = Metric {
    name: "countersign_overloads_total",
    labels: &["limit"],
    help: "Messages that were put off by a limit",
};
pub const POLLS: Metric = Metric {
    name: "countersign_mailbox_polls_total",
    labels: &["channel", "outcome"],
    help: "Polls of a mailbox's folder",
};
pub const DELIVERIES: Metric = Metric {
    name: "countersign_delivery_attempts_total",
    labels: &["destination", "outcome"],
    help: "Attempts to deliver a webhook or a notice",
};
const BACKLOG: Metric =
    Metric { name: "countersign_backlog", labels: &[], help: "Messages queued or running" };
const BACKLOG_AGE: Metric = Metric {
    name: "countersign_backlog_age_seconds",
    labels: &[],
    help: "How long the oldest of them has waited",
};
const CASES: Metric =
    Metric { name: "countersign_cases", labels: &["level", "stage"], help: "Cases in the store" };
const OWED: Metric = Metric {
    name: "countersign_deliveries_owed",
    labels: &[],
    help: "Webhooks and notices not yet delivered",
};
const STOPPED: Metric = Metric {
    name: "countersign_inboxes_stopped",
    labels: &[],
    help: "Mailboxes whose polls keep failing",
};

pub const COUNTERS: [Metric; 4] = [RECEIVED, OVERLOADS, POLLS, DELIVERIES];
pub const GAUGES: [Metric; 5] = [BACKLOG, BACKLOG_AGE, CASES, OWED, STOPPED];

/// Values by a metric's name, and then by the values of its labels.
struct Samples(BTreeMap<&'static str, BTreeMap<Vec<String>, u64>>);

static COUNTED: Mutex<Samples> = Mutex::new(Samples(BTreeMap::new()));
/// For the OTLP exporter, whose thread cannot ask the store.
static MEASURED: Mutex<Samples> = Mutex::new(Samples(BTreeMap::new()));

fn locked(samples: &Mutex<Samples>) -> MutexGuard<'_, Samples> {
    samples.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Samples {
    fn add(&mut self, metric: Metric, labels: &[&str], amount: i64) {
        let labels = labels.iter().map(ToString::to_string).collect();
        let value = self.0.entry(metric.name).or_default().entry(labels).or_default();
        *value += u64::try_from(amount).unwrap_or_default();
    }

    fn of(&self, metric: Metric) -> impl Iterator<Item = (Labels, u64)> {
        self.0.get(metric.name).into_iter().flatten().map(move |(labels, &value)| {
            (metric.labels.iter().copied().zip(labels.iter().cloned()).collect(), value)
        })
    }

    fn as_text(&self, metric: Metric, kind: &str) -> String {
        let Metric { name, help, .. } = metric;
        let lines = self.of(metric).map(|(labels, value)| {
            let labels = labels.iter().map(|(name, label)| format!("{name}=\"{label}\""));
            match labels.collect::<Vec<_>>().join(",").as_str() {
                "" => format!("{name} {value}\n"),
                labels => format!("{name}{{{labels}}} {value}\n"),
            }
        });
        format!("# HELP {name} {help}\n# TYPE {name} {kind}\n{}", lines.collect::<String>())
    }
}

impl Metric {
    pub fn count(self, labels: &[&str]) {
        locked(&COUNTED).add(self, labels, 1);
    }
}

async fn measure(store: &ReadOnly) -> Result<Samples> {
    let mut reader = store.read().await?;
    let mut samples = Samples(BTreeMap::new());
    samples.add(BACKLOG, &[], reader.backlog().await?);
    samples.add(BACKLOG_AGE, &[], reader.backlog_age().await?.as_secs());
    samples.add(OWED, &[], reader.deliveries_owed().await?);
    samples.add(STOPPED, &[], reader.stopped_inboxes().await?.len() as i64);
    for (level, stage, cases) in reader.case_tally().await? {
        samples.add(CASES, &[level.name(), stage.name()], cases);
    }
    Ok(samples)
}

/// In Prometheus's text format.
pub async fn exposition(store: &ReadOnly) -> Result<String> {
    let measured = measure(store).await?;
    let counted = locked(&COUNTED);
    let counters = COUNTERS.map(|metric| counted.as_text(metric, "counter"));
    Ok(counters.concat() + &GAUGES.map(|metric| measured.as_text(metric, "gauge")).concat())
}

pub async fn measure_for_export(store: &ReadOnly) -> Result<()> {
    let samples = measure(store).await?;
    *locked(&MEASURED) = samples;
    Ok(())
}

/// For an exporter: the counters as they are, and the gauges as [`measure_for_export`] left them.
pub fn latest(metric: Metric) -> Vec<(Labels, u64)> {
    [&COUNTED, &MEASURED]
        .into_iter()
        .flat_map(|samples| locked(samples).of(metric).collect::<Vec<_>>())
        .collect()
}
