//! How long a server asks to be left alone.

use std::time::Duration;

use jiff::{Timestamp, fmt::rfc2822};
use reqwest::header::{HeaderMap, RETRY_AFTER};

/// A wrong header must not stop the calls for good.
const LONGEST_PAUSE: Duration = Duration::from_hours(1);

/// The pause that `Retry-After` asks for, in seconds or as a date, up to an hour.
pub fn retry_after(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let asked = headers.get(RETRY_AFTER)?.to_str().ok()?;
    let until_date = || {
        let date = rfc2822::DateTimeParser::new().parse_timestamp(asked).ok()?;
        Some(date.duration_since(now).try_into().unwrap_or_default())
    };
    let pause = asked.parse().ok().map(Duration::from_secs).or_else(until_date)?;
    Some(pause.min(LONGEST_PAUSE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_read_in_both_forms_and_bounded() {
        let now = "2026-12-01T10:00:00Z".parse().unwrap();
        for (value, seconds) in [
            ("7", Some(7)),
            ("Tue, 01 Dec 2026 10:01:30 GMT", Some(90)),
            ("Tue, 01 Dec 2026 09:00:00 GMT", Some(0)),
            ("18446744073709551615", Some(3600)),
            ("soon", None),
        ] {
            let headers = HeaderMap::from_iter([(RETRY_AFTER, value.parse().unwrap())]);
            assert_eq!(retry_after(&headers, now), seconds.map(Duration::from_secs), "{value}");
        }
    }
}
