//! What rules are told, and which rules can be saved.

use countersign_ledger::people::Role;

use super::{Office, rule};
use crate::{
    console::Visitor,
    support::{ON_FILE, invoice, mail},
};

/// Two signatures if the week's total is over 10,000, and three if it is over 12,000.
async fn counting_office() -> Office {
    let office = Office::open().await;
    let two = rule("Two", "recent_total > 10000", "signatures = 2");
    office.enforce(&(two + &rule("Three", "recent_total > 12000", "signatures = 3"))).await;
    office
}

#[tokio::test]
async fn a_strangers_mail_changes_no_total() {
    let office = counting_office().await;
    let case = office.bill("A-100", "12000.00").await;
    let claim = |sender, number, total| mail(sender, &invoice(number, ON_FILE).total(total));
    let unsigned = String::from_utf8(claim("x@elsewhere.example", "D-4444", "40000.00")).unwrap();
    for (what, original) in [
        ("less", claim("x@elsewhere.example", "B-7", "-11000.00")),
        ("more", claim("x@elsewhere.example", "C-55", "50000.00")),
        ("a lookalike", claim("accounts@narne.com", "E-1", "30000.00")),
        ("no sender", unsigned.replacen("From:", "X-Was:", 1).into_bytes()),
        ("as a colleague", claim("x@harbourlinefoods.example", "F-808", "20000.00")),
    ] {
        office.receive(original).await;
        assert_eq!(office.site.review(&case).await.signatures_needed, 2, "{what}");
    }
}

#[tokio::test]
async fn each_of_the_suppliers_own_debts_counts_once_and_a_credit_lowers_nothing() {
    let office = counting_office().await;
    let case = office.bill("A-100", "7000.00").await;
    let needed = async || office.site.review(&case).await.signatures_needed;
    office.bill("A-0100", "7000.00").await;
    assert_eq!(needed().await, 1);
    office.bill("B-7", "5000.00").await;
    office.bill("B-07", "5000.00").await;
    assert_eq!(needed().await, 2);
    office.bill("C-55", "-11000.00").await;
    assert_eq!(needed().await, 2);
    office.bill("D-4444", "0.01").await;
    assert_eq!(needed().await, 3);
}

#[tokio::test]
async fn a_replay_counts_only_what_would_have_been_paid() {
    let office = Office::open().await;
    office.reject(&office.bill("A-100", "9000.00").await).await;
    office.receive(mail("x@elsewhere.example", &invoice("B-7", ON_FILE).total("8000.00"))).await;
    office.bill("C-55", "6000.00").await;
    office.bill("C-055", "6000.00").await;
    office.bill("D-4444", "5000.00").await;
    office.bill("E-1", "4000.00").await;

    let mut dee = Visitor::person(&office.site, "dee", Role::Administrator).await;
    let daily = rule("Daily", "day_total > 10000", "hold = true");
    let page = dee.act("/policy", &[("source", &daily)]).await;
    page.says("1 affected, 1 held").says("D-4444");
}

#[tokio::test]
async fn a_rule_that_cannot_mean_what_it_says_is_refused_with_its_cause() {
    let office = Office::open().await;
    let mut dee = Visitor::person(&office.site, "dee", Role::Administrator).await;
    let ten = "[1,1,1,1,1,1,1,1,1,1]";
    let costly =
        ('a'..='j').fold("true".to_owned(), |inner, it| format!("{ten}.all({it},{inner})"));
    for (when, effect, cause) in [
        ("currency == \"eur\"", "hold = true", "EUR"),
        ("\"acount_changed\" in signals", "hold = true", "acount_changed"),
        ("amount > 5", "approvers = ['nobody']", "nobody"),
        ("amount > 5", "approvers = []", "approvers"),
        ("amount > 5", "signatures = 0", "signature"),
        (&costly, "signatures = 2", "too much work"),
    ] {
        let source = rule("Mine", when, effect);
        let why = office.ada.draft_policy(&source).await.unwrap_err().to_string();
        assert!(why.contains("Mine") && why.contains(cause), "{when}, {effect}: {why}");
        assert_eq!(dee.post("/policy", &[("source", &source)]).await.says(cause).status, 400);
    }
    assert!(office.site.logged("policy.drafted").await.is_empty());
    office.pay(&office.bill("A-100", "1250.00").await, "").await;
}
