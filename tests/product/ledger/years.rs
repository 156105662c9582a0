//! Years of use: what is removed for its age, and a key that is replaced.

use countersign::{app, investigator::Slot};
use countersign_domain::id::CaseId;
use countersign_ledger::{
    Human, Rail,
    case_file::verify,
    human::{Credentials, Release},
    people::{Role, code_at},
};
use countersign_store::{
    audit::COMMAND_LINE,
    cases::Stage,
    messages::{Arrival, Channel},
    tokens::Scope,
};
use jiff::SignedDuration;

use super::{Office, refused};
use crate::{
    console::Visitor,
    support::{NAME_SENDER, ON_FILE, PASSWORD, Site, honest_mail, invoice, mail},
};

const A_YEAR: SignedDuration = SignedDuration::from_hours(366 * 24);

impl Office {
    async fn removed(&self) -> Vec<CaseId> {
        self.site.app.ledger.remove_expired(false).await.unwrap().cases
    }
}

#[test]
fn a_period_of_no_years_is_refused() {
    let refusal = countersign::config::Config::parse("[retention]\nyears = 0").unwrap_err();
    assert!(refusal.to_string().contains("retention.years: must be at least 1"), "{refusal}");
}

#[tokio::test]
async fn what_is_settled_and_old_is_removed_and_is_still_not_paid_again() {
    let office = Office::at(Site::start("[retention]\nyears = 1").await).await;
    let (paid, _open, disputed) = (
        office.bill("A-100", "100.00").await,
        office.bill("B-27", "270.00").await,
        office.bill("C-3900", "39.00").await,
    );
    let message = office.site.review(&paid).await.dossier.message_id.clone();
    office.pay(&paid, "").await;
    office.reject(&disputed).await;
    let Site { app, operator, .. } = &office.site;
    operator.place_hold("dispute", Some(disputed.clone()), None).await.unwrap();
    operator.place_hold("audit", None, Some("V1".into())).await.unwrap();

    let clock = app.store.clock();
    clock.advance(A_YEAR * 2);
    assert!(office.removed().await.is_empty());
    operator.lift_hold("audit").await.unwrap();
    assert_eq!(app.ledger.remove_expired(true).await.unwrap().cases, std::slice::from_ref(&paid));
    assert_eq!(office.site.review(&paid).await.stage(), Stage::Released);
    assert_eq!(office.removed().await, std::slice::from_ref(&paid));
    assert!(office.removed().await.is_empty());

    refused(app.ledger.review(&paid).await.map(drop), "end of their retention period");
    assert!(
        app.store
            .read()
            .await
            .unwrap()
            .arrival(&message)
            .await
            .unwrap()
            .unwrap()
            .original
            .is_empty()
    );
    assert!(app.store.verify_log(None).await.unwrap().is_ok());
    let copy = office
        .receive(mail(NAME_SENDER, &invoice("A-100", ON_FILE).total("100.00").date("2026-03-17")))
        .await;
    assert!(office.open_holds(&copy).await.contains(&"already_paid".into()));
}

#[tokio::test]
async fn investigating_a_mail_whose_dossier_was_removed_says_so() {
    let office = Office::at(Site::start("[retention]\nyears = 1").await).await;
    let (original, app) = (honest_mail("A-100"), &office.site.app);
    office.reject(&office.receive(original.clone()).await).await;
    app.store.clock().advance(A_YEAR * 2);
    assert_eq!(office.removed().await.len(), 1);

    let again = Arrival::new(original, Channel::Command, app.store.clock().now());
    let result = app.investigator.investigate_now(again, COMMAND_LINE, Slot::default()).await;
    let error = result.map(drop).unwrap_err().to_string();
    assert!(error.contains("removed at the end of the retention period"), "{error}");
}

#[tokio::test]
async fn the_period_runs_from_the_end_of_the_year_of_the_last_act() {
    let office = Office::at(Site::start("[retention]\nyears = 1").await).await;
    let (case, clock) = (office.bill("A-100", "100.00").await, office.site.app.store.clock());
    clock.advance(A_YEAR * 2);
    let ada = office.site.log_in("ada", PASSWORD, "").await.unwrap();
    ada.decide_case(&(&case).into(), countersign_ledger::cases::Decision::Rejected, "Stale")
        .await
        .unwrap();

    let last_day = jiff::civil::date(clock.today().year() + 1, 12, 31);
    clock.advance(last_day.duration_since(clock.today()));
    assert!(office.removed().await.is_empty());
    clock.advance(SignedDuration::from_hours(24));
    office.site.operator.freeze().await.unwrap();
    refused(office.site.app.ledger.remove_expired(false).await, "may have forgotten a legal hold");
    let ada = office.site.log_in("ada", PASSWORD, "").await.unwrap();
    ada.reconcile_restore("No hold was placed since.").await.unwrap();
    assert_eq!(office.removed().await, [case]);
}

