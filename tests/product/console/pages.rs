//! Each page's work, done without a script.

use countersign_ledger::{
    case_file,
    people::{Role, code_at},
};
use countersign_policy::EXAMPLE;
use countersign_store::tokens::Scope;

use super::{Visitor, bank_change};
use crate::support::{
    Invoice, NAME_PHONE, NAME_SENDER, NOT_ON_FILE, ON_FILE, PASSWORD, Site, eventually,
    honest_mail, invoice, mail,
};

#[tokio::test]
async fn an_upload_leads_to_its_dossier_with_the_account_lit() {
    let site = Site::start("").await;
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    let fraud = mail("accounts@narne.com", &invoice("INV-1", NOT_ON_FILE));
    let waiting = rita.upload("/messages", &[("file", &fraud)]).await;
    let case = eventually(async || {
        let page = rita.get(waiting.header("location")).await;
        (page.status == 303).then(|| page.header("location").to_owned())
    })
    .await;

    let page = rita.get(&case).await;
    page.says("verdict high").says("class=\"lit\"").says("execute_signature").says(NAME_PHONE);
    page.says("class=\"differs\"><span>r</span><span>m</span>").lacks("Sign this payment");
    rita.get(&format!("{case}?show=none")).await.lacks("class=\"lit\"");
    assert!(rita.get(&page.between("<img src=\"", "\"")).await.bytes.starts_with(b"\x89PNG"));
    assert!(rita.get(&format!("{case}/callback-sheet")).await.bytes.starts_with(b"%PDF"));
    let exported = rita.get(&format!("{case}/case-file")).await.text;
    let key = site.app.ledger.public_key();
    assert_eq!(case_file::verify(&exported, &key).unwrap().original, fraud);
}

#[tokio::test]
async fn a_letter_from_another_alphabet_is_the_one_that_stands_out() {
    let site = Site::start("").await;
    let sender = format!("accounts@{}", idna::domain_to_ascii("n\u{430}me.com").unwrap());
    let id = site.investigate(mail(&sender, &invoice("INV-1", ON_FILE))).await.id.clone();
    let page = Visitor::person(&site, "vic", Role::Viewer).await.get(&format!("/cases/{id}")).await;
    page.says("U+0430").says("registered as");
    assert_eq!(page.text.matches("class=\"differs\"").count(), 1);
}

#[tokio::test]
async fn an_upload_past_the_limit_is_refused_by_name() {
    let site = Site::start("[limits]\nmessage_megabytes = 1").await;
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    let page = rita.upload("/messages", &[("file", &vec![b'a'; (1 << 20) + 1])]).await;
    assert_eq!(page.says("limits.message_megabytes").status, 413);
}

#[tokio::test]
async fn an_upload_is_put_off_while_the_backlog_is_full() {
    let site = Site::start("[inboxes]\nbacklog = 1").await;
    site.hold_a_job().await;
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    let page = rita.upload("/messages", &[("file", &bank_change())]).await;
    assert_eq!((page.says("inboxes.backlog").status, page.header("retry-after")), (503, "5"));
    assert_eq!(site.logged("message.accepted").await.len(), 1);
}

#[tokio::test]
async fn an_upload_shares_the_room_for_bodies_with_the_webhook() {
    let tables = "[limits]\nmessage_megabytes = 1\n[inboxes]\nreceiving_megabytes = 1";
    let site = Site::start(tables).await;
    let token = site.token(&[Scope::Inbox]).await;
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    let mut large = Vec::new();
    let refused = eventually(async || {
        large.push(site.unfinished_post(&token, (1 << 20) - 1).await);
        Some(rita.upload("/messages", &[("file", b"a note")]).await).filter(|it| it.status != 303)
    })
    .await;
    assert_eq!(refused.says("inboxes.receiving_megabytes").status, 503);
}

#[tokio::test]
async fn a_duplicate_is_not_offered_as_a_routine_signature() {
    let site = Site::start("").await;
    let first = site.investigate(honest_mail("INV-1")).await;
    let again = site.investigate(honest_mail("INV-001")).await;
    let mut ada = Visitor::person(&site, "ada", Role::Approver).await;
    ada.get(&format!("/cases/{}", first.id))
        .await
        .says("Sign the payment")
        .lacks("name=\"answer\"");
    let page = ada.get(&format!("/cases/{}", again.id)).await;
    page.says("Decide whether to pay").lacks("Sign the payment");
    assert!(page.between("<input name=\"answer\"", ">").contains("required"));

    page.says("href=\"#step\"");
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    rita.get(&format!("/cases/{}", again.id)).await.lacks("href=\"#step\"");
}

