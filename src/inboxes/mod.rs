//! The ways that mail arrives.

use std::sync::Arc;

use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::app::App;

/// The `[inboxes]` table.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {}

pub(crate) fn start(_app: Arc<App>, stop: CancellationToken) -> anyhow::Result<JoinHandle<()>> {
    Ok(tokio::spawn(stop.cancelled_owned()))
}
