//! What keeps the console to those who may use it, and documents from acting in it.

use countersign_ledger::people::Role;
use countersign_store::tokens::Scope;
use reqwest::Method;

use super::{Visitor, bank_change};
use crate::support::{Mail, NAME_SENDER, ON_FILE, PASSWORD, Site, honest_mail, invoice};

/// Every route of the console, read from its source so that a new one cannot go untested.
fn routes(method: &str) -> Vec<String> {
    let sources = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/console"));
    let mut paths = Vec::new();
    for file in sources.into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file()) {
        let source = std::fs::read_to_string(file.path()).unwrap();
        for route in source.split(".route(\"").skip(1) {
            let (path, handlers) = route.lines().next().unwrap().split_once('"').unwrap();
            if handlers.contains(&format!("{method}(")) && !path.starts_with("/login") {
                let part = |part| if str::starts_with(part, '{') { "1" } else { part };
                paths.push(path.split('/').map(part).collect::<Vec<_>>().join("/"));
            }
        }
    }
    assert!(paths.len() > 20, "only {paths:?} were found");
    paths
}

#[tokio::test]
async fn every_route_needs_a_login_and_a_token_is_not_one() {
    let site = Site::start("").await;
    let token = site.token(&[Scope::Read]).await;
    let mut stranger = Visitor::stranger(&site);
    for (method, name) in [(Method::GET, "get"), (Method::POST, "post")] {
        for path in routes(name) {
            let request = stranger.request(method.clone(), &path).bearer_auth(&token);
            let page = stranger.send(request).await;
            assert_eq!(page.status, 303, "{method} {path}");
            assert!(page.header("location").starts_with("/login"), "{method} {path}");
        }
    }
}

#[tokio::test]
async fn every_form_needs_the_token_of_its_own_session() {
    let site = Site::start("").await;
    let mut ada = Visitor::person(&site, "ada", Role::Administrator).await;
    let of_another = Visitor::person(&site, "ben", Role::Administrator).await.csrf;
    for token in [String::new(), of_another] {
        ada.csrf = token;
        for path in routes("post") {
            assert_eq!(ada.post(&path, &[]).await.says("out of date").status, 403, "{path}");
        }
        assert_eq!(ada.upload("/messages", &[("file", &bank_change())]).await.status, 403);
    }
    assert!(site.logged("message.accepted").await.is_empty());
}

#[tokio::test]
async fn the_login_form_is_tied_to_its_browser() {
    let site = Site::start("").await;
    site.operator.create_user("ada", Role::Viewer, PASSWORD).await.unwrap();
    let mut visitor = Visitor::stranger(&site);
    visitor.get("/login").await;
    visitor.csrf = Visitor::stranger(&site).get("/login").await.field("csrf");
    assert_eq!(
        visitor.post("/login", &[("name", "ada"), ("password", PASSWORD)]).await.status,
        403
    );
    assert_eq!(visitor.log_in(&[("name", "ada"), ("password", "wrong")]).await.status, 401);
    assert_eq!(visitor.get("/").await.status, 303);
}

#[tokio::test]
async fn logging_in_leads_only_to_our_own_pages() {
    let site = Site::start("").await;
    let mut ada = Visitor::person(&site, "ada", Role::Viewer).await;
    let elsewhere = ["//a.example", "/\\a.example", "https://a.example", "/\t/a.example", ""];
    let ours = ("/cases?q=a", "/cases?q=a");
    for (next, location) in elsewhere.map(|next| (next, "/")).into_iter().chain([ours]) {
        let page = ada.log_in(&[("name", "ada"), ("password", PASSWORD), ("next", next)]).await;
        assert_eq!(page.header("location"), location);
    }
}

