//! Leaves a server alone while it is down or has told us to wait, so that its outage does not
//! cost every case a time-out.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

use super::Failure;

pub(super) const FAILURES_BEFORE_PAUSE: u32 = 3;
pub(super) const PAUSE: Duration = Duration::from_secs(30);
/// A wrong `Retry-After` must not switch a check off for good.
const LONGEST_THROTTLE: Duration = Duration::from_hours(1);

#[derive(Default)]
pub(super) struct Health(Mutex<HashMap<String, Server>>);

#[derive(Default)]
struct Server {
    failures_in_a_row: u32,
    paused_until: Option<Instant>,
    throttled_until: Option<Instant>,
}

impl Health {
    pub(super) fn admit(&self, server: &str) -> Result<(), Failure> {
        let mut servers = self.servers();
        let Some(server) = servers.get_mut(server) else { return Ok(()) };
        let now = Instant::now();
        if let Some(until) = server.throttled_until.filter(|until| *until > now) {
            return Err(Failure::withheld("asked us to slow down", Some(until - now)));
        }
        match server.paused_until {
            Some(until) if until > now => {
                return Err(Failure::withheld("is not answering, so it was not asked again", None));
            }
            // This one question finds out whether the server is back, while the rest fail fast.
            Some(_) => server.paused_until = Some(now + PAUSE),
            None => {}
        }
        Ok(())
    }

    pub(super) fn answered(&self, server: &str) {
        if let Some(server) = self.servers().get_mut(server) {
            server.failures_in_a_row = 0;
            server.paused_until = None;
        }
    }

    pub(super) fn failed(&self, server: &str) {
        let mut servers = self.servers();
        let server = servers.entry(server.to_owned()).or_default();
        server.failures_in_a_row = server.failures_in_a_row.saturating_add(1);
        if server.failures_in_a_row >= FAILURES_BEFORE_PAUSE {
            server.paused_until = Some(Instant::now() + PAUSE);
        }
    }

    pub(super) fn throttled(&self, server: &str, wait: Duration) {
        let until = Instant::now() + wait.min(LONGEST_THROTTLE);
        self.servers().entry(server.to_owned()).or_default().throttled_until = Some(until);
    }

    fn servers(&self) -> MutexGuard<'_, HashMap<String, Server>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
