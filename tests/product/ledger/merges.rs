//! Two records of one company become one, and nothing that was paid under either is paid again.

use countersign_domain::id::CaseId;
use countersign_ledger::{
    Rail,
    cases::{Correctable, Decision},
    human::{CallbackReport, Newcomer, Release},
    people::Role,
    suppliers::{CallbackOutcome, Change, ChangeState, Restriction},
};

use super::{HISTORY, Office, refused, rule};
use crate::{
    console::Visitor,
    support::{Invoice, NAME_PHONE, NOT_ON_FILE, ON_FILE, confirmed_on, mail},
};

/// What Name Tools used to be called, and is on file under once more, as V9.
const TWIN: &str = "Okapi Hardware Ltd";
const TWINS_SENDER: &str = "ar@okapi.example";
const TWINS_PHONE: &str = "+44 113 496 0909";

impl Office {
    async fn with_a_twin() -> Self {
        let office = Self::open().await;
        let twin = Newcomer {
            name: TWIN.into(),
            id: "V9".into(),
            email: TWINS_SENDER.into(),
            account: NOT_ON_FILE.into(),
            ..Newcomer::default()
        };
        let change = office.ben.add_supplier(&twin).await.unwrap();
        let call =
            CallbackReport { number_source: "The register".into(), ..confirmed_on(TWINS_PHONE) };
        office.ben.call_back(&change.id, None, &call).await.unwrap();
        office.ada.second_change(&change.id, None).await.unwrap();
        office
    }

    async fn twins_bill(&self, number: &str, total: &str) -> CaseId {
        let invoice = Invoice::of(TWIN).number(number).total(total).account(NOT_ON_FILE);
        self.receive(mail(TWINS_SENDER, &invoice)).await
    }

    async fn ask_to_merge(&self) -> Change {
        self.ben.request_merge(&"V1".into(), &"V9".into()).await.unwrap()
    }

    async fn merge(&self) {
        self.verify(&self.ask_to_merge().await).await;
    }
}

#[tokio::test]
async fn what_was_paid_under_either_record_is_not_paid_under_the_other() {
    let office = Office::with_a_twin().await;
    let paid_as_twin = office.twins_bill("A-100", "100.00").await;
    office.pay(&paid_as_twin, "").await;
    office.pay(&office.bill("B-222", "220.00").await, "").await;
    let copies = [office.bill("A-100", "100.00").await, office.twins_bill("B-222", "220.00").await];
    for copy in &copies {
        office.sign(&office.ada, copy, "").await.unwrap();
    }

    office.merge().await;
    for copy in &copies {
        assert_eq!(office.line(copy).await["stage"], "open");
        refused(office.release(&[copy]).await, "was paid on");
    }
    assert_eq!(office.line(&paid_as_twin).await["supplier_id"], "V1");
    assert_eq!(office.released().await, ["EUR 100.00", "EUR 220.00"]);
}

#[tokio::test]
async fn the_erps_bills_under_the_old_id_count_whenever_they_are_imported() {
    let office = Office::with_a_twin().await;
    let history = format!("{HISTORY}\nV9,Whoever,A-100,2026-01-05,EUR,100.00,paid\n");
    office.site.import_history(&history).await;
    office.merge().await;
    let longer = format!("{history}V9,Whoever,B-222,2026-02-05,EUR,220.00,paid\n");
    assert_eq!(office.site.import_history(&longer).await, 1);

    for (date, number, total) in
        [("2026-01-05", "A-100", "100.00"), ("2026-02-05", "B-222", "220.00")]
    {
        let case = office.bill_of(date, number, total).await;
        assert_eq!(office.open_holds(&case).await, ["already_paid"]);
        let claims = office.site.review(&case).await.dossier.claims.clone();
        assert!(claims.iter().any(|claim| claim.signal == "duplicate_invoice"), "{claims:?}");
    }
}

#[tokio::test]
async fn a_document_that_was_paid_under_a_corrected_number_is_still_known() {
    let office = Office::with_a_twin().await;
    let first = office.twins_bill("A-100", "100.00").await;
    office.correct(&first, Correctable::InvoiceNumber, "Z-987").await;
    office.pay(&first, "").await;
    office.merge().await;

    let again =
        Invoice::of(TWIN).number("A-100").total("100.00").account(NOT_ON_FILE).remark("Thank you");
    let again = office.receive(mail(TWINS_SENDER, &again)).await;
    assert!(office.open_holds(&again).await.contains(&"already_paid".into()));
}

#[tokio::test]
async fn an_unpaid_bill_of_both_records_is_paid_once_and_to_the_name_that_the_bank_knows() {
    let office = Office::with_a_twin().await;
    let (twins, ours) =
        (office.twins_bill("A-100", "100.00").await, office.bill("A-100", "100.00").await);
    office.merge().await;

    office.sign(&office.ada, &twins, "").await.unwrap();
    refused(
        office.ben.release(&[(&twins).into()], &Release::by(Rail::Pain001)).await,
        "Whoever changed an account",
    );
    let run = office.release(&[&twins]).await.unwrap();
    assert!(office.bank_file(&run).await.contains(&format!("<Nm>{TWIN}</Nm>")));
    assert_eq!(office.open_holds(&ours).await, ["already_paid"]);
}

