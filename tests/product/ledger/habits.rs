//! A supplier's habits come only from invoices that people signed, or that an administrator attests.

use countersign_domain::{id::CaseId, signal::Level};

use super::{Office, REASON};
use crate::support::{Invoice, Mail, NAME_SENDER, NOT_ON_FILE, ON_FILE, Shell, invoice, mail};

const PROGRAM: &str = "Ledgerline 4.2";
const EDITOR: &str = "Quickfix PDF Editor";

fn of_month(month: u32, account: &str) -> Invoice {
    let invoice = invoice(&format!("NT-{}", 1000 + 111 * month), account).made_with(PROGRAM);
    invoice.date(&format!("2026-{month:02}-05")).total(&format!("{}.00", 900 + 13 * month))
}

impl Office {
    async fn three_months(&self) -> Vec<CaseId> {
        let mut cases = Vec::new();
        for month in 1..=3 {
            cases.push(self.receive_from_name(&of_month(month, ON_FILE)).await);
        }
        cases
    }

    async fn level_of_forgery(&self, month: u32) -> Level {
        let forged = of_month(month, NOT_ON_FILE).made_with(EDITOR);
        self.site.investigate(mail(NAME_SENDER, &forged)).await.level
    }
}

#[tokio::test]
async fn an_invoice_teaches_for_as_long_as_its_signature_stands() {
    let office = Office::open().await;
    let cases = office.three_months().await;
    assert_eq!(office.level_of_forgery(4).await, Level::Review, "nobody has signed yet");

    office.pay(&cases[0], "").await;
    office.sign(&office.ada, &cases[1], "").await.unwrap();
    office.sign(&office.ben, &cases[2], "").await.unwrap();
    let forged = of_month(5, NOT_ON_FILE).made_with(EDITOR);
    let forged = office.site.investigate(mail(NAME_SENDER, &forged)).await;
    assert!(forged.level == Level::High && forged.reason.contains(EDITOR), "{}", forged.reason);

    let changed = office.receive_from_name(&of_month(8, ON_FILE).made_with("CloudBooks")).await;
    let review = office.site.review(&changed).await;
    assert_eq!(review.assessment.level, Level::Clear);
    super::refused(review.terms_for_batch(), "was not made as");

    office.disable("ben").await;
    assert_eq!(office.level_of_forgery(6).await, Level::Review);
    let replayed = office.site.app.investigator.replay(&forged).await.unwrap().unwrap();
    assert_eq!(replayed.digest(), forged.digest());

    office.sign(&office.ada, &cases[2], "").await.unwrap();
    office.reject(&cases[1]).await;
    assert_eq!(office.level_of_forgery(7).await, Level::Review);
}

#[tokio::test]
async fn a_forgery_that_was_paid_to_the_true_account_teaches_nothing() {
    let office = Office::open().await;
    let forged = office.receive_from_name(&of_month(4, NOT_ON_FILE).made_with(EDITOR)).await;
    office.correct(&forged, super::Correctable::Account, ON_FILE).await;
    office.pay(&forged, REASON).await;
    for case in office.three_months().await {
        office.sign(&office.ada, &case, REASON).await.unwrap();
    }
    assert_eq!(office.level_of_forgery(5).await, Level::High);
}

#[tokio::test]
async fn a_sentence_that_was_answered_twice_holds_no_more_unless_the_habits_are_forged() {
    let office = Office::open().await;
    let saying = |month| {
        let body = "Our invoice is attached.\n\nOur bank is carrying out a review of our account.";
        Mail::sent_by(NAME_SENDER).body(body).invoice(&of_month(month, ON_FILE)).bytes()
    };
    for month in 1..=2 {
        let case = office.receive(saying(month)).await;
        assert_eq!(office.open_holds(&case).await, ["possible_bank_change"]);
        office.sign(&office.ada, &case, REASON).await.unwrap();
    }
    assert!(office.open_holds(&office.receive(saying(3)).await).await.is_empty());

    office.site.tamper("UPDATE habits SET body = body || ' '").await;
    assert_eq!(office.open_holds(&office.receive(saying(4)).await).await, ["possible_bank_change"]);
}

#[tokio::test]
async fn an_attested_mailbox_teaches_once_and_can_be_forgotten() {
    let shell = Shell::new("").await;
    std::fs::create_dir(shell.path("past")).unwrap();
    for month in 1..=4 {
        let account = if month == 4 { NOT_ON_FILE } else { ON_FILE };
        shell.write(&format!("past/{month}.eml"), mail(NAME_SENDER, &of_month(month, account)));
    }
    shell.write(
        "past/card.eml",
        Mail::sent_by(NAME_SENDER).subject("Thanks").body("A happy new year!").bytes(),
    );
    let level = |month, flags: &str| {
        shell.write("new.eml", mail(NAME_SENDER, &of_month(month, NOT_ON_FILE).made_with(EDITOR)));
        shell.run(&format!("investigate --json {flags} new.eml")).ok().json_lines()[0]["level"]
            .clone()
    };
    assert_eq!(level(5, "--vendors vendors.csv --habits past"), "high");

    shell.run("vendors import vendors.csv --data store").ok();
    shell.write("past/odd.eml", mail("accounts@narne.com", &of_month(9, ON_FILE)));
    let ran = shell.run("habits learn --dry-run past --data store").ok();
    assert!(ran.out.contains("3 new") && ran.out.contains("dry run"), "{ran:#?}");
    assert!(
        ran.err.contains("4.eml: it shows an account") && ran.err.contains("odd.eml: its sender"),
        "{ran:#?}"
    );
    assert_eq!(level(5, "--data store"), "review");
    assert!(shell.run("habits learn past --data store").ok().out.contains("3 new"));
    assert!(shell.run("habits learn past --data store").ok().out.contains("3 known already"));
    let again = shell.run("investigate --json --data store past/2.eml").ok().json_lines();
    assert!(again[0]["reason"].as_str().unwrap().contains("was in the past mail"), "{again:#?}");
    assert_eq!(level(6, "--data store"), "high");

    shell.run("habits forget V9 --data store").fails_with("supplier");
    assert!(shell.run("habits forget V1 --data store").ok().out.contains("Forgot 3"));
    assert_eq!(level(7, "--data store"), "review");
}
