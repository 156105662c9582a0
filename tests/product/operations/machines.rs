//! Several processes on one store.

use std::fs;

use countersign_ledger::{Rail, human::Release, payments::Run, people::Role};
use countersign_store::{Store, records::Listing};
use reqwest::Url;
use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use super::process::{DATA, Installation, log_in_at, numbered_mail};
use crate::support::{Site, new_database};

#[tokio::test(flavor = "multi_thread")]
async fn two_servers_that_race_to_release_a_case_pay_it_once() {
    const CASES: usize = 5;
    let site = Site::start("").await;
    let here = site.person("ada", Role::Approver).await;
    site.person("ben", Role::Approver).await;
    let there = log_in_at(&site.location, &site, "ben").await;

    let by = Release::by;
    let (by_file, by_hand) = (by(Rail::Pain001), by(Rail::External));
    for number in 0..CASES {
        let case = site.investigate(numbered_mail(number)).await.id.clone();
        here.sign(&case, &site.assent(&case, "").await).await.unwrap();
        let case = [site.seen(&case).await];
        let (ours, theirs) =
            tokio::join!(here.release(&case, &by_file), there.release(&case, &by_hand));
        assert_ne!(ours.is_ok(), theirs.is_ok());
    }
    let mut reader = site.app.store.read().await.unwrap();
    let mut payments = Vec::new();
    for run in reader.list::<Run>(Listing::default()).await.unwrap() {
        payments.extend(run.payments(&mut reader).await.unwrap());
    }
    assert_eq!(payments.len(), CASES);
    assert_eq!(site.logged("payment.released").await.len(), CASES);
    site.app.store.verify_log(None).await.unwrap().unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn renewing_leases_does_not_wait_for_a_job_that_is_being_finished() {
    let installation = Installation::new("").await;
    let server = installation.serve("--no-worker");
    let ids = [server.post(numbered_mail(1)).await, server.post(numbered_mail(2)).await];
    let mut connection = installation.connect().await;
    let mut finishing = connection.begin().await.unwrap();
    let finish = sqlx::query("DELETE FROM jobs WHERE message_id = $1").bind(ids[0].as_str());
    finish.execute(&mut *finishing).await.unwrap();

    let mut writer = Store::open(&installation.location()).await.unwrap().write().await.unwrap();
    writer.renew_leases(ids.map(Into::into).into()).await.unwrap();
    writer.commit().await.unwrap();
    finishing.rollback().await.unwrap();
    assert_eq!(installation.count("jobs WHERE leased_until > 0").await, 1);
}

#[tokio::test]
async fn a_server_and_two_workers_share_the_work() {
    let installation = Installation::new("").await;
    let (server, _workers) =
        (installation.serve(""), [installation.worker(), installation.worker()]);
    for number in 0..20 {
        server.post(numbered_mail(number)).await;
    }
    installation.assert_each_finished_once().await;
    assert_eq!(installation.count("cases WHERE level = 'clear'").await, 20);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_workers_role_can_do_its_job_and_change_nothing_that_money_rests_on() {
    let installation = Installation::new("").await;
    let (shell, role) = (&installation.shell, format!("worker_{:x}", fastrand::u64(..)));
    let create = AssertSqlSafe(format!("CREATE ROLE {role} LOGIN PASSWORD 'worker'"));
    sqlx::raw_sql(create).execute(&mut installation.connect().await).await.unwrap();
    let owner = installation.location().postgres.unwrap();
    let mut url = Url::parse(&owner).unwrap();
    shell.run(&format!("worker-role {} --apply", url.username())).fails_with("could still change");
    let as_owner = shell.run("doctor --worker");
    assert!(as_owner.code == Some(1) && as_owner.out.contains("audit_log"), "{as_owner:#?}");
    assert!(shell.run(&format!("worker-role {role}")).ok().out.contains("GRANT SELECT ON"));
    shell.run(&format!("worker-role {role} --apply")).ok();

    let server = installation.serve("--no-worker");
    url.set_username(&role).and_then(|()| url.set_password(Some("worker"))).unwrap();
    installation.reconfigure(&owner, url.as_str());
    shell.run("doctor --worker --data elsewhere").ok();
    let _worker = installation.worker();
    installation.reconfigure(url.as_str(), &owner);
    let id = server.post(numbered_mail(1)).await;
    assert_eq!(server.dossier(&id).await["level"], "clear");
    installation.assert_each_finished_once().await;
    assert!(!shell.path("elsewhere").exists());

    let mut worker = AnyConnection::connect(url.as_str()).await.unwrap();
    let mut is_denied = async |sql: String| {
        let error = sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut worker).await.err();
        error.is_some_and(|error| error.to_string().contains("permission denied"))
    };
    let store = Store::open(&installation.location()).await.unwrap();
    let mut may = Vec::new();
    for table in store.read().await.unwrap().tables().await.unwrap() {
        if !is_denied(format!("INSERT INTO {table} DEFAULT VALUES")).await {
            may.push(format!("add {table}"));
        }
        // Locking a row takes the right to update it.
        if !is_denied(format!("SELECT 1 FROM {table} FOR UPDATE")).await {
            may.push(format!("update {table}"));
        }
        if !is_denied(format!("DELETE FROM {table} WHERE false")).await {
            may.push(format!("delete {table}"));
        }
    }
    assert_eq!(
        may.join(", "),
        "add counters, update counters, update jobs, delete jobs, add cases, add dossiers, \
         add past_invoices, add past_accounts, add audit_pending"
    );
    assert!(is_denied("SELECT body FROM records".into()).await);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn one_command_moves_an_sqlite_installation_to_postgresql() {
    let installation = Installation::on_sqlite().await;
    let (shell, server) = (&installation.shell, installation.serve(""));
    let id = server.post(numbered_mail(1)).await;
    let dossier = server.dossier(&id).await;
    server.dossier(&server.post(b"\0\xffnot a document".to_vec()).await).await;
    let log = shell.run("audit export").ok().out;

    let database = format!("[database]\nurl = '{}'", new_database().await.unwrap());
    shell.write("countersign.toml", database);
    shell.run("vendors list").fails_with("run `countersign copy-to-postgres`");
    shell.run("copy-to-postgres").fails_with("is in use");
    drop(server);
    shell.run("copy-to-postgres").ok();
    shell.run("copy-to-postgres").fails_with("has been copied to PostgreSQL");

    assert_eq!(shell.run("audit export").ok().out, log);
    let server = installation.serve("");
    assert_eq!(server.dossier(&id).await, dossier);
    let again = server.post([b"Subject: Again\r\n".to_vec(), numbered_mail(1)].concat()).await;
    assert_eq!(server.dossier(&again).await["level"], "review");
    installation.assert_each_finished_once().await;

    let data = shell.path(DATA);
    fs::rename(data.join("copied-to-postgres.sqlite"), data.join("countersign.db")).unwrap();
    shell.run("copy-to-postgres").fails_with("there is a store there already");
}
