//! The team's time zone, in which every page shows its times and counts its days.

use std::ops::Range;

use axum::{
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use countersign_ledger::Refusal;
use jiff::{Timestamp, ToSpan, ZonedDateTime, civil::Date, tz::TimeZone};

tokio::task_local! {
    static ZONE: TimeZone;
}

pub(super) async fn keep(State(zone): State<TimeZone>, request: Request, next: Next) -> Response {
    ZONE.scope(zone, next.run(request)).await
}

fn zone() -> TimeZone {
    ZONE.try_with(Clone::clone).unwrap_or(TimeZone::UTC)
}

pub(super) fn local(time: Timestamp) -> ZonedDateTime {
    time.to_zoned_datetime(zone())
}

/// From the start of the one day to the end of the other.
pub(super) fn days(first: Date, last: Date) -> Result<Range<Timestamp>, Refusal> {
    let start_of = |day: Date| zone().to_timestamp(day.into()).ok();
    let period =
        start_of(first).zip(start_of(last.saturating_add(1.day()))).map(|(start, end)| start..end);
    period
        .filter(|it| !it.is_empty())
        .ok_or_else(|| Refusal::Invalid("The period ends before it begins.".into()))
}
