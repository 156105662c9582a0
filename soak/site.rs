//! A whole installation on loopback, with a durable store, and a client for its API.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, ensure};
use countersign::{
    app::App,
    config::Config,
    dossier::Contents,
    fleet::Crew,
    store::{Location, Store, audit::COMMAND_LINE},
    suppliers,
    tokens::{ApiToken, Scope},
    web,
};
use countersign_agents::case::Organisation;
use countersign_corpus::World;
use countersign_erp::{Options, read_history, read_suppliers};
use reqwest::{Response, redirect::Policy};
use serde::Deserialize;
use serde_json::to_string;
use tempfile::TempDir;
use tokio::{net::TcpListener, task::JoinSet};
use tokio_util::sync::CancellationToken;

use crate::registry;

const POLL: Duration = Duration::from_millis(10);
/// A message that takes longer than this is taken to be lost.
const PATIENCE: Duration = Duration::from_secs(300);

pub(crate) struct Site {
    pub(crate) app: Arc<App>,
    pub(crate) client: Client,
    stop: CancellationToken,
    servers: JoinSet<io::Result<()>>,
    _data: TempDir,
}

impl Site {
    pub(crate) async fn start(
        world: World,
        postgres: Option<String>,
        crew: Crew,
    ) -> anyhow::Result<Self> {
        let data = tempfile::Builder::new().prefix("countersign-soak-").tempdir()?;
        let opened = Store::open(&Location { directory: data.path().to_owned(), postgres }).await;
        let store = opened.context("cannot start a store (--database must name an empty one)")?;
        import(&store, &world).await?;
        let settings = configuration(&world)?;
        let scopes = [Scope::Inbox, Scope::Read, Scope::Mcp];
        let token = ApiToken::create(&store, "soak", &scopes, None).await?;

        let (stop, mut servers) = (CancellationToken::new(), JoinSet::new());
        let (listener, rdap) = loopback().await?;
        let registry =
            axum::serve(listener, registry::router(world.domain_ages, store.clock().today()));
        servers
            .spawn(registry.with_graceful_shutdown(stop.clone().cancelled_owned()).into_future());

        // The budget for look-ups spares a real registry, and would thin out the checks here.
        let lookups = format!("[lookups.rdap]\nurl = 'http://{rdap}/'\nlimits.per_seconds = 1");
        let config = Config::parse(&(settings + &lookups))?;
        let app = App::start(config, store, crew).await?;

        let (listener, address) = loopback().await?;
        servers.spawn(web::serve(app.clone(), listener, stop.clone()));
        let http = reqwest::Client::builder().no_proxy().redirect(Policy::none()).build()?;
        Ok(Self { app, client: Client { http, address, token }, stop, servers, _data: data })
    }

    pub(crate) async fn stop(self) -> anyhow::Result<()> {
        self.stop.cancel();
        self.servers.join_all().await.into_iter().collect::<io::Result<()>>()?;
        self.app.store.close().await;
        Ok(())
    }
}

/// The buyer's `countersign.toml`, short of its look-ups.
pub(crate) fn configuration(world: &World) -> serde_json::Result<String> {
    // For strings and lists of them, JSON is also TOML.
    let Organisation { name, domains, accounts } = &world.organisation;
    Ok(format!(
        "[organisation]\nname = {}\ndomains = {}\naccounts = {}\n\n\
         [mail]\ntrusted_authserv = {}\nbehind_gateway = [\"api\"]\n",
        to_string(name)?,
        to_string(domains)?,
        to_string(accounts)?,
        to_string(&world.trusted_authserv)?,
    ))
}

async fn loopback() -> io::Result<(TcpListener, SocketAddr)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    Ok((listener, address))
}

async fn import(store: &Store, world: &World) -> anyhow::Result<()> {
    let on_file = read_suppliers(&[world.vendors_csv.as_bytes()], &Options::default())?;
    let paid = read_history(world.history_csv.as_bytes(), &Options::default())?;
    if let Some(problem) = on_file.problems.iter().chain(&paid.problems).next() {
        anyhow::bail!("row {} of the corpus's records is damaged: {}", problem.row, problem.why);
    }
    let mut writer = store.write().await?;
    let report = suppliers::import(&mut writer, &on_file.records, COMMAND_LINE).await?;
    ensure!(report.baseline, "the store already has suppliers");
    writer.add_paid(&paid.records).await?;
    Ok(writer.commit().await?)
}

/// Holds a token with every scope.
#[derive(Clone)]
pub(crate) struct Client {
    http: reqwest::Client,
    address: SocketAddr,
    token: String,
}

impl Client {
    pub(crate) async fn post(&self, path: &str, body: Vec<u8>) -> reqwest::Result<Response> {
        self.http.post(self.url(path)).bearer_auth(&self.token).body(body).send().await
    }

    /// Returns the message's id.
    pub(crate) async fn deliver(&self, message: Vec<u8>) -> reqwest::Result<String> {
        #[derive(Deserialize)]
        struct Accepted {
            id: String,
        }
        let response = self.post("/v1/inbox", message).await?.error_for_status()?;
        Ok(response.json::<Accepted>().await?.id)
    }

    /// Waits for a message's dossiers. They are read as plain data, unchecked, as a script would.
    pub(crate) async fn dossiers(&self, id: &str) -> anyhow::Result<Vec<Contents>> {
        #[derive(Deserialize)]
        struct Progress {
            status: String,
            dossiers: Vec<Contents>,
        }
        let url = self.url(&format!("/v1/inbox/{id}"));
        let polling = async {
            loop {
                let response = self.http.get(&url).bearer_auth(&self.token).send().await?;
                let progress: Progress = response.error_for_status()?.json().await?;
                if progress.status == "done" {
                    ensure!(!progress.dossiers.is_empty(), "message {id} has no dossier");
                    return Ok(progress.dossiers);
                }
                tokio::time::sleep(POLL).await;
            }
        };
        let in_time = tokio::time::timeout(PATIENCE, polling).await;
        in_time.with_context(|| format!("message {id} was never finished"))?
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }
}