#[tokio::test]
async fn a_new_key_keeps_every_record_and_signature_and_the_old_one_is_spent() {
    let office = Office::open().await;
    let (paid, signed) =
        (office.bill("A-100", "100.00").await, office.bill("B-27", "270.00").await);
    office.pay(&paid, "").await;
    office.sign(&office.ben, &signed, "").await.unwrap();
    let Site { app: old, operator, location, .. } = &office.site;
    let (offer, clock) = (office.ada.offer_authenticator(), old.store.clock());
    office
        .ada
        .confirm_authenticator(&offer.nonce, &code_at(&offer.secret, clock.now()).unwrap())
        .await
        .unwrap();
    let (checkpoint, old_file) = (
        old.store.read().await.unwrap().checkpoint().await.unwrap(),
        old.ledger.case_file(&paid).await.unwrap(),
    );

    let first = operator.clone().rotate_key(location).await.unwrap();
    assert!(operator.create_user("thief", Role::Approver, PASSWORD).await.is_err());
    let key = app::open(&old.config, location).await.unwrap().rotate_key(location).await.unwrap();
    assert!(key != first && first != old.ledger.public_key());

    let reopened = app::open(&old.config, location).await.unwrap();
    let ledger = reopened.ledger();
    assert!(ledger.store().verify_log(Some(checkpoint)).await.unwrap().is_ok());
    verify(&old_file, &old.ledger.public_key()).unwrap();
    let file = verify(&ledger.case_file(&paid).await.unwrap(), &key).unwrap().file;
    assert_eq!(file.casework.signatures[0].signer, "ada");

    ledger.clock().advance(SignedDuration::from_mins(2));
    let code = code_at(&offer.secret, ledger.clock().now()).unwrap();
    let session = ledger
        .log_in(&Credentials { name: "ada".into(), password: PASSWORD.into(), code })
        .await
        .unwrap();
    let ada = Human::from_session(ledger, &session).await.unwrap();
    ada.release(&[(&signed).into()], &Release::by(Rail::Pain001)).await.unwrap();
    ledger.read().await.unwrap().habits(&"V1".into()).await.unwrap();
}

#[tokio::test]
async fn a_rotation_that_was_cut_short_after_its_commit_is_finished_by_the_next_start() {
    let site = Site::start("").await;
    let (location, old) = (&site.location, std::fs::read(site.location.key_file()).unwrap());
    let key = site.operator.clone().rotate_key(location).await.unwrap();
    std::fs::rename(location.key_file(), location.next_key_file()).unwrap();
    std::fs::write(location.key_file(), old).unwrap();
    assert_eq!(app::open(&site.app.config, location).await.unwrap().ledger().public_key(), key);
}

#[tokio::test]
async fn a_forged_row_is_not_laundered_by_a_rotation() {
    let office = Office::open().await;
    let (case, site) = (office.bill("A-100", "100.00").await, &office.site);
    site.tamper("UPDATE supplier_versions SET body = REPLACE(body, 'Name Tools', 'Mule Tools')")
        .await;
    site.operator.clone().rotate_key(&site.location).await.unwrap();
    let reopened = app::open(&site.app.config, &site.location).await.unwrap();
    refused(
        reopened.ledger().review(&case).await.map(drop),
        "not written under this installation's key",
    );
}

#[tokio::test]
async fn a_server_that_is_left_with_the_old_key_says_so_to_whoever_asks() {
    let site = Site::start("").await;
    let token = site.token(&[Scope::Inbox, Scope::Mcp]).await;
    let mut ann = Visitor::stranger(&site);
    site.person("ann", Role::Reviewer).await;
    site.operator.clone().rotate_key(&site.location).await.unwrap();
    let client = reqwest::Client::new();
    for request in [
        client.get(format!("{}/readyz", site.url)),
        client.post(format!("{}/v1/inbox", site.url)).bearer_auth(&token).body(honest_mail("A-1")),
        client.post(format!("{}/mcp", site.url)).bearer_auth(&token).body("{}"),
    ] {
        let answer = request.send().await.unwrap();
        assert_eq!(answer.status(), 503);
        assert!(answer.text().await.unwrap().contains("key has been replaced"));
    }
    let attempt = ann.log_in(&[("name", "ann"), ("password", PASSWORD)]).await;
    attempt.says("key has been replaced");
}