#[tokio::test]
async fn the_queue_searches_filters_and_pages() {
    let site = Site::start("").await;
    site.investigate(bank_change()).await;
    site.tamper(
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)
         INSERT INTO cases (id, message_id, received_at, level, stage, reason, signals, search)
         SELECT 'old-' || i, message_id, i, 'clear', 'open', '', '', 'old' FROM n, cases",
    )
    .await;
    let mut vic = Visitor::person(&site, "vic", Role::Viewer).await;
    let first = vic.get("/cases").await;
    let older = first.between("rel=\"next\" href=\"", "\"").replace("&#38;", "&");
    let rows = [first, vic.get(&older).await].map(|page| page.text.matches("data-row").count());
    assert_eq!(rows, [50, 11]);
    for query in ["q=inv-2001&level=&stage=", "level=review", "supplier=V1"] {
        vic.get(&format!("/cases?{query}")).await.says("INV-2001").lacks("old-");
    }
    vic.get("/cases?stage=released").await.says("Nothing here");
    assert_eq!(vic.get("/cases?level=severe").await.status, 400);
}

#[tokio::test]
async fn a_batch_leaves_out_strangers_and_its_run_passes_the_check() {
    let site = Site::start("").await;
    let known = site.investigate(honest_mail("INV-1")).await.id.clone();
    let other = invoice("AB-77", ON_FILE).total("310.00");
    let stranger = site.investigate(mail("someone@elsewhere.example", &other)).await.id.clone();
    let mut ada = Visitor::person(&site, "ada", Role::Approver).await;

    let page = ada.get("/batch").await;
    page.says("NL61 ZZZZ 0000 0043 21").says("1,250.00").lacks(&format!("value=\"{stranger}"));
    ada.act("/batch", &[("terms", &page.field("terms"))]).await.says("Signed 1 invoice.");

    site.operator.freeze().await.unwrap();
    ada.get("/payments").await.says("restored from a backup").lacks("Signed 1 invoice.");
    ada.act("/payments/reconcile", &[("reason", "The statement agrees.")]).await;

    let release = [("case", known.as_str()), ("rail", "pain001"), ("execution_date", "")];
    let address = ada.act("/payments", &release).await.between("id=\"run-file\" href=\"", "\"");
    let file = ada.get(&address).await;
    ada.upload("/check-run", &[("file", &file.bytes)]).await.says("Every line passes");
    let unknown = [("file", &file.bytes[..]), ("sender", b"nobody")];
    ada.upload("/check-run", &unknown).await.says("no such login");
    let diverted = file.text.replace(ON_FILE, NOT_ON_FILE);
    ada.upload("/check-run", &[("file", diverted.as_bytes())]).await.says("Do not send");
}

#[tokio::test]
async fn a_correction_voids_the_terms_that_were_shown() {
    let site = Site::start("").await;
    let case = format!("/cases/{}", site.investigate(honest_mail("INV-1")).await.id);
    let mut ada = Visitor::person(&site, "ada", Role::Approver).await;
    let stale = ada.get(&case).await.field("digest");
    let correction = [("field", "amount"), ("value", "1200.00"), ("reason", "Discount")];
    let page = ada.act(&format!("{case}/correct"), &correction).await;
    page.says("<del>1,250.00</del>").says("<ins>1,200.00</ins>");
    assert_eq!(ada.post(&format!("{case}/sign"), &[("digest", &stale)]).await.status, 409);

    let decide = format!("{case}/decide");
    ada.act(&decide, &[("decision", "rejected"), ("reason", "Not ours")]).await.says("Reopen");
    ada.act(&decide, &[("reason", "It is ours")]).await.says("Sign this payment");
}

#[tokio::test]
async fn a_lone_approver_onboards_a_newcomer_and_is_marked() {
    let people = "[people]\nsingle_approver = true\nrequire_totp = false\ncooling_off_hours = 0";
    let site = Site::start(people).await;
    let first = Invoice::of("Okapi Freight Ltd").number("77").account(NOT_ON_FILE);
    let case = format!("/cases/{}", site.investigate(mail("ar@okapi.example", &first)).await.id);
    let mut ada = Visitor::person(&site, "ada", Role::Approver).await;

    ada.get(&case).await.says("Add as a new supplier");
    ada.act(&format!("{case}/onboard"), &[("name", "Okapi Freight Ltd")]).await;
    let call = [
        ("number", "+44 113 496 0999"),
        ("number_source", "The contract"),
        ("answered_by", "Jo"),
        ("outcome", "confirmed"),
    ];
    let page = ada.act(&format!("{case}/callback"), &call).await;
    let second = format!("/callbacks/{}", page.between("action=\"/callbacks/", "\""));
    ada.act(&second, &[]).await.says("Single approver").says("Sign this payment");
}

