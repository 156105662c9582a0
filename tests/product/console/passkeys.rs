//! What a passkey's answer is good for, and what cannot be done without one.

use countersign_domain::id::CaseId;
use countersign_ledger::{
    case_file::verify,
    people::{Role, User},
    requests::Request,
};
use countersign_store::records::Listing;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Page, Visitor, authenticator::Authenticator, bank_change};
use crate::support::{NAME_PHONE, NAME_SENDER, ON_FILE, Site, confirmed_on, invoice, mail};

const PEOPLE: &str =
    "[people]\nrequire_totp = false\ncooling_off_hours = 0\nrequire_passkey = true";

struct Holder {
    visitor: Visitor,
    device: Authenticator,
}

impl Holder {
    async fn asking(site: &Site, name: &str) -> Self {
        let mut holder = Self {
            visitor: Visitor::person(site, name, Role::Approver).await,
            device: Authenticator::new(),
        };
        assert_eq!(holder.act("/account/passkeys", &[("label", "Laptop")]).await.status, 303);
        holder
    }

    async fn enrolled(site: &Site, name: &str) -> Self {
        let holder = Self::asking(site, name).await;
        site.operator.confirm_user(name).await.unwrap();
        holder
    }

    /// The passkey's answer to the challenge with which the form is refused.
    async fn answers(&mut self, path: &str, fields: &[(&str, &str)]) -> Value {
        let refusal = self.visitor.post(path, fields).await;
        let ask: Value =
            serde_json::from_str(&refusal.between("data-passkey=\"", "\"").replace("&#34;", "\""))
                .unwrap();
        assert_eq!(refusal.status, 428);
        json!({ ask["ceremony"].as_str().unwrap(): self.device.answer(&ask) })
    }

    async fn send(&mut self, path: &str, fields: &[(&str, &str)], answers: &Value) -> Page {
        let form = [&[("csrf", self.visitor.csrf.as_str())], fields].concat();
        let request = self
            .visitor
            .request(Method::POST, path)
            .form(&form)
            .header("x-passkey", answers.to_string());
        self.visitor.send(request).await
    }

    async fn act(&mut self, path: &str, fields: &[(&str, &str)]) -> Page {
        let answers = self.answers(path, fields).await;
        self.send(path, fields, &answers).await
    }
}

/// The case, the path that signs it, and the digest of its terms.
async fn bill(site: &Site, number: &str, total: &str) -> (CaseId, String, String) {
    let id = site
        .investigate(mail(NAME_SENDER, &invoice(number, ON_FILE).total(total)))
        .await
        .id
        .clone();
    let (path, digest) = (format!("/cases/{id}/sign"), site.assent(&id, "").await.digest);
    (id, path, digest)
}

async fn passkeys_of(site: &Site, name: &str) -> Vec<String> {
    let user: User = site.app.store.read().await.unwrap().get(name).await.unwrap().unwrap();
    user.passkeys.iter().map(|passkey| passkey.fingerprint()).collect()
}

#[tokio::test]
async fn an_approvers_first_passkey_takes_a_second_person_and_nothing_else_signs() {
    let site = Site::start(PEOPLE).await;
    let (mut ada, ben) =
        (Holder::asking(&site, "ada").await, site.person("ben", Role::Approver).await);
    let (_, sign, digest) = bill(&site, "A-100", "100.00").await;
    assert_eq!(
        ada.visitor.post(&sign, &[("digest", &digest)]).await.says("has none yet").status,
        403
    );

    let waiting: Vec<Request> =
        site.app.store.read().await.unwrap().list(Listing::default()).await.unwrap();
    assert_eq!(
        ada.visitor.post(&format!("/people/requests/{}/second", waiting[0].id), &[]).await.status,
        403
    );
    ben.second_request(&waiting[0].id).await.unwrap();
    assert_eq!(site.logged("passkey.added").await.len(), 1);
    assert_eq!(ada.act(&sign, &[("digest", &digest)]).await.status, 303);
}

#[tokio::test]
async fn an_answer_is_good_for_the_terms_that_it_was_made_for_and_from_a_verified_person_here() {
    let site = Site::start(PEOPLE).await;
    let (mut ada, mut ben) =
        (Holder::enrolled(&site, "ada").await, Holder::enrolled(&site, "ben").await);
    let ((case, sign, digest), (other, sign_other, other_digest)) =
        (bill(&site, "A-100", "100.00").await, bill(&site, "B-27", "270.00").await);
    let terms = [("digest", digest.as_str())];

    let genuine = ada.answers(&sign, &terms).await;
    let mut refusals = vec![
        ada.send(&sign_other, &[("digest", &other_digest)], &genuine).await,
        ben.send(&sign, &terms, &genuine).await,
    ];
    ada.device.origin = "http://localhost.attacker.example";
    refusals.push(ada.act(&sign, &terms).await);
    (ada.device.origin, ada.device.verifies_its_user) = ("http://localhost", false);
    refusals.push(ada.act(&sign, &terms).await);
    ada.device = ben.device;
    refusals.push(ada.act(&sign, &terms).await);
    site.app.store.clock().advance(jiff::SignedDuration::from_mins(6));
    refusals.push(ada.send(&sign, &terms, &genuine).await);

    for refusal in refusals {
        assert_eq!(refusal.says("answer was refused").status, 403);
    }
    assert!(
        site.review(&case).await.signatures.is_empty()
            && site.review(&other).await.signatures.is_empty()
    );
}

