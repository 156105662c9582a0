//! A claim, and how often it held when it was tried.

use serde::Serialize;

/// Enough failures to start looking into.
const EXAMPLES: usize = 5;

#[derive(Serialize)]
pub(crate) struct Check {
    pub(crate) name: &'static str,
    pub(crate) tried: u64,
    pub(crate) failed: u64,
    pub(crate) failures: Vec<String>,
}

impl Check {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, tried: 0, failed: 0, failures: Vec::new() }
    }

    pub(crate) fn record(&mut self, held: bool, describe_failure: impl FnOnce() -> String) {
        self.tried += 1;
        self.failed += u64::from(!held);
        if !held && self.failures.len() < EXAMPLES {
            self.failures.push(describe_failure());
        }
    }

    /// Adds more trials of the same claim.
    pub(crate) fn add(&mut self, other: Self) {
        self.tried += other.tried;
        self.failed += other.failed;
        self.failures.extend(other.failures);
        self.failures.truncate(EXAMPLES);
    }

    pub(crate) fn held(&self) -> u64 {
        self.tried - self.failed
    }
}
