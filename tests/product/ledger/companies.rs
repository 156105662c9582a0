//! A group of companies: each pays its own bills from its own account.

use countersign_domain::id::CaseId;
use countersign_ledger::{
    cases::{Correctable, Correction},
    people::Amendment,
};

use super::{Office, REASON, refused};
use crate::{
    console::Visitor,
    support::{ON_FILE, PASSWORD, Site, invoice},
};

const SISTER: &str = "Harbourline Vis B.V.";
const SISTERS_ACCOUNT: &str = "NL91ABNA0417164300";
const MAINS_ACCOUNT: &str = "DE89370400440532013000";

fn sister(pays_from: &str) -> String {
    format!(
        "[[companies]]\nid = 'nl'\nname = '{SISTER}'\naccounts = ['{SISTERS_ACCOUNT}']\n\
         [companies.payments.pain001]\nname = '{SISTER}'\naccount = '{pays_from}'\n"
    )
}

impl Office {
    async fn of_a_group() -> Self {
        Self::at(Site::start(&sister(SISTERS_ACCOUNT)).await).await
    }

    async fn bill_to(&self, name: &str, number: &str, total: &str) -> CaseId {
        self.receive_from_name(&invoice(number, ON_FILE).total(total).billed_to(name)).await
    }
}

#[tokio::test]
async fn a_run_is_one_companys_and_leaves_its_account() {
    let office = Office::of_a_group().await;
    let (ours, theirs) =
        (office.bill("A-100", "100.00").await, office.bill_to(SISTER, "B-222", "200.00").await);
    for (case, company) in [(&ours, "main"), (&theirs, "nl")] {
        assert_eq!(office.line(case).await["payable"]["company"], company);
        office.sign(&office.ada, case, "").await.unwrap();
    }
    refused(office.release(&[&ours, &theirs]).await, "several of our companies");
    let file = office.bank_file(&office.release(&[&theirs]).await.unwrap()).await;
    assert!(file.contains(SISTERS_ACCOUNT) && !file.contains(MAINS_ACCOUNT), "{file}");
}

#[tokio::test]
async fn a_bill_that_names_none_of_them_waits_until_a_person_says_whose_it_is() {
    let office = Office::of_a_group().await;
    let case = office.bill_to("Accounts Payable", "A-100", "100.00").await;
    assert_eq!(office.open_holds(&case).await, ["company_unknown"]);
    refused(office.sign(&office.ada, &case, REASON).await, "choose the company");
    let elsewhere = Correction::parse(Correctable::Company, "fr").unwrap();
    refused(office.ada.correct(&(&case).into(), elsewhere, REASON).await, "Ours are: main, nl");
    office.correct(&case, Correctable::Company, "nl").await;
    assert_eq!(office.pay(&case, "").await.company, "nl");
}

#[tokio::test]
async fn one_companys_credit_does_not_come_off_anothers_bill() {
    let office = Office::of_a_group().await;
    office.receive_from_name(&invoice("CN-7", ON_FILE).credit_note().total("50.00")).await;
    let run = office.pay(&office.bill_to(SISTER, "B-222", "200.00").await, "").await;
    assert_eq!(office.transfers(&run).await[0].0, "200.00");
}

#[tokio::test]
async fn a_limited_login_neither_sees_nor_signs_another_companys_bill() {
    let office = Office::of_a_group().await;
    let (ours, theirs) =
        (office.bill("A-100", "100.00").await, office.bill_to(SISTER, "B-222", "200.00").await);
    office.sign(&office.ben, &ours, "").await.unwrap();
    let only_nl = || Amendment::LimitTo(["nl".into()].into());
    refused(office.site.operator.amend_user("ada", only_nl()).await, "every company");
    office.site.operator.amend_user("ben", only_nl()).await.unwrap();
    refused(office.release(&[&ours]).await, "0 of the 1 signatures");

    let ben = office.site.log_in("ben", PASSWORD, "").await.unwrap();
    refused(office.sign(&ben, &ours, "").await, "does not work for");
    let to_main = Correction::parse(Correctable::Company, "main").unwrap();
    refused(ben.correct(&(&theirs).into(), to_main, REASON).await, "does not work for");
    office.sign(&ben, &theirs, "").await.unwrap();
    let run = office.pay(&ours, "").await;
    let mut browser = Visitor::stranger(&office.site);
    browser.log_in(&[("name", "ben"), ("password", PASSWORD)]).await;
    let queue = browser.get("/cases").await.text;
    assert!(queue.contains("B-222") && !queue.contains("A-100"));
    assert!(!browser.get("/payments").await.text.contains(run.id.as_str()));
    let closed = [
        format!("/cases/{ours}"),
        format!("/cases/{ours}/original"),
        format!("/v1/cases/{ours}/review"),
        format!("/payments/runs/{}/file", run.id),
        "/audit".into(),
    ];
    for path in closed {
        assert_eq!(browser.get(&path).await.status, 403, "{path}");
    }

    let widening = office.ada.limit_login("ben", Default::default()).await.unwrap();
    assert!(widening.is_some(), "lifting a limit takes a second person");
}

#[test]
fn a_company_cannot_be_set_to_pay_from_anothers_account() {
    let main = format!("[organisation]\naccounts = ['{MAINS_ACCOUNT}']\n");
    let parse = |tables: &str| countersign::config::Config::parse(&format!("{main}{tables}"));
    parse(&sister(SISTERS_ACCOUNT)).unwrap();
    for (tables, why) in [
        (sister(MAINS_ACCOUNT), "another company's account"),
        (sister(SISTERS_ACCOUNT).repeat(2), "`nl` is taken"),
    ] {
        let error = parse(&tables).unwrap_err().to_string();
        assert!(error.contains(why), "{error}");
    }
}
