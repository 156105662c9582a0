//! `init`, `doctor`, and the database's password.

use std::{fs, fs::Permissions, os::unix::fs::PermissionsExt, process::Command};

use jiff::SignedDuration;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
};

use super::process::{DATA, Installation};
use crate::support::Shell;

/// The exit code, and each finding as `health check: detail`.
fn doctor(shell: &Shell, flags: &str) -> (Option<i32>, String) {
    let ran = shell.run(&format!("doctor --json {flags}"));
    let lines = ran.json_lines().into_iter().map(|finding| {
        let [health, check, detail] =
            ["health", "check", "detail"].map(|key| finding[key].as_str().unwrap());
        format!("{health} {check}: {detail}\n")
    });
    (ran.code, lines.collect())
}

#[track_caller]
fn assert_finds(shell: &Shell, flags: &str, code: i32, expected: &[&str]) {
    let (exit, report) = doctor(shell, flags);
    assert_eq!(exit, Some(code), "{report}");
    assert!(expected.iter().all(|line| report.contains(line)), "{report}");
}

#[test]
fn init_writes_a_configuration_and_a_private_key_and_never_overwrites() {
    let directory = tempfile::tempdir().unwrap();
    let run = |command| {
        let mut program = Command::new(env!("CARGO_BIN_EXE_countersign"));
        program.arg(command).env("COUNTERSIGN_DATA", directory.path()).output().unwrap().status
    };
    let [config, key] = ["countersign.toml", "console.key"].map(|name| directory.path().join(name));
    assert!(!run("doctor").success());
    assert!(run("init").success() && run("doctor").success());
    assert_eq!(fs::metadata(&key).unwrap().permissions().mode() & 0o077, 0);
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 2);

    fs::write(&config, "# ours").unwrap();
    let first_key = fs::read(&key).unwrap();
    assert!(run("init").success());
    assert_eq!((fs::read(config).unwrap(), fs::read(key).unwrap()), (b"# ours".into(), first_key));
}

#[tokio::test]
async fn doctor_tells_what_is_missing_from_what_is_broken() {
    let installation = Installation::new("[ocr]\nenabled = false").await;
    let shell = &installation.shell;
    let sound = ["ok log", "ok suppliers: 3", "ok grants", "missing logins", "missing ocr"];
    assert_finds(shell, "", 0, &sound);
    assert_finds(shell, "--capabilities nowhere.toml", 1, &["fault grants"]);

    let store = countersign_ledger::inspect(&installation.location()).await.unwrap().unwrap();
    store
        .inbox_failed("imap:ap@buyer.example", "no such user", SignedDuration::ZERO)
        .await
        .unwrap();
    assert_finds(shell, "", 1, &["fault polling: imap:ap@buyer.example has stopped: no such user"]);

    let key = shell.path(DATA).join("console.key");
    fs::set_permissions(&key, Permissions::from_mode(0o644)).unwrap();
    let edit = sqlx::query("UPDATE audit_log SET actor = 'user:ada' WHERE seq = 1");
    edit.execute(&mut installation.connect().await).await.unwrap();
    assert_finds(shell, "", 1, &["fault key", "fault log: it is broken: entry 1 was edited"]);
    fs::remove_file(key).unwrap();
    assert_finds(shell, "", 1, &["fault store"]);
}

#[tokio::test]
async fn doctor_names_the_services_and_their_secrets_and_calls_none() {
    let service = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("url = 'http://{}/'", service.local_addr().unwrap());
    let tables = format!(
        "[lookups.serpapi]\n{url}\napi_key.env = 'COUNTERSIGN_UNSET'
         [lookups.companies_house]\n{url}\napi_key = 's3cret'
         [lookups.namecom]\n{url}\nusername = 'us'\ntoken.file = 'token.txt'"
    );
    let shell = Installation::new(&tables).await.shell;
    shell.write("token.txt", "s3cret");
    let expected = [
        "lookups.companies_house, lookups.namecom, lookups.serpapi, payments.pain001",
        "fault secret: lookups.serpapi.api_key: the environment variable COUNTERSIGN_UNSET",
        "fault secret: lookups.companies_house.api_key: write it as",
        "ok secret: lookups.namecom.token is set",
    ];
    assert_finds(&shell, "", 1, &expected);
    assert!(!doctor(&shell, "").1.contains("s3cret"));
    service.set_nonblocking(true).unwrap();
    assert!(service.accept().is_err());
}

#[tokio::test]
async fn doctor_finds_what_would_stop_the_server_and_downloads_no_list() {
    let publisher = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let list = format!("lookups.sanctions.uk.url = 'http://{}/'", publisher.local_addr().unwrap());
    let shell = Shell::new("").await;
    shell.run("init").ok();
    for (settings, code, finding) in [
        (list.as_str(), 0, "missing payments: without a [payments.*] table"),
        ("[lookups.sweep]", 1, "fault start-up: lookups.sweep: it needs"),
        ("lookups.sanctions.eu.files = ['eu.xml']", 1, "cannot read eu.xml"),
        ("[models]\nprovider = 'ollama'\nmodel = 'small'", 1, "give the server's url"),
    ] {
        shell.write("countersign.toml", settings);
        assert_finds(&shell, "", code, &[finding]);
    }
    publisher.set_nonblocking(true).unwrap();
    assert!(publisher.accept().is_err());
}

/// Speaks just enough of PostgreSQL's protocol to ask for a password, and then hangs up.
async fn password_sent_to(server: &TcpListener) -> String {
    const ASK_FOR_PASSWORD: &[u8] = b"R\0\0\0\x08\0\0\0\x03";
    let (mut client, _) = server.accept().await.unwrap();
    let mut startup = vec![0; client.read_u32().await.unwrap() as usize - size_of::<u32>()];
    client.read_exact(&mut startup).await.unwrap();
    client.write_all(ASK_FOR_PASSWORD).await.unwrap();
    assert_eq!(client.read_u8().await.unwrap(), b'p');
    let mut password = vec![0; client.read_u32().await.unwrap() as usize - size_of::<u32>()];
    client.read_exact(&mut password).await.unwrap();
    String::from_utf8(password).unwrap().trim_end_matches('\0').to_owned()
}

#[tokio::test]
async fn the_database_password_comes_from_a_file_or_the_environment_and_is_never_shown() {
    const SECRET: &str = "s3cret &%41/@+é";
    let (shell, server) = (Shell::new("").await, TcpListener::bind("127.0.0.1:0").await.unwrap());
    let address = server.local_addr().unwrap();
    shell.write(
        "countersign.toml",
        format!("database.url = 'postgres://us@{address}/db?sslmode=disable'"),
    );
    shell.write("password.txt", format!("\u{feff}{SECRET}\r\n"));
    for (name, value) in
        [("COUNTERSIGN_DATABASE_PASSWORD_FILE", "password.txt"), ("PGPASSWORD", SECRET)]
    {
        let mut command = tokio::process::Command::from(shell.command("audit verify"));
        let (ran, sent) =
            tokio::join!(command.env(name, value).output(), password_sent_to(&server));
        let error = String::from_utf8(ran.unwrap().stderr).unwrap();
        assert_eq!(sent, SECRET);
        assert!(error.contains("cannot reach PostgreSQL") && !error.contains("s3cret"), "{error}");
    }

    shell.write("countersign.toml", format!("database.uri = 'postgres://us:s3cret@{address}/db'"));
    let ran = shell.run("audit verify");
    assert!(!ran.err.contains("s3cret"), "{ran:?}");
    ran.fails_with("unknown field `uri`");
}
