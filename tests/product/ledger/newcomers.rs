//! One company gets one record, however it comes onto the file, and another company gets its own.

use countersign_domain::id::CaseId;
use countersign_ledger::{cases::Step, human::Newcomer, people::Role};

use super::{Office, refused};
use crate::{
    console::Visitor,
    support::{Invoice, NOT_ON_FILE, mail},
};

const GREYFEN: &str = "Greyfen Ltd";

fn named(name: &str) -> Newcomer {
    Newcomer { name: name.into(), ..Newcomer::default() }
}

async fn bill_from(office: &Office, name: &str, number: &str) -> CaseId {
    let invoice = Invoice::of(name).number(number).account(NOT_ON_FILE);
    office.receive(mail("ar@greyfen.example", &invoice)).await
}

#[tokio::test]
async fn a_newcomers_second_case_is_offered_the_record_of_its_first() {
    let office = Office::open().await;
    let (first, second) =
        (bill_from(&office, GREYFEN, "A-100").await, bill_from(&office, GREYFEN, "B-222").await);
    let id = office.ben.onboard(&(&first).into(), &named(GREYFEN)).await.unwrap().supplier_id;

    refused(
        office.ben.onboard(&(&second).into(), &named("GREYFEN Limited")).await,
        "on file already",
    );
    let mut clerk = Visitor::person(&office.site, "cy", Role::Reviewer).await;
    clerk.get(&format!("/cases/{second}")).await.says(&format!("It is Greyfen Ltd ({id})"));
}

#[tokio::test]
async fn an_import_gives_an_onboarded_supplier_its_erp_id() {
    let office = Office::open().await;
    let case = bill_from(&office, GREYFEN, "A-100").await;
    let change = office.ben.onboard(&(&case).into(), &named(GREYFEN)).await.unwrap();

    let report = office
        .site
        .import(&format!("vendor_id,name,iban\nV9,GREYFEN Limited,{NOT_ON_FILE}\n"))
        .await;
    assert_eq!((report.added, &report.changes[..]), (0, std::slice::from_ref(&change)));
    assert_eq!(office.supplier("V9").await.id, change.supplier_id);
    office.verify(&change).await;
    office.site.import("vendor_id,name,blocked\nV9,GREYFEN Limited,yes\n").await;
    assert!(office.open_holds(&case).await.contains(&"supplier_blocked".into()));
}

#[tokio::test]
async fn a_company_with_a_suppliers_name_is_added_once_a_person_says_that_it_is_another() {
    let office = Office::open().await;
    let case = bill_from(&office, "Name Tools GmbH", "A-100").await;
    assert_eq!(office.site.review(&case).await.supplier.unwrap().id, "V1");
    refused(office.ben.onboard(&(&case).into(), &named("Name Tools GmbH")).await, "already");

    let another = Newcomer { distinct_from: vec!["V1".into()], ..named("Name Tools GmbH") };
    let change = office.ben.onboard(&(&case).into(), &another).await.unwrap();
    assert!(change.cautions.concat().contains("another company than Name Tools Ltd (V1)"));
    assert_eq!(office.site.review(&case).await.step(), Step::CallBack);
    office.verify(&change).await;
    assert_eq!(office.site.review(&case).await.terms.unwrap().payee, "Name Tools GmbH");
    assert!(!office.supplier("V1").await.holds(&NOT_ON_FILE.parse().unwrap()));
}

#[tokio::test]
async fn a_supplier_is_added_by_hand_once_and_its_address_reaches_the_bank_in_parts() {
    let office = Office::open().await;
    let mut clerk = Visitor::person(&office.site, "cy", Role::Reviewer).await;
    let form = [
        ("name", GREYFEN),
        ("email", "ar@greyfen.example"),
        ("account", NOT_ON_FILE),
        ("street", "Unit 4, 12 High Street"),
        ("town", "Leeds"),
        ("country", "gb"),
    ];
    clerk.act("/add-supplier", &form).await.says("new account DE73 9999 9999 0000 0012 34");
    let again = clerk.post("/add-supplier", &form).await;
    assert_eq!(again.says("This is another company than").says("12 High Street").status, 409);

    let case = bill_from(&office, GREYFEN, "A-100").await;
    refused(office.sign(&office.ada, &case, "Ordered").await, "not verified");
    office.verify(&office.site.review(&case).await.changes[0]).await;
    let file = office.bank_file(&office.pay(&case, "Ordered").await).await;
    assert!(
        file.contains("<StrtNm>Unit 4, 12 High Street<") && file.contains("<TwnNm>Leeds<"),
        "{file}"
    );
}
