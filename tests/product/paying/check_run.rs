use countersign_ledger::{
    Rail,
    check_run::{Candidate, Question, Report},
    people::Role,
};

use super::{file_of, release, sign, signed, signed_with_reason};
use crate::support::{
    NAME_PHONE, NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, confirmed_on, honest_mail, invoice, mail,
};

pub(super) async fn report(site: &Site, file: &str, question: &Question) -> Report {
    let candidate = Candidate::read("run.csv", file.as_bytes(), &Default::default()).unwrap();
    site.operator.check_run(candidate, question).await.unwrap()
}

pub(super) async fn passes(site: &Site, file: &str) -> Vec<bool> {
    passes_from(site, file, None).await
}

async fn passes_from(site: &Site, file: &str, sender: Option<&str>) -> Vec<bool> {
    let question = Question { sender: sender.map(Into::into), accounts_only: false };
    let report = report(site, file, &question).await;
    report.lines.iter().map(|line| line.passed).collect()
}

pub(super) fn table(lines: &[(&str, &str, &str)]) -> String {
    let rows = lines
        .iter()
        .map(|(iban, amount, reference)| format!("Name Tools,{iban},{amount},EUR,{reference}\n"));
    format!("payee,iban,amount,currency,reference\n{}", rows.collect::<String>())
}

#[tokio::test]
async fn each_line_needs_a_verified_account_and_a_signed_invoice_of_its_own() {
    let site = Site::start("").await;
    signed(&site, &site.person("app", Role::Approver).await, honest_mail("INV-1")).await;
    site.investigate(mail(NAME_SENDER, &invoice("INV-2", ON_FILE).total("310.00"))).await;
    let file = table(&[
        (NOT_ON_FILE, "1250.00", "INV-1"),
        (ON_FILE, "1250.01", "INV-1"),
        (ON_FILE, "1250.00", "INV-1"),
        (ON_FILE, "1250.00", "INV-1"),
        (ON_FILE, "310.00", "INV-2"),
    ]);
    assert_eq!(passes(&site, &file).await, [false, false, true, false, false]);
}

#[tokio::test]
async fn one_line_can_pay_the_several_invoices_that_it_names() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    signed(&site, &approver, honest_mail("INV-1")).await;
    signed(&site, &approver, mail(NAME_SENDER, &invoice("INV-2", ON_FILE).total("310.00"))).await;
    assert_eq!(passes(&site, &table(&[(ON_FILE, "1560.00", "INV-1 INV-2")])).await, [true]);
}

#[tokio::test]
async fn a_released_invoice_passes_only_in_the_file_that_released_it() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    let case = signed(&site, &approver, honest_mail("INV-1")).await;
    let file = file_of(&site, &release(&approver, &case, Rail::Pain001).await.unwrap()).await;

    assert_eq!(passes(&site, &file).await, [true]);
    assert_eq!(passes(&site, &file.replace(ON_FILE, NOT_ON_FILE)).await, [false]);
    assert_eq!(passes(&site, &table(&[(ON_FILE, "1250.00", "INV-1")])).await, [false]);
}

#[tokio::test]
async fn a_line_that_names_a_paid_invoice_does_not_pass_as_the_next_of_that_amount() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    let january = signed(&site, &approver, honest_mail("RENT-1")).await;
    release(&approver, &january, Rail::External).await.unwrap();
    signed_with_reason(&site, &approver, honest_mail("RENT-2")).await;
    let file = table(&[(ON_FILE, "1250.00", "RENT-1"), (ON_FILE, "1250.00", "RENT-2")]);
    assert_eq!(passes(&site, &file).await, [false, true]);
}

#[tokio::test]
async fn the_lines_of_a_file_count_together_towards_any_rule_on_the_days_total() {
    for effect in ["hold = true", "signatures = 2", "approvers = ['cfo']"] {
        let site = Site::start("").await;
        let admin = site.person("admin", Role::Administrator).await;
        site.person("cfo", Role::Approver).await;
        let source = format!("[[rule]]\nname = 'daily'\nwhen = 'day_total > 2000'\n{effect}");
        admin
            .switch_on_policy(admin.draft_policy(&source).await.unwrap().version, None)
            .await
            .unwrap();
        for number in ["INV-1", "INV-2"] {
            signed_with_reason(&site, &admin, honest_mail(number)).await;
        }
        let file = table(&[(ON_FILE, "1250.00", "INV-1"), (ON_FILE, "1250.00", "INV-2")]);
        assert_eq!(passes(&site, &file).await, [true, false], "{effect}");
    }
}

#[tokio::test]
async fn an_invoice_whose_two_copies_are_signed_is_owed_once() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    for number in ["INV-0042", "inv/42"] {
        signed_with_reason(&site, &approver, honest_mail(number)).await;
    }
    let once = (ON_FILE, "1250.00", "");
    let file = table(&[(ON_FILE, "2500.00", "INV-0042"), once, once]);
    assert_eq!(passes(&site, &file).await, [false, true, false]);
}

#[tokio::test]
async fn whoever_changed_an_account_cannot_send_the_file_that_pays_it() {
    let site = Site::start("").await;
    let caller = site.person("caller", Role::Approver).await;
    let second = site.person("second", Role::Approver).await;
    let case = site.investigate(mail(NAME_SENDER, &invoice("INV-1", NOT_ON_FILE))).await.id.clone();
    let change =
        caller.call_back_case(&site.seen(&case).await, &confirmed_on(NAME_PHONE)).await.unwrap();
    second.second_change(&change.id, None).await.unwrap();
    let file = table(&[(NOT_ON_FILE, "1250.00", "INV-1")]);

    sign(&site, &caller, &case).await.unwrap();
    assert_eq!(passes(&site, &file).await, [false]);
    assert_eq!(passes_from(&site, &file, Some("second")).await, [true]);

    sign(&site, &second, &case).await.unwrap();
    assert_eq!(passes(&site, &file).await, [true]);
    assert_eq!(passes_from(&site, &file, Some("caller")).await, [false]);
}
