//! What is paid: each debt once, in the amount that people saw, with every hold answered.

mod companies;
mod corrections;
mod credits;
mod dues;
mod erp;
mod exceptions;
mod form;
mod habits;
mod holds;
mod lapses;
mod lessons;
mod merges;
mod newcomers;
mod orders;
mod overtaken;
mod payables;
mod policy;
mod reading;
mod restrictions;
mod routes;
mod runs;
mod stages;
mod stale_pages;
mod supplier_imports;
mod taken_back;
mod watches;
mod workers;
mod years;

use countersign_domain::{id::CaseId, supplier::Supplier};
use countersign_ledger::{
    Human, Rail,
    cases::{Correctable, Correction, Decision},
    human::{CallbackReport, Release},
    payments::{Run, RunFile},
    people::{Amendment, Role},
    refusal::Result,
    suppliers::Change,
};
use countersign_store::tokens::Scope;
use reqwest::Method;
use serde_json::Value;

use crate::{
    console::Visitor,
    support::{
        Invoice, NAME_LTD, NAME_PHONE, NAME_SENDER, ON_FILE, Site, confirmed_on, invoice, mail,
    },
};

const REASON: &str = "The buyer says that it is owed.";
const HISTORY: &str = "vendor_id,supplier,invoice_number,issue_date,currency,total,status";

/// A site with two approvers, of whom Ada is also its administrator.
struct Office {
    site: Site,
    ada: Human,
    ben: Human,
}

impl Office {
    async fn open() -> Self {
        Self::at(Site::start("").await).await
    }

    async fn at(site: Site) -> Self {
        let ada = site.person("ada", Role::Administrator).await;
        Self { ben: site.person("ben", Role::Approver).await, ada, site }
    }

    async fn receive(&self, original: Vec<u8>) -> CaseId {
        self.site.investigate(original).await.id.clone()
    }

    /// From the supplier's own address, to its account on file.
    async fn bill(&self, number: &str, total: &str) -> CaseId {
        self.receive(mail(NAME_SENDER, &invoice(number, ON_FILE).total(total))).await
    }

    /// As [`Self::bill`], issued on this day, which also makes it another message.
    async fn bill_of(&self, date: &str, number: &str, total: &str) -> CaseId {
        self.receive(mail(NAME_SENDER, &invoice(number, ON_FILE).total(total).date(date))).await
    }

    async fn sign(&self, signer: &Human, case: &CaseId, reason: &str) -> Result<()> {
        signer.sign(case, &self.site.assent(case, reason).await).await
    }

    async fn release(&self, cases: &[&CaseId]) -> Result<Run> {
        let cases: Vec<_> = cases.iter().map(|case| (*case).into()).collect();
        self.ada.release(&cases, &Release::by(Rail::Pain001)).await
    }

    /// Ada signs and releases it.
    async fn pay(&self, case: &CaseId, reason: &str) -> Run {
        self.sign(&self.ada, case, reason).await.unwrap();
        self.release(&[case]).await.unwrap()
    }

    async fn take_back(&self, run: &Run, case: &CaseId) {
        let request = self.ada.report_returned(&run.id, case, "Account closed").await.unwrap();
        self.ben.second_request(&request.unwrap().id).await.unwrap();
    }

    async fn correct(&self, case: &CaseId, field: Correctable, value: &str) {
        let correction = Correction::parse(field, value).unwrap();
        self.ada.correct(&case.into(), correction, "As the supplier says").await.unwrap();
    }

    async fn reject(&self, case: &CaseId) {
        self.ada.decide_case(&case.into(), Decision::Rejected, "Not ours").await.unwrap();
    }

    /// Answers the first hold that is open.
    async fn answer(&self, person: &Human, case: &CaseId) -> Result<()> {
        let review = self.site.review(case).await;
        let hold = review.assessment.open_holds().next().expect("nothing is held");
        person.answer(&(&review).into(), &hold.id, REASON).await
    }

    async fn open_holds(&self, case: &CaseId) -> Vec<String> {
        let review = self.site.review(case).await;
        review.assessment.open_holds().map(|hold| hold.signal.clone()).collect()
    }

    async fn supplier(&self, id: &str) -> Supplier {
        self.site.app.store.read().await.unwrap().supplier(&id.into()).await.unwrap().unwrap()
    }

