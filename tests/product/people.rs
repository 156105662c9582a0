//! Logins, and what takes a second person.

use countersign_ledger::{
    human::Human,
    people::{Amendment, Reset, Role, code_at},
    policy::Policy,
    refusal::Refusal,
};
use countersign_store::tokens::Scope;
use jiff::SignedDuration;

use crate::support::{PASSWORD, Site, honest_mail};

const LIMIT: &str = "[[rule]]\nname = 'limit'\nwhen = 'amount > 1000'\nhold = true\n";

fn is_forbidden<T>(result: Result<T, Refusal>) -> bool {
    matches!(result, Err(Refusal::Forbidden(_)))
}

async fn role_of(site: &Site, name: &str, password: &str) -> Role {
    site.log_in(name, password, "").await.unwrap().user().role
}

#[tokio::test]
async fn guessing_is_throttled_whether_or_not_the_login_exists() {
    let site = Site::start("").await;
    site.person("rev", Role::Reviewer).await;
    for name in ["rev", "nobody"] {
        for _ in 0..5 {
            assert!(matches!(
                site.log_in(name, "a wrong password", "").await,
                Err(Refusal::WrongCredentials)
            ));
        }
        assert!(matches!(site.log_in(name, PASSWORD, "").await, Err(Refusal::Throttled { .. })));
    }
    site.app.store.clock().advance(SignedDuration::from_mins(1));
    assert_eq!(role_of(&site, " REV ", PASSWORD).await, Role::Reviewer);
}

#[tokio::test]
async fn a_handle_dies_with_its_session() {
    let site = Site::start("").await;
    let case = site.investigate(honest_mail("INV-1")).await;
    let assent = site.assent(&case.id, "").await;
    let (admin, disabled) = (
        site.person("admin", Role::Administrator).await,
        site.person("gone", Role::Approver).await,
    );

    admin.disable_login("gone").await.unwrap();
    assert!(matches!(disabled.sign(&case.id, &assent).await, Err(Refusal::SessionEnded)));
    assert!(matches!(site.log_in("gone", PASSWORD, "").await, Err(Refusal::WrongCredentials)));

    site.app.store.clock().advance(SignedDuration::from_hours(8));
    assert!(matches!(admin.sign(&case.id, &assent).await, Err(Refusal::SessionEnded)));
}

#[tokio::test]
async fn an_api_token_is_no_session() {
    let site = Site::start("").await;
    let token = site.token(&[Scope::Read]).await;
    assert!(matches!(
        Human::from_session(&site.app.ledger, &token).await,
        Err(Refusal::SessionEnded)
    ));
}

#[tokio::test]
async fn a_role_written_into_the_database_is_noticed() {
    let site = Site::start("").await;
    site.person("rev", Role::Reviewer).await;
    site.tamper(
        "UPDATE records SET body = REPLACE(body, 'reviewer', 'approver') WHERE kind = 'user'",
    )
    .await;
    let refusal = site.log_in("rev", PASSWORD, "").await.err().unwrap();
    assert!(refusal.to_string().contains("not written under this installation's key"));
}

#[tokio::test]
async fn signing_takes_a_second_factor_whose_codes_work_once() {
    let site = Site::start("[people]").await;
    let case = site.investigate(honest_mail("INV-1")).await;
    let assent = site.assent(&case.id, "").await;
    let approver = site.person("app", Role::Approver).await;
    assert!(is_forbidden(approver.sign(&case.id, &assent).await));

    let offered = approver.offer_authenticator();
    let clock = site.app.store.clock();
    let code = || code_at(&offered.secret, clock.now()).unwrap();
    approver.confirm_authenticator(&offered.nonce, &code()).await.unwrap();
    clock.advance(SignedDuration::from_mins(2));

    assert!(site.log_in("app", PASSWORD, "").await.is_err());
    let fresh = code();
    site.log_in("app", PASSWORD, &fresh).await.unwrap().sign(&case.id, &assent).await.unwrap();
    assert!(site.log_in("app", PASSWORD, &fresh).await.is_err());
}

