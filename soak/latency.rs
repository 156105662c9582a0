//! How long each stage takes under load, waiting for a core included.

use std::{collections::BTreeMap, time::Duration};

use countersign_domain::capability::Agent;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interval {
    /// From the post until the message is durable.
    Accepted,
    Agent(Agent),
    /// From the post until its dossiers are fetched.
    Done,
}

#[derive(Default)]
pub(crate) struct Latencies(BTreeMap<Interval, Vec<f32>>);

#[derive(Serialize)]
pub(crate) struct Latency {
    pub(crate) stage: &'static str,
    pub(crate) median_ms: f32,
    pub(crate) p95_ms: f32,
    pub(crate) max_ms: f32,
}

impl Latencies {
    pub(crate) fn add(&mut self, interval: Interval, took: Duration) {
        self.0.entry(interval).or_default().push(took.as_secs_f32() * 1000.0);
    }

    pub(crate) fn finish(self) -> Vec<Latency> {
        let summarise = |(interval, mut times): (Interval, Vec<f32>)| {
            times.sort_by(f32::total_cmp);
            let percentile = |nth: usize| times[(times.len() * nth).div_ceil(100) - 1];
            let stage = match interval {
                Interval::Accepted => "post to accepted",
                Interval::Agent(agent) => agent.name(),
                Interval::Done => "post to dossier",
            };
            Latency {
                stage,
                median_ms: percentile(50),
                p95_ms: percentile(95),
                max_ms: percentile(100),
            }
        };
        self.0.into_iter().map(summarise).collect()
    }
}
