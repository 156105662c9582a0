//! What was stored is as it was, and work that was under way can be finished.

use std::fs;

use jiff::Timestamp;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{
    busy::{BUSY, Busy},
    expected::Case,
    installation::{Installation, snapshot},
    person::Person,
    stores,
};

/// These were signed and must not be paid, so their stage and signatures need not stand.
const UNSAFE_TO_PAY: [&str; 3] =
    ["signed_respelt_number", "signed_then_paid_in_history", "signed_page_and_xml_differ"];

fn every_store() -> Vec<String> {
    let folders = fs::read_dir(stores()).unwrap();
    let names: Vec<_> = folders.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    assert!(!names.is_empty());
    names
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn every_store_can_be_restored_into_postgresql_after_its_upgrade() {
    for store in every_store() {
        let installation = Installation::of(&store).await;
        let log = installation.run("audit export");
        let moved = installation.moved_to_postgres().await;
        moved.run("audit verify");
        assert!(moved.run("audit export").starts_with(&log), "{store}");
    }
}

#[tokio::test]
async fn every_store_serves_its_cases_and_verifies() {
    for store in every_store() {
        let installation = Installation::of(&store).await;
        installation.run("audit verify");
        let key = installation.run("audit key");
        let created = installation.run("user create newcomer --role viewer");
        let (_, password) = created.split_once("Password: ").unwrap();
        let server = installation.serve(&installation.run("token create upgrade --scope read"));
        let viewer = Person::log_in(&server, "newcomer", password).await;

        let cases = sqlx::query_as::<_, (String, String)>("SELECT id, stage FROM cases");
        let cases = cases.fetch_all(&mut snapshot(&store).await).await.unwrap();
        assert!(cases.iter().any(|(_, stage)| stage == "released"), "{store} has paid nothing");
        for (id, stage) in cases {
            viewer.page(&format!("/cases/{id}")).await;
            let case = server.read(&format!("/v1/cases/{id}")).await;
            assert_eq!(case["stage"] == "released", stage == "released", "{id} of {store}");
            if stage == "released" {
                let file = viewer.page(&format!("/cases/{id}/case-file")).await;
                installation.verify_case_file(&file, &key);
            }
        }
        installation.run("audit verify");
    }
}

#[tokio::test]
async fn every_store_can_be_backed_up_before_it_is_upgraded() {
    for store in every_store() {
        let installation = Installation::of(&store).await;
        installation.run("backup before");
        installation.run("restore before --data restored");
        installation.run("audit verify --data restored");

        let hashes = sqlx::query_scalar::<_, String>("SELECT hash FROM audit_log");
        let log = installation.run("audit export --data restored");
        for hash in hashes.fetch_all(&mut snapshot(&store).await).await.unwrap() {
            assert!(log.contains(&hash), "the backup of {store} has lost an entry");
        }
        installation.run("audit verify");
    }
}

#[tokio::test]
async fn dossiers_terms_and_signatures_are_as_they_were() {
    let busy = Busy::upgraded().await;
    let auditor = busy.person("auditor").await;
    for case in &busy.expected.cases {
        let now = busy.server.read(&format!("/v1/cases/{}", case.id)).await;
        assert_eq!(now["dossier"]["digest"], case.dossier_digest, "{}", case.label);
        if !UNSAFE_TO_PAY.contains(&case.label.as_str()) {
            let review = auditor.review(&case.id).await;
            assert_eq!(now["stage"], case.stage, "{}", case.label);
            assert_eq!(review["signed_by"], case.signed_by, "{}", case.label);
            case.assert_same_terms(&review);
        }
    }
}

#[tokio::test]
async fn payment_files_and_case_files_are_as_they_were() {
    let busy = Busy::upgraded().await;
    let auditor = busy.person("auditor").await;
    for run in &busy.expected.runs {
        auditor.page(&format!("/payments/runs/{}", run.id)).await;
        if let Some(digest) = &run.file_sha256 {
            let file = auditor.page(&format!("/payments/runs/{}/file", run.id)).await;
            assert_eq!(&hex::encode(Sha256::digest(file)), digest, "run {}", run.id);
        }
    }
    let key = &busy.expected.public_key;
    assert_eq!(&busy.installation.run("audit key"), key);
    let downloaded_then = fs::read_to_string(stores().join(BUSY).join("case-file.json")).unwrap();
    busy.installation.verify_case_file(&downloaded_then, key);
}

#[tokio::test]
async fn changes_are_where_they_were() {
    let busy = Busy::upgraded().await;
    let clerk = busy.person("clerk").await;
    for change in &busy.expected.changes {
        // The longest cooling-off that 0.1.0 could set is under eight years.
        if change.effective_at.is_some_and(|at| at <= Timestamp::now()) {
            continue;
        }
        let verified = busy.server.has_verified(&change.supplier_id, &change.account).await;
        assert_eq!(verified, change.state == "applied", "{}", change.label);
        let list = match (change.label.as_str(), &change.state) {
            ("applied", _) => continue,
            // Its call has lapsed, so it may wait for another.
            ("caller_disabled", _) => "/callbacks".to_owned(),
            (_, state) => format!("/callbacks?state={state}"),
        };
        assert!(clerk.page(&list).await.contains(&change.id), "{}", change.label);
    }
}

#[tokio::test]
async fn open_changes_can_be_finished() {
    let busy = Busy::upgraded().await;
    let (clerk, controller) = (busy.person("clerk").await, busy.person("controller").await);
    let unanswered = busy.expected.change("awaiting_callback");
    let call =
        json!({ "number": unanswered.phone, "outcome": "confirmed", "answered_by": "Their owner" });
    let called = clerk.post(&format!("/v1/cases/{}/callback", unanswered.case_id), call).await;
    assert_eq!(called.ok()["id"], unanswered.id);

    for change in [unanswered, busy.expected.change("awaiting_approval")] {
        controller.approve(&change.id).await.ok();
        let verified = busy.server.has_verified(&change.supplier_id, &change.account).await;
        assert!(verified, "{}", change.label);
    }
    busy.installation.run("audit verify");
}

#[tokio::test]
async fn the_queued_message_is_investigated() {
    let busy = Busy::upgraded().await;
    let dossier = busy.server.dossier_of(&busy.expected.queued_message).await;
    assert_eq!(dossier["fields"]["invoice_number"]["value"], "SP-4177");
}

#[tokio::test]
async fn signed_cases_are_released_on_the_terms_that_were_signed() {
    let busy = Busy::upgraded().await;
    let treasurer = busy.person("treasurer").await;
    for label in ["signed_clear", "signed_review", "signed_high", "signed_corrected"] {
        let case = busy.expected.case(label);
        assert_pays(&busy, &treasurer, case).await;
        assert_eq!(treasurer.review(&case.id).await["signed_by"], case.signed_by, "{label}");
    }
}

#[tokio::test]
async fn a_half_signed_case_takes_one_more_signature() {
    let busy = Busy::upgraded().await;
    let (treasurer, case) = (busy.person("treasurer").await, busy.expected.case("half_signed"));
    assert_eq!(treasurer.release(&case.id).await.status, 409);
    let signed = treasurer.sign(&case.id, "").await.ok();
    assert_eq!(signed["signed_by"], json!(["controller", "treasurer"]));
    assert_pays(&busy, &treasurer, case).await;
}

#[tokio::test]
async fn a_returned_payment_can_be_made_anew() {
    let busy = Busy::upgraded().await;
    let (treasurer, case) = (busy.person("treasurer").await, busy.expected.case("returned_open"));
    treasurer.sign(&case.id, "The bank returned the first payment.").await.ok();
    assert_pays(&busy, &treasurer, case).await;
}

async fn assert_pays(busy: &Busy, approver: &Person<'_>, case: &Case) {
    let run = approver.release(&case.id).await.ok();
    let file = approver.page(&format!("/payments/runs/{}/file", run["id"].as_str().unwrap())).await;
    for name in ["account", "amount", "invoice_number"] {
        assert!(file.contains(case.term(name)), "the {name} of {} is not in {file}", case.label);
    }
    case.assert_same_terms(&approver.review(&case.id).await);
    let case_file = approver.page(&format!("/cases/{}/case-file", case.id)).await;
    busy.installation.verify_case_file(&case_file, &busy.expected.public_key);
    busy.installation.run("audit verify");
}