#[tokio::test]
async fn a_block_a_retirement_a_watch_and_the_habits_come_along() {
    let office = Office::with_a_twin().await;
    office.pay(&office.twins_bill("A-100", "100.00").await, "").await;
    let forged = office.twins_bill("B-222", "220.00").await;
    office.ada.decide_case(&(&forged).into(), Decision::Fraud, "Never sent").await.unwrap();
    for restriction in [Restriction::Block, Restriction::Retire(NOT_ON_FILE.parse().unwrap())] {
        office.ben.restrict(&"V9".into(), &restriction, "In doubt").await.unwrap();
    }
    office.merge().await;

    let merged = office.supplier("V9").await;
    assert_eq!((merged.id.as_str(), &merged.accounts[..]), ("V1", &[ON_FILE.parse().unwrap()][..]));
    assert!(merged.retirement_of(&NOT_ON_FILE.parse().unwrap()).is_some());
    let holds = office.open_holds(&office.bill("C-333", "330.00").await).await;
    assert!(
        holds.contains(&"supplier_blocked".into()) && holds.contains(&"under_watch".into()),
        "{holds:?}"
    );
    let mut reader = office.site.app.store.read().await.unwrap();
    let habits = reader.habits(&merged.id).await.unwrap().unwrap();
    assert_eq!(habits.bills[0].number.as_deref(), Some("A-100"));
    assert_eq!(reader.suppliers("", None, 10).await.unwrap().len(), 3);
}

#[tokio::test]
async fn the_older_records_number_is_called_whichever_record_is_to_stay() {
    let office = Office::with_a_twin().await;
    let change = office.ben.request_merge(&"V9".into(), &"V1".into()).await.unwrap();
    refused(
        office.ben.call_back(&change.id, None, &confirmed_on(TWINS_PHONE)).await,
        "on file before",
    );
    let denied = CallbackReport { outcome: CallbackOutcome::Denied, ..confirmed_on(NAME_PHONE) };
    office.ben.call_back(&change.id, None, &denied).await.unwrap();

    assert_eq!(office.supplier("V1").await.id, "V1");
    assert!(office.site.logged("watch.begun").await.is_empty());
}

#[tokio::test]
async fn a_merge_takes_two_people_happens_once_and_lapses_if_a_record_changes() {
    let office = Office::with_a_twin().await;
    let change = office.ask_to_merge().await;
    assert_eq!(office.ask_to_merge().await.id, change.id);
    office.ben.call_back(&change.id, None, &confirmed_on(NAME_PHONE)).await.unwrap();
    refused(office.ben.second_change(&change.id, None).await, "second person");
    office.ben.restrict(&"V9".into(), &Restriction::Block, "In doubt").await.unwrap();
    refused(office.ada.second_change(&change.id, None).await, "records has changed");

    let backwards = office.ben.request_merge(&"V9".into(), &"V1".into()).await.unwrap();
    office.merge().await;
    assert_eq!(office.change(&backwards).await.state, ChangeState::Lapsed);
    refused(office.ben.request_merge(&"V1".into(), &"V9".into()).await, "own id");
    let meant_for_the_twin = Restriction::Retire(ON_FILE.parse().unwrap());
    refused(
        office.ben.restrict(&"V9".into(), &meant_for_the_twin, "Old page").await,
        "has changed",
    );
}

#[tokio::test]
async fn a_record_that_the_policy_names_is_not_merged_away() {
    let office = Office::with_a_twin().await;
    let change = office.ask_to_merge().await;
    office.ben.call_back(&change.id, None, &confirmed_on(NAME_PHONE)).await.unwrap();
    office.enforce(&rule("Okapi", "supplier == \"V9\"", "hold = true")).await;
    refused(office.ada.second_change(&change.id, None).await, "names V9");
    refused(office.ben.request_merge(&"V1".into(), &"V9".into()).await, "names V9");
}

#[tokio::test]
async fn an_export_that_still_has_both_rows_changes_nothing() {
    let office = Office::with_a_twin().await;
    let mut clerk = Visitor::person(&office.site, "cy", Role::Reviewer).await;
    let page = clerk.act("/suppliers/V1/merge", &[("other", "V9")]).await;
    page.says("merge Okapi Hardware Ltd (V9)").says("with its account DE73 9999 9999 0000 0012 34");
    office.merge().await;
    clerk.get("/suppliers/V9").await.says("V1, also V9");

    let export = format!(
        "vendor_id,name,phone,iban\nV9,{TWIN},{TWINS_PHONE},{NOT_ON_FILE}\nV1,Name Tools Ltd,{NAME_PHONE},{ON_FILE}\n"
    );
    let report = office.site.import(&export).await;
    assert_eq!((report.added, report.unchanged, report.changes.len()), (0, 2, 0), "{report:?}");
}
