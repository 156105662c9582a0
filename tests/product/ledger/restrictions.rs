//! What keeps money in takes one person and acts at once. Undoing it takes the callback and two.

use countersign_ledger::{
    cases::{Correctable, Decision, Step},
    human::{CallbackReport, Replaces},
    people::Role,
    suppliers::{CallbackOutcome, ChangeState, Detail, Edit, Restriction},
};
use jiff::SignedDuration;

use super::{Office, refused};
use crate::{
    console::Visitor,
    support::{NAME_PHONE, NOT_ON_FILE, ON_FILE, Site, confirmed_on, invoice, mail},
};

fn add(account: &str) -> Vec<Edit> {
    vec![Edit::Add(Detail::Account(account.parse().unwrap()))]
}

async fn with_cooling_off() -> Office {
    Office::at(Site::start("[people]\nrequire_totp = false\nsession_hours = 200").await).await
}

#[tokio::test]
async fn one_reviewer_blocks_a_signed_payment_and_lifting_that_takes_two() {
    let office = Office::open().await;
    let case = office.bill("A-100", "100.00").await;
    office.sign(&office.ada, &case, "").await.unwrap();
    let mut clerk = Visitor::person(&office.site, "cy", Role::Reviewer).await;

    let reason = [("reason", "In liquidation")];
    clerk.act("/suppliers/V1/block", &reason).await.says("Blocked by cy").says("In liquidation");
    assert_eq!(office.line(&case).await["stage"], "open");
    refused(office.release(&[&case]).await, "blocked");
    assert_eq!(
        clerk.post("/suppliers/V1/block", &reason).await.says("blocked already").status,
        409
    );

    let lifting = office.ben.request_change(&"V1".into(), vec![Edit::Unblock]).await.unwrap();
    refused(office.ada.second_change(&lifting.id, None).await, "callback");
    office.verify(&lifting).await;
    office.pay(&case, "").await;
}

#[tokio::test]
async fn a_viewer_and_a_disabled_login_restrict_nothing() {
    let office = Office::open().await;
    let viewer = office.site.person("vic", Role::Viewer).await;
    office.disable("ben").await;
    refused(viewer.restrict(&"V1".into(), &Restriction::Block, "No").await, "takes the role");
    refused(office.ben.restrict(&"V1".into(), &Restriction::Block, "No").await, "has ended");
    assert!(!office.supplier("V1").await.blocked);
}

#[tokio::test]
async fn a_new_block_overtakes_a_lifting_that_is_cooling_off() {
    let office = with_cooling_off().await;
    office.site.import("vendor_id,name,on hold\nV1,Name Tools Ltd,yes\n").await;
    let lifting = office.ben.request_change(&"V1".into(), vec![Edit::Unblock]).await.unwrap();
    office.verify(&lifting).await;
    office.ben.restrict(&"V1".into(), &Restriction::Block, "Sanctioned today").await.unwrap();

    office.site.app.store.clock().advance(SignedDuration::from_hours(100));
    office.site.app.ledger.catch_up().await.unwrap();
    assert!(office.supplier("V1").await.blocked);
    assert_eq!(office.change(&lifting).await.state, ChangeState::Lapsed);
}

#[tokio::test]
async fn a_retired_account_is_not_paid_until_it_is_verified_anew() {
    let office = Office::open().await;
    let case = office.bill("A-100", "100.00").await;
    office.sign(&office.ada, &case, "").await.unwrap();
    let mut clerk = Visitor::person(&office.site, "cy", Role::Reviewer).await;

    let form = [("account", ON_FILE), ("reason", "They closed it")];
    clerk.act("/suppliers/V1/retire", &form).await.says("Retired by cy").says("They closed it");
    assert_eq!(clerk.post("/suppliers/V1/retire", &form).await.status, 409);
    refused(office.release(&[&case]).await, "not verified");
    assert!(office.open_holds(&case).await.contains(&"account_retired".into()));

    let again = office.ben.request_change(&"V1".into(), add(ON_FILE)).await.unwrap();
    assert!(again.cautions[0].contains("was retired"), "{:?}", again.cautions);
    office.verify(&again).await;
    assert_eq!(office.supplier("V1").await.retired, []);
    office.pay(&case, "").await;
}

#[tokio::test]
async fn a_replaced_account_is_held_from_the_call_on_and_retired_with_the_change() {
    let office = with_cooling_off().await;
    let old = office.bill("A-100", "100.00").await;
    office.sign(&office.ada, &old, "").await.unwrap();
    let new = office.receive_from_name(&invoice("B-222", NOT_ON_FILE)).await;
    let replaces = Some(Replaces::Account(ON_FILE.parse().unwrap()));
    let call = CallbackReport { replaces, ..confirmed_on(NAME_PHONE) };
    let change = office.ben.call_back_case(&(&new).into(), &call).await.unwrap();

    assert_eq!(office.line(&old).await["stage"], "open");
    refused(office.release(&[&old]).await, "would retire account");
    office.ada.second_change(&change.id, None).await.unwrap();
    office.site.app.store.clock().advance(SignedDuration::from_hours(48));
    office.site.app.ledger.catch_up().await.unwrap();

    assert!(office.supplier("V1").await.retirement_of(&ON_FILE.parse().unwrap()).is_some());
    office.correct(&old, Correctable::Account, NOT_ON_FILE).await;
    let run = office.pay(&old, "").await;
    assert!(office.bank_file(&run).await.contains(NOT_ON_FILE));
}

