//! IMAP's refusals and XOAUTH2, against a scripted server that answers as RFC 3501 and Google do.

use std::sync::{Arc, Mutex};

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::SignedDuration;
use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};
use wiremock::{
    Mock, MockServer, ResponseTemplate,
    matchers::{body_string_contains, path},
};

use super::{SecretFile, cases, numbers, stopped_inboxes};
use crate::support::{Shell, Site, eventually, honest_mail};

const HEAD: &str = "From: accounts@name.com\r\nSubject: Our January invoice\r\n\r\n";

/// A folder with two mails, whose UIDs are 1 and 2.
#[derive(Clone)]
struct Server {
    port: u16,
    script: Arc<Mutex<Script>>,
}

#[derive(Default)]
struct Script {
    /// A command that starts so gets this answer, or a hang-up if the answer is empty.
    fault: Option<(&'static str, &'static str)>,
    heard: Vec<String>,
}

impl Server {
    async fn with_fault(fault: Option<(&'static str, &'static str)>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let script = Arc::new(Mutex::new(Script { fault, heard: Vec::new() }));
        let server = Self { port: listener.local_addr().unwrap().port(), script };
        let serving = server.clone();
        tokio::spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                tokio::spawn(serving.clone().converse(socket));
            }
        });
        server
    }

    async fn converse(self, socket: TcpStream) -> Option<()> {
        let (input, mut output) = socket.into_split();
        let mut lines = BufReader::new(input).lines();
        output.write_all(b"* OK ready\r\n").await.ok()?;
        loop {
            let line = lines.next_line().await.ok()??;
            let (tag, command) = line.split_once(' ')?;
            let (mut data, mut outcome) = self.answer(command)?;
            if command == "AUTHENTICATE XOAUTH2" {
                output.write_all(b"+ \r\n").await.ok()?;
                let proof = BASE64_STANDARD.decode(lines.next_line().await.ok()??).ok()?;
                if proof != b"user=ap\x01auth=Bearer granted\x01\x01" {
                    let error = BASE64_STANDARD.encode(r#"{"status":"400","schemes":"Bearer"}"#);
                    output.write_all(format!("+ {error}\r\n").as_bytes()).await.ok()?;
                    lines.next_line().await.ok()?.filter(String::is_empty)?;
                    outcome = "NO [AUTHENTICATIONFAILED] Invalid credentials (Failure)";
                }
            }
            data.extend(format!("{tag} {outcome}\r\n").bytes());
            output.write_all(&data).await.ok()?;
        }
    }

    fn answer(&self, command: &str) -> Option<(Vec<u8>, &'static str)> {
        let mut script = self.script.lock().unwrap();
        script.heard.push(command.to_owned());
        if let Some((_, answer)) = script.fault.filter(|(start, _)| command.starts_with(start)) {
            return (!answer.is_empty()).then_some((Vec::new(), answer));
        }
        let fetched = |uid: &str, section: &str, bytes: &[u8]| {
            let start =
                format!("* {uid} FETCH (UID {uid} BODY[{section}]<0> {{{}}}\r\n", bytes.len());
            [start.as_bytes(), bytes, b")\r\n"].concat()
        };
        let data = match command.split(' ').collect::<Vec<_>>()[..] {
            ["EXAMINE", ..] => b"* 2 EXISTS\r\n* OK [UIDVALIDITY 7] valid\r\n".into(),
            ["UID", "SEARCH", ..] => b"* SEARCH 1 2\r\n".into(),
            ["UID", "FETCH", uid, ..] if command.contains("HEADER") => {
                fetched(uid, "HEADER.FIELDS (FROM SUBJECT)", HEAD.as_bytes())
            }
            ["UID", "FETCH", uid, ..] => {
                fetched(uid, "", &honest_mail(&format!("INV-{uid}00{uid}")))
            }
            _ => Vec::new(),
        };
        Some((data, "OK done"))
    }

    fn mend(&self) {
        self.script.lock().unwrap().fault = None;
    }

    async fn has_heard(&self, start: &str, times: usize) {
        let heard =
            || self.script.lock().unwrap().heard.iter().filter(|it| it.starts_with(start)).count();
        eventually(async || (heard() >= times).then_some(())).await;
    }

    fn tables(&self, login: &str) -> String {
        format!(
            "[inboxes]\npoll_seconds = 1\n[inboxes.imap]\nhost = '127.0.0.1'\nport = {}
             plain_text = true\nusername = 'ap'\n{login}",
            self.port
        )
    }

    async fn site(&self) -> (Site, SecretFile) {
        let password = SecretFile::of("s3cret");
        (Site::start(&self.tables(&format!("password = {password}"))).await, password)
    }
}

