//! The console without a mouse.

use std::collections::BTreeSet;

use countersign_ledger::people::Role;
use fantoccini::{
    actions::{InputSource, KeyAction, KeyActions},
    key::Key,
};
use serde::de::DeserializeOwned;

use super::Browser;
use crate::{
    console::{Visitor, bank_change},
    support::{NAME_SENDER, ON_FILE, PASSWORD, Site, eventually, honest_mail, invoice, mail},
};

/// Opens every fold, notes each control that shows that it has the focus, and counts the controls.
const WATCH: &str = "
    document.querySelectorAll('details').forEach((fold) => (fold.open = true));
    const all = document.querySelectorAll('a[href], button, input, select, textarea, summary');
    window.unreached = new Set([...all].filter((it) => it.checkVisibility({ visibilityProperty: true }) && !it.disabled));
    addEventListener('focusin', ({ target }) => {
        const isShown = [target, target.closest('label')].some((it) => it && getComputedStyle(it).outlineStyle != 'none');
        // The arrow keys reach the rest of a group of radio buttons.
        const group = target.type == 'radio' ? document.getElementsByName(target.name) : [target];
        if (isShown) group.forEach((it) => unreached.delete(it));
    });
    // Tab also stops at each part of a date, and at whatever scrolls.
    return 10 + unreached.size + 4 * document.querySelectorAll('[type=date]').length";
const UNREACHED: &str = "return [...unreached].map((it) => it.outerHTML.slice(0, 120))";
const LINKS: &str =
    "return [...document.querySelectorAll('a[href^=\"/\"]')].map((it) => it.pathname)";
const IS_A_PAGE: &str =
    "return fetch(arguments[0]).then((it) => it.headers.get('content-type').includes('html'))";

impl Browser {
    async fn keys(&self, keys: &str) {
        let strokes =
            keys.chars().flat_map(|value| [KeyAction::Down { value }, KeyAction::Up { value }]);
        let actions = strokes.fold(KeyActions::new("keys".into()), KeyActions::then);
        self.client.perform_actions(actions).await.unwrap();
    }

    async fn ask<T: DeserializeOwned>(&self, script: &str, argument: &str) -> T {
        serde_json::from_value(self.client.execute(script, vec![argument.into()]).await.unwrap())
            .unwrap()
    }
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn tab_reaches_every_control_of_every_page_and_shows_where_it_is() {
    let site = Site::start("").await;
    site.investigate(bank_change()).await;
    site.investigate(honest_mail("INV-1")).await;
    Visitor::person(&site, "ada", Role::Administrator).await;
    Browser::run(async |browser| {
        browser.client.goto(&site.url).await.unwrap();
        browser.log_in("ada").await;
        let (mut to_visit, mut known, mut pages) = (vec!["/".to_owned()], BTreeSet::new(), 0);
        while let Some(path) = to_visit.pop() {
            if !known.insert(path.clone()) || !browser.ask::<bool>(IS_A_PAGE, &path).await {
                continue;
            }
            browser.client.goto(&format!("{}{path}", site.url)).await.unwrap();
            browser.keys(&Key::Tab.repeat(browser.ask(WATCH, "").await)).await;
            assert_eq!(browser.ask::<Vec<String>>(UNREACHED, "").await, [""; 0], "{path}");
            to_visit.extend(browser.ask::<Vec<String>>(LINKS, "").await);
            pages += 1;
        }
        assert!(pages > 20, "only {known:?} were found");
    })
    .await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_call_is_recorded_and_a_bill_is_signed_and_released_in_a_few_keys() {
    let site = Site::start("").await;
    let (change, bill) = (
        site.investigate(bank_change()).await,
        site.investigate(mail(NAME_SENDER, &invoice("A-7", ON_FILE).total("80.00"))).await,
    );
    Visitor::person(&site, "ada", Role::Approver).await;
    Browser::run(async |browser| {
        let enter = &*Key::Enter;
        browser.client.goto(&format!("{}/cases/{}", site.url, change.id)).await.unwrap();
        browser.fill("name", &format!("ada{}{}{enter}", &*Key::Tab, PASSWORD)).await;
        browser.with_words("button", "Record the call").await;
        browser.keys(&format!("aJo Marsh{} {enter}", &*Key::Tab)).await;
        browser.with_words("p", "waits for").await;

        browser.client.goto(&format!("{}/cases/{}", site.url, bill.id)).await.unwrap();
        browser.keys(&format!("a{enter}")).await;
        eventually(async || site.review(&bill.id).await.signatures.pop()).await;
        browser.client.goto(&format!("{}/cases/{}", site.url, bill.id)).await.unwrap();
        browser.with_words("button", "Release the payment").await;
        browser.keys(&format!("a{enter}")).await;
        browser.find("#run-file").await;
    })
    .await;
}
