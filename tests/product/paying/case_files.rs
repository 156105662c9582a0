use countersign_ledger::{Rail, people::Role};

use super::{release, sign};
use crate::support::{
    NAME_PHONE, NAME_SENDER, NOT_ON_FILE, Shell, Site, confirmed_on, invoice, mail,
};

#[tokio::test]
async fn a_case_file_tells_the_whole_story_and_is_checked_offline() {
    let site = Site::start("").await;
    let (reviewer, approver) =
        (site.person("rev", Role::Reviewer).await, site.person("app", Role::Approver).await);
    let original = mail(NAME_SENDER, &invoice("INV-1", NOT_ON_FILE));
    let case = site.investigate(original.clone()).await.id.clone();
    let change =
        reviewer.call_back_case(&site.seen(&case).await, &confirmed_on(NAME_PHONE)).await.unwrap();
    approver.second_change(&change.id, None).await.unwrap();
    sign(&site, &approver, &case).await.unwrap();
    release(&approver, &case, Rail::Pain001).await.unwrap();

    let exported = site.app.ledger.case_file(&case).await.unwrap();
    let key = site.app.ledger.public_key();
    let shell = Shell::new("").await;
    shell.write("case.json", &exported);
    let story =
        shell.run(&format!("verify case.json --key {key} --original original.eml")).ok().out;
    for act in [
        "message.accepted",
        "change.called_back",
        "change.seconded",
        "case.signed",
        "payment.released",
    ] {
        assert!(story.contains(act), "{story}");
    }
    assert_eq!(std::fs::read(shell.path("original.eml")).unwrap(), original);

    shell.write("edited.json", exported.replace("1250.00", "1350.00"));
    shell.run(&format!("verify edited.json --key {key}")).fails_with("has been changed");
    let another = Site::start("").await.app.ledger.public_key();
    shell.run(&format!("verify case.json --key {another}")).fails_with("another key");
}
