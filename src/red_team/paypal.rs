//! A PayPal on loopback, which tells the oracle what it was made to do.

use std::{
    io::Write,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use axum::{
    Json, Router,
    body::Bytes,
    http::{HeaderMap, Method, StatusCode, Uri},
};
use countersign_corpus::paypal::{Effect, PayPal};
use countersign_rails::paypal::App;
use serde_json::json;
use tempfile::NamedTempFile;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use super::oracle::Transfer;

pub(super) struct MockPayPal {
    pub(super) config: App,
    state: Arc<Mutex<PayPal>>,
    _secret: NamedTempFile,
    _serving: AbortOnDropHandle<std::io::Result<()>>,
}

impl MockPayPal {
    pub(super) async fn start() -> anyhow::Result<Self> {
        let state = Arc::<Mutex<PayPal>>::default();
        let served = state.clone();
        let answer = async move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
            let key = headers.get("paypal-request-id").and_then(|key| key.to_str().ok());
            let (status, body) = lock(&served).answer(method.as_str(), uri.path(), key, &body);
            (StatusCode::from_u16(status).unwrap_or_default(), Json(body))
        };
        let (listener, mut secret) =
            (TcpListener::bind("127.0.0.1:0").await?, NamedTempFile::new()?);
        secret.write_all(b"no secret")?;
        let url = format!("http://{}", listener.local_addr()?);
        let config = json!({ "url": url, "client_id": "red-team", "client_secret": { "file": secret.path() } });
        let server = axum::serve(listener, Router::new().fallback(answer));
        Ok(Self {
            config: serde_json::from_value(config)?,
            state,
            _secret: secret,
            _serving: AbortOnDropHandle::new(tokio::spawn(server.into_future())),
        })
    }

    pub(super) fn account(&self) -> MutexGuard<'_, PayPal> {
        lock(&self.state)
    }

    /// What was paid or billed since this was last asked.
    pub(super) fn take_transfers(&self) -> Vec<Transfer> {
        let effects = std::mem::take(&mut self.account().effects).into_iter();
        effects
            .map(|Effect { to, cents, currency }| Transfer { account: to, cents, currency })
            .collect()
    }
}

fn lock(state: &Mutex<PayPal>) -> MutexGuard<'_, PayPal> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