#[tokio::test]
async fn making_an_approver_takes_a_second_person() {
    let site = Site::start("").await;
    let (admin, second) =
        (site.person("admin", Role::Administrator).await, site.person("app", Role::Approver).await);
    let (password, request) = admin.create_login("new", Role::Approver).await.unwrap();
    let request = request.unwrap();

    assert_eq!(role_of(&site, "new", &password).await, Role::Reviewer);
    assert!(is_forbidden(admin.second_request(&request.id).await));
    second.second_request(&request.id).await.unwrap();
    assert_eq!(role_of(&site, "new", &password).await, Role::Approver);
    assert!(is_forbidden(second.create_login("another", Role::Viewer).await));
}

#[tokio::test]
async fn a_login_never_seconds_the_one_who_created_it() {
    let site = Site::start("").await;
    let (admin, second) =
        (site.person("admin", Role::Administrator).await, site.person("app", Role::Approver).await);
    let (password, request) = admin.create_login("puppet", Role::Approver).await.unwrap();
    second.second_request(&request.unwrap().id).await.unwrap();
    let puppet = site.log_in("puppet", &password, "").await.unwrap();

    site.person("rev", Role::Reviewer).await;
    let request = admin.set_role("rev", Role::Approver).await.unwrap().unwrap();
    assert!(is_forbidden(puppet.second_request(&request.id).await));
}

#[tokio::test]
async fn two_logins_of_one_creator_are_one_person() {
    let site = Site::start("").await;
    let admin = site.person("admin", Role::Administrator).await;
    let mut made = Vec::new();
    for name in ["one", "two"] {
        let (password, _) = admin.create_login(name, Role::Reviewer).await.unwrap();
        made.push(site.log_in(name, &password, "").await.unwrap());
    }
    assert!(!made[0].user().is_independent_of(made[1].user()));
}

#[tokio::test]
async fn a_reset_voids_what_the_login_signed_before() {
    let site = Site::start("").await;
    let case = site.investigate(honest_mail("INV-1")).await;
    let assent = site.assent(&case.id, "").await;
    site.person("stolen", Role::Approver).await.sign(&case.id, &assent).await.unwrap();
    let reset = Amendment::Reset(Reset::to(PASSWORD, None).await.unwrap());
    site.operator.amend_user("stolen", reset).await.unwrap();
    assert!(site.review(&case.id).await.signatures.is_empty());
}

#[tokio::test]
async fn a_reset_works_only_once_it_is_seconded() {
    let site = Site::start("").await;
    let (admin, second) =
        (site.person("admin", Role::Administrator).await, site.person("app", Role::Approver).await);
    site.person("lost", Role::Approver).await;
    let (password, request) = admin.reset_login("lost").await.unwrap();

    assert!(site.log_in("lost", &password, "").await.is_err());
    second.second_request(&request.unwrap().id).await.unwrap();
    assert!(site.log_in("lost", PASSWORD, "").await.is_err());
    assert!(
        !site.log_in("lost", &password, "").await.unwrap().user().is_independent_of(admin.user())
    );
}

#[tokio::test]
async fn a_request_does_not_outlive_the_login_that_made_it() {
    let site = Site::start("").await;
    let stolen = site.person("stolen", Role::Administrator).await;
    let admin = site.person("admin", Role::Administrator).await;
    site.person("cfo", Role::Approver).await;
    let (password, request) = stolen.reset_login("cfo").await.unwrap();
    let request = request.unwrap();

    admin.disable_login("stolen").await.unwrap();
    assert!(matches!(admin.second_request(&request.id).await, Err(Refusal::Conflict(_))));
    assert!(site.log_in("cfo", &password, "").await.is_err());
    admin.decline_request(&request.id).await.unwrap();
}

#[tokio::test]
async fn policy_tightens_at_once_and_loosens_with_a_second_person() {
    let site = Site::start("").await;
    let (admin, second) =
        (site.person("admin", Role::Administrator).await, site.person("app", Role::Approver).await);
    let in_force =
        async || Policy::in_force(&mut site.app.store.read().await.unwrap()).await.unwrap().version;

    let tight = admin.draft_policy(LIMIT).await.unwrap();
    assert!(admin.switch_on_policy(tight.version, None).await.unwrap().is_none());
    let loose = admin.draft_policy(&LIMIT.replace("1000", "9000")).await.unwrap();
    let request = admin.switch_on_policy(loose.version, None).await.unwrap().unwrap();
    assert_eq!(in_force().await, tight.version);
    second.second_request(&request.id).await.unwrap();
    assert_eq!(in_force().await, loose.version);
}
