//! Imports from the browser and from other programs, and a baseline that two people take.

use countersign_ledger::{people::Role, requests::Request, suppliers::Change};
use countersign_store::{records::Listing, tokens::Scope};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    console::Visitor,
    ledger::{Office, refused},
    support::{NOT_ON_FILE, ON_FILE, Site},
};

const GREYFEN: &str = "GB33BUKB20201555555555";

impl Office {
    async fn put(&self, kind: &str, scope: Scope, records: Value) -> (u16, Value) {
        let (token, mut script) = (self.site.token(&[scope]).await, Visitor::stranger(&self.site));
        let request = script.request(Method::PUT, &format!("/v1/erp/{kind}")).bearer_auth(token);
        let page = script.send(request.json(&records)).await;
        (page.status, page.json())
    }
}

#[tokio::test]
async fn a_token_puts_records_under_the_rules_of_an_import() {
    let office = Office::open().await;
    let case = office.bill("A-100", "1.250").await;
    let swapped = json!([{ "vendor_id": "V1", "name": "Name Tools Ltd", "iban": [NOT_ON_FILE], "colour": "red" }]);
    assert_eq!(office.put("suppliers", Scope::Read, swapped.clone()).await.0, 403);
    let (_, report) = office.put("suppliers", Scope::Erp, swapped).await;
    assert_eq!(
        (report["changes"].as_array().unwrap().len(), &report["unknown_columns"]),
        (1, &json!(["`colour`"]))
    );
    assert_eq!(office.supplier("V1").await.accounts, [ON_FILE.parse().unwrap()]);

    let paid = json!([{ "vendor_id": "V1", "invoice_number": "A-100", "total": 1250.0, "status": "paid" }]);
    assert_eq!(office.put("bills", Scope::Erp, paid.clone()).await.1["added"], 1);
    assert_eq!(office.put("bills", Scope::Erp, paid).await.1["added"], 0);
    assert!(office.open_holds(&case).await.contains(&"already_paid".to_owned()));
    assert_eq!(office.put("orders", Scope::Erp, json!([])).await.0, 400);
}

#[tokio::test]
async fn bills_are_mapped_from_lists_and_the_mapping_is_remembered() {
    let site = Site::start("").await;
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    let kind = ("kind", "bills".as_bytes());
    let file = |number| format!("Wer;Beleg;date;total\nName Tools Ltd;{number};01/02/2026;10\n");
    let unread = rita.upload("/import", &[kind, ("file", file("A-1").as_bytes())]).await;
    let (kept, stale) = (
        unread.says(r#"<option value="Beleg">"#).lacks("--map").field("kept"),
        unread.field("shown"),
    );
    let mut chosen = vec![
        kind,
        ("kept", kept.as_bytes()),
        ("map_supplier", b"Wer"),
        ("map_invoice_number", b"Beleg"),
    ];
    rita.upload("/import", &chosen).await.says("Say below how to read it").lacks("--dates");

    chosen.extend([("dates", "day-first".as_bytes()), ("commit", b"yes")]);
    let unseen =
        rita.upload("/import", &[&chosen[..], &[("shown", stale.as_bytes())]].concat()).await;
    let shown = unseen.says("nothing is imported yet").says("1 Feb 2026").field("shown");
    assert!(site.logged("history.imported").await.is_empty());
    assert_eq!(
        rita.upload("/import", &[&chosen[..], &[("shown", shown.as_bytes())]].concat())
            .await
            .status,
        303
    );

    let next = rita.upload("/import", &[kind, ("file", file("A-2").as_bytes())]).await;
    next.says("as they were last time").says("A-2").says("1 Feb 2026");
}

#[tokio::test]
async fn two_people_take_a_companys_baseline_and_it_changes_no_bank() {
    let office =
        Office::at(Site::start("[[companies]]\nid = 'de'\nname = 'Harbourline Foods GmbH'").await)
            .await;
    let mut admin = Visitor::person(&office.site, "admin", Role::Administrator).await;
    let theirs = format!(
        "vendor_id,name,iban,phone\n1,Greyfen Ltd,{GREYFEN},020 7946 0300\n2,Name Tools Ltd,{ON_FILE};{NOT_ON_FILE},\n\
         3,Name Tools Ltd,NL91ABNA0417164300,\n"
    );
    admin
        .upload("/import", &[("file", theirs.as_bytes()), ("company", b"de"), ("commit", b"yes")])
        .await;
    let digest = admin
        .get("/import")
        .await
        .says("1 imported supplier of Harbourline Foods GmbH")
        .field("digest");
    refused(office.ben.ask_for_baseline(&"de".into(), &digest).await, "role of administrator");
    for _ in 0..2 {
        admin
            .act("/import/baseline", &[("company", "de"), ("digest", &digest)])
            .await
            .says("second person");
    }
    assert!(office.supplier("de:1").await.accounts.is_empty());

    let mut reader = office.site.app.store.read().await.unwrap();
    let [request] = reader.list::<Request>(Listing::default()).await.unwrap().try_into().unwrap();
    admin.get("/people").await.says("Greyfen Ltd: ");
    assert_eq!(
        admin.post(&format!("/people/requests/{}/second", request.id), &[]).await.status,
        403
    );
    office.ben.second_request(&request.id).await.unwrap();
    assert_eq!(office.supplier("de:1").await.accounts, [GREYFEN.parse().unwrap()]);
    assert_eq!(office.supplier("V1").await.accounts, [ON_FILE.parse().unwrap()]);
    assert!(office.supplier("de:3").await.accounts.is_empty());
    assert_eq!(Change::open(&mut reader, None).await.unwrap().len(), 2);
}
