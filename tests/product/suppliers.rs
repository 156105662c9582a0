//! How an account comes to be verified.

use countersign_domain::{
    id::CaseId,
    signal::Level,
    supplier::{Supplier, SupplierKey},
};
use countersign_ledger::{
    cases::Decision,
    human::{CallbackReport, Newcomer},
    people::Role,
    refusal::Refusal,
    suppliers::{CallbackOutcome, ChangeState, Detail, Edit},
};
use jiff::SignedDuration;

use crate::support::{
    Invoice, NAME_PHONE, NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, VENDORS, confirmed_on, invoice,
    mail,
};

const FRAUDSTERS_PHONE: &str = "+44 20 7946 0999";

async fn supplier(site: &Site, id: &str) -> Supplier {
    site.app.ledger.catch_up().await.unwrap();
    site.app.store.read().await.unwrap().supplier(&id.into()).await.unwrap().unwrap()
}

async fn is_verified(site: &Site, id: &str) -> bool {
    supplier(site, id).await.holds(&NOT_ON_FILE.parse().unwrap())
}

async fn bank_change(site: &Site) -> CaseId {
    site.investigate(mail(NAME_SENDER, &invoice("INV-1", NOT_ON_FILE))).await.id.clone()
}

#[tokio::test]
async fn it_takes_a_callback_a_second_person_and_a_wait() {
    let site = Site::start("[people]\nrequire_totp = false\nsession_hours = 100").await;
    let case = bank_change(&site).await;
    let (caller, second) =
        (site.person("caller", Role::Approver).await, site.person("second", Role::Approver).await);

    let wrong_number =
        CallbackReport { number_source: "the invoice".into(), ..confirmed_on(FRAUDSTERS_PHONE) };
    assert!(matches!(
        caller.call_back_case(&site.seen(&case).await, &wrong_number).await,
        Err(Refusal::Conflict(_))
    ));
    let unanswered =
        CallbackReport { outcome: CallbackOutcome::NoAnswer, ..confirmed_on(NAME_PHONE) };
    let change = caller.call_back_case(&site.seen(&case).await, &unanswered).await.unwrap();
    assert!(matches!(second.second_change(&change.id, None).await, Err(Refusal::Conflict(_))));

    assert_eq!(
        caller
            .call_back_case(&site.seen(&case).await, &confirmed_on("+441134960001"))
            .await
            .unwrap()
            .id,
        change.id
    );
    assert!(matches!(caller.second_change(&change.id, None).await, Err(Refusal::Forbidden(_))));
    assert_eq!(
        second.second_change(&change.id, None).await.unwrap().state,
        ChangeState::CoolingOff
    );

    site.app.store.clock().advance(SignedDuration::from_hours(47));
    assert!(!is_verified(&site, "V1").await);
    site.app.store.clock().advance(SignedDuration::from_hours(1));
    assert!(is_verified(&site, "V1").await);
    assert_eq!(supplier(&site, "V1").await.version, 2);
    let next = mail(NAME_SENDER, &invoice("INV-2", NOT_ON_FILE).total("310.00"));
    assert_eq!(site.investigate(next).await.level, Level::Clear);
}

#[tokio::test]
async fn a_change_can_be_stopped_while_it_cools_off() {
    let site = Site::start("[people]\nrequire_totp = false").await;
    let case = bank_change(&site).await;
    let reviewer = site.person("rev", Role::Reviewer).await;
    let change =
        reviewer.call_back_case(&site.seen(&case).await, &confirmed_on(NAME_PHONE)).await.unwrap();
    site.person("app", Role::Approver).await.second_change(&change.id, None).await.unwrap();

    reviewer.reject_change(&change.id, None, "They rang back to deny it.").await.unwrap();
    site.app.store.clock().advance(SignedDuration::from_hours(100));
    assert!(!is_verified(&site, "V1").await);
}

