use countersign_domain::id::CaseId;
use countersign_ledger::{Rail, case_file, people::Role};
use serde_json::{Value, json};

use super::{release, sign, signed};
use crate::support::{
    NAME_PHONE, NAME_SENDER, NOT_ON_FILE, Shell, Site, confirmed_on, honest_mail, invoice, mail,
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

async fn contents(site: &Site, case: &CaseId) -> Value {
    let exported = site.app.ledger.case_file(case).await.unwrap();
    case_file::verify(&exported, &site.app.ledger.public_key()).unwrap();
    serde_json::from_str::<Value>(&exported).unwrap()["contents"].take()
}

fn actors_of<'a>(file: &'a Value, action: &str) -> Vec<&'a str> {
    let entries = file["audit"].as_array().unwrap().iter().filter(|it| it["action"] == action);
    entries.map(|entry| entry["actor"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_case_file_has_every_payment_of_its_own_and_none_of_a_copys() {
    let site = Site::start("").await;
    let (ada, ben) =
        (site.person("ada", Role::Approver).await, site.person("ben", Role::Approver).await);
    let case = signed(&site, &ada, honest_mail("INV-1")).await;
    let first = release(&ada, &case, Rail::Pain001).await.unwrap();
    let request = ben.report_returned(&first.id, &case, "It came back.").await.unwrap().unwrap();
    ada.second_request(&request.id).await.unwrap();
    sign(&site, &ada, &case).await.unwrap();
    let second = release(&ada, &case, Rail::Pain001).await.unwrap();

    let file = contents(&site, &case).await;
    assert_eq!(file["payments"][0]["run_id"], first.id.as_str());
    assert_eq!(file["payment"]["run_id"], second.id.as_str());
    assert_eq!(actors_of(&file, "payment.return_reported"), ["user:ben"]);
    assert_eq!(actors_of(&file, "payment.updated"), ["user:ada"]);
    assert_eq!(actors_of(&file, "run.recorded").len(), 2);

    let copy = site.investigate(honest_mail("inv/1")).await.id.clone();
    let file = contents(&site, &copy).await;
    assert_eq!((&file["payment"], &file["payments"]), (&Value::Null, &json!([])));
    assert!(actors_of(&file, "payment.released").is_empty());
}