#[tokio::test]
async fn cookies_are_guarded_and_logging_out_ends_the_session() {
    let https = "[server]\npublic_url = 'https://pay.example'";
    for (tables, secure) in [("", false), (https, true)] {
        let site = Site::start(tables).await;
        let mut ada = Visitor::person(&site, "ada", Role::Viewer).await;
        let page = ada.log_in(&[("name", "ada"), ("password", PASSWORD)]).await;
        let cookie = page.header("set-cookie");
        assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"), "{cookie}");
        assert_eq!((cookie.contains("Secure"), cookie.starts_with("__Host-")), (secure, secure));

        ada.csrf = ada.get("/").await.field("csrf");
        let with_old_cookie = ada.request(Method::GET, "/");
        ada.act("/logout", &[]).await;
        assert_eq!(ada.send(with_old_cookie).await.status, 303);
    }
}

#[tokio::test]
async fn a_viewer_reads_and_does_nothing_else() {
    let site = Site::start("").await;
    let id = site.investigate(honest_mail("INV-1")).await.id.clone();
    let (case, digest) = (format!("/cases/{id}"), site.assent(&id, "").await.digest);
    let mut viewer = Visitor::person(&site, "vic", Role::Viewer).await;
    viewer.get(&case).await.says("Name Tools").lacks("name=\"digest\"");

    let fields = [
        ("digest", digest.as_str()),
        ("decision", "rejected"),
        ("reason", "no"),
        ("case", id.as_str()),
        ("rail", "pain001"),
        ("source", ""),
        ("name", "eve"),
        ("role", "approver"),
    ];
    let (sign, decide) = (format!("{case}/sign"), format!("{case}/decide"));
    for path in [sign.as_str(), decide.as_str(), "/payments", "/policy", "/people"] {
        assert_eq!(viewer.post(path, &fields).await.says("takes the role").status, 403, "{path}");
    }
    assert_eq!(viewer.upload("/messages", &[("file", &bank_change())]).await.status, 403);
    for path in ["/people", "/batch", "/import"] {
        assert_eq!(viewer.get(path).await.status, 403, "{path}");
    }
}

#[tokio::test]
async fn pages_run_nothing_inline_and_are_never_cached() {
    let site = Site::start("").await;
    let case = format!("/cases/{}", site.investigate(bank_change()).await.id);
    let mut ada = Visitor::person(&site, "ada", Role::Administrator).await;
    let plain =
        routes("get").into_iter().filter(|path| !path.contains("/1") && !path.ends_with("/back"));
    let others = [case.clone(), format!("{case}/text"), "/suppliers/V1".into(), "/login".into()];
    for path in plain.chain(others) {
        let page = ada.get(&path).await;
        assert_eq!((page.status, page.header("cache-control")), (200, "no-store"), "{path}");
        let policy = page.header("content-security-policy");
        assert!(policy.contains("default-src 'none'") && !policy.contains("unsafe"), "{path}");
        page.lacks(" style=").lacks("<style").lacks("<script>").lacks("=\"http");
    }
}

#[tokio::test]
async fn hostile_text_stays_text_and_the_original_is_only_a_download() {
    const MARKUP: &str = "<img src=x onerror=alert(1)>";
    let site = Site::start("").await;
    let original = Mail::sent_by(NAME_SENDER)
        .subject(MARKUP)
        .body(&format!("Our bank details have changed {MARKUP} \u{202e}1234"))
        .attach(&format!("{MARKUP}.pdf"), invoice("INV-1", ON_FILE).remark(MARKUP).pdf())
        .bytes();
    let case = format!("/cases/{}", site.investigate(original.clone()).await.id);
    let mut ada = Visitor::person(&site, "ada", Role::Reviewer).await;
    let correction = [("field", "invoice_number"), ("value", MARKUP), ("reason", MARKUP)];
    ada.act(&format!("{case}/correct"), &correction).await;

    let search = "/cases?q=%22%3E%3Cimg+src%3Dx+onerror%3Dalert(1)%3E";
    for path in [case.as_str(), format!("{case}/text").as_str(), "/", "/audit", search] {
        ada.get(path).await.says("onerror=alert(1)").lacks("<img src=x").lacks("\u{202e}");
    }
    let file = ada.get(&format!("{case}/original")).await;
    assert_eq!(file.bytes, original);
    assert_eq!(file.header("content-type"), "application/octet-stream");
    assert_eq!(file.header("x-content-type-options"), "nosniff");
    assert!(file.header("content-disposition").starts_with("attachment;"));
}
