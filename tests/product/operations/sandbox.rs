//! The real binary parses in child processes, whose fate touches one file only.

#![cfg(target_os = "linux")]

use std::fs;

use super::process::{Installation, numbered_mail, signal};
use crate::support::{Mail, eventually};

fn children_of(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    let lists = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
    lists.collect::<String>().split_whitespace().map(|id| id.parse().unwrap()).collect()
}

/// No file is known to stall or kill a parser, so signals do to one what such a file would.
#[tokio::test]
async fn a_file_whose_parser_stalls_and_dies_is_held_and_holds_up_no_other() {
    let installation = Installation::new("").await;
    let server = installation.serve("");
    server.dossier(&server.post(numbered_mail(0)).await).await;
    let [parser] = children_of(server.process.id()).try_into().unwrap();

    signal("STOP", parser);
    for number in 1..=4 {
        server.post(numbered_mail(number)).await;
    }
    let cleared = async || installation.count("cases WHERE level = 'clear'").await;
    eventually(async || (cleared().await == 4).then_some(())).await;
    assert_eq!(installation.count("jobs").await, 1);

    signal("KILL", parser);
    installation.assert_each_finished_once().await;
    assert_eq!(
        installation.count("cases WHERE level = 'review' AND reason LIKE '%crashed%'").await,
        1
    );
    let next = server.post(numbered_mail(5)).await;
    assert_eq!(server.dossier(&next).await["level"], "clear");
}

/// Stopping each parser that the stranger's mail gets makes every one of its files endless.
#[tokio::test]
async fn a_sender_whose_files_never_end_gets_only_its_share_of_the_parsers() {
    let installation = Installation::new("").await;
    let server = installation.serve("--no-worker");
    let share = std::thread::available_parallelism().unwrap().get().max(2);
    for number in 0..share + 40 {
        let slow = Mail::sent_by("scans@stranger.example").body(&"word\n".repeat(50_000 + number));
        server.post(slow.bytes()).await;
    }
    let worker = installation.worker();
    let stopped = eventually(async || {
        let mut parsers = children_of(worker.id());
        // A parser starts its second thread once it has greeted the worker.
        parsers.retain(|it| fs::read_dir(format!("/proc/{it}/task")).unwrap().count() > 1);
        parsers.iter().for_each(|parser| signal("STOP", *parser));
        (parsers.len() >= share).then_some(parsers)
    })
    .await;

    let honest = server.post(numbered_mail(1)).await;
    assert_eq!(server.dossier(&honest).await["level"], "clear");
    assert!(installation.count("jobs WHERE attempts = 0").await > 0);
    stopped.into_iter().for_each(|parser| signal("KILL", parser));
}
