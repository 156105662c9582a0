//! The time, as something that is passed in, so that tests need not wait out a cooling-off period.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use jiff::{SignedDuration, Timestamp, civil::Date, tz::TimeZone};

#[derive(Clone, Debug, Default)]
pub struct Clock {
    seconds_ahead: Arc<AtomicI64>,
}

impl Clock {
    /// To the millisecond, which is what the store keeps.
    pub fn now(&self) -> Timestamp {
        let ahead = self.seconds_ahead.load(Ordering::Relaxed) * 1000;
        from_millis(Timestamp::now().as_millisecond() + ahead)
    }

    pub fn today(&self) -> Date {
        day_of(self.now())
    }

    pub fn advance(&self, by: SignedDuration) {
        self.seconds_ahead.fetch_add(by.as_secs(), Ordering::Relaxed);
    }
}

/// Days are UTC days, so that every machine of an installation agrees on them.
pub fn day_of(time: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(time).date()
}

pub fn start_of(day: Date) -> Timestamp {
    TimeZone::UTC.to_timestamp(day.into()).unwrap_or_default()
}

pub fn from_millis(millis: i64) -> Timestamp {
    Timestamp::from_millisecond(millis).unwrap_or_default()
}
