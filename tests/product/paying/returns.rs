//! Reporting by hand that payments did not arrive.

use countersign_ledger::people::Role;

use super::{bank_files::Sent, check_run::passes, file_of, refused};
use crate::console::Visitor;

#[tokio::test]
async fn a_report_shows_on_the_runs_page_once_and_is_confirmed_there() {
    let mut sent = Sent::new("").await;
    let path = format!("/payments/runs/{}", sent.run.id);
    let mut cy = Visitor::person(&sent.site, "cy", Role::Approver).await;
    let mut dee = Visitor::person(&sent.site, "dee", Role::Approver).await;
    let form = [("case", sent.cases[0].as_str()), ("reason", "Wrong currency")];
    cy.act(&format!("{path}/returned"), &form)
        .await
        .says("Reported as not paid")
        .lacks(">Confirm<");
    dee.act(&format!("{path}/returned"), &form).await.says(">Confirm<");

    let [report] = sent.reports().await.try_into().unwrap();
    dee.act(&format!("{path}/reports/{}/confirm", report.id), &[]).await;
    let page = sent.run_page().await;
    page.says("1 payment of this run failed").says("Wrong currency").says("not to be sent again");
    assert_eq!(passes(&sent.site, &file_of(&sent.site, &sent.run).await).await, [false, true]);
}

#[tokio::test]
async fn a_whole_file_is_refused_at_once() {
    let sent = Sent::new("").await;
    let (ada, ben, run) = (&sent.ada, &sent.ben, &sent.run.id);
    let single = ada.report_returned(run, &sent.cases[0], "Refused.").await.unwrap().unwrap();
    let whole = ada.report_refused_run(run, "Wrong format.").await.unwrap().unwrap();
    assert_eq!(ben.report_refused_run(run, "Again.").await.unwrap().unwrap().id, whole.id);
    assert_eq!(
        ben.report_returned(run, &sent.cases[1], "Too.").await.unwrap().unwrap().id,
        whole.id
    );
    assert_eq!(sent.released().await, [true, true]);

    ben.second_request(&whole.id).await.unwrap();
    assert_eq!(sent.released().await, [false, false]);
    refused(ben.second_request(&single.id).await, "no such request");
    refused(ada.report_refused_run(run, "Again.").await, "no such payment");
}

#[tokio::test]
async fn a_download_of_the_file_is_logged() {
    let mut sent = Sent::new("").await;
    sent.get(&format!("/payments/runs/{}/file", sent.run.id)).await.says("CstmrCdtTrfInitn");
    assert_eq!(sent.site.logged("run.downloaded").await[0].actor, "user:vic");
}
