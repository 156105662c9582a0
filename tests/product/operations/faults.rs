//! Nothing that was accepted is lost or done twice, whatever fails.

use std::{
    cell::RefCell,
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
    time::Duration,
};

use countersign_domain::signal::Level;
use countersign_store::messages::{Arrival, Channel};
use futures_util::{StreamExt, stream};
use reqwest::{StatusCode, header::RETRY_AFTER};
use tokio::net::{TcpListener, TcpStream, UdpSocket};

use super::{
    process::{Installation, SERVE, numbered_mail, signal},
    relay::Relay,
};
use crate::support::{
    Mail, NAME_SENDER, NOT_ON_FILE, Shell, Site, eventually, honest_mail, invoice, mail,
};

/// A register that answers nobody, and its table. A job that has connected to it is in hand.
async fn silent_register() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let table = format!("[lookups.gleif]\nurl = 'http://{}/'", listener.local_addr().unwrap());
    (listener, table)
}

#[tokio::test]
async fn killed_at_random_moments_it_finishes_every_accepted_message_once() {
    const KILLS: usize = 6;
    const BURST: usize = 8;
    let (installation, mut random) = (Installation::new("").await, fastrand::Rng::with_seed(6));
    let (accepted, mut interrupted) = (RefCell::new(Vec::new()), 0);
    for round in 0..KILLS {
        let server = installation.serve("");
        let fatal = round * BURST + random.usize(..BURST);
        let delay = Duration::from_millis(random.u64(..60));
        let post = async |number| {
            let id = server.offer(numbered_mail(number)).await;
            accepted.borrow_mut().extend(id);
            if number == fatal {
                tokio::time::sleep(delay).await;
                signal("KILL", server.process.id());
            }
        };
        stream::iter(round * BURST..(round + 1) * BURST).for_each_concurrent(3, post).await;
        drop(server);
        interrupted += installation.count("jobs").await;
        installation.end_leases().await;
    }
    assert!(interrupted > 0, "no kill came while there was work in hand");

    let server = installation.serve("");
    for id in accepted.take() {
        assert_eq!(server.dossier(&id).await["level"], "clear");
    }
    installation.assert_each_finished_once().await;
}

#[tokio::test]
async fn the_jobs_of_a_worker_that_dies_go_to_another() {
    let (register, table) = silent_register().await;
    let installation = Installation::new(&table).await;
    let server = installation.serve("--no-worker");
    let id = server.post(numbered_mail(1)).await;

    let doomed = installation.worker();
    let _question = register.accept().await.unwrap();
    drop(doomed);
    assert_eq!(installation.count("jobs WHERE attempts = 1 AND leased_until > 0").await, 1);

    installation.reconfigure(&table, "");
    installation.end_leases().await;
    let _successor = installation.worker();
    assert_eq!(server.dossier(&id).await["level"], "clear");
    installation.assert_each_finished_once().await;
    let sealed = "audit_log WHERE action = 'dossier.sealed' AND actor = 'worker/system'";
    assert_eq!(installation.count(sealed).await, 1);
}

#[tokio::test]
async fn sigterm_closes_intake_and_finishes_the_work_in_hand() {
    let (register, table) = silent_register().await;
    let installation = Installation::new(&table).await;
    let mut server = installation.serve("");
    server.post(numbered_mail(1)).await;
    let question = register.accept().await.unwrap();

    signal("TERM", server.process.id());
    let address = server.url.trim_start_matches("http://");
    eventually(async || TcpStream::connect(address).await.err()).await;
    drop((question, register));

    assert!(server.process.ended().await.success());
    assert_eq!((installation.count("jobs").await, installation.count("cases").await), (0, 1));
}

