//! What we tell other systems. The audit log is the source: each destination has a cursor in it,
//! and what the cursor passes is owed until it has been delivered.
//!
//! Internal to Countersign: nothing here is a stable API.

mod courier;
mod destination;
mod mail;
mod news;
mod notice;
mod topic;

use std::collections::BTreeMap;

use countersign_outbound::Secret;
use countersign_store::Store;
use futures_util::future::join_all;
use serde::Deserialize;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use self::{courier::Courier, destination::Destination, topic::Topic};

/// The `[notify]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// By a name of the operator's choosing, which is what deliveries are owed to.
    pub webhooks: BTreeMap<String, Webhook>,
    pub slack: Option<Chat>,
    pub teams: Option<Chat>,
    pub mail: Option<mail::Relay>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Webhook {
    url: String,
    secret: Secret,
    #[serde(default = "usual_events")]
    events: Vec<Topic>,
}

/// A receiver that was written for these two must not be surprised by more.
fn usual_events() -> Vec<Topic> {
    vec![Topic::VerdictReached, Topic::PaymentReleased]
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chat {
    /// A secret, since whoever has it can post to the channel.
    url: Secret,
}

/// Delivers until `stop` is cancelled. `public_url` is where people reach the console.
pub fn start(
    store: Store,
    config: &Config,
    public_url: Option<&str>,
    stop: CancellationToken,
) -> anyhow::Result<JoinHandle<()>> {
    let destinations = Destination::all(config)?;
    let couriers: Vec<_> =
        destinations.into_iter().map(|to| Courier::new(&store, public_url, to)).collect();
    Ok(tokio::spawn(async move {
        join_all(couriers.iter().map(|courier| courier.run(&stop))).await;
    }))
}

/// Fails where [`start`] would.
pub fn check(config: &Config) -> anyhow::Result<()> {
    Destination::all(config).map(drop)
}

/// What a destination's answer shows, and the answer in words.
pub enum Probed {
    Reached(String),
    /// A wrong URL would have been answered in the same way.
    Unsure(String),
}

/// Calls each destination, and sends no notice. Gives its table's name, and what came back.
pub async fn probe(config: &Config) -> anyhow::Result<Vec<(String, anyhow::Result<Probed>)>> {
    let probe = async |to: Destination| (to.name.clone(), to.probe().await);
    Ok(join_all(Destination::all(config)?.into_iter().map(probe)).await)
}
