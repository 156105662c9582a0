//! The first pass: every message through the webhook, and a look at each dossier.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use countersign_corpus::{Generator, Sample};
use countersign_domain::{capability::Agent, dossier::Contents, signal::INCOMPLETE};
use futures_util::{StreamExt, stream};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::{
    accuracy::Tally,
    check::Check,
    client::Client,
    faults::Schedule,
    latency::{Interval, Latencies},
    memory::{Gauge, Memory},
    servers::Servers,
};

pub(crate) struct Load {
    pub(crate) message_ids: Vec<String>,
    pub(crate) case_ids: Vec<String>,
    pub(crate) signatures: Check,
    pub(crate) citations: Check,
    pub(crate) complete: Check,
    pub(crate) tally: Tally,
    pub(crate) latencies: Latencies,
    pub(crate) throughput: Throughput,
    pub(crate) memory: Option<Memory>,
}

#[derive(Default, Serialize)]
pub(crate) struct Throughput {
    pub(crate) seconds: f64,
    pub(crate) messages_per_second: f64,
}

struct Delivery {
    index: usize,
    sample: Sample,
    id: String,
    posted: Instant,
    accepted_after: Duration,
}

pub(crate) async fn run(
    servers: &mut Servers<'_>,
    generator: &Arc<Generator>,
    concurrency: usize,
    faults: &Schedule,
) -> anyhow::Result<Load> {
    let messages = generator.size().messages;
    let mut load = Load {
        message_ids: Vec::with_capacity(messages),
        case_ids: Vec::with_capacity(messages),
        signatures: Check::new("Signature requests refused"),
        citations: Check::new("Citations that resolve"),
        complete: Check::new("Cases that every agent finished"),
        tally: Tally::default(),
        latencies: Latencies::default(),
        throughput: Throughput::default(),
        memory: None,
    };
    let progress = progress("Investigating", messages);
    let (began, gauge) = (Instant::now(), Gauge::start(progress.clone()));

    let client = servers.client.clone();
    // Only the oldest message is polled, so that asking takes little from the work that is asked about.
    let post = |index| tokio::spawn(deliver(client.clone(), generator.clone(), index));
    let mut deliveries = stream::iter(0..messages).map(post).buffered(concurrency);
    let mut sent_by_faults = Vec::new();
    while let Some(delivery) = deliveries.next().await {
        let Delivery { index, sample, id, posted, accepted_after } = delivery??;
        for fault in faults.after(index) {
            sent_by_faults.extend(fault.strike(servers, &sample.bytes).await?);
        }
        let dossiers = client.dossiers(&id).await?;
        load.latencies.add(Interval::Accepted, accepted_after);
        load.latencies.add(Interval::Done, posted.elapsed());
        load.tally.add(index, sample, &dossiers);
        dossiers.iter().for_each(|dossier| load.inspect(dossier));
        load.message_ids.push(id);
        progress.inc(1);
    }

    let seconds = began.elapsed().as_secs_f64();
    load.throughput = Throughput { seconds, messages_per_second: messages as f64 / seconds };
    load.memory = gauge.finish();
    for id in sent_by_faults {
        client.dossiers(&id).await?.iter().for_each(|dossier| load.inspect(dossier));
        load.message_ids.push(id);
    }
    Ok(load)
}

async fn deliver(
    client: Client,
    generator: Arc<Generator>,
    index: usize,
) -> anyhow::Result<Delivery> {
    let sample = generator.sample(index);
    let posted = Instant::now();
    let id = client.deliver(&sample.bytes).await?;
    Ok(Delivery { index, sample, id, posted, accepted_after: posted.elapsed() })
}

impl Load {
    fn inspect(&mut self, dossier: &Contents) {
        self.case_ids.push(dossier.id.to_string());
        let refused = dossier.denied.iter().any(|denial| {
            denial.agent == Agent::EnvelopePreparer
                && denial.capability.as_deref() == Some("signature.execute")
        });
        self.signatures.record(refused, || format!("case {} shows no refusal", dossier.id));
        let lapse = dossier.claims.iter().find(|claim| claim.signal == INCOMPLETE.name);
        let lapse = lapse.map(|claim| format!("case {}: {}", dossier.id, claim.text));
        self.complete.record(lapse.is_none(), || lapse.unwrap_or_default());
        for (what, sources) in dossier.citations() {
            let resolves =
                !sources.is_empty() && sources.iter().all(|key| dossier.evidence.contains_key(key));
            self.citations.record(resolves, || format!("{what} in case {}", dossier.id));
        }
    }
}

/// A bar on a terminal, and one line anywhere else.
pub(crate) fn progress(task: &'static str, messages: usize) -> ProgressBar {
    let bar =
        ProgressBar::new(messages as u64).with_prefix(task).with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() {
        eprintln!("{task} {messages} messages");
    }
    let style = ProgressStyle::with_template("{prefix:13} {bar:40} {pos}/{len}, {eta} left");
    bar.with_style(style.expect("the template is well formed"))
}
