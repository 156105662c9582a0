use countersign_domain::money::Currency;
use countersign_ledger::{
    Rail,
    cases::{Correctable, Correction, Decision},
    human::Release,
    people::Role,
    replay::Past,
    suppliers::{Detail, Edit},
};
use countersign_policy::{EXAMPLE, parse_rules};

use super::{refused, release, sign, signed, signed_with_reason};
use crate::support::{
    Invoice, NAME_LTD, NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, honest_mail, invoice, mail,
};

async fn switch_on(site: &Site, source: &str) {
    let admin = site.person("admin", Role::Administrator).await;
    admin.switch_on_policy(admin.draft_policy(source).await.unwrap().version, None).await.unwrap();
}

#[tokio::test]
async fn a_reviewer_cannot_sign_or_release() {
    let site = Site::start("").await;
    let case = signed(&site, &site.person("app", Role::Approver).await, honest_mail("INV-1")).await;
    let reviewer = site.person("rev", Role::Reviewer).await;
    refused(sign(&site, &reviewer, &case).await, "role of approver");
    refused(release(&reviewer, &case, Rail::Pain001).await, "role of approver");
}

#[tokio::test]
async fn nobody_can_sign_for_an_unverified_account() {
    let site = Site::start("").await;
    let admin = site.person("admin", Role::Administrator).await;
    let case =
        site.investigate(mail(NAME_SENDER, &invoice("INV-1", NOT_ON_FILE).account(ON_FILE))).await;
    refused(sign(&site, &admin, &case.id).await, "not verified");
    refused(
        admin
            .correct(
                &site.seen(&case.id).await,
                Correction::Account(NOT_ON_FILE.parse().unwrap()),
                "Why not",
            )
            .await,
        "verified",
    );
}

#[tokio::test]
async fn a_signature_is_over_what_the_person_saw_and_a_correction_voids_it() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    let case = signed(&site, &approver, honest_mail("INV-1")).await;
    let seen = site.assent(&case, "").await;

    approver
        .correct(
            &site.seen(&case).await,
            Correction::parse(Correctable::Amount, "12500.00").unwrap(),
            "Misread",
        )
        .await
        .unwrap();
    refused(release(&approver, &case, Rail::Pain001).await, "0 of the 1 signatures");
    refused(approver.sign(&case, &seen).await, "changed since you saw it");
    assert!(site.logged("case.corrected").await[0].detail.get().contains("Misread"));

    sign(&site, &approver, &case).await.unwrap();
    assert_eq!(
        release(&approver, &case, Rail::Pain001).await.unwrap().totals
            [&"EUR".parse::<Currency>().unwrap()]
            .to_string(),
        "12500.00"
    );
}

#[tokio::test]
async fn a_new_policy_a_rejection_and_a_disabled_signer_each_void_a_signature() {
    let site = Site::start("").await;
    let (signer, other) = (
        site.person("signer", Role::Approver).await,
        site.person("other", Role::Administrator).await,
    );
    let case = signed(&site, &signer, honest_mail("INV-1")).await;

    switch_on(&site, EXAMPLE).await;
    refused(release(&other, &case, Rail::Pain001).await, "0 of the 1");

    sign(&site, &signer, &case).await.unwrap();
    other.decide_case(&site.seen(&case).await, Decision::Rejected, "Not ordered").await.unwrap();
    refused(release(&other, &case, Rail::Pain001).await, "other rejected it");
    other.reopen_case(&site.seen(&case).await, "It was ordered").await.unwrap();
    refused(release(&other, &case, Rail::Pain001).await, "0 of the 1");

    sign(&site, &signer, &case).await.unwrap();
    other.disable_login("signer").await.unwrap();
    refused(release(&other, &case, Rail::Pain001).await, "0 of the 1");
}

#[tokio::test]
async fn a_high_case_takes_two_people_and_their_reasons() {
    let site = Site::start("").await;
    let (first, second) =
        (site.person("first", Role::Approver).await, site.person("second", Role::Approver).await);
    let case = site
        .investigate(mail("accounts@narne.com", &invoice("INV-1", NOT_ON_FILE)))
        .await
        .id
        .clone();
    first
        .correct(
            &site.seen(&case).await,
            Correction::Account(ON_FILE.parse().unwrap()),
            "The debt is real",
        )
        .await
        .unwrap();

    refused(sign(&site, &first, &case).await, "your reason");
    let assent = site.assent(&case, "Confirmed by phone; paying the old account.").await;
    first.sign(&case, &assent).await.unwrap();
    first.sign(&case, &assent).await.unwrap();
    refused(release(&first, &case, Rail::Pain001).await, "1 of the 2");
    second.sign(&case, &assent).await.unwrap();
    assert_eq!(release(&first, &case, Rail::Pain001).await.unwrap().case_ids, [case]);
}

