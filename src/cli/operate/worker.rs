//! `worker`, and the database role that it runs under.

use std::sync::Arc;

use countersign_fleet::Crew;
use countersign_store::Store;

use crate::{
    cli::{Setting, signals::stop_signal},
    investigator::{Filer, Investigator},
    worker,
};

pub(super) async fn run(mut setting: Setting) -> anyhow::Result<()> {
    setting.keep_lookups();
    let store = Store::open_for_worker(&setting.location).await?;
    let excess = store.read().await?.beyond_a_worker(None).await?.join(", ");
    if !excess.is_empty() {
        tracing::warn!("this database role can change {excess}: see `countersign worker-role`");
    }
    let investigator =
        Investigator::start(&setting.config, Crew::default(), Filer::unadmitted(&store)).await?;
    let stop = stop_signal()?;
    println!("Working");
    // Nothing is accepted in this process, so it finds its jobs by looking.
    worker::work(store.clone(), investigator, Arc::default(), stop).await;
    store.close().await;
    Ok(())
}

/// Print the SQL that gives a PostgreSQL role what a worker needs, and nothing else
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  createuser --pwprompt countersign_worker
  countersign worker-role countersign_worker --apply")]
pub(in crate::cli) struct Role {
    /// A role that exists and owns nothing
    name: String,
    /// Run the SQL, and check that the role is left with no more
    #[arg(long)]
    apply: bool,
}

impl Role {
    pub(super) async fn run(self, setting: &Setting) -> anyhow::Result<()> {
        let store = setting.existing_store().await?;
        if self.apply {
            store.grant_to_worker(&self.name).await?;
            println!("{} has a worker's privileges, and no others.", self.name);
        } else {
            print!("{}", store.worker_grants(&self.name).await?);
        }
        Ok(())
    }
}