#[tokio::test]
async fn a_new_team_confirms_its_first_passkeys_and_the_last_one_takes_its_powers_along() {
    let site = Site::start("[people]").await;
    let (mut ada, mut ben) =
        (Holder::asking(&site, "ada").await, Holder::asking(&site, "ben").await);
    let waiting: Vec<Request> =
        site.app.store.read().await.unwrap().list(Listing::default()).await.unwrap();
    let about = |name| {
        format!("/people/requests/{}/second", waiting.iter().find(|it| it.by == name).unwrap().id)
    };
    ben.visitor.act(&about("ada"), &[]).await;
    ada.visitor.csrf = ada.visitor.get("/login").await.field("csrf");
    ada.act("/login/passkey", &[]).await;
    ada.visitor.csrf = ada.visitor.get("/").await.field("csrf");
    assert_eq!(ada.act(&about("ben"), &[]).await.status, 303);
    assert_eq!(passkeys_of(&site, "ben").await.len(), 1);

    let (_, sign, digest) = bill(&site, "A-100", "100.00").await;
    ada.act("/account/passkeys/remove", &[("fingerprint", &passkeys_of(&site, "ada").await[0])])
        .await;
    ada.visitor.post(&sign, &[("digest", &digest)]).await.says("takes a second factor");
}

#[tokio::test]
async fn an_answer_logs_in_once() {
    let site = Site::start(PEOPLE).await;
    let mut ada =
        Holder { visitor: Visitor::stranger(&site), ..Holder::enrolled(&site, "ada").await };
    ada.visitor.csrf = ada.visitor.get("/login").await.field("csrf");
    let answers = ada.answers("/login/passkey", &[]).await;
    assert_eq!(ada.send("/login/passkey", &[], &answers).await.status, 303);
    ada.visitor.get("/account").await.says("Laptop");
    assert_eq!(ada.send("/login/passkey", &[], &answers).await.says("used before").status, 403);
}

#[tokio::test]
async fn a_stolen_session_can_neither_add_a_passkey_nor_remove_one() {
    let site = Site::start("").await;
    let mut thief = Holder { device: Authenticator::new(), ..Holder::enrolled(&site, "ada").await };
    let (owned, label) = (passkeys_of(&site, "ada").await, [("label", "Mine")]);
    assert_eq!(thief.act("/account/passkeys", &label).await.status, 428);
    assert_eq!(
        thief.act("/account/passkeys/remove", &[("fingerprint", &owned[0])]).await.status,
        403
    );
    assert_eq!(passkeys_of(&site, "ada").await, owned);

    let (_, sign, digest) = bill(&site, "A-100", "100.00").await;
    assert_eq!(thief.visitor.post(&sign, &[("digest", &digest)]).await.status, 428);
}

#[tokio::test]
async fn a_removed_passkey_takes_its_signatures_with_it() {
    let site = Site::start(PEOPLE).await;
    let mut ada = Holder::enrolled(&site, "ada").await;
    let (case, sign, digest) = bill(&site, "A-100", "100.00").await;
    ada.act(&sign, &[("digest", &digest)]).await;
    assert_eq!(site.review(&case).await.signatures.len(), 1);
    ada.act("/account/passkeys/remove", &[("fingerprint", &passkeys_of(&site, "ada").await[0])])
        .await;
    assert!(site.review(&case).await.signatures.is_empty());
}

#[tokio::test]
async fn the_release_checks_each_signers_assertion_again() {
    let site = Site::start(PEOPLE).await;
    let mut ada = Holder::enrolled(&site, "ada").await;
    let (case, sign, digest) = bill(&site, "A-100", "100.00").await;
    ada.act(&sign, &[("digest", &digest)]).await;
    site.tamper("DELETE FROM records WHERE kind = 'assertion'").await;
    let release = [("case", case.as_str()), ("rail", "pain001")];
    ada.visitor
        .post("/payments", &release)
        .await
        .says("The passkey of ada did not sign this payment");
}

#[tokio::test]
async fn a_case_file_proves_the_approval_the_batch_and_the_release() {
    let site = Site::start(PEOPLE).await;
    let (mut ada, rita) =
        (Holder::enrolled(&site, "ada").await, site.person("rita", Role::Reviewer).await);
    let changed = site.investigate(bank_change()).await.id.clone();
    rita.call_back_case(&site.seen(&changed).await, &confirmed_on(NAME_PHONE)).await.unwrap();
    let change = site.review(&changed).await.changes[0].id.clone();
    assert_eq!(ada.act(&format!("/callbacks/{change}/second"), &[]).await.status, 303);
    let digest = site.assent(&changed, "").await.digest;
    assert_eq!(
        ada.act(&format!("/cases/{changed}/sign"), &[("digest", &digest)]).await.status,
        303
    );

    let ((first, _, one), (second, _, two)) =
        (bill(&site, "A-100", "100.00").await, bill(&site, "B-27", "270.00").await);
    let ticked = [format!("{first} {one}"), format!("{second} {two}")];
    assert_eq!(
        ada.act("/batch", &[("terms", &ticked[0]), ("terms", &ticked[1])]).await.status,
        303
    );
    let release = [("case", changed.as_str()), ("case", second.as_str()), ("rail", "pain001")];
    assert_eq!(ada.act("/payments", &release).await.status, 303);

    let hers = passkeys_of(&site, "ada").await.pop();
    for (case, acts) in [(changed, 3), (second, 2)] {
        let file =
            verify(&site.app.ledger.case_file(&case).await.unwrap(), &site.app.ledger.public_key())
                .unwrap()
                .file;
        let used = file.acts().into_iter().map(|act| act.passkey.map(|used| used.fingerprint));
        assert_eq!(Vec::from_iter(used), vec![hers.clone(); acts]);
    }
}
