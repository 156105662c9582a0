//! What a later export does to the supplier file, however often it is imported.

use countersign_ledger::suppliers::{
    ChangeState, Detail, Edit, ImportReport, Imported, Restriction,
};

use super::{Office, refused};
use crate::support::{NOT_ON_FILE, ON_FILE, Site, VENDORS};

impl Office {
    /// Imports Name Tools alone, with one further column.
    async fn import_name(&self, header: &str, cell: &str) -> ImportReport {
        self.site.import(&format!("vendor_id,name,{header}\nV1,Name Tools Ltd,{cell}\n")).await
    }
}

#[tokio::test]
async fn a_swapped_account_holds_the_old_one_and_lapses_when_the_export_swaps_back() {
    let office = Office::open().await;
    let case = office.bill("A-100", "100.00").await;
    let [change] = office.import_name("iban", NOT_ON_FILE).await.changes.try_into().unwrap();
    refused(office.sign(&office.ada, &case, "Owed").await, "would retire account");

    assert!(office.import_name("phone", "0113 496 0001").await.changes.is_empty());
    assert_eq!(
        office.import_name("iban", NOT_ON_FILE).await.changes,
        std::slice::from_ref(&change)
    );
    office.import_name("iban", ON_FILE).await;
    assert_eq!(office.change(&change).await.state, ChangeState::Lapsed);
    office.pay(&case, "").await;
}

#[tokio::test]
async fn an_account_is_retired_when_it_leaves_the_export_but_not_for_never_being_in_it() {
    let office = Office::open().await;
    let account = NOT_ON_FILE.parse().unwrap();
    let edits = vec![Edit::Add(Detail::Account(NOT_ON_FILE.parse().unwrap()))];
    office.verify(&office.ben.request_change(&"V1".into(), edits).await.unwrap()).await;
    office.site.import(VENDORS).await;
    office.import_name("iban", &format!("{ON_FILE};{NOT_ON_FILE}")).await;
    assert!(office.supplier("V1").await.holds(&account));

    let report = office.import_name("iban", ON_FILE).await;
    assert!(report.notes[0].contains("is retired"), "{report:?}");
    assert!(office.supplier("V1").await.retirement_of(&account).is_some());
}

#[tokio::test]
async fn an_export_does_not_ask_to_undo_what_a_person_restricted() {
    let office = Office::open().await;
    for restriction in [Restriction::Block, Restriction::Retire(ON_FILE.parse().unwrap())] {
        office.ben.restrict(&"V1".into(), &restriction, "In doubt").await.unwrap();
    }
    let report = office.import_name("iban,blocked", &format!("{ON_FILE},no")).await;
    assert!(report.changes.is_empty() && report.notes[0].contains("was retired"), "{report:?}");
}

#[tokio::test]
async fn only_an_export_with_the_column_asks_to_lift_its_block() {
    let office = Office::open().await;
    assert_eq!(office.import_name("blocked", "yes").await.blocked, 1);
    let silent = office.import_name("country", "NL").await;
    assert!(silent.changes.is_empty());
    assert_eq!(Vec::from_iter(silent.absent.iter().map(|it| it.id.as_str())), ["V2", "V3"]);
    assert_eq!(office.import_name("blocked", "no").await.changes[0].edits, [Edit::Unblock]);
}

#[tokio::test]
async fn each_companys_erp_has_its_own_ids_for_one_file() {
    let group = "[[companies]]\nid = 'de'\nname = 'Harbourline Foods GmbH'";
    let office = Office::at(Site::start(group).await).await;
    let theirs = format!(
        "vendor_id,name,iban\nV1,Greyfen Ltd,{NOT_ON_FILE}\nV2,Name Tools Limited,{ON_FILE}\n"
    );
    let export =
        countersign_erp::read_suppliers(&[theirs.as_bytes()], &Default::default()).unwrap();
    let imported = Imported::read(&export).in_erp_of("de".into());
    let report = office.site.operator.import_suppliers(&imported).await.unwrap();

    assert_eq!((report.added, report.changes.len(), report.absent.len()), (1, 1, 0), "{report:?}");
    assert_eq!(office.supplier("de:V1").await.name, "Greyfen Ltd");
    assert_eq!(office.supplier("de:V2").await.id, "V1");
    assert_eq!(office.supplier("V2").await.name, "Quillon Labs Inc.");
}
