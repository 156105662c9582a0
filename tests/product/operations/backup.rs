//! `backup` and `restore`.

use std::{cell::Cell, fs, os::unix::fs::PermissionsExt};

use countersign_ledger::{Rail, human::Release, people::Role};

use super::process::{DATA, Installation, location_of, log_in_at, numbered_mail};
use crate::support::{Ran, Shell, Site, new_database};

/// Takes the store away, with its key, and leaves an empty place of the same kind.
async fn lose_the_store(installation: &Installation) {
    fs::remove_dir_all(installation.shell.path(DATA)).unwrap();
    if let Some(lost) = installation.location().postgres {
        installation.reconfigure(&lost, &new_database().await.unwrap());
    }
}

/// Runs a command on the site's store, from a shell that has a place for a store of its own.
async fn run_on(site: &Site, command: &str) -> (Shell, Ran) {
    let shell = Shell::new("").await;
    let database = site.location.postgres.iter().map(|url| format!("database.url = '{url}'"));
    let configuration = fs::read(shell.path("countersign.toml")).unwrap();
    shell.write("countersign.toml", database.collect::<String>());
    std::os::unix::fs::symlink(&site.location.directory, shell.path("live")).unwrap();
    let ran = shell.run(&format!("{command} --data live"));
    shell.write("countersign.toml", configuration);
    (shell, ran)
}

/// Backs the site up to `backup`, beside the shell that is returned.
async fn backed_up(site: &Site) -> (Shell, Ran) {
    run_on(site, "backup backup").await
}

#[tokio::test]
async fn a_backup_taken_under_load_is_one_moment_and_its_jobs_are_finished_after_a_restore() {
    let installation = Installation::new("").await;
    let (shell, server) = (&installation.shell, installation.serve(""));
    let first = server.post(numbered_mail(0)).await;
    let backed_up = Cell::new(false);
    let load = async {
        for number in (1..200).take_while(|_| !backed_up.get()) {
            server.post(numbered_mail(number)).await;
        }
    };
    let back_up = async {
        let ran = tokio::process::Command::from(shell.command("backup nightly")).output().await;
        backed_up.set(true);
        assert!(ran.as_ref().unwrap().status.success(), "{ran:?}");
    };
    tokio::join!(load, back_up);
    drop(server);
    assert_eq!(fs::metadata(shell.path("nightly")).unwrap().permissions().mode() & 0o077, 0);
    shell.run("backup nightly").fails_with("exists already");
    shell.run("backup backups/2027/01").ok();
    shell.run("restore nightly").fails_with("there is a store there already");

    lose_the_store(&installation).await;
    shell.run("restore nightly").ok();
    installation.end_leases().await;
    let server = installation.serve("");
    assert_eq!(server.dossier(&first).await["level"], "clear");
    installation.assert_each_finished_once().await;
}

#[tokio::test]
async fn a_restored_store_releases_nothing_until_a_person_has_reconciled_it() {
    let site = Site::start("").await;
    let case = site.investigate(numbered_mail(1)).await.id.clone();
    let signer = site.person("ada", Role::Approver).await;
    signer.sign(&case, &site.assent(&case, "").await).await.unwrap();
    let (shell, ran) = backed_up(&site).await;
    ran.ok();
    shell.run("restore backup").ok();
    assert!(shell.run("doctor").ok().out.contains("frozen until"));

    let approver = log_in_at(&location_of(&shell), &site, "ada").await;
    let case = [site.seen(&case).await];
    let release = Release::by(Rail::External);
    let refusal = approver.release(&case, &release).await.err().unwrap();
    assert!(refusal.to_string().contains("restored from a backup"), "{refusal}");
    approver.reconcile_restore("No payment on the statement since the backup").await.unwrap();
    approver.release(&case, &release).await.unwrap();
}

#[tokio::test]
async fn a_backup_whose_log_was_edited_is_not_restored() {
    let site = Site::start("").await;
    site.tamper("UPDATE audit_log SET actor = 'user:ada' WHERE seq = 1").await;
    let (shell, ran) = backed_up(&site).await;
    ran.fails_with("the backup is written");
    shell.run("restore backup").fails_with("entry 1 was edited");
    assert_eq!(fs::read_dir(shell.path(DATA)).unwrap().count(), 0);
}

#[tokio::test]
async fn a_restore_refuses_a_damaged_backup_and_leaves_another_key_alone() {
    let (shell, ran) = backed_up(&Site::start("").await).await;
    ran.ok();
    shell.run("init").ok();
    let key = || fs::read(shell.path(DATA).join("console.key")).unwrap();
    let before = key();
    shell.run("restore backup").fails_with("is another key");
    assert_eq!(key(), before);

    let snapshot = fs::read(shell.path("backup/snapshot.sqlite")).unwrap();
    for (length, why) in [(snapshot.len() / 2, "cannot be used"), (0, "is empty")] {
        shell.write("backup/snapshot.sqlite", &snapshot[..length]);
        shell.run("restore backup --data elsewhere").fails_with(why);
    }
    shell.run("restore nowhere").fails_with("nowhere/snapshot.sqlite");
}

#[tokio::test]
async fn a_backup_clears_up_after_one_that_was_killed_and_after_nothing_else() {
    let installation = Installation::new("").await;
    let shell = &installation.shell;
    let found = ["killed/countersign", "running/countersign", "novel/chapters"]
        .map(|name| shell.path(&format!(".unfinished-{name}")));
    found.iter().for_each(|directory| fs::create_dir_all(directory).unwrap());
    let running = fs::File::open(shell.path(".unfinished-running")).unwrap();
    running.lock().unwrap();

    let progress = shell.run("backup nightly").ok().err;
    assert!(progress.contains("Copying rows: ") && progress.contains("Verifying"), "{progress}");
    assert_eq!(found.map(|it| it.parent().unwrap().exists()), [false, true, true]);
}

#[tokio::test]
async fn looking_at_the_place_of_a_lost_store_founds_none_there() {
    let installation = Installation::new("").await;
    let shell = &installation.shell;
    shell.run("backup nightly").ok();
    lose_the_store(&installation).await;

    shell.run("audit verify").fails_with("there is no store");
    assert!(shell.run("vendors list").ok().err.contains("there is no store"));
    shell.run("restore nightly").ok();
}

#[tokio::test]
async fn a_store_whose_log_has_lost_its_end_is_not_taken_for_a_new_one() {
    let site = Site::start("").await;
    site.tamper("DELETE FROM audit_head").await;
    run_on(&site, "audit verify").await.1.fails_with("the audit log is broken");
}
