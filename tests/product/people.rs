//! Logins, and what takes a second person.

use countersign_ledger::{
    human::{Credentials, Human},
    people::{Amendment, Reset, Role, code_at},
    policy::Policy,
    refusal::Refusal,
    requests::Request,
};
use countersign_store::{records::Listing, tokens::Scope};
use jiff::SignedDuration;

use crate::support::{PASSWORD, Site, honest_mail};

const CHOSEN: &str = "a password of their own choosing";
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
async fn a_strangers_guesses_do_not_lock_a_known_browser_out() {
    let site = Site::start("").await;
    site.person("app", Role::Approver).await;
    let (ledger, name) = (&site.app.ledger, String::from("app"));
    let (known, of_another) = (ledger.device_token("app"), ledger.device_token("eve"));
    for _ in 0..5 {
        site.log_in("app", "a wrong password", "").await.err().unwrap();
    }
    let right = Credentials { name, password: PASSWORD.into(), code: String::new() };
    assert!(matches!(ledger.log_in_on(&right, &of_another).await, Err(Refusal::Throttled { .. })));
    assert!(ledger.log_in_on(&right, &known).await.is_ok());
}

/// Opens the link, and returns the id of the request to confirm who did.
async fn accept(site: &Site, link: &str) -> String {
    let name = site.app.ledger.accept_invitation(link, CHOSEN).await.unwrap();
    let waiting: Vec<Request> =
        site.app.store.read().await.unwrap().list(Listing::default()).await.unwrap();
    waiting.into_iter().find(|it| it.motion.login() == Some(&name)).unwrap().id
}

#[tokio::test]
async fn an_invited_login_is_its_senders_until_someone_else_confirms_it() {
    let site = Site::start("").await;
    let (admin, second) =
        (site.person("admin", Role::Administrator).await, site.person("app", Role::Approver).await);
    assert!(is_forbidden(second.invite("another", Role::Viewer, "").await));
    let link = admin.invite("new", Role::Approver, "").await.unwrap();
    let request = accept(&site, &link).await;
    assert!(is_forbidden(site.app.ledger.accept_invitation(&link, PASSWORD).await));

    let unconfirmed = site.log_in("new", CHOSEN, "").await.unwrap();
    assert_eq!(unconfirmed.user().role, Role::Reviewer);
    assert!(!unconfirmed.user().is_independent_of(admin.user()));
    assert!(is_forbidden(admin.second_request(&request).await));
    assert!(is_forbidden(unconfirmed.second_request(&request).await));

    second.second_request(&request).await.unwrap();
    let confirmed = site.log_in("new", CHOSEN, "").await.unwrap();
    assert_eq!(confirmed.user().role, Role::Approver);
    assert!(confirmed.user().is_independent_of(admin.user()));
}

#[tokio::test]
async fn two_invited_logins_cannot_confirm_each_other_and_the_command_line_is_the_way_out() {
    let site = Site::start("").await;
    let admin = site.person("admin", Role::Administrator).await;
    accept(&site, &admin.invite("one", Role::Approver, "").await.unwrap()).await;
    let about_two = accept(&site, &admin.invite("two", Role::Reviewer, "").await.unwrap()).await;
    let log_in = async |name| site.log_in(name, CHOSEN, "").await.unwrap();
    assert!(is_forbidden(log_in("one").await.second_request(&about_two).await));

    assert_eq!(site.operator.confirm_user("one").await.unwrap().len(), 1);
    log_in("one").await.second_request(&about_two).await.unwrap();
    assert!(log_in("one").await.user().is_independent_of(log_in("two").await.user()));
}

#[tokio::test]
async fn a_link_runs_out_and_does_not_outlive_its_sender() {
    let site = Site::start("").await;
    let (stolen, admin) = (
        site.person("stolen", Role::Administrator).await,
        site.person("admin", Role::Administrator).await,
    );
    let (thiefs, old) = (
        stolen.invite("a", Role::Reviewer, "").await.unwrap(),
        admin.invite("b", Role::Reviewer, "").await.unwrap(),
    );
    admin.disable_login("stolen").await.unwrap();
    assert!(is_forbidden(site.app.ledger.accept_invitation(&thiefs, CHOSEN).await));
    site.app.store.clock().advance(SignedDuration::from_hours(7 * 24));
    assert!(is_forbidden(site.app.ledger.accept_invitation(&old, CHOSEN).await));
}

#[tokio::test]
async fn a_reset_voids_what_the_login_signed_before() {
    let site = Site::start("").await;
    let case = site.investigate(honest_mail("INV-1")).await;
    let assent = site.assent(&case.id, "").await;
    site.person("stolen", Role::Approver).await.sign(&case.id, &assent).await.unwrap();
    let reset = Amendment::Reset(Reset::to(PASSWORD).await.unwrap());
    site.operator.amend_user("stolen", reset).await.unwrap();
    assert!(site.review(&case.id).await.signatures.is_empty());
}

#[tokio::test]
async fn a_reviewer_can_confirm_the_only_approver_after_a_reset() {
    let site = Site::start("").await;
    let (admin, reviewer) =
        (site.person("admin", Role::Administrator).await, site.person("rev", Role::Reviewer).await);
    site.person("lost", Role::Approver).await;
    let lost_again = accept(&site, &admin.reset_login("lost").await.unwrap().unwrap()).await;
    reviewer.decline_request(&lost_again).await.unwrap();
    let request = accept(&site, &admin.reset_login("lost").await.unwrap().unwrap()).await;

    assert!(site.log_in("lost", PASSWORD, "").await.is_err());
    assert_eq!(role_of(&site, "lost", CHOSEN).await, Role::Viewer);
    reviewer.second_request(&request).await.unwrap();
    assert_eq!(role_of(&site, "lost", CHOSEN).await, Role::Approver);
}

#[tokio::test]
async fn a_leaver_is_not_let_back_in_by_an_earlier_reset() {
    let site = Site::start("").await;
    let admin = site.person("admin", Role::Administrator).await;
    site.person("leaver", Role::Approver).await;
    let link = admin.reset_login("leaver").await.unwrap().unwrap();
    admin.disable_login("leaver").await.unwrap();
    assert!(is_forbidden(site.app.ledger.accept_invitation(&link, CHOSEN).await));
}

#[tokio::test]
async fn a_request_does_not_outlive_the_login_that_made_it() {
    let site = Site::start("").await;
    let stolen = site.person("stolen", Role::Administrator).await;
    let admin = site.person("admin", Role::Administrator).await;
    site.person("cfo", Role::Approver).await;
    let request = accept(&site, &stolen.reset_login("cfo").await.unwrap().unwrap()).await;

    admin.disable_login("stolen").await.unwrap();
    assert!(matches!(admin.second_request(&request).await, Err(Refusal::Conflict(_))));
    assert_eq!(role_of(&site, "cfo", CHOSEN).await, Role::Viewer);
    admin.decline_request(&request).await.unwrap();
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