#[tokio::test]
async fn a_later_import_cannot_swap_the_number_that_is_called() {
    let site = Site::start("").await;
    let swapped = VENDORS.replace(ON_FILE, NOT_ON_FILE).replace(NAME_PHONE, FRAUDSTERS_PHONE);
    let [change] = site.import(&swapped).await.changes.try_into().unwrap();
    assert_eq!(site.import(&swapped).await.changes[0].id, change.id);
    assert!(change.edits.contains(&Edit::Add(Detail::Phone(FRAUDSTERS_PHONE.into()))));
    assert_eq!(supplier(&site, "V1").await.phones, [NAME_PHONE]);

    let reviewer = site.person("rev", Role::Reviewer).await;
    assert!(reviewer.call_back(&change.id, None, &confirmed_on(FRAUDSTERS_PHONE)).await.is_err());
    let denied = CallbackReport { outcome: CallbackOutcome::Denied, ..confirmed_on(NAME_PHONE) };
    assert_eq!(
        reviewer.call_back(&change.id, None, &denied).await.unwrap().state,
        ChangeState::Rejected
    );
}

#[tokio::test]
async fn only_the_accounts_that_were_read_out_are_confirmed() {
    let site = Site::start("").await;
    let both = invoice("INV-1", NOT_ON_FILE).account("CH9300762011623852957");
    let case = site.investigate(mail(NAME_SENDER, &both)).await;
    let reviewer = site.person("rev", Role::Reviewer).await;
    let unspecific =
        reviewer.call_back_case(&site.seen(&case.id).await, &confirmed_on(NAME_PHONE)).await;
    assert!(matches!(unspecific, Err(Refusal::Invalid(_))));

    let accounts = vec![NOT_ON_FILE.parse().unwrap()];
    let report = CallbackReport { accounts: accounts.clone(), ..confirmed_on(NAME_PHONE) };
    let change = reviewer.call_back_case(&site.seen(&case.id).await, &report).await.unwrap();
    assert_eq!(change.new_accounts().cloned().collect::<Vec<_>>(), accounts);
}

#[tokio::test]
async fn rejecting_a_case_stops_its_bank_change() {
    let site = Site::start("[people]\nrequire_totp = false").await;
    let (case, reviewer) = (bank_change(&site).await, site.person("rev", Role::Reviewer).await);
    let change =
        reviewer.call_back_case(&site.seen(&case).await, &confirmed_on(NAME_PHONE)).await.unwrap();
    site.person("app", Role::Approver).await.second_change(&change.id, None).await.unwrap();

    reviewer
        .decide_case(&site.seen(&case).await, Decision::Rejected, "A fraud after all.")
        .await
        .unwrap();
    site.app.store.clock().advance(SignedDuration::from_hours(100));
    assert!(!is_verified(&site, "V1").await);
}

#[tokio::test]
async fn a_dead_number_is_replaced_from_an_independent_source_and_no_longer_called() {
    let site = Site::start("").await;
    let reviewer = site.person("rev", Role::Reviewer).await;
    let account = Edit::Add(Detail::Account(NOT_ON_FILE.parse().unwrap()));
    let waiting = reviewer.request_change(&"V1".into(), vec![account]).await.unwrap();
    let new_phone = "+44 113 496 0777";
    let change = site.import(&VENDORS.replace(NAME_PHONE, new_phone)).await.changes.remove(0);
    let sourced =
        CallbackReport { number_source: "The register".into(), ..confirmed_on("+44 113 496 0700") };
    let its_own_word = CallbackReport { number: new_phone.into(), ..sourced.clone() };
    let unanswered =
        CallbackReport { outcome: CallbackOutcome::NoAnswer, ..confirmed_on(NAME_PHONE) };

    assert!(reviewer.call_back(&change.id, None, &sourced).await.is_err());
    for id in [&waiting.id, &change.id] {
        reviewer.call_back(id, None, &unanswered).await.unwrap();
    }
    assert!(reviewer.call_back(&waiting.id, None, &sourced).await.is_err());
    assert!(reviewer.call_back(&change.id, None, &its_own_word).await.is_err());
    let tried_again = reviewer.call_back(&change.id, None, &unanswered).await.unwrap();
    assert_eq!(tried_again.phones_on_file, [NAME_PHONE]);
    reviewer.call_back(&change.id, None, &sourced).await.unwrap();
    site.person("app", Role::Approver).await.second_change(&change.id, None).await.unwrap();
    assert!(reviewer.call_back(&waiting.id, None, &confirmed_on(NAME_PHONE)).await.is_err());
}

