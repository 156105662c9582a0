//! A bank change, from the inbox to the bank's file.

use countersign_ledger::people::Role;
use countersign_rails::payment_file;
use countersign_store::tokens::Scope;
use reqwest::Method;

use super::Browser;
use crate::{
    console::{Visitor, bank_change},
    support::{NOT_ON_FILE, Site, eventually},
};

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_bank_change_goes_from_the_inbox_to_a_payment_file() {
    let site = Site::start("").await;
    Browser::run(async |browser| pay_a_bank_change(&site, browser).await).await;
}

async fn pay_a_bank_change(site: &Site, browser: &Browser) {
    Visitor::person(site, "rita", Role::Reviewer).await;
    let mut ada = Visitor::person(site, "ada", Role::Approver).await;
    browser.client.goto(&site.url).await.unwrap();
    browser.log_in("rita").await;

    // The first page is already open, and shows the case by itself.
    let (mut inbox, token) = (Visitor::stranger(site), site.token(&[Scope::Inbox]).await);
    let delivery = inbox.request(Method::POST, "/v1/inbox").bearer_auth(token).body(bank_change());
    assert_eq!(inbox.send(delivery).await.status, 202);
    browser.press("a", "INV-2001").await;

    browser.press("dd/a", "INV-2001").await;
    let number_box = browser.top_of_highlight().await;
    browser.press("a", "Account changed").await;
    assert!(browser.top_of_highlight().await > number_box, "the account is below the number");
    let key = browser.find(".picture .lit").await.attr("data-evidence").await.unwrap().unwrap();
    let address = browser.client.current_url().await.unwrap();
    let review = site.review(&address.path().trim_start_matches("/cases/").into()).await;
    assert_eq!(review.dossier.evidence[&key].quote().unwrap().replace(' ', ""), NOT_ON_FILE);
    let lit = browser.find(".picture .lit").await;
    eventually(async || (lit.css_value("opacity").await.unwrap() == "1").then_some(())).await;

    browser.press("label", "New details confirmed").await;
    browser.press("button", "Record the call").await;
    browser.with_words("form/p", "who answered").await;
    browser.fill("answered_by", "Jo Marsh").await;
    browser.press("button", "Record the call").await;
    browser.with_words("p", "waits for an approver").await;
    browser.press("button", "Log out").await;

    browser.log_in("ada").await;
    browser.press("a", "INV-2001").await;
    browser.press("button", "Approve the change").await;
    browser.with_words("dl[@id='terms']", "DE73 9999 9999 0000 0012 34").await;
    browser.press("button", "Sign this payment").await;
    browser.press("button", "Release the payment").await;

    let link = browser.find("#run-file").await.attr("href").await.unwrap().unwrap();
    let file = payment_file::read(&ada.get(&link).await.bytes, &Default::default()).unwrap();
    assert_eq!((file.format, file.problems.len(), file.lines.len()), ("pain.001", 0, 1));
    assert_eq!(file.lines[0].account, NOT_ON_FILE.parse().ok());
    assert_eq!(file.lines[0].amount, "1250.00".parse().ok());
}
