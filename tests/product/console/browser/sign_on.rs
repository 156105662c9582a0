//! Single sign-on, against `oidc-provider` on loopback.

use std::process::Stdio;

use countersign_ledger::people::{Role, User};
use tokio::process::Command;

use super::{Browser, free_port, listening_on};
use crate::{console::Visitor, inboxes::SecretFile, support::Site};

impl Browser {
    async fn sign_on(&self, login: &str, group: &str) {
        self.press("a", "Use your organisation").await;
        self.fill("login", login).await;
        self.fill("group", group).await;
        self.press("button", "Sign in").await;
    }

    async fn is_in_as(&self, login: &str, role: &str) {
        let shown = self.with_words("a[@href='/account']", login).await.text().await.unwrap();
        assert!(shown.ends_with(role), "{shown}");
        self.press("button", "Log out").await;
    }
}

#[tokio::test]
#[ignore = "needs chromium, chromedriver, node, and `npm install` in tests/node"]
async fn the_provider_says_who_someone_is_and_two_people_here_say_what_they_may_do() {
    let (port, secret) = (free_port(), SecretFile::of("a secret: with + and %"));
    let site = Site::start(&format!(
        "[server]\npublic_url = 'http://localhost:{{port}}'
         [sso]\nissuer = 'http://127.0.0.1:{port}'\nclient_id = 'countersign'\nclient_secret = {secret}
         roles = {{ reviewer = ['payables'], approver = ['finance'] }}"
    ))
    .await;
    let url = site.url.replace("127.0.0.1", "localhost");
    let _provider = Command::new("node")
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/node/provider.js"), &port.to_string()])
        .arg(format!("{url}/login/sso/back"))
        .stdout(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .expect("node is on PATH");
    listening_on(port).await;
    let (admin, ben) =
        (site.person("admin", Role::Administrator).await, site.person("ben", Role::Approver).await);

    Browser::run(async |browser| {
        browser.client.goto(&format!("{url}/payments")).await.unwrap();
        browser.sign_on("mallory", "visitors").await;
        browser.with_words("p", "in no group that may use Countersign").await;

        browser.client.goto(&format!("{url}/payments")).await.unwrap();
        browser.sign_on("cy", "finance").await;
        browser.with_words("h1", "Payments").await;
        browser.is_in_as("cy", "viewer").await;

        let request = admin.set_role("cy", Role::Approver).await.unwrap().expect("a second person");
        ben.second_request(&request.id).await.unwrap();
        browser.sign_on("cy", "finance").await;
        browser.is_in_as("cy", "approver").await;
        browser.sign_on("cy", "payables").await;
        browser.is_in_as("cy", "reviewer").await;

        // The provider calls someone by the name of a login that exists.
        browser.sign_on("ben", "finance").await;
        browser.is_in_as("ben+sso-", "viewer").await;
    })
    .await;
    let ben: User = site.app.store.read().await.unwrap().get("ben").await.unwrap().unwrap();
    assert!(ben.sso.is_none());

    // What one browser began, another cannot finish.
    let away = Visitor::stranger(&site).get("/login/sso").await;
    let state = away.header("location").split("state=").nth(1).unwrap().split('&').next().unwrap();
    let back =
        Visitor::stranger(&site).get(&format!("/login/sso/back?code=any&state={state}")).await;
    assert_eq!(back.says("not begun in this browser").status, 403);
}