#[tokio::test]
async fn a_request_must_change_something_and_a_phone_must_be_one() {
    let site = Site::start("").await;
    let reviewer = site.person("rev", Role::Reviewer).await;
    for (phone, why) in [(NAME_PHONE, "changes nothing"), ("ask reception", "not a phone number")] {
        let edits = vec![Edit::Add(Detail::Phone(phone.into()))];
        assert!(
            reviewer
                .request_change(&"V1".into(), edits)
                .await
                .unwrap_err()
                .to_string()
                .contains(why)
        );
    }
}

#[tokio::test]
async fn an_export_without_bank_columns_removes_no_account() {
    let site = Site::start("").await;
    let report = site.import("vendor_id,name,phone\nV1,Name Tools Ltd,+44 (113) 496-0001\n").await;
    assert_eq!((report.unchanged, report.changes.len()), (1, 0));
}

#[tokio::test]
async fn a_supplier_from_a_later_import_has_nothing_verified() {
    let site = Site::start("").await;
    let row = format!(
        "vendor_id,name,website,phone,iban\nV9,Greyfen Ltd,greyfen.example,{FRAUDSTERS_PHONE},{NOT_ON_FILE}\n"
    );
    let [change] = site.import(&row).await.changes.try_into().unwrap();
    let filed = supplier(&site, "V9").await;
    assert!(filed.accounts.is_empty() && filed.phones.is_empty() && filed.domains.is_empty());
    assert!(change.phones_on_file.is_empty());
}

#[tokio::test]
async fn a_newcomers_number_needs_a_stated_independent_source() {
    let site = Site::start("").await;
    let case = site
        .investigate(mail("ar@greyfen.example", &Invoice::of("Greyfen Ltd").account(NOT_ON_FILE)))
        .await;
    let reviewer = site.person("rev", Role::Reviewer).await;
    let newcomer = Newcomer {
        name: "Greyfen Ltd".into(),
        id: "V9".into(),
        email: "ar@greyfen.example".into(),
        ..Newcomer::default()
    };
    reviewer.onboard(&site.seen(&case.id).await, &newcomer).await.unwrap();

    let unsourced = confirmed_on("+44 113 496 0777");
    assert!(matches!(
        reviewer.call_back_case(&site.seen(&case.id).await, &unsourced).await,
        Err(Refusal::Invalid(_))
    ));
    let sourced = CallbackReport { number_source: "The signed contract".into(), ..unsourced };
    let change = reviewer.call_back_case(&site.seen(&case.id).await, &sourced).await.unwrap();
    site.person("app", Role::Approver).await.second_change(&change.id, None).await.unwrap();

    assert_eq!(supplier(&site, "V9").await.phones, ["+44 113 496 0777"]);
    assert_eq!(
        site.review(&case.id).await.signable_terms().unwrap().account.to_string(),
        NOT_ON_FILE
    );
}

#[tokio::test]
async fn a_one_approver_team_acts_alone_and_on_the_record() {
    let site = Site::start(
        "[people]\nsingle_approver = true\nrequire_totp = false\ncooling_off_hours = 0",
    )
    .await;
    let case = bank_change(&site).await;
    let owner = site.person("owner", Role::Approver).await;
    let change =
        owner.call_back_case(&site.seen(&case).await, &confirmed_on(NAME_PHONE)).await.unwrap();

    assert!(
        owner.second_change(&change.id, None).await.unwrap().seconding.unwrap().single_approver
    );
    assert!(
        site.logged("change.seconded").await[0].detail.get().contains(r#""single_approver":true"#)
    );
    assert!(is_verified(&site, "V1").await);
}

#[tokio::test]
async fn a_key_that_many_share_finds_the_first_twelve_and_crowds_out_no_other() {
    let site = Site::start("").await;
    let rows = (10..40).map(|nth| format!("B{nth},Branch {nth} Ltd,GB7654321{}\n", nth / 38));
    let csv = format!("vendor_id,name,tax_id\n{}", String::from_iter(rows));
    site.import(&csv).await;
    let keys = ["76543210", "76543219", "76543211"].map(|it| SupplierKey::tax_id(it).unwrap());
    let found = site.app.store.read().await.unwrap().suppliers_under(&keys).await.unwrap();
    let expected: Vec<_> = (10..22).chain(38..40).map(|nth| format!("B{nth}")).collect();
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.id.to_string())), expected);
}