#[tokio::test]
async fn an_import_is_mapped_and_previewed_before_it_changes_anything() {
    let site = Site::start("").await;
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    let export = format!("vendor_id,Whom,iban\nV1,Name Tools Ltd,{NOT_ON_FILE}\n");
    let unread = rita.upload("/import", &[("file", export.as_bytes())]).await;
    let kept = unread.says("cannot be read").field("kept");
    let mapped = [("kept", kept.as_bytes()), ("map_name", "Whom".as_bytes())];
    rita.upload("/import", &mapped).await.says("new account DE73 9999 9999 0000 0012 34");
    rita.get("/callbacks").await.says("No change is waiting");

    rita.upload("/import", &[mapped[0], mapped[1], ("commit", b"yes")]).await;
    rita.get("/callbacks").await.says("DE73 9999 9999 0000 0012 34").says(NAME_PHONE);
    let phone = [("edit", "add_phone"), ("value", "+44 113 496 0555")];
    rita.act("/suppliers/V1", &phone).await.says("new phone +44 113 496 0555");
    rita.get("/suppliers?q=quillon").await.says("Quillon Labs").lacks("Name Tools");
}

#[tokio::test]
async fn a_policy_is_replayed_and_loosening_it_waits_for_a_second_person() {
    let site = Site::start("").await;
    site.investigate(mail(NAME_SENDER, &invoice("INV-1", ON_FILE).total("300000.00"))).await;
    let mut ada = Visitor::person(&site, "ada", Role::Administrator).await;
    let mut ben = Visitor::person(&site, "ben", Role::Approver).await;
    ada.act("/policy", &[("source", EXAMPLE)]).await.says("1 affected, 1 held");
    ada.act("/policy/1", &[]).await.says("In force: version 1");
    ada.act("/policy", &[("source", "")]).await;
    ada.act("/policy/2", &[]).await.says("In force: version 1");

    let request = ben.get("/people").await.between("action=\"/people/requests/", "\"");
    ben.act(&format!("/people/requests/{request}"), &[]).await;
    ben.get("/policy").await.says("In force: version 2");
    ben.act("/audit", &[]).await.says("The audit log is intact");
}

#[tokio::test]
async fn a_new_login_sets_its_password_and_authenticator() {
    let site = Site::start("").await;
    let mut ada = Visitor::person(&site, "ada", Role::Administrator).await;
    let created = ada.post("/people", &[("name", "rita"), ("role", "reviewer")]).await;
    let link = created.between(&format!("id=\"link\">{}", site.url), "<");

    let (mut rita, first) = (Visitor::stranger(&site), String::from("the first that she chose"));
    rita.get(&link).await.says("ada has invited you as reviewer");
    assert_eq!(rita.post(&link, &[("new", &first), ("again", "another")]).await.status, 400);
    rita.act(&link, &[("new", &first), ("again", &first)]).await.says("Your password is set");
    rita.log_in(&[("name", "rita"), ("password", &first)]).await;
    let page = rita.get("/account").await;
    rita.csrf = page.field("csrf");
    let (secret, clock) = (page.between("id=\"secret\">", "<"), site.app.store.clock());
    let (nonce, code) = (page.field("nonce"), code_at(&secret, clock.now()).unwrap());
    rita.act("/account/authenticator", &[("nonce", &nonce), ("code", &code)]).await;
    rita.act("/account/password", &[("old", &first), ("new", PASSWORD), ("again", PASSWORD)]).await;

    assert_eq!(rita.log_in(&[("name", "rita"), ("password", PASSWORD)]).await.status, 401);
    clock.advance(jiff::SignedDuration::from_mins(1));
    let code = code_at(&secret, clock.now()).unwrap();
    let page = rita.log_in(&[("name", "rita"), ("password", PASSWORD), ("code", &code)]).await;
    assert_eq!(page.status, 303);
}

#[tokio::test]
async fn the_charts_count_what_is_held_and_what_was_dismissed() {
    let site = Site::start("").await;
    let mut ada = Visitor::person(&site, "ada", Role::Approver).await;
    let mut cases = Vec::new();
    for (number, total) in [("A-1", "0.10"), ("B-22", "0.20"), ("C-333", "7.00"), ("D-44", "9.00")]
    {
        let original = mail(NAME_SENDER, &invoice(number, NOT_ON_FILE).total(total));
        cases.push(format!("/cases/{}", site.investigate(original).await.id));
    }
    ada.act(&format!("{}/decide", cases[2]), &[("decision", "rejected"), ("reason", "No")]).await;
    let old_account = [("field", "account"), ("value", ON_FILE), ("reason", "As before")];
    let digest = ada.act(&format!("{}/correct", cases[3]), &old_account).await.field("digest");
    ada.act(&format!("{}/sign", cases[3]), &[("digest", &digest)]).await;

    let copy = mail(NAME_SENDER, &invoice("D-44", ON_FILE).total("9.00").date("2026-03-17"));
    let copy = format!("/cases/{}/decide", site.investigate(copy).await.id);
    ada.act(&copy, &[("decision", "rejected"), ("reason", "A copy")]).await;

    let page = ada.get("/insights").await;
    page.says("5 cases in the last 30 days").says("<small>EUR</small> 0.30");
    page.says("Duplicate invoice")
        .says("0 signed all the same, 1 rejected")
        .lacks("Account changed");
}
