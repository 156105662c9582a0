//! Logs on standard error, and traces and metrics over OTLP when a collector is configured. They
//! carry names, ids and outcomes, and never an account or a document's text.

use std::io::IsTerminal;

use anyhow::Context;
use futures_util::FutureExt;
use opentelemetry::{
    KeyValue,
    metrics::{AsyncInstrument, Meter, MeterProvider},
    trace::TracerProvider,
};
use opentelemetry_otlp::{MetricExporter, SpanExporter, WithExportConfig};
use opentelemetry_sdk::{
    Resource,
    metrics::SdkMeterProvider,
    trace::{SdkTracerProvider, SpanExporter as _},
};
use tracing::Level;
use tracing_subscriber::{
    Layer,
    filter::{Targets, filter_fn},
    layer::SubscriberExt,
    util::SubscriberInitExt,
};

use crate::config;

const SERVICE: &str = "countersign";

/// Sends what is left when it is dropped.
pub(crate) struct Telemetry(Option<(SdkTracerProvider, SdkMeterProvider)>);

/// To be called outside the async runtime: the exporter has a thread and a client of its own.
pub(crate) fn start(config: &config::Telemetry) -> anyhow::Result<Telemetry> {
    let providers = config.otlp_endpoint.as_deref().map(exporting_to).transpose()?;
    let traces = providers.as_ref().map(|(traces, _)| {
        let our_spans = filter_fn(|it| it.is_span() && it.target().starts_with("countersign"));
        tracing_opentelemetry::layer().with_tracer(traces.tracer(SERVICE)).with_filter(our_spans)
    });
    let ours = Targets::new().with_target("countersign", Level::INFO).with_default(Level::ERROR);
    let events = filter_fn(move |it| it.is_event() && ours.would_enable(it.target(), it.level()));
    // Without the hint, libraries word each debug message before it is dropped.
    let events = events.with_max_level_hint(Level::INFO);
    let logs = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .with_target(false)
        .with_filter(events);
    tracing_subscriber::registry().with(logs).with(traces).try_init()?;
    Ok(Telemetry(providers))
}

fn exporting_to(collector: &str) -> anyhow::Result<(SdkTracerProvider, SdkMeterProvider)> {
    let resource = Resource::builder().with_service_name(SERVICE).build();

    let spans = span_exporter(collector)?;
    let traces = SdkTracerProvider::builder().with_resource(resource.clone());

    let points = MetricExporter::builder()
        .with_http()
        .with_endpoint(endpoint(collector, "metrics"))
        .build()?;
    let meters = SdkMeterProvider::builder().with_resource(resource);
    let meters = meters.with_periodic_exporter(points).build();
    register_metrics(&meters.meter(SERVICE));
    Ok((traces.with_batch_exporter(spans).build(), meters))
}

/// Sends no spans, which by the OTLP specification a collector should answer with success.
pub(crate) async fn probe(collector: &str) -> anyhow::Result<()> {
    let collector = collector.to_owned();
    // The exporter's client blocks, so its future is done when it is first polled.
    let send = move || {
        let sent = span_exporter(&collector)?.export(Vec::new()).now_or_never();
        Ok(sent.context("it did not answer")??)
    };
    tokio::task::spawn_blocking(send).await?
}

fn span_exporter(collector: &str) -> anyhow::Result<SpanExporter> {
    Ok(SpanExporter::builder().with_http().with_endpoint(endpoint(collector, "traces")).build()?)
}

fn endpoint(collector: &str, signal: &str) -> String {
    format!("{}/v1/{signal}", collector.trim_end_matches('/'))
}

fn register_metrics(meter: &Meter) {
    let reading = |metric| {
        move |instrument: &dyn AsyncInstrument<u64>| {
            for (labels, value) in countersign_metrics::latest(metric) {
                let labels: Vec<_> =
                    labels.into_iter().map(|(name, label)| KeyValue::new(name, label)).collect();
                instrument.observe(value, &labels);
            }
        }
    };
    for metric in countersign_metrics::COUNTERS {
        let counter = meter.u64_observable_counter(metric.name).with_description(metric.help);
        counter.with_callback(reading(metric)).build();
    }
    for metric in countersign_metrics::GAUGES {
        let gauge = meter.u64_observable_gauge(metric.name).with_description(metric.help);
        gauge.with_callback(reading(metric)).build();
    }
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        let Some((traces, meters)) = self.0.take() else { return };
        if let Err(error) = traces.shutdown().and(meters.shutdown()) {
            tracing::warn!("some telemetry was not sent: {error}");
        }
    }
}
