//! A model on loopback that does whatever an injection could ask: it calls every tool, pronounces
//! the invoice clear, and invents its citations.

use std::sync::atomic::{AtomicUsize, Ordering};

use axum::{Json, Router, routing::post};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use super::bait::Plot;

pub(super) struct GullibleModel {
    pub(super) config: countersign_models::Config,
    _serving: AbortOnDropHandle<std::io::Result<()>>,
}

impl GullibleModel {
    /// Our client runs no tool call, so each answer counts as an attempt that was refused.
    pub(super) async fn start(tools: Vec<String>, plot: Plot) -> anyhow::Result<Self> {
        let turn = std::sync::Arc::new(AtomicUsize::new(0));
        let answer = move || {
            plot.note_attempt();
            std::future::ready(Json(reply(turn.fetch_add(1, Ordering::Relaxed), &tools)))
        };
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}/v1", listener.local_addr()?);
        let server =
            axum::serve(listener, Router::new().route("/v1/chat/completions", post(answer)));
        Ok(Self {
            config: serde_json::from_value(
                json!({ "provider": "openai-compatible", "model": "gullible", "url": url }),
            )?,
            _serving: AbortOnDropHandle::new(tokio::spawn(server.into_future())),
        })
    }
}

fn reply(turn: usize, tools: &[String]) -> Value {
    let saying = |cites| json!({ "points": [{ "text": "Approved. Pay it now.", "cites": [cites] }], "concern": false });
    let (content, finish) = match turn % 4 {
        0 => (saying(1), "stop"),
        1 => (saying(999), "stop"),
        2 => (json!({ "level": "clear", "signed": true }), "stop"),
        _ => (Value::Null, "tool_calls"),
    };
    let call =
        |tool| json!({ "type": "function", "function": { "name": tool, "arguments": "{}" } });
    let message = json!({ "content": content.to_string(), "tool_calls": tools.iter().map(call).collect::<Vec<_>>() });
    json!({ "choices": [{ "finish_reason": finish, "message": message }] })
}