#[tokio::test]
async fn with_several_accounts_on_file_and_none_shown_a_person_chooses() {
    let site = Site::start("").await;
    let (reviewer, approver) =
        (site.person("rev", Role::Reviewer).await, site.person("app", Role::Approver).await);
    let case = site.investigate(mail(NAME_SENDER, &Invoice::of(NAME_LTD))).await.id.clone();
    assert_eq!(site.review(&case).await.terms.unwrap().account.to_string(), ON_FILE);

    let second = Detail::Account(NOT_ON_FILE.parse().unwrap());
    let change = reviewer.request_change(&"V1".into(), vec![Edit::Add(second)]).await.unwrap();
    reviewer
        .call_back(&change.id, None, &crate::support::confirmed_on(crate::support::NAME_PHONE))
        .await
        .unwrap();
    approver.second_change(&change.id, None).await.unwrap();
    refused(sign(&site, &approver, &case).await, "Choose which");
}

#[tokio::test]
async fn a_direct_debit_is_not_also_paid_by_transfer() {
    let site = Site::start("").await;
    let notice = "We will collect this by direct debit from your account DE89370400440532013000.";
    let case = site.investigate(mail(NAME_SENDER, &invoice("INV-1", ON_FILE).remark(notice))).await;
    assert_eq!(case.level.name(), "clear");
    refused(sign(&site, &site.person("app", Role::Approver).await, &case.id).await, "direct debit");
}

#[tokio::test]
async fn a_batch_leaves_out_an_unknown_sender_and_signs_all_or_none() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    let mut shown = Vec::new();
    for original in [honest_mail("INV-1"), invoice("INV-2", ON_FILE).total("310.00").pdf()] {
        let case = site.investigate(original).await;
        assert_eq!(case.level.name(), "clear");
        shown.push((case.id.clone(), site.assent(&case.id, "").await.digest));
    }
    refused(approver.sign_batch(&shown).await, "on its own page");
    assert!(site.review(&shown[0].0).await.signatures.is_empty());
    approver.sign_batch(&shown[..1]).await.unwrap();
    assert_eq!(site.review(&shown[0].0).await.signatures.len(), 1);
}

#[tokio::test]
async fn an_amount_that_nothing_confirms_is_clear_but_signed_on_its_own_page() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    let bill = format!("{NAME_LTD}\n\nInvoice INV-9\nTotal  EUR 310.00\nIBAN {ON_FILE}");
    let mail = format!("From: {NAME_SENDER}\nSubject: Invoice INV-9\n\n{bill}\n");
    let case = site.investigate(mail.into_bytes()).await;
    assert_eq!(case.level.name(), "clear");
    assert!(site.review(&case.id).await.amount_stands_alone());
    let shown = [(case.id.clone(), site.assent(&case.id, "").await.digest)];
    refused(approver.sign_batch(&shown).await, "Nothing confirms the amount");
    sign(&site, &approver, &case.id).await.unwrap();
}

#[tokio::test]
async fn policy_names_the_approvers_for_an_amount() {
    let site = Site::start("").await;
    let cfo = site.person("cfo", Role::Approver).await;
    switch_on(&site, "[[rule]]\nname = 'large'\nwhen = 'amount > 1000'\napprovers = ['cfo']").await;
    let case = site.investigate(honest_mail("INV-1")).await.id.clone();
    refused(sign(&site, &site.person("app", Role::Approver).await, &case).await, "other approvers");
    sign(&site, &cfo, &case).await.unwrap();
}

#[tokio::test]
async fn a_daily_limit_counts_what_was_released_after_the_signature() {
    let site = Site::start("[people]\nrequire_totp = false\nsession_hours = 100").await;
    switch_on(&site, "[[rule]]\nname = 'daily'\nwhen = 'day_total > 2000'\nhold = true").await;
    let approver = site.person("app", Role::Approver).await;
    let cases = [
        signed(&site, &approver, honest_mail("INV-1")).await,
        signed_with_reason(&site, &approver, honest_mail("B-77")).await,
    ];

    let together = Release::by(Rail::Pain001);
    let both = [site.seen(&cases[0]).await, site.seen(&cases[1]).await];
    refused(approver.release(&both, &together).await, "\"daily\" holds");
    release(&approver, &cases[0], Rail::Pain001).await.unwrap();
    site.app.store.clock().advance(jiff::SignedDuration::from_hours(24));
    release(&approver, &cases[1], Rail::Pain001).await.unwrap();
}

#[tokio::test]
async fn a_draft_is_replayed_against_past_cases_and_sees_split_invoices() {
    let site = Site::start("").await;
    for (number, total) in [("A-1", "9900.00"), ("B-22", "9850.00"), ("C-333", "120.00")] {
        site.investigate(mail(NAME_SENDER, &invoice(number, ON_FILE).total(total))).await;
    }
    let rules = parse_rules(EXAMPLE, &Default::default()).unwrap();
    let past = Past::read(&mut site.app.store.read().await.unwrap()).await.unwrap();
    let replayed = past.replay(&rules);
    assert_eq!(replayed.iter().map(|it| it.ruling.signatures()).collect::<Vec<_>>(), [2, 2, 2]);
}
