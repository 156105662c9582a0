//! A copy of a released store, and today's binary to open it.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use reqwest::{Client, RequestBuilder, redirect::Policy};
use serde_json::Value;
use sqlx::{ConnectOptions, SqliteConnection, sqlite::SqliteConnectOptions};
use tempfile::TempDir;

use super::{postgres, stores};
use crate::support::{eventually, new_database};

pub(super) struct Installation {
    directory: TempDir,
}

/// The store as it was released. Opening it writes nothing beside it.
pub(super) async fn snapshot(store: &str) -> SqliteConnection {
    let file = stores().join(store).join("snapshot.sqlite");
    let options = SqliteConnectOptions::new().filename(file).read_only(true).immutable(true);
    options.connect().await.unwrap()
}

impl Installation {
    /// The first command will find the store as its own version left it. `restore` would migrate
    /// and freeze it, so the files are copied.
    pub(super) async fn of(store: &str) -> Self {
        let (from, directory) = (stores().join(store), TempDir::new().unwrap());
        let data = directory.path();
        fs::copy(from.join("console.key"), data.join("console.key")).unwrap();
        let mut config = fs::read_to_string(from.join("countersign.toml")).unwrap_or_default();
        if let Some(url) = new_database().await {
            postgres::fill(&url, &mut snapshot(store).await).await;
            config += &format!("\n[database]\nurl = {url:?}\n");
        } else {
            fs::copy(from.join("snapshot.sqlite"), data.join("countersign.db")).unwrap();
        }
        fs::write(data.join("countersign.toml"), config).unwrap();
        Self { directory }
    }

    /// Its backup, restored into an empty PostgreSQL database.
    pub(super) async fn moved_to_postgres(&self) -> Self {
        let moved = Self { directory: TempDir::new().unwrap() };
        let config = format!("[database]\nurl = {:?}\n", new_database().await.unwrap());
        fs::write(moved.directory.path().join("countersign.toml"), config).unwrap();
        self.run("backup nightly");
        moved.run(&format!("restore {}", self.directory.path().join("nightly").display()));
        moved
    }

    /// The arguments are parted by spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_countersign"));
        command.args(arguments.split_whitespace()).current_dir(self.directory.path());
        command.env("COUNTERSIGN_DATA", self.directory.path());
        command
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub(super) fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{arguments}: {errors}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    #[track_caller]
    pub(super) fn verify_case_file(&self, text: &str, key: &str) {
        fs::write(self.directory.path().join("case.json"), text).unwrap();
        self.run(&format!("verify case.json --key {key}"));
    }

    pub(super) fn serve(&self, token: &str) -> Server {
        let mut command = self.command("serve --listen 127.0.0.1:0");
        let mut server = Server {
            process: command.stdout(Stdio::piped()).spawn().unwrap(),
            client: Client::builder().no_proxy().redirect(Policy::none()).build().unwrap(),
            url: String::new(),
            token: token.to_owned(),
        };
        let mut line = String::new();
        BufReader::new(server.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        server.url = line.trim().strip_prefix("Serving on ").expect("serve ended").to_owned();
        server
    }
}

pub(super) struct Server {
    process: Child,
    pub(super) client: Client,
    pub(super) url: String,
    token: String,
}

impl Server {
    async fn ask(&self, request: RequestBuilder) -> Value {
        let response = request.bearer_auth(&self.token).send().await.unwrap();
        response.error_for_status().unwrap().json().await.unwrap()
    }

    pub(super) async fn read(&self, path: &str) -> Value {
        self.ask(self.client.get(format!("{}{path}", self.url))).await
    }

    /// Returns the mail's dossier.
    pub(super) async fn receive(&self, mail: String) -> Value {
        let accepted =
            self.ask(self.client.post(format!("{}/v1/inbox", self.url)).body(mail)).await;
        self.dossier_of(accepted["id"].as_str().unwrap()).await
    }

    pub(super) async fn dossier_of(&self, message_id: &str) -> Value {
        eventually(async || {
            let progress = self.read(&format!("/v1/inbox/{message_id}")).await;
            (progress["status"] == "done").then(|| progress["dossiers"][0].clone())
        })
        .await
    }

    pub(super) async fn has_verified(&self, supplier_id: &str, account: &str) -> bool {
        let supplier = self.read(&format!("/v1/suppliers/{supplier_id}")).await;
        supplier["accounts"].as_array().unwrap().contains(&account.into())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
