//! A mail goes in, and a cited dossier comes out.

use std::fmt::Write;

use countersign_domain::{
    dossier::{Dossier, Evidence},
    record::Record,
    signal::{self, Level, Weight},
};
use countersign_ledger::people::Role;
use serde_json::json;
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::any};

use crate::support::{
    Mail, NAME_PHONE, NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, honest_mail, invoice, mail,
};

const LOOKALIKE: &str = "accounts@narne.com";

fn cited_by_findings(dossier: &Dossier) -> Vec<&Evidence> {
    let findings = dossier.claims.iter().filter(|claim| claim.weight >= Weight::Hold);
    findings.flat_map(|claim| &claim.sources).map(|key| &dossier.evidence[key]).collect()
}

#[tokio::test]
async fn a_lookalike_with_a_new_account_is_high_and_cites_header_box_and_record() {
    let dossier =
        Site::start("").await.investigate(mail(LOOKALIKE, &invoice("INV-1", NOT_ON_FILE))).await;
    assert_eq!(dossier.level, Level::High);

    let cited = cited_by_findings(&dossier);
    assert!(cited.iter().any(|it| {
        matches!(it, Evidence::Header { name, quote, .. } if name == "From" && quote.contains(LOOKALIKE))
    }));
    assert!(cited.iter().any(|it| {
        matches!(it, Evidence::Page { page: 1, quote, bounds: [left, top, right, bottom], .. }
            if quote.replace(' ', "") == NOT_ON_FILE && left < right && top < bottom)
    }));
    assert!(cited.iter().any(|it| {
        matches!(it, Evidence::Record(Record::Supplier { supplier }) if supplier.id == "V1" && supplier.version == 1)
    }));
}

#[tokio::test]
async fn a_lookalike_is_high_however_it_says_where_to_pay() {
    let site = Site::start("").await;
    for (body, destination) in [
        ("Our bank details have changed.", "; and we are asked"),
        ("Pay invoice 7 to Barclays Bank, account 31926819.", "; and the only payment details"),
        ("Pay invoice 8 by Zelle to name.pay@example.com.", "; and we are asked to pay through"),
    ] {
        let original =
            format!("From: Name Tools Ltd <{LOOKALIKE}>\r\nSubject: Payment\r\n\r\n{body}");
        let dossier = site.investigate(original.into_bytes()).await;
        assert_eq!(dossier.level, Level::High, "{body}");
        assert!(dossier.reason.contains(destination), "{}", dossier.reason);
    }
}

#[tokio::test]
async fn a_subdomain_with_the_account_on_file_is_clear() {
    let original = mail("billing@invoices.name.com", &invoice("INV-1", ON_FILE));
    let dossier = Site::start("").await.investigate(original).await;
    assert_eq!(dossier.level, Level::Clear);
    assert!(dossier.callback_sheet.is_none());
    assert_eq!(
        json!(dossier.envelope),
        json!({
            "supplier_id": "V1", "supplier_version": 1, "payee": "Name Tools Ltd", "account": ON_FILE,
            "invoice_number": "INV-1", "amount": "1250.00", "currency": "EUR",
        })
    );
}

#[tokio::test]
async fn a_new_account_from_the_real_domain_is_review_with_a_sheet_from_the_file() {
    let asking = invoice("INV-1", NOT_ON_FILE).remark("Questions? Call +44 20 7946 0999");
    let site = Site::start("").await;
    let dossier = site.investigate(mail(NAME_SENDER, &asking)).await;
    assert_eq!(dossier.level, Level::Review);

    let pdf = site.app.ledger.callback_sheet(&dossier.id).await.unwrap().unwrap();
    let read = countersign_reader::read(&pdf, &countersign_reader::Options { ocr: false });
    let text: String = read.spans().map(|span| span.text.as_str()).collect();
    assert!(text.contains(NAME_PHONE) && !text.contains("7946"), "{text}");
}

#[tokio::test]
async fn one_message_can_hold_several_cases() {
    let (honest, changed) =
        (invoice("INV-1", ON_FILE), invoice("INV-2", NOT_ON_FILE).total("80.00"));
    let original = Mail::sent_by(NAME_SENDER).invoice(&honest).invoice(&changed).bytes();
    let dossiers = Site::start("").await.investigate_all(original).await;
    let read = |it: &Dossier| (it.fields.invoice_number.clone().unwrap().value, it.level);
    assert_eq!(
        dossiers.iter().map(read).collect::<Vec<_>>(),
        [("INV-1".into(), Level::Clear), ("INV-2".into(), Level::Review)]
    );
}

