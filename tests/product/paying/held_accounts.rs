//! What a bank says against an account holds it until a person answers.

use countersign_ledger::{
    Rail,
    people::{Amendment, Role},
    suppliers::AccountNotice,
};

use super::{
    bank_files::{SECOND, Sent, listed, returned, statement, status},
    check_run::{passes, table},
    refused, release, sign, signed,
};
use crate::{
    console::Visitor,
    support::{NAME_SENDER, ON_FILE, PASSWORD, Site, invoice, mail},
};

async fn unanswered(site: &Site) -> Vec<AccountNotice> {
    AccountNotice::unanswered(&mut site.app.store.read().await.unwrap()).await.unwrap()
}

fn next_bill() -> Vec<u8> {
    mail(NAME_SENDER, &invoice("INV-2", ON_FILE).total("777.00"))
}

#[tokio::test]
async fn a_name_that_differs_holds_the_account_and_one_that_matches_is_recorded() {
    let mut sent = Sent::new("").await;
    let next = signed(&sent.site, &sent.ada, next_bill()).await;
    let counted = "<GrpSts>RVCM</GrpSts><NbOfTxsPerSts><DtldNbOfTxs>1</DtldNbOfTxs><DtldSts>RCVC</DtldSts></NbOfTxsPerSts>";
    let close = listed(
        &sent.ids[0],
        "RVMC",
        "<StsRsnInf><AddtlInf>N. Tools Holding</AddtlInf></StsRsnInf>",
    );
    sent.upload(&sent.status(counted, &close)).await;

    sent.get("/suppliers/V4").await.says("confirms the name Fennel Print BV");
    sent.get("/suppliers/V1")
        .await
        .says("N. Tools Holding")
        .says("are held")
        .lacks("confirms the name");
    refused(release(&sent.ada, &next, Rail::Pain001).await, "N. Tools Holding");
    assert_eq!(passes(&sent.site, &table(&[(ON_FILE, "777.00", "INV-2")])).await, [false]);

    // Neither another file nor a signer's reason lifts it.
    sent.upload(&sent.status("<GrpSts>RCVC</GrpSts>", "")).await;
    let assent = sent.site.assent(&next, "It is fine.").await;
    refused(sent.ben.sign(&next, &assent).await, "Bank replies");

    let [notice] = unanswered(&sent.site).await.try_into().unwrap();
    let rob = sent.site.person("rob", Role::Reviewer).await;
    refused(rob.answer_notice(&notice.id, "It is their parent.").await, "approver");
    let mut cy = Visitor::person(&sent.site, "cy", Role::Approver).await;
    let form = cy.get("/bank-replies").await.between("action=\"/bank-replies/holds/", "\"");
    cy.act(&format!("/bank-replies/holds/{form}"), &[("reason", "It is their parent.")])
        .await
        .lacks("on hold");
    refused(sent.ben.answer_notice(&notice.id, "From an old page.").await, "has changed");
    sent.get("/suppliers/V1").await.says("Answered by cy").lacks("are held");
    release(&sent.ada, &next, Rail::Pain001).await.unwrap();
}

#[tokio::test]
async fn a_mismatch_in_the_erps_own_file_holds_the_account_too_and_is_answered_once() {
    let sent = Sent::new("").await;
    let payee = format!(
        "<OrgnlTxRef><Cdtr><Nm>Name Tools</Nm></Cdtr><CdtrAcct><Id><IBAN>{ON_FILE}</IBAN></Id></CdtrAcct></OrgnlTxRef>"
    );
    let mismatch = |file| status(file, "<GrpSts>RVCM</GrpSts>", &listed("ERP-1", "RVNM", &payee));
    sent.upload(&mismatch("MARCH")).await;
    let [notice] = unanswered(&sent.site).await.try_into().unwrap();
    assert_eq!(notice.account.to_string(), ON_FILE);

    sent.ben.answer_notice(&notice.id, "A sole trader.").await.unwrap();
    sent.upload(&mismatch("APRIL")).await;
    assert!(unanswered(&sent.site).await.is_empty());
}

#[tokio::test]
async fn a_closed_account_is_not_paid_again() {
    let sent = Sent::new("").await;
    let closed = returned(&sent.ids[0], ON_FILE, "1238.00", "AC04");
    sent.upload(&statement(std::slice::from_ref(&closed))).await;
    sent.ben.second_request(&sent.reports().await[0].id).await.unwrap();
    refused(sign(&sent.site, &sent.ada, &sent.cases[0]).await, "The account is closed (AC04)");

    let [notice] = unanswered(&sent.site).await.try_into().unwrap();
    sent.ben.answer_notice(&notice.id, "Their bank has opened it again.").await.unwrap();
    sent.upload(&statement(&[closed, returned(&sent.ids[1], SECOND, "310.00", "MS03")])).await;
    assert!(unanswered(&sent.site).await.is_empty());
    sign(&sent.site, &sent.ada, &sent.cases[0]).await.unwrap();
}

#[tokio::test]
async fn whoever_put_an_account_on_file_cannot_lift_its_hold() {
    let sent = Sent::new("").await;
    sent.upload(&sent.status("", &listed(&sent.ids[1], "RVNM", ""))).await;
    let promotion = Amendment::SetRole(Role::Approver);
    sent.site.operator.amend_user("rita", promotion).await.unwrap();
    let rita = sent.site.log_in("rita", PASSWORD, "").await.unwrap();
    let notice = unanswered(&sent.site).await.remove(0);
    refused(rita.answer_notice(&notice.id, "I called them.").await, "put this account on file");
}
