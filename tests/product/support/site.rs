//! A server in this process, with the suppliers on file.

use std::sync::Arc;

use countersign::{app, app::App, config::Config, investigator::Slot, server};
use countersign_domain::{dossier::Dossier, id::CaseId};
use countersign_fleet::Crew;
use countersign_ledger::{
    Human, Operator,
    cases::Review,
    human::{Assent, Credentials, Seen},
    people::Role,
    refusal,
    suppliers::{ImportReport, Imported},
};
use countersign_store::{
    Location, SQLITE_FILE,
    audit::{Entry, EntryFilter},
    jobs::LEASE,
    messages::{Arrival, Channel},
    tokens::Scope,
};
use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use tempfile::TempDir;
use tokio::{
    io::AsyncWriteExt,
    net::{TcpListener, TcpStream},
};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{PASSWORD, VENDORS, configuration};

pub(crate) struct Site {
    pub(crate) app: Arc<App>,
    pub(crate) operator: Operator,
    pub(crate) url: String,
    pub(crate) location: Location,
    _serving: DropGuard,
    _directory: TempDir,
}

impl Site {
    /// Unless `tables` has a `[people]` table, there is no second factor and no cooling-off.
    /// `{port}` in it stands for the site's own.
    pub(crate) async fn start(tables: &str) -> Self {
        Self::with_crew(tables, Crew::default()).await
    }

    pub(crate) async fn with_crew(tables: &str, crew: Crew) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let tables = &tables.replace("{port}", &listener.local_addr().unwrap().port().to_string());
        let mut config = Config::parse(&configuration(tables).await).unwrap();
        if !tables.contains("[people]") {
            (config.people.require_totp, config.people.cooling_off_hours) = (false, 0);
        }
        let directory = TempDir::new().unwrap();
        let location =
            Location { directory: directory.path().into(), postgres: config.database.url.clone() };
        let operator = app::open(&config, &location).await.unwrap();
        let stop = CancellationToken::new();
        let site = Self {
            app: App::start(config, &operator, crew).await.unwrap(),
            operator,
            url: format!("http://{}", listener.local_addr().unwrap()),
            location,
            _serving: stop.clone().drop_guard(),
            _directory: directory,
        };
        site.import(VENDORS).await;
        tokio::spawn(server::serve(site.app.clone(), listener, stop));
        site
    }

    pub(crate) async fn import(&self, csv: &str) -> ImportReport {
        let export =
            countersign_erp::read_suppliers(&[csv.as_bytes()], &Default::default()).unwrap();
        self.operator.import_suppliers(&Imported::read(&export)).await.unwrap()
    }

    /// Returns how many of the bills were new.
    pub(crate) async fn import_history(&self, csv: &str) -> u64 {
        let export = countersign_erp::read_history(csv.as_bytes(), &Default::default()).unwrap();
        self.operator.import_history(&export.records).await.unwrap()
    }

    pub(crate) async fn investigate_all(&self, original: Vec<u8>) -> Vec<Dossier> {
        let arrival = Arrival::new(original, Channel::Command, self.app.store.clock().now());
        self.app
            .investigator
            .investigate_now(arrival, "command-line", Slot::default())
            .await
            .unwrap()
    }

    /// For a message with one case.
    pub(crate) async fn investigate(&self, original: Vec<u8>) -> Dossier {
        let [dossier] = self.investigate_all(original).await.try_into().unwrap();
        dossier
    }

    pub(crate) async fn token(&self, scopes: &[Scope]) -> String {
        self.operator.create_token("test", scopes, None).await.unwrap()
    }

    /// A new login, with [`PASSWORD`], logged in.
    pub(crate) async fn person(&self, name: &str, role: Role) -> Human {
        self.operator.create_user(name, role, PASSWORD).await.unwrap();
        self.log_in(name, PASSWORD, "").await.unwrap()
    }

    pub(crate) async fn log_in(
        &self,
        name: &str,
        password: &str,
        code: &str,
    ) -> refusal::Result<Human> {
        let credentials =
            Credentials { name: name.into(), password: password.into(), code: code.into() };
        let ledger = &self.app.ledger;
        Human::from_session(ledger, &ledger.log_in(&credentials).await?).await
    }

    pub(crate) async fn review(&self, case_id: &CaseId) -> Review {
        self.app.ledger.review(case_id).await.unwrap()
    }

    /// The case as a page would show it now.
    pub(crate) async fn seen(&self, case_id: &CaseId) -> Seen {
        Seen::from(&self.review(case_id).await)
    }

    /// A yes to the case's terms as they are now.
    pub(crate) async fn assent(&self, case_id: &CaseId, reason: &str) -> Assent {
        let digest = self.review(case_id).await.terms.map(|terms| terms.digest());
        Assent { digest: digest.unwrap_or_default(), reason: reason.into(), ..Assent::default() }
    }

    /// The log's entries for this action, newest first.
    pub(crate) async fn logged(&self, action: &str) -> Vec<Entry> {
        let filter = EntryFilter { action: Some(action.into()), ..EntryFilter::default() };
        self.app.store.read().await.unwrap().entries(&filter, 10_000).await.unwrap()
    }

    /// A request to the webhook that has sent all but the last byte of its body.
    pub(crate) async fn unfinished_post(&self, token: &str, sent: usize) -> TcpStream {
        let mut socket = TcpStream::connect(self.url.trim_start_matches("http://")).await.unwrap();
        let head = format!(
            "POST /v1/inbox HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\
             Authorization: Bearer {token}\r\nContent-Length: {}\r\n\r\n",
            sent + 1
        );
        socket.write_all(&[head.into_bytes(), vec![b'a'; sent]].concat()).await.unwrap();
        socket
    }

    /// Leaves one message in the backlog, as if another process were at work on it.
    pub(crate) async fn hold_a_job(&self) {
        let mut writer = self.app.store.write().await.unwrap();
        let leased = Arrival::new(*b"in another process", Channel::Command, writer.now());
        writer.accept(&leased, "command-line").await.unwrap();
        writer.commit().await.unwrap();
        // Long enough for a test, and not so long that the ledger takes the job for stranded.
        let longer = (LEASE * 8).as_millis();
        self.tamper(&format!("UPDATE jobs SET leased_until = leased_until + {longer}")).await;
    }

    /// Stores a case's dossier as text, so that SQL can edit it.
    pub(crate) async fn inflate(&self, id: &CaseId) {
        let dossier = self.app.store.read().await.unwrap().dossier(id).await.unwrap().unwrap();
        let text = dossier.json().replace('\'', "''");
        let set = format!("SET dossier = '{text}', transcript = '{{}}', deflated = NULL");
        self.tamper(&format!("UPDATE dossiers {set} WHERE case_id = '{id}'")).await;
    }

    /// Runs SQL as someone who has the database and not the key.
    pub(crate) async fn tamper(&self, sql: &str) {
        let file = format!("sqlite://{}", self.location.directory.join(SQLITE_FILE).display());
        let mut connection =
            AnyConnection::connect(self.location.postgres.as_ref().unwrap_or(&file)).await.unwrap();
        let changed = sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
        assert!(changed.rows_affected() > 0, "{sql} changed nothing");
    }
}
