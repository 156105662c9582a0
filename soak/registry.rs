//! An RDAP server (RFC 9083) on loopback that knows the corpus's domains.

use std::{
    collections::HashMap,
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use axum::{
    Json, Router,
    extract::{Path, State},
    http::StatusCode,
    routing::get,
};
use countersign_store::clock::Clock;
use jiff::{ToSpan, civil::Date};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

pub(crate) struct Registry {
    address: SocketAddr,
    records: Arc<Records>,
    _serving: AbortOnDropHandle<io::Result<()>>,
}

struct Records {
    registered: HashMap<String, Date>,
    failures_due: AtomicUsize,
}

impl Registry {
    pub(crate) async fn start(ages: &[(String, u32)]) -> io::Result<Self> {
        let today = Clock::default().today();
        let since = ages.iter().map(|(name, age)| (name.clone(), today - i64::from(*age).days()));
        let records = Arc::new(Records { registered: since.collect(), failures_due: 0.into() });
        let router = Router::new().route("/domain/{name}", get(domain)).with_state(records.clone());
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let serving = tokio::spawn(axum::serve(listener, router).into_future());
        Ok(Self { address, records, _serving: AbortOnDropHandle::new(serving) })
    }

    /// The usual budget for look-ups spares a real registry, and would thin out the checks here.
    pub(crate) fn table(&self) -> String {
        format!("[lookups.rdap]\nurl = 'http://{}/'\nlimits.per_seconds = 1\n", self.address)
    }

    pub(crate) fn fail_next(&self, questions: usize) {
        self.records.failures_due.fetch_add(questions, Relaxed);
    }
}

async fn domain(
    State(records): State<Arc<Records>>,
    Path(name): Path<String>,
) -> Result<Json<Value>, StatusCode> {
    if records.failures_due.fetch_update(Relaxed, Relaxed, |due| due.checked_sub(1)).is_ok() {
        return Err(StatusCode::SERVICE_UNAVAILABLE);
    }
    let since = records.registered.get(&name).ok_or(StatusCode::NOT_FOUND)?;
    let registration =
        json!({ "eventAction": "registration", "eventDate": format!("{since}T00:00:00Z") });
    Ok(Json(json!({ "objectClassName": "domain", "ldhName": name, "events": [registration] })))
}
