//! What we tell other systems. The audit log is the source: each destination has a cursor in it,
//! and what the cursor passes is owed until it has been delivered.

mod courier;
mod destination;
mod news;
mod notice;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use countersign_outbound::Secret;
use futures_util::future::join_all;
use jiff::{Timestamp, fmt::rfc2822};
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde::Deserialize;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use self::{courier::Courier, destination::Destination};
use crate::app::App;

/// The `[notify]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// By a name of the operator's choosing, which is what deliveries are owed to.
    pub webhooks: BTreeMap<String, Webhook>,
    pub slack: Option<Chat>,
    pub teams: Option<Chat>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Webhook {
    url: String,
    secret: Secret,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chat {
    /// A secret, since whoever has it can post to the channel.
    url: Secret,
}

pub(crate) fn start(app: Arc<App>, stop: CancellationToken) -> anyhow::Result<JoinHandle<()>> {
    let destinations = Destination::all(&app.config.notify)?;
    let couriers: Vec<_> = destinations.into_iter().map(|to| Courier::new(&app, to)).collect();
    Ok(tokio::spawn(async move {
        join_all(couriers.iter().map(|courier| courier.run(&stop))).await;
    }))
}

/// The pause that a reply asks for, in seconds or as a date, up to an hour.
pub(crate) fn retry_after(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    const LONGEST: Duration = Duration::from_secs(3600);
    let asked = headers.get(RETRY_AFTER)?.to_str().ok()?;
    let until_date = || {
        let date = rfc2822::DateTimeParser::new().parse_timestamp(asked).ok()?;
        date.duration_since(now).try_into().ok()
    };
    asked.parse().ok().map(Duration::from_secs).or_else(until_date).map(|pause| pause.min(LONGEST))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_read_in_both_forms_and_bounded() {
        let pause = |value: &str| {
            let headers = HeaderMap::from_iter([(RETRY_AFTER, value.parse().unwrap())]);
            retry_after(&headers, Timestamp::UNIX_EPOCH).map(|pause| pause.as_secs())
        };
        assert_eq!(pause("7"), Some(7));
        assert_eq!(pause("Thu, 01 Jan 1970 00:02:00 GMT"), Some(120));
        assert_eq!(pause("18446744073709551615"), Some(3600));
        assert_eq!(pause("soon"), None);
    }
}
