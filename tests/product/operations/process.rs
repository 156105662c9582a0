//! An installation of the real binary, and its long-running processes.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, ExitStatus, Stdio},
};

use countersign::{app, config::Config};
use countersign_ledger::human::{Credentials, Human};
use countersign_store::{Location, SQLITE_FILE};
use reqwest::{Response, StatusCode};
use serde_json::Value;
use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use crate::support::{NAME_SENDER, ON_FILE, PASSWORD, Shell, Site, eventually, invoice, mail};

pub(super) const DATA: &str = "countersign-data";
pub(super) const SERVE: &str = "serve --listen 127.0.0.1:0";

/// Honest mail that is no duplicate of any other number's.
pub(super) fn numbered_mail(number: usize) -> Vec<u8> {
    let invoice = invoice(&format!("INV-{}", 7000 + number), ON_FILE);
    mail(NAME_SENDER, &invoice.total(&format!("{}.00", 1200 + number)))
}

pub(super) fn location_of(shell: &Shell) -> Location {
    let config = Config::load(&shell.path("countersign.toml")).unwrap();
    Location { directory: shell.path(DATA), postgres: config.database.url }
}

/// A second server for the site's company, on the store at that location, and a login to it.
pub(super) async fn log_in_at(location: &Location, site: &Site, name: &str) -> Human {
    let operator = app::open(&site.app.config, location).await.unwrap();
    let ledger = operator.ledger();
    let login = Credentials { name: name.into(), password: PASSWORD.into(), code: String::new() };
    Human::from_session(ledger, &ledger.log_in(&login).await.unwrap()).await.unwrap()
}

/// A store with the suppliers on file, and a token to post with.
pub(super) struct Installation {
    pub(super) shell: Shell,
    token: String,
}

impl Installation {
    pub(super) async fn new(tables: &str) -> Self {
        Self::set_up(Shell::new(tables).await)
    }

    /// Whichever engine the tests run on.
    pub(super) async fn on_sqlite() -> Self {
        let shell = Shell::new("").await;
        shell.write("countersign.toml", "");
        Self::set_up(shell)
    }

    fn set_up(shell: Shell) -> Self {
        shell.run("vendors import vendors.csv").ok();
        let token = shell.run("token create tests --scope inbox read").ok().out.trim().to_owned();
        Self { shell, token }
    }

    pub(super) fn location(&self) -> Location {
        location_of(&self.shell)
    }

    pub(super) fn reconfigure(&self, from: &str, to: &str) {
        let text = fs::read_to_string(self.shell.path("countersign.toml")).unwrap();
        assert!(text.contains(from), "{text}");
        self.shell.write("countersign.toml", text.replace(from, to));
    }

    pub(super) fn serve(&self, flags: &str) -> Server {
        self.serve_with(self.shell.command(&format!("{SERVE} {flags}")))
    }

    pub(super) fn serve_with(&self, command: Command) -> Server {
        let (process, said) = Process::start(command);
        let url = said.trim().strip_prefix("Serving on ").unwrap().to_owned();
        let client = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build();
        Server { process, url, token: self.token.clone(), client: client.unwrap() }
    }

    /// In a data directory of its own, which holds no key unless the store is an SQLite file.
    pub(super) fn worker(&self) -> Process {
        let data = if self.location().postgres.is_some() { "elsewhere" } else { DATA };
        Process::start(self.shell.command(&format!("worker --data {data}"))).0
    }

    pub(super) async fn connect(&self) -> AnyConnection {
        sqlx::any::install_default_drivers();
        let Location { directory, postgres } = self.location();
        let file = format!("sqlite://{}", directory.join(SQLITE_FILE).display());
        AnyConnection::connect(&postgres.unwrap_or(file)).await.unwrap()
    }

    pub(super) async fn count(&self, rows: &str) -> i64 {
        let mut connection = self.connect().await;
        let query = sqlx::query_scalar(AssertSqlSafe(format!("SELECT COUNT(*) FROM {rows}")));
        let count = query.fetch_one(&mut connection).await.unwrap();
        connection.close().await.map(|()| count).unwrap()
    }

    /// As if the dead had been waited for.
    pub(super) async fn end_leases(&self) {
        let update = sqlx::query("UPDATE jobs SET leased_until = 0");
        update.execute(&mut self.connect().await).await.unwrap();
    }

    /// Waits until nothing is owed. Each message then has one case, logged once, in an intact log.
    pub(super) async fn assert_each_finished_once(&self) {
        let settled = async || {
            self.count("jobs").await == 0
                && self.count("audit_pending").await == 0
                && self.count("unadmitted").await == 0
        };
        eventually(async || settled().await.then_some(())).await;
        let messages = self.count("messages").await;
        for rows in [
            "dossiers",
            "past_invoices",
            "(SELECT DISTINCT message_id FROM cases) AS finished",
            "audit_log WHERE action = 'message.accepted'",
            "audit_log WHERE action = 'dossier.sealed'",
        ] {
            assert_eq!(self.count(rows).await, messages, "{rows}");
        }
        self.shell.run("audit verify").ok();
    }
}

/// Killed with SIGKILL when it is dropped.
pub(super) struct Process(Child);

impl Process {
    /// Returns once it has printed its first line, which says that it is ready.
    pub(super) fn start(mut command: Command) -> (Self, String) {
        let mut process = Self(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut said = String::new();
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut said).unwrap();
        assert!(!said.is_empty(), "it ended before it was ready");
        (process, said)
    }

    pub(super) fn id(&self) -> u32 {
        self.0.id()
    }

    pub(super) async fn ended(&mut self) -> ExitStatus {
        eventually(async || self.0.try_wait().unwrap()).await
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

pub(super) fn signal(name: &str, process: u32) {
    let sent = Command::new("sh").arg("-c").arg(format!("kill -s {name} {process}")).status();
    assert!(sent.unwrap().success());
}

pub(super) struct Server {
    pub(super) process: Process,
    pub(super) url: String,
    token: String,
    client: reqwest::Client,
}

impl Server {
    pub(super) async fn try_post(&self, message: Vec<u8>) -> reqwest::Result<Response> {
        let request = self.client.post(format!("{}/v1/inbox", self.url)).body(message);
        request.bearer_auth(&self.token).send().await
    }

    /// The id, or `None` if the server went before it had acknowledged the message.
    pub(super) async fn offer(&self, message: Vec<u8>) -> Option<String> {
        let response = self.try_post(message).await.ok()?;
        assert_eq!(response.status(), StatusCode::ACCEPTED);
        Some(response.json::<Value>().await.ok()?["id"].as_str().unwrap().to_owned())
    }

    pub(super) async fn post(&self, message: Vec<u8>) -> String {
        self.offer(message).await.unwrap()
    }

    pub(super) async fn readiness(&self) -> StatusCode {
        self.client.get(format!("{}/readyz", self.url)).send().await.unwrap().status()
    }

    pub(super) async fn progress(&self, id: &str) -> Value {
        let request = self.client.get(format!("{}/v1/inbox/{id}", self.url));
        request.bearer_auth(&self.token).send().await.unwrap().json().await.unwrap()
    }

    /// Waits for a message's only dossier.
    pub(super) async fn dossier(&self, id: &str) -> Value {
        let done = async || Some(self.progress(id).await).filter(|it| it["status"] == "done");
        let dossiers = eventually(done).await["dossiers"].take();
        let [dossier]: [Value; 1] = serde_json::from_value(dossiers).unwrap();
        dossier
    }
}