#[tokio::test]
async fn turning_a_replacement_down_frees_the_old_account_and_says_who_and_why() {
    let office = Office::open().await;
    let old = office.bill("A-100", "100.00").await;
    let change = office.ben.request_change(&"V1".into(), add(NOT_ON_FILE)).await.unwrap();
    let mut clerk = Visitor::person(&office.site, "cy", Role::Reviewer).await;
    clerk.get("/callbacks").await.says("Does it replace an account on file?");
    let call = [
        ("number", NAME_PHONE),
        ("answered_by", "Jo"),
        ("outcome", "confirmed"),
        ("replaces", ON_FILE),
    ];
    clerk.act(&format!("/callbacks/{}/callback", change.id), &call).await;
    assert_eq!(office.open_holds(&old).await, ["account_retired"]);

    office.ada.reject_change(&change.id, None, "They rang back").await.unwrap();
    clerk.get("/suppliers/V1").await.says("Turned down by ada").says("They rang back");
    office.pay(&old, "").await;
}

#[tokio::test]
async fn a_withdrawn_sender_is_a_stranger_again() {
    let office = Office::open().await;
    let sender = "jo@bookkeeper.example";
    let case = office.receive(mail(sender, &invoice("A-100", ON_FILE))).await;
    office.ben.confirm_sender(&(&case).into()).await.unwrap();
    assert!(office.site.review(&case).await.terms_for_batch().is_ok());

    let withdrawal = Restriction::WithdrawSender(sender.into());
    office.ben.restrict(&"V1".into(), &withdrawal, "Jo has left").await.unwrap();
    refused(office.site.review(&case).await.terms_for_batch(), "not one that we know");
}

#[tokio::test]
async fn a_denial_follows_the_account_to_every_supplier_and_every_import() {
    let office = Office::open().await;
    let elsewhere = office.ben.request_change(&"V2".into(), add(NOT_ON_FILE)).await.unwrap();
    let change = office.ben.request_change(&"V1".into(), add(NOT_ON_FILE)).await.unwrap();
    let denied = CallbackReport { outcome: CallbackOutcome::Denied, ..confirmed_on(NAME_PHONE) };
    office.ben.call_back(&change.id, None, &denied).await.unwrap();
    assert_eq!(office.change(&elsewhere).await.state, ChangeState::Rejected);

    let report = office
        .site
        .import(&format!("vendor_id,name,iban\nV1,Name Tools Ltd,{NOT_ON_FILE}\n"))
        .await;
    assert!(report.changes.is_empty() && report.notes[0].contains("denied account"), "{report:?}");
    assert!(office.supplier("V1").await.holds(&ON_FILE.parse().unwrap()));
    let again = office.ben.request_change(&"V3".into(), add(NOT_ON_FILE)).await.unwrap();
    assert!(again.cautions[0].starts_with("Name Tools Ltd denied"), "{:?}", again.cautions);
    let mut viewer = Visitor::person(&office.site, "vic", Role::Viewer).await;
    viewer.get("/suppliers/V1").await.says("Denied</span>");
}

#[tokio::test]
async fn rejecting_another_case_with_the_account_goes_back_to_the_second_person() {
    let office = with_cooling_off().await;
    let first = office.receive_from_name(&invoice("A-100", NOT_ON_FILE).total("100.00")).await;
    let second = office.receive_from_name(&invoice("B-222", NOT_ON_FILE)).await;
    let change =
        office.ben.call_back_case(&(&first).into(), &confirmed_on(NAME_PHONE)).await.unwrap();
    office.ada.second_change(&change.id, None).await.unwrap();

    office.reject(&second).await;
    let change = office.change(&change).await;
    assert!(change.cautions[0].contains("ada rejected it"), "{:?}", change.cautions);
    assert_eq!(office.site.review(&first).await.step(), Step::ApproveChange);

    let third = office.receive_from_name(&invoice("C-333", NOT_ON_FILE).total("70.00")).await;
    office.ada.decide_case(&(&third).into(), Decision::Fraud, "Forged").await.unwrap();
    refused(office.ada.second_change(&change.id, None).await, "known from a fraud");
}

#[tokio::test]
async fn what_nobody_can_have_meant_is_refused_and_anothers_account_is_warned_of() {
    let office = Office::open().await;
    for (detail, why) in [
        (Detail::Account("DE74999999990000001234".parse().unwrap()), "check digits"),
        (Detail::Email("@".into()), "not a mail address"),
        (Detail::Domain("gmail.com".into()), "Anyone can have"),
    ] {
        refused(office.ben.request_change(&"V1".into(), vec![Edit::Add(detail)]).await, why);
    }
    let change = office.ben.request_change(&"V2".into(), add(ON_FILE)).await.unwrap();
    assert_eq!(change.cautions, [format!("Account {ON_FILE} is on file for Name Tools Ltd (V1).")]);
}
