//! `serve`: the webhook, the API and the console, until a signal says to stop.

use std::process::ExitCode;

use anyhow::Context;
use countersign_fleet::Crew;
use tokio::net::TcpListener;

use super::{Outcome, Setting, signals::stop_signal};
use crate::{app::App, server};

/// Serve the webhook, the API and the console, and investigate what arrives
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign serve
  countersign serve --data /var/lib/countersign --listen 127.0.0.1:9000")]
pub(super) struct Args {
    #[command(flatten)]
    listen: Listen,
    /// Investigate nothing here: leave that to `countersign worker` processes
    #[arg(long)]
    no_worker: bool,
}

#[derive(clap::Args)]
pub(super) struct Listen {
    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
}

impl Listen {
    pub(super) async fn bind(&self) -> anyhow::Result<TcpListener> {
        let bound = TcpListener::bind(&self.listen).await;
        bound.with_context(|| {
            format!("cannot listen on {} (choose with --listen HOST:PORT)", self.listen)
        })
    }
}

impl Args {
    pub(super) async fn run(self, mut setting: Setting) -> Outcome {
        setting.config.server.no_worker = self.no_worker;
        setting.keep_lookups();
        let operator = setting.operator().await?;
        let app = App::start(setting.config, &operator, Crew::default()).await?;
        let (listener, stop) = (self.listen.bind().await?, stop_signal()?);
        println!("Serving on http://{}", listener.local_addr()?);
        server::serve(app.clone(), listener, stop).await?;
        app.store.close().await;
        Ok(ExitCode::SUCCESS)
    }
}