#[tokio::test]
async fn of_two_copies_that_arrive_at_once_exactly_one_is_held() {
    let site = Site::start("").await;
    let copy = |subject| {
        Mail::sent_by(NAME_SENDER).subject(subject).invoice(&invoice("INV-1", ON_FILE)).bytes()
    };
    let (a, b) =
        tokio::join!(site.investigate(copy("Invoice")), site.investigate(copy("Our invoice")));
    assert_eq!((a.level.min(b.level), a.level.max(b.level)), (Level::Clear, Level::Review));
}

#[tokio::test]
async fn a_failed_look_up_costs_that_check_and_not_the_case() {
    let broken = MockServer::start().await;
    Mock::given(any())
        .respond_with(ResponseTemplate::new(200).set_body_string("<html>"))
        .mount(&broken)
        .await;
    let url = broken.uri();
    let site =
        Site::start(&format!("[lookups.rdap]\nurl = '{url}'\n[lookups.gleif]\nurl = '{url}'"))
            .await;

    assert_eq!(site.investigate(honest_mail("INV-1")).await.level, Level::Clear);
    let dossier = site.investigate(mail(LOOKALIKE, &invoice("INV-2", NOT_ON_FILE))).await;
    assert_eq!(dossier.level, Level::High);
    assert!(
        dossier.not_checked.iter().any(|it| it.check == "domain_age"),
        "{:?}",
        dossier.not_checked
    );
}

#[tokio::test]
async fn a_replay_gives_the_same_digest_after_the_world_has_moved_on() {
    let registry = MockServer::start().await;
    let events = json!({ "events": [{ "eventAction": "registration", "eventDate": "2020-01-01T00:00:00Z" }] });
    Mock::given(any())
        .respond_with(ResponseTemplate::new(200).set_body_json(events))
        .mount(&registry)
        .await;
    let site = Site::start(&format!("[lookups.rdap]\nurl = '{}'", registry.uri())).await;
    let sealed = site.investigate(mail(LOOKALIKE, &invoice("INV-1", NOT_ON_FILE))).await;
    assert!(sealed.evidence.values().any(|it| matches!(it, Evidence::Record(Record::Lookup(_)))));

    registry.reset().await;
    site.tamper("DELETE FROM supplier_keys").await;
    site.app.store.clock().advance(jiff::SignedDuration::from_hours(24 * 400));
    assert_eq!(
        site.app.investigator.replay(&sealed).await.unwrap().unwrap().digest(),
        sealed.digest()
    );
    assert!(registry.received_requests().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_confirmed_sender_is_quiet_until_the_account_changes() {
    let site = Site::start("").await;
    let first = site.investigate(mail(LOOKALIKE, &invoice("INV-1", ON_FILE))).await;
    assert_eq!(first.level, Level::Review);
    site.person("rev", Role::Reviewer)
        .await
        .confirm_sender(&site.seen(&first.id).await)
        .await
        .unwrap();

    let next = invoice("INV-2", ON_FILE).total("310.00");
    assert_eq!(site.investigate(mail(LOOKALIKE, &next)).await.level, Level::Clear);
    let changed = invoice("INV-3", NOT_ON_FILE).total("420.00");
    assert_eq!(site.investigate(mail(LOOKALIKE, &changed)).await.level, Level::High);
}

/// `UPDATE_DOCS=1 cargo test` rewrites the table.
#[test]
fn every_signal_has_its_row_in_the_docs() {
    const HEADER: &str = "| Signal | Weight | Meaning | Next step |\n|---|---|---|---|\n";
    let mut table = String::new();
    for it in signal::catalogue() {
        let weight = json!(it.weight).as_str().unwrap().to_owned();
        writeln!(table, "| `{}` | {weight} | {} | {} |", it.name, it.meaning, it.next_step)
            .unwrap();
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/signals.md");
    let page = std::fs::read_to_string(path).unwrap();
    let (introduction, documented) = page.split_once(HEADER).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, [introduction, HEADER, &table].concat()).unwrap();
    } else {
        assert_eq!(documented, table);
    }
}
