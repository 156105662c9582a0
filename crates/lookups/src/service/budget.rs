//! Counts requests, so that a flood of invoices cannot spend a quota or earn a ban.

use std::{
    collections::VecDeque,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

use super::Failure;

pub(super) struct Budget {
    requests: usize,
    per: Duration,
    /// When each request of the last period was made, oldest first.
    spent: Mutex<VecDeque<Instant>>,
}

impl Budget {
    pub(super) fn new(requests: usize, per: Duration) -> Self {
        Self { requests, per, spent: Mutex::default() }
    }

    pub(super) fn spend(&self) -> Result<(), Failure> {
        let mut spent = self.spent.lock().unwrap_or_else(PoisonError::into_inner);
        while spent.pop_front_if(|made| made.elapsed() >= self.per).is_some() {}
        if spent.len() < self.requests {
            spent.push_back(Instant::now());
            return Ok(());
        }
        let why = format!(
            "was not asked: its budget of {} requests in {} seconds is spent",
            self.requests,
            self.per.as_secs()
        );
        let refilled = spent.front().map(|oldest| self.per.saturating_sub(oldest.elapsed()));
        Err(Failure::withheld(why, refilled))
    }
}
