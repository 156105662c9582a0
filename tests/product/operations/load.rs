//! What one sender or one client does costs nobody else.

use std::process::Command;

use tokio::{io::AsyncWriteExt, net::TcpStream};

use super::process::{Installation, SERVE, numbered_mail, signal};
use crate::support::{Mail, Shell};

/// Two of these do not fit in the room for long messages.
fn long_mail(number: usize) -> Vec<u8> {
    let mail = Mail::sent_by("usage@stranger.example").body(&"word ".repeat(3000));
    (0..200)
        .fold(mail, |mail, file| mail.attach("note.txt", format!("Note {number} {file}")))
        .bytes()
}

#[tokio::test]
async fn long_messages_take_turns_and_a_batch_keeps_its_order() {
    let shell = Shell::new("").await;
    for (name, mail) in [("a", long_mail(1)), ("b", numbered_mail(1)), ("c", long_mail(2))] {
        shell.write(name, mail);
    }
    let ran = shell.run("investigate --json --vendors vendors.csv a b c").ok();
    let counts = |it: &serde_json::Value| it["documents"].as_array().unwrap().len();
    assert_eq!(ran.json_lines().iter().map(counts).collect::<Vec<_>>(), [200, 1, 200]);
}

#[tokio::test]
async fn a_job_that_keeps_killing_its_process_is_held_and_those_beside_it_are_not() {
    let installation = Installation::new("").await;
    let server = installation.serve("--no-worker");
    let (culprit, bystander) =
        (server.post(numbered_mail(1)).await, server.post(numbered_mail(2)).await);
    let blame = "UPDATE jobs SET interruptions = CASE WHEN message_id = $1 THEN 8 ELSE 7 END";
    sqlx::query(blame).bind(&culprit).execute(&mut installation.connect().await).await.unwrap();

    let _worker = installation.worker();
    assert_eq!(server.dossier(&bystander).await["level"], "clear");
    installation.assert_each_finished_once().await;
    let held = server.dossier(&culprit).await;
    assert_eq!(held["level"], "review");
    assert!(held["reason"].as_str().unwrap().contains("stopped each time"), "{held}");
    // The server did not read it either.
    assert_eq!(installation.count("past_invoices WHERE number_key <> ''").await, 1);
    let replayed = installation.shell.run(&format!("replay {culprit}-1")).ok();
    assert_eq!(replayed.out.matches(held["digest"].as_str().unwrap()).count(), 2);
}

#[tokio::test]
async fn more_idle_connections_than_it_has_files_neither_lock_the_server_up_nor_keep_it_running() {
    let installation = Installation::on_sqlite().await;
    let mut cramped = Command::new("sh");
    cramped.args(["-c", &format!("ulimit -n 128; exec \"$0\" {SERVE}")]);
    cramped.arg(env!("CARGO_BIN_EXE_countersign")).current_dir(installation.shell.path(""));
    let mut server = installation.serve_with(cramped);

    let mut held = Vec::new();
    for _ in 0..160 {
        let mut stream =
            TcpStream::connect(server.url.trim_start_matches("http://")).await.unwrap();
        stream.write_all(b"GET /healthz HTTP/1.1\r\nHost:").await.unwrap();
        held.push(stream);
    }
    assert_eq!(server.dossier(&server.post(numbered_mail(1)).await).await["level"], "clear");
    signal("TERM", server.process.id());
    assert!(server.process.ended().await.success());
}
