//! What a bank sends back, and a run for it to be about.

use countersign_domain::id::CaseId;
use countersign_ledger::{
    Human, Rail,
    bank_replies::{BankReply, Upload},
    human::{CallbackReport, Release},
    payments::Run,
    people::Role,
    requests::Request,
    returns,
};

use super::signed;
use crate::{
    console::{Page, Visitor},
    support::{Invoice, NAME_PHONE, NAME_SENDER, ON_FILE, Site, confirmed_on, invoice, mail},
};

pub(super) const OURS: &str = "DE89370400440532013000";
pub(super) const SECOND: &str = "NL03ZZZZ0000008760";
const VENDOR: &str = "vendor_id,name,website,email,country,iban\n\
    V4,Fennel Print BV,fennel.example,ar@fennel.example,NL,NL03ZZZZ0000008760";

/// A released run: EUR 1,250.00 for `INV-1` to [`ON_FILE`], then 310.00 for `FP-70` to [`SECOND`].
pub(super) struct Sent {
    pub(super) site: Site,
    pub(super) ada: Human,
    pub(super) ben: Human,
    pub(super) run: Run,
    pub(super) cases: [CaseId; 2],
    /// The transfers' end-to-end ids, from the file.
    pub(super) ids: Vec<String>,
    viewer: Visitor,
}

impl Sent {
    pub(super) async fn new(tables: &str) -> Self {
        let site = Site::start(tables).await;
        let (ada, ben) =
            (site.person("ada", Role::Approver).await, site.person("ben", Role::Approver).await);
        let change = site.import(VENDOR).await.changes.remove(0);
        let call =
            CallbackReport { number_source: "The contract".into(), ..confirmed_on(NAME_PHONE) };
        site.person("rita", Role::Reviewer).await.call_back(&change.id, None, &call).await.unwrap();
        ben.second_change(&change.id, None).await.unwrap();

        let second = Invoice::of("Fennel Print BV").number("FP-70").total("310.00").account(SECOND);
        let cases = [
            signed(&site, &ada, mail(NAME_SENDER, &invoice("INV-1", ON_FILE))).await,
            signed(&site, &ada, mail("ar@fennel.example", &second)).await,
        ];
        let release = Release::by(Rail::Pain001);
        let run = ada.release(&cases.each_ref().map(Into::into), &release).await.unwrap();
        let file = super::file_of(&site, &run).await;
        let ids = file.split("<EndToEndId>").skip(1).map(|it| it.split('<').next().unwrap().into());
        let viewer = Visitor::person(&site, "vic", Role::Viewer).await;
        Self { ids: ids.collect(), site, ada, ben, run, cases, viewer }
    }

    pub(super) async fn upload(&self, file: &str) -> BankReply {
        upload(&self.ada, file).await
    }

    pub(super) async fn reports(&self) -> Vec<Request> {
        returns::reported(&mut self.site.app.store.read().await.unwrap(), &self.run.id)
            .await
            .unwrap()
    }

    /// Whether each case still counts as paid.
    pub(super) async fn released(&self) -> Vec<bool> {
        let mut released = Vec::new();
        for case in &self.cases {
            released.push(self.site.review(case).await.casework.run_id.is_some());
        }
        released
    }

    pub(super) async fn get(&mut self, path: &str) -> Page {
        self.viewer.get(path).await
    }

    pub(super) async fn run_page(&mut self) -> Page {
        self.get(&format!("/payments/runs/{}", self.run.id)).await
    }

    /// A pain.002 on the run's file. `group` follows the file's id, and `transfers` are listed.
    pub(super) fn status(&self, group: &str, transfers: &str) -> String {
        status(&self.run.id, group, transfers)
    }
}

pub(super) async fn upload(person: &Human, file: &str) -> BankReply {
    person.take_bank_reply(Upload::read("reply.xml", file.as_bytes()).unwrap()).await.unwrap().0
}

pub(super) fn status(file_id: &str, group: &str, transfers: &str) -> String {
    format!(
        "<Document xmlns='urn:iso:std:iso:20022:tech:xsd:pain.002.001.10'><CstmrPmtStsRpt>\
         <OrgnlGrpInfAndSts><OrgnlMsgId>{file_id}</OrgnlMsgId>{group}</OrgnlGrpInfAndSts>\
         <OrgnlPmtInfAndSts>{transfers}</OrgnlPmtInfAndSts></CstmrPmtStsRpt></Document>"
    )
}

pub(super) fn listed(id: &str, status: &str, more: &str) -> String {
    format!(
        "<TxInfAndSts><OrgnlEndToEndId>{id}</OrgnlEndToEndId><TxSts>{status}</TxSts>{more}</TxInfAndSts>"
    )
}

pub(super) fn because(code: &str) -> String {
    format!("<StsRsnInf><Rsn><Cd>{code}</Cd></Rsn></StsRsnInf>")
}

pub(super) fn statement(entries: &[String]) -> String {
    format!(
        "<Document xmlns='urn:iso:std:iso:20022:tech:xsd:camt.053.001.08'><BkToCstmrStmt><Stmt>\
         <Acct><Id><IBAN>{OURS}</IBAN></Id></Acct>{}</Stmt></BkToCstmrStmt></Document>",
        entries.concat()
    )
}

/// Booked on a day that is after any test's release.
pub(super) fn entry(direction: &str, amount: &str, details: &str) -> String {
    format!(
        "<Ntry><Amt Ccy='EUR'>{amount}</Amt><CdtDbtInd>{direction}</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>\
         <BookgDt><Dt>2099-03-02</Dt></BookgDt><NtryDtls>{details}</NtryDtls></Ntry>"
    )
}

fn details(id: &str, iban: &str, more: &str) -> String {
    format!(
        "<TxDtls><Refs><EndToEndId>{id}</EndToEndId></Refs>\
         <RltdPties><CdtrAcct><Id><IBAN>{iban}</IBAN></Id></CdtrAcct></RltdPties>{more}</TxDtls>"
    )
}

pub(super) fn debit(id: &str, iban: &str, amount: &str) -> String {
    entry("DBIT", amount, &details(id, iban, ""))
}

pub(super) fn returned(id: &str, iban: &str, amount: &str, code: &str) -> String {
    entry(
        "CRDT",
        amount,
        &details(id, iban, &format!("<RtrInf><Rsn><Cd>{code}</Cd></Rsn></RtrInf>")),
    )
}
