//! How much may be asked of a service, and how long it may take.

use std::{
    num::{NonZeroU16, NonZeroU32},
    time::Duration,
};

use serde::Deserialize;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// For one question, with its retries.
    pub timeout: Duration,
    /// The budget: so many `requests` in any period of `per`.
    pub requests: usize,
    pub per: Duration,
    pub at_once: usize,
    pub cache_for: Duration,
    pub max_reply_bytes: usize,
}

impl Limits {
    /// Two questions in a row, such as a search and its result, fit in the host's 15 seconds.
    pub(crate) const USUAL: Self = Self {
        timeout: Duration::from_secs(7),
        requests: 600,
        per: Duration::from_mins(1),
        at_once: 16,
        cache_for: Duration::from_hours(24),
        max_reply_bytes: 2 << 20,
    };

    pub(crate) fn with(self, settings: &LimitSettings) -> Self {
        let count = |setting: NonZeroU32| setting.get() as usize;
        let seconds = |setting: NonZeroU32| Duration::from_secs(setting.get().into());
        let millis = |setting: NonZeroU32| Duration::from_millis(setting.get().into());
        Self {
            timeout: settings.timeout_ms.map_or(self.timeout, millis),
            requests: settings.requests.map_or(self.requests, count),
            per: settings.per_seconds.map_or(self.per, seconds),
            at_once: settings.at_once.map_or(self.at_once, |setting| setting.get().into()),
            cache_for: settings.cache_seconds.map_or(self.cache_for, seconds),
            max_reply_bytes: settings.max_reply_bytes.map_or(self.max_reply_bytes, count),
        }
    }
}

/// A service's `limits` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LimitSettings {
    timeout_ms: Option<NonZeroU32>,
    requests: Option<NonZeroU32>,
    per_seconds: Option<NonZeroU32>,
    at_once: Option<NonZeroU16>,
    cache_seconds: Option<NonZeroU32>,
    max_reply_bytes: Option<NonZeroU32>,
}