#[tokio::test]
async fn a_mail_that_is_refused_or_hung_up_on_blocks_none_and_arrives_in_the_end() {
    const FIRST_MAIL: &str = "UID FETCH 1 (UID BODY.PEEK[]";
    let withhold = async |answer| {
        let server = Server::with_fault(Some((FIRST_MAIL, answer))).await;
        let (site, _password) = server.site().await;
        server.has_heard(FIRST_MAIL, 6).await;
        assert_eq!(numbers(&cases(&site, 1).await), ["INV-2002"]);

        site.app.store.clock().advance(SignedDuration::from_hours(1));
        let stand_in = cases(&site, 2).await.remove(1);
        super::assert_stands_in(&site, &stand_in, "Our January invoice").await;

        server.mend();
        site.app.store.clock().advance(SignedDuration::from_mins(16));
        assert_eq!(numbers(&cases(&site, 3).await), ["INV-1001", "INV-2002"]);
    };
    tokio::join!(withhold("NO [UNAVAILABLE] Try later"), withhold("OK done"), withhold(""));
}

#[tokio::test]
async fn a_refused_search_is_a_failure_and_no_empty_folder() {
    let server = Server::with_fault(Some(("UID SEARCH", "NO [UNAVAILABLE] Index is busy"))).await;
    let (site, _password) = server.site().await;
    server.has_heard("UID SEARCH", 2).await;
    site.app.store.clock().advance(SignedDuration::from_mins(10));
    let stopped = stopped_inboxes(&site, 1).await.remove(0);
    assert_eq!(stopped.inbox, "imap:ap@127.0.0.1");
    let why = "INBOX could not be read: the server refused: [UNAVAILABLE] Index is busy";
    assert_eq!(stopped.why, why);

    // As a server does that starts with the mailbox gone from its configuration.
    site.app.store.forget_inboxes_except(&[]).await.unwrap();
    assert_eq!(site.logged("inbox.removed").await.len(), 1);
}

/// A login service that gives `token` to a form with all these fields, and refuses any other.
async fn login_service(at: &str, fields: &[&str], token: &str) -> MockServer {
    let service = MockServer::builder().start().await;
    let form =
        fields.iter().fold(Mock::given(path(at)), |it, field| it.and(body_string_contains(*field)));
    let grant = json!({ "access_token": token, "expires_in": 3599, "token_type": "Bearer" });
    form.respond_with(ResponseTemplate::new(200).set_body_json(grant)).mount(&service).await;
    let refusal = json!({ "error": "invalid_grant", "error_description": "s3cret was revoked." });
    let refusal = ResponseTemplate::new(400).set_body_json(refusal);
    Mock::given(path(at)).respond_with(refusal).mount(&service).await;
    service
}

fn google(service: &MockServer, secret: &SecretFile) -> String {
    format!(
        "[inboxes.imap.google]\nclient_id = 'app'\nclient_secret = {secret}
         refresh_token = {secret}\nlogin_url = '{}'",
        service.uri()
    )
}

#[tokio::test]
async fn microsoft_365_and_gmail_are_read_with_a_token_that_serves_many_polls() {
    let secret = SecretFile::of("s3cret");
    let as_application = [
        "grant_type=client_credentials",
        "client_secret=s3cret",
        "scope=https%3A%2F%2Foutlook.office365.com%2F.default",
    ];
    let entra = login_service("/tenant/oauth2/v2.0/token", &as_application, "granted").await;
    let microsoft = format!(
        "[inboxes.imap.microsoft]\ntenant_id = 'tenant'\nclient_id = 'app'
         client_secret = {secret}\nlogin_url = '{}'",
        entra.uri()
    );
    let as_user = ["grant_type=refresh_token", "client_secret=s3cret", "refresh_token=s3cret"];
    let accounts = login_service("/token", &as_user, "granted").await;
    for (login, service) in [(microsoft, &entra), (google(&accounts, &secret), &accounts)] {
        let server = Server::with_fault(None).await;
        let site = Site::start(&server.tables(&login)).await;
        assert_eq!(numbers(&cases(&site, 2).await), ["INV-1001", "INV-2002"]);
        server.has_heard("EXAMINE", 2).await;
        assert_eq!(service.received_requests().await.unwrap().len(), 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn doctor_says_how_a_login_went_and_fetches_no_mail() {
    let (server, secret) = (Server::with_fault(None).await, SecretFile::of("s3cret"));
    for (field, token, told) in [
        (
            "client_id=app",
            "granted",
            "logged in to ap@127.0.0.1, and counted its mails: 2 in INBOX",
        ),
        (
            "client_id=app",
            "stale",
            "the server refused: [AUTHENTICATIONFAILED] Invalid credentials",
        ),
        ("client_id=other", "", "400 Bad Request (invalid_grant: [redacted] was revoked.)"),
    ] {
        let accounts = login_service("/token", &[field], token).await;
        let shell = Shell::new(&server.tables(&google(&accounts, &secret))).await;
        let report = shell.run("doctor --online").out;
        assert!(report.contains(told), "{report}");
    }
    assert!(!server.script.lock().unwrap().heard.iter().any(|it| it.contains("FETCH")));
}
