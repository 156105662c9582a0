//! A confirmed fraud is remembered: its mailbox and supplier until a person says, and its account
//! and domain for good.

use countersign_domain::{id::CaseId, signal::Level, watch::Watch};
use countersign_ledger::{
    cases::Decision, human::CallbackReport, people::Role, suppliers::CallbackOutcome,
};

use super::{Office, refused};
use crate::{
    console::Visitor,
    support::{
        Invoice, Mail, NAME_PHONE, NAME_SENDER, NOT_ON_FILE, ON_FILE, confirmed_on, invoice, mail,
    },
};

impl Office {
    async fn the_watch(&self) -> Watch {
        let watches = self.site.app.store.read().await.unwrap().watches(10).await.unwrap();
        assert_eq!(watches.len(), 1, "{watches:?}");
        watches[0].clone()
    }

    async fn reject_as_fraud(&self, case: &CaseId) {
        self.ada.decide_case(&case.into(), Decision::Fraud, "They never sent it").await.unwrap();
    }
}

#[tokio::test]
async fn a_denied_callback_holds_the_mailboxs_bills_until_an_approver_ends_the_watch() {
    let office = Office::open().await;
    let signed = office.bill("A-100", "100.00").await;
    office.sign(&office.ada, &signed, "").await.unwrap();
    let forged = office.receive_from_name(&invoice("B-222", NOT_ON_FILE)).await;
    let denied = CallbackReport { outcome: CallbackOutcome::Denied, ..confirmed_on(NAME_PHONE) };
    office.ada.call_back_case(&(&forged).into(), &denied).await.unwrap();
    office.reject_as_fraud(&forged).await;

    assert_eq!(office.line(&signed).await["stage"], "open");
    refused(office.release(&[&signed]).await, "accounts@name.com is under watch");
    let next = office
        .site
        .investigate(mail("ar@name.com", &invoice("C-3303", ON_FILE).total("300.00")))
        .await;
    assert_eq!(next.raising_signals(), ["under_watch"]);

    let (watch, mut clerk) =
        (office.the_watch().await, Visitor::person(&office.site, "cy", Role::Reviewer).await);
    let page = format!("/watches/{}", watch.id);
    clerk.get(&page).await.says("A-100").says("B-222").lacks("End the watch");
    clerk.get("/suppliers/V1").await.says("See the watch");
    assert_eq!(clerk.post(&page, &[("reason", "It is fine")]).await.status, 403);
    office.ben.end_watch(&watch.id, "They changed their passwords").await.unwrap();
    refused(office.ben.end_watch(&watch.id, "Again").await, "changed");
    assert!(office.open_holds(&next.id).await.is_empty());
    office.release(&[&signed]).await.unwrap();

    let again = Invoice::of("Quillon Labs Inc.").number("Q-1").account(NOT_ON_FILE);
    let again = office.site.investigate(mail("ar@quillon.example", &again)).await;
    assert!(again.level == Level::High && again.raising_signals().contains(&"denied_account"));
}

#[tokio::test]
async fn a_frauds_domain_is_known_until_its_case_is_opened_again() {
    let office = Office::open().await;
    let earlier = office.bill("A-100", "100.00").await;
    let fraud = office.receive(mail("ar@billing-desk.example", &invoice("B-222", ON_FILE))).await;
    office.reject_as_fraud(&fraud).await;
    assert!(office.open_holds(&earlier).await.is_empty(), "it came before, from another mailbox");

    let other = Invoice::of("Tern Studio").number("T-1");
    let other = office.receive(mail("other@mail.billing-desk.example", &other)).await;
    assert!(office.open_holds(&other).await.contains(&"denied_domain".to_owned()));
    office.ben.reopen_case(&(&fraud).into(), "It is their new bookkeeper").await.unwrap();
    assert!(!office.open_holds(&other).await.contains(&"denied_domain".to_owned()));
}

#[tokio::test]
async fn rejecting_a_disputed_bill_watches_nobody() {
    let office = Office::open().await;
    office.reject(&office.bill("A-100", "100.00").await).await;
    assert_eq!(office.line(&office.bill("B-222", "200.00").await).await["level"], "clear");
}

#[tokio::test]
async fn mail_that_was_not_understood_waits_for_a_glance() {
    let office = Office::open().await;
    let odd =
        Mail::sent_by(NAME_SENDER).subject("Thursday").body("The heron has left the <b>pond</b>.");
    let case = office.receive(odd.bytes()).await;
    assert_eq!(office.line(&case).await["level"], "clear");
    let mut clerk = Visitor::person(&office.site, "cy", Role::Reviewer).await;
    clerk.get("/").await.says("1 message to glance at");
    let page = clerk.get("/glance").await;
    page.says("Thursday").says("The heron").lacks("<b>");
    clerk.act("/glance", &[("seen", &page.field("seen"))]).await.says("Nothing to glance at");
}
