//! The stage in the list follows the facts, without anyone opening the case.

use countersign_domain::id::CaseId;
use jiff::SignedDuration;

use super::{Office, rule};
use crate::support::{NAME_LTD, ON_FILE};

impl Office {
    async fn stage(&self, case: &CaseId) -> String {
        self.line(case).await["stage"].as_str().unwrap().to_owned()
    }

    async fn signed_bill(&self, number: &str, total: &str) -> CaseId {
        let case = self.bill(number, total).await;
        self.sign(&self.ben, &case, "").await.unwrap();
        assert_eq!(self.stage(&case).await, "signed");
        case
    }
}

#[tokio::test]
async fn a_case_whose_signer_is_disabled_is_open_again() {
    let office = Office::open().await;
    let case = office.signed_bill("A-100", "1250.00").await;
    office.disable("ben").await;
    assert_eq!(office.stage(&case).await, "open");
}

#[tokio::test]
async fn a_new_policy_opens_a_signed_case_again() {
    let office = Office::open().await;
    let case = office.signed_bill("A-100", "1250.00").await;
    office.enforce(&rule("Large", "amount > 9000", "hold = true")).await;
    assert_eq!(office.stage(&case).await, "open");
}

#[tokio::test]
async fn a_case_whose_supplier_is_blocked_is_open_again() {
    let office = Office::open().await;
    let case = office.signed_bill("A-100", "1250.00").await;
    office.site.import(&format!("vendor_id,name,iban,blocked\nV1,{NAME_LTD},{ON_FILE},yes")).await;
    assert_eq!(office.stage(&case).await, "open");
}

#[tokio::test]
async fn a_rule_on_the_weeks_total_starts_and_stops_applying() {
    let office = Office::open().await;
    office.enforce(&rule("Two", "recent_total > 10000", "signatures = 2")).await;
    let case = office.signed_bill("A-100", "7000.00").await;
    let other = office.bill("B-7", "5000.00").await;
    assert_eq!(office.stage(&case).await, "open");
    office.reject(&other).await;
    assert_eq!(office.stage(&case).await, "signed");
}

#[tokio::test]
async fn a_rule_on_the_days_total_stops_applying_with_a_return_and_at_midnight() {
    let office = Office::open().await;
    office.enforce(&rule("Daily", "day_total > 10000", "hold = true")).await;
    let case = office.signed_bill("A-100", "7000.00").await;
    let other = office.bill("B-7", "5000.00").await;
    let run = office.pay(&other, "").await;
    assert_eq!(office.stage(&case).await, "open");
    office.take_back(&run, &other).await;
    assert_eq!([office.stage(&case).await, office.stage(&other).await], ["signed", "open"]);

    office.pay(&other, "").await;
    assert_eq!(office.stage(&case).await, "open");
    office.site.app.store.clock().advance(SignedDuration::from_hours(24));
    office.site.app.ledger.restage_signed().await.unwrap();
    assert_eq!([office.stage(&case).await, office.stage(&other).await], ["signed", "released"]);
}