#[tokio::test]
async fn a_full_disk_is_refused_and_never_acknowledged() {
    let installation = Installation::on_sqlite().await;
    // With its signal ignored, a write past this many 512-byte blocks fails as on a full disk.
    let mut cramped = Command::new("sh");
    cramped.args(["-c", &format!("trap '' XFSZ; ulimit -f 4000; exec \"$0\" {SERVE}")]);
    cramped.arg(env!("CARGO_BIN_EXE_countersign")).current_dir(installation.shell.path(""));
    let server = installation.serve_with(cramped);

    let (mut accepted, mut refused) = (Vec::new(), Vec::new());
    for number in 0..12 {
        let padding = format!("{number} {}", "0".repeat(70)).repeat(4000);
        let message = Mail::sent_by(NAME_SENDER).attach("padding.bin", padding).bytes();
        let id = Arrival::new(message.clone(), Channel::Api, Default::default()).id;
        let response = server.try_post(message).await.unwrap();
        if response.status() == StatusCode::ACCEPTED {
            assert_eq!(server.readiness().await, StatusCode::OK);
            accepted.push(id);
        } else {
            assert_eq!(response.status(), StatusCode::SERVICE_UNAVAILABLE);
            assert!(response.headers().contains_key(RETRY_AFTER));
            assert_eq!(server.readiness().await, StatusCode::SERVICE_UNAVAILABLE);
            refused.push(id);
        }
    }
    assert!(!accepted.is_empty() && !refused.is_empty());

    drop(server);
    installation.end_leases().await;
    let server = installation.serve("");
    installation.assert_each_finished_once().await;
    for (ids, key, expected) in [(accepted, "status", "done"), (refused, "code", "not_found")] {
        for id in ids {
            assert_eq!(server.progress(&id).await[key], expected);
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn while_postgresql_is_away_mail_is_refused_and_afterwards_all_is_finished() {
    let (register, table) = silent_register().await;
    let installation = Installation::new(&table).await;
    let direct = installation.location().postgres.unwrap();
    let mut relay = Relay::to(&direct).await;
    installation.reconfigure(&direct, relay.url.as_str());
    // Starting blocks this thread, which the relay needs.
    let (installation, server) = tokio::task::spawn_blocking(|| {
        let server = installation.serve("");
        (installation, server)
    })
    .await
    .unwrap();
    installation.reconfigure(relay.url.as_str(), &direct);
    let in_hand = server.post(numbered_mail(1)).await;
    let question = register.accept().await.unwrap();

    relay.cut().await;
    drop((question, register));
    let refusal = server.try_post(numbered_mail(2)).await.unwrap();
    assert_eq!(refusal.status(), StatusCode::SERVICE_UNAVAILABLE);
    assert!(refusal.headers().contains_key(RETRY_AFTER));
    assert_eq!((installation.count("messages").await, installation.count("cases").await), (1, 0));

    relay.mend().await;
    installation.end_leases().await;
    for id in [in_hand, server.post(numbered_mail(2)).await] {
        assert_eq!(server.dossier(&id).await["level"], "clear");
    }
    installation.assert_each_finished_once().await;
}

#[tokio::test]
async fn with_every_look_up_hanging_the_verdicts_stand() {
    let web = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let dns = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    let url = format!("url = 'http://{}/'", web.local_addr().unwrap());
    let with_key = format!("{url}\napi_key.env = 'CARGO_PKG_NAME'");
    let name_server = format!("name_server = '{}'", dns.local_addr().unwrap());
    let services = [
        ("rdap", &url),
        ("gleif", &url),
        ("vies", &url),
        ("companies_house", &with_key),
        ("serpapi", &with_key),
        ("dns", &name_server),
    ];
    let tables = services
        .map(|(name, settings)| format!("[lookups.{name}]\n{settings}\nlimits.timeout_ms = 200\n"));
    let site = Site::start(&tables.concat()).await;

    let honest = site.investigate(honest_mail("INV-1")).await;
    assert_eq!(honest.level, Level::Clear);
    let forged = invoice("INV-2", NOT_ON_FILE).total("980.00").tax_id("NL000099998B57");
    let fraud = site.investigate(mail("accounts@narne.com", &forged)).await;
    assert_eq!(fraud.level, Level::High);
    let skipped = format!("{:?}", fraud.not_checked);
    assert!(skipped.contains("did not answer in time"), "{skipped}");
}

#[tokio::test]
async fn what_a_killed_investigation_leaves_is_deleted_by_the_next_and_not_before() {
    let (shell, temporary) = (Shell::new("").await, tempfile::tempdir().unwrap());
    let investigate = |file: &str| {
        let mut command = shell.command(&format!("investigate --vendors vendors.csv {file}"));
        command.env("TMPDIR", temporary.path()).stdin(Stdio::piped()).stdout(Stdio::null());
        command.spawn().unwrap()
    };
    let left = || Vec::from_iter(fs::read_dir(temporary.path()).unwrap().flatten());
    let left_after_another = || investigate("vendors.csv").wait().map(|_| left().len()).unwrap();

    let mut waiting = investigate("/dev/stdin");
    eventually(async || left().pop().filter(|it| it.path().join("countersign").is_dir())).await;
    assert_eq!(left_after_another(), 1);
    waiting.kill().and_then(|()| waiting.wait()).unwrap();
    assert_eq!((left().len(), left_after_another()), (1, 0));
}

#[tokio::test]
async fn an_investigation_that_is_stopped_leaves_nothing_and_was_private() {
    let (shell, temporary) = (Shell::new("").await, tempfile::tempdir().unwrap());
    let mut command = shell.command("investigate --vendors vendors.csv /dev/stdin");
    command.env("TMPDIR", temporary.path()).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut process = command.spawn().unwrap();
    let left = || Vec::from_iter(fs::read_dir(temporary.path()).unwrap().flatten());
    let store = eventually(async || left().pop()).await;
    assert_eq!(store.metadata().unwrap().permissions().mode() & 0o777, 0o700);

    signal("TERM", process.id());
    let mut said = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.next().unwrap().contains("clearing up"));
    drop(process.stdin.take());
    assert!(said.last().unwrap().contains("stopped before it was finished"));
    assert_eq!((process.wait().unwrap().code(), left().len()), (Some(1), 0));
}
