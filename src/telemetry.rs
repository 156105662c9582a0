//! Logs on standard error, and traces over OTLP when a collector is configured. Spans carry names,
//! ids and outcomes, and never an account or a document's text.

use std::io::IsTerminal;

use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{SpanExporter, WithExportConfig};
use opentelemetry_sdk::{Resource, trace::SdkTracerProvider};
use tracing::Level;
use tracing_subscriber::{
    Layer,
    filter::{Targets, filter_fn},
    layer::SubscriberExt,
    util::SubscriberInitExt,
};

use crate::config;

/// Sends what is left when it is dropped.
pub(crate) struct Telemetry(Option<SdkTracerProvider>);

/// To be called outside the async runtime: the exporter has a thread and a client of its own.
pub(crate) fn start(config: &config::Telemetry) -> anyhow::Result<Telemetry> {
    let provider = config.otlp_endpoint.as_deref().map(exporting_to).transpose()?;
    let traces = provider.as_ref().map(|provider| {
        let our_spans = filter_fn(|it| it.is_span() && it.target().starts_with("countersign"));
        tracing_opentelemetry::layer()
            .with_tracer(provider.tracer("countersign"))
            .with_filter(our_spans)
    });
    let ours = Targets::new().with_target("countersign", Level::INFO).with_default(Level::ERROR);
    let events = filter_fn(move |it| it.is_event() && ours.would_enable(it.target(), it.level()));
    let logs = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .with_target(false)
        .with_filter(events);
    tracing_subscriber::registry().with(logs).with(traces).try_init()?;
    Ok(Telemetry(provider))
}

fn exporting_to(collector: &str) -> anyhow::Result<SdkTracerProvider> {
    let endpoint = format!("{}/v1/traces", collector.trim_end_matches('/'));
    let exporter = SpanExporter::builder().with_http().with_endpoint(endpoint).build()?;
    let resource = Resource::builder().with_service_name("countersign").build();
    Ok(SdkTracerProvider::builder().with_resource(resource).with_batch_exporter(exporter).build())
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.0.take().map(|provider| provider.shutdown()) {
            tracing::warn!("some traces were not sent: {error}");
        }
    }
}