    /// The change as it stands now.
    async fn change(&self, change: &Change) -> Change {
        self.site.app.store.read().await.unwrap().get(&change.id).await.unwrap().unwrap()
    }

    /// Ben calls the supplier, on Name Tools' number if none is on file, and Ada approves.
    async fn verify(&self, change: &Change) {
        let number = change.phones_on_file.first().map_or(NAME_PHONE, String::as_str);
        let call = CallbackReport { number_source: "The contract".into(), ..confirmed_on(number) };
        self.ben.call_back(&change.id, None, &call).await.unwrap();
        self.ada.second_change(&change.id, None).await.unwrap();
    }

    async fn disable(&self, name: &str) {
        self.site.operator.amend_user(name, Amendment::Disable).await.unwrap();
    }

    async fn enforce(&self, source: &str) {
        let version = self.ada.draft_policy(source).await.unwrap().version;
        if let Some(request) = self.ada.switch_on_policy(version, None).await.unwrap() {
            self.ben.second_request(&request.id).await.unwrap();
        }
    }

    async fn bank_file(&self, run: &Run) -> String {
        let mut reader = self.site.app.store.read().await.unwrap();
        reader.get::<RunFile>(&run.id).await.unwrap().unwrap().text
    }

    /// The amount and the remittance of each transfer in a pain.001 file, read with no code of ours.
    async fn transfers(&self, run: &Run) -> Vec<(String, String)> {
        let text_of = |xml: &str, tag: &str| {
            let rest = xml.split_once(&format!("<{tag}")).unwrap().1;
            rest.split(['>', '<']).nth(1).unwrap().to_owned()
        };
        let file = self.bank_file(run).await;
        let transfers = file.split("<CdtTrfTxInf>").skip(1);
        transfers.map(|xml| (text_of(xml, "InstdAmt"), text_of(xml, "Ustrd"))).collect()
    }

    /// The state and the amount under `payable`, as a script gets them.
    async fn payable(&self, case: &CaseId) -> String {
        let payable = &self.line(case).await["payable"];
        let [state, amount] =
            ["state", "amount"].map(|key| payable[key].as_str().unwrap_or("null"));
        format!("{state} {amount}")
    }

    async fn receive_from_name(&self, invoice: &Invoice) -> CaseId {
        self.receive(mail(NAME_SENDER, invoice)).await
    }

    /// Imports Name Tools again, with these further columns.
    async fn set_terms(&self, header: &str, cells: &str) {
        let file = format!("vendor_id,name,{header}\nV1,{NAME_LTD},{cells}\n");
        let report = self.site.import(&file).await;
        assert_eq!((report.new_terms, report.changes.len()), (1, 0));
    }

    /// Every sum that was ever released, oldest first.
    async fn released(&self) -> Vec<String> {
        let entries = self.site.logged("payment.released").await;
        let sums = entries.iter().rev().map(|entry| {
            let terms = &serde_json::from_str::<Value>(entry.detail.get()).unwrap()["terms"];
            format!("{} {}", terms["currency"].as_str().unwrap(), terms["amount"].as_str().unwrap())
        });
        sums.collect()
    }

    /// The case's line in `GET /v1/cases`, which does not open the case.
    async fn line(&self, case: &CaseId) -> Value {
        let (token, mut script) =
            (self.site.token(&[Scope::Read]).await, Visitor::stranger(&self.site));
        let page = script.send(script.request(Method::GET, "/v1/cases").bearer_auth(token)).await;
        assert_eq!(page.status, 200, "{}", page.text);
        let mut lines = page.json()["items"].as_array().unwrap().clone().into_iter();
        lines.find(|line| line["id"] == case.as_str()).unwrap_or_default()
    }
}

fn rule(name: &str, when: &str, effect: &str) -> String {
    format!("[[rule]]\nname = '{name}'\nwhen = '''{when}'''\n{effect}\n")
}

#[track_caller]
fn refused<T>(result: Result<T>, because: &str) {
    let why = result.err().expect("it was allowed").to_string();
    assert!(why.contains(because), "{why}");
}

fn transfer(amount: &str, remittance: &str) -> (String, String) {
    (amount.into(), remittance.into())
}
