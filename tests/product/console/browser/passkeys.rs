//! Passkeys, with Chromium's virtual authenticator.

use countersign_ledger::people::Role;
use serde_json::json;

use super::Browser;
use crate::support::{NAME_SENDER, ON_FILE, PASSWORD, Site, honest_mail, invoice, mail};

/// Sends what the page sends, but with the passkey's answer passed through `window.meddle`.
const INTERCEPT: &str = "const send = window.fetch;
    window.fetch = (address, options) => {
        const answers = options?.headers?.['X-Passkey'];
        if (answers) options.headers['X-Passkey'] = window.meddle(answers);
        return send(address, options);
    };";

impl Browser {
    async fn plug_in_an_authenticator(&self) {
        let session = self.client.session_id().await.unwrap().unwrap();
        let kind = json!({
            "protocol": "ctap2", "transport": "internal", "hasResidentKey": true,
            "hasUserVerification": true, "isUserVerified": true,
        });
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let request =
            client.post(format!("{}/session/{session}/webauthn/authenticator", self.driver_url));
        request.json(&kind).send().await.unwrap().error_for_status().unwrap();
    }

    async fn sign_meddling(&self, page: &str, meddle: &str) {
        self.client.goto(page).await.unwrap();
        self.client
            .execute(&format!("window.meddle = {meddle}; {INTERCEPT}"), Vec::new())
            .await
            .unwrap();
        self.press("button", "Sign this payment").await;
    }
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_passkey_logs_in_signs_and_releases_and_its_answer_cannot_be_altered_or_replayed() {
    let site = Site::start("[people]\nrequire_passkey = true").await;
    let url = site.url.replace("127.0.0.1", "localhost");
    site.operator.create_user("ada", Role::Approver, PASSWORD).await.unwrap();
    let case = site.investigate(honest_mail("INV-1")).await.id.clone();
    let other = site
        .investigate(mail(NAME_SENDER, &invoice("B-27", ON_FILE).total("270.00")))
        .await
        .id
        .clone();
    let (page, other_page) = (format!("{url}/cases/{case}"), format!("{url}/cases/{other}"));

    Browser::run(async |browser| {
        browser.plug_in_an_authenticator().await;
        browser.client.goto(&url).await.unwrap();
        browser.log_in("ada").await;
        browser.press("a", "add a passkey").await;
        browser.fill("label", "Laptop").await;
        browser.press("button", "Add a passkey").await;
        browser.with_words("p", "countersign user confirm ada").await;
        site.operator.confirm_user("ada").await.unwrap();
        browser.press("button", "Log out").await;
        browser.press("button", "Use a passkey").await;
        browser.with_words("h1", "Today").await;

        let altered = "sent => { const it = JSON.parse(sent), response = it.get.credential.response;
            response.clientDataJSON = btoa(atob(response.clientDataJSON.replaceAll('-', '+').replaceAll('_', '/')) + ' ');
            return JSON.stringify(it); }";
        browser.sign_meddling(&page, altered).await;
        browser.with_words("form/p", "answer was refused").await;
        assert!(site.review(&case).await.signatures.is_empty());

        browser.sign_meddling(&page, "sent => (sessionStorage.kept = sent)").await;
        browser.with_words("p", "Your signature is on record").await;
        browser.sign_meddling(&other_page, "() => sessionStorage.kept").await;
        browser.with_words("form/p", "answer was refused").await;
        assert!(site.review(&other).await.signatures.is_empty());

        browser.client.goto(&page).await.unwrap();
        browser.with_words("p", "with a passkey").await;
        browser.press("button", "Release the payment").await;
        browser.find("#run-file").await;
    })
    .await;
    assert_eq!(site.logged("passkey.used").await.len(), 3);
}
