//! What can be done by whoever has a worker's place, or the database without the key.

use countersign_domain::{
    dossier::Dossier,
    id::{CaseId, MessageId},
    signal::Level,
};
use countersign_ledger::{Refusal, cases::Correctable, people::Role};
use countersign_store::{
    Store,
    dossiers::{Filing, Investigated},
    messages::{Arrival, Channel},
};
use serde_json::{Value, json};

use super::{Office, REASON, refused};
use crate::{
    console::Visitor,
    formats::files::{invoice_page, mail_with, pdf},
    support::{
        Mail, NAME_PHONE, NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, eventually, honest_mail,
        invoice, mail,
    },
};

fn bank_change() -> Vec<u8> {
    mail(NAME_SENDER, &invoice("A-100", NOT_ON_FILE))
}

/// What honest agents would file for the message's first case, as JSON.
async fn honest_dossier(original: &[u8]) -> Value {
    let dossiers = Site::start("").await.investigate_all(original.to_vec()).await;
    serde_json::from_str(dossiers[0].json()).unwrap()
}

fn clear(dossier: &mut Value) {
    (dossier["claims"], dossier["level"]) = (json!([]), json!("clear"));
}

impl Office {
    /// Accepts a message whose job is leased, so that the server's own worker leaves it be.
    async fn lease_out(&self, original: Vec<u8>) -> MessageId {
        let mut writer = self.site.app.store.write().await.unwrap();
        let arrival = Arrival::new(original, Channel::Command, writer.now());
        writer.accept(&arrival, "command-line").await.unwrap();
        writer.commit().await.unwrap();
        arrival.id
    }

    /// A process without the key files the message's first dossier, and no other, after this edit.
    async fn worker_files(&self, original: Vec<u8>, edit: impl FnOnce(&mut Value)) -> CaseId {
        let mut json = honest_dossier(&original).await;
        edit(&mut json);
        let dossier = Dossier::load(json.to_string()).unwrap();
        let (case, worker) = (dossier.id.clone(), Store::open(&self.site.location).await.unwrap());
        let cases = vec![Investigated { dossier, transcript: "{}".into(), events: Vec::new() }];
        let filing = Filing::new(self.lease_out(original).await, cases);
        let mut writer = worker.write().await.unwrap();
        writer.file(&[&filing]).await.unwrap();
        writer.commit().await.unwrap();
        self.site.app.ledger.catch_up().await.unwrap();
        case
    }

    /// Waits until the server has investigated the message and admitted its case.
    async fn investigated(&self, message: &MessageId) -> CaseId {
        let (ledger, case) = (&self.site.app.ledger, message.cases().next().unwrap());
        eventually(async || {
            ledger.catch_up().await.unwrap();
            ledger.review(&case).await.ok().map(|_| case.clone())
        })
        .await
    }
}

/// The two rows of a case, as a worker's role may insert them.
fn insert_case(id: &str, message: &MessageId, level: &str, dossier: &str) -> String {
    format!(
        "INSERT INTO cases (id, message_id, received_at, level, stage, reason, signals, search)
         VALUES ('{id}', '{message}', 1, '{level}', 'open', '', '', '');
         INSERT INTO dossiers VALUES ('{id}', '{}', '{{}}', NULL);",
        dossier.replace('\'', "''")
    )
}

#[tokio::test]
async fn an_honest_workers_dossier_is_clear_and_is_paid() {
    let office = Office::open().await;
    let case = office.worker_files(honest_mail("A-100"), |_| ()).await;
    assert_eq!(office.line(&case).await["level"], "clear");
    office.pay(&case, "").await;
    assert_eq!(office.released().await, ["EUR 1250.00"]);
}

#[tokio::test]
async fn a_worker_cannot_hide_an_invoice_by_indexing_it_as_another() {
    let honest = Site::start("").await;
    let case = honest.investigate(honest_mail("A-100")).await.id.clone();
    let mut reader = honest.app.store.read().await.unwrap();
    let supplier = reader.supplier(&"V1".to_owned().into()).await.unwrap().unwrap();
    let noted = (case.clone(), reader.all_bills(&supplier).await.unwrap().remove(0));

    for column in ["payee", "number_key"] {
        let office = Office::open().await;
        let store = &office.site.app.store;
        let mut writer = store.write().await.unwrap();
        writer.note_arrivals(&[&noted]).await.unwrap();
        writer.commit().await.unwrap();
        office.site.tamper(&format!("UPDATE past_invoices SET {column} = 'other'")).await;

        office.worker_files(honest_mail("A-100"), |_| ()).await;
        let found = store.read().await.unwrap().cases_numbered(&supplier.id, "A-100").await;
        assert_eq!(found.unwrap(), std::slice::from_ref(&case), "{column}");
    }
}

#[tokio::test]
async fn each_filing_of_a_group_is_judged_by_its_own_job() {
    let office = Office::open().await;
    let filing = async |number: &str, mark: &str| {
        let mut json = honest_dossier(&honest_mail(number)).await;
        json["fields"]["invoice_number"]["value"] = json!(mark);
        let dossier = Dossier::load(json.to_string()).unwrap();
        let cases = vec![Investigated { dossier, transcript: "{}".into(), events: Vec::new() }];
        Filing::new(office.lease_out(honest_mail(number)).await, cases)
    };
    let earlier = [filing("FINISHED-1", "first").await, filing("REQUEUED-1", "first").await];
    let group = [
        filing("FINISHED-1", "second").await,
        filing("NEW-1", "only").await,
        filing("REQUEUED-1", "second").await,
        filing("TWICE-1", "one").await,
        filing("TWICE-1", "other").await,
    ];

    let mut writer = office.site.app.store.write().await.unwrap();
    writer.file(&earlier.each_ref()).await.unwrap();
    writer.queue_again(&earlier[1].message_id).await.unwrap();
    let standing = writer.file(&group.each_ref()).await.unwrap();
    let number = |dossier: &Dossier| {
        let json: Value = serde_json::from_str(dossier.json()).unwrap();
        json["fields"]["invoice_number"]["value"].clone()
    };
    let numbers = Vec::from_iter(standing.iter().map(|it| Vec::from_iter(it.iter().map(number))));
    assert_eq!(numbers, [["first"], ["only"], ["first"], ["one"], ["one"]]);
    let unfinished = writer.finish_jobs(&group.each_ref().map(|it| &it.message_id)).await.unwrap();
    assert!(unfinished.is_empty());
}

#[tokio::test]
async fn a_worker_that_cuts_a_file_in_another_place_or_drops_pages_is_caught() {
    let pages = [invoice_page("NT-7001", 500, ON_FILE), invoice_page("NT-7002", 750, ON_FILE)];
    let original = mail_with("Attached.", &[&pdf(&[&pages[0], &pages[1]], &[])]);
    for last_page in [1, 2] {
        let office = Office::open().await;
        let cut = |it: &mut Value| it["documents"][0]["part"]["pages"]["end"] = json!(last_page);
        let case = office.worker_files(original.clone(), cut).await;
        assert_eq!(office.line(&case).await["level"], "review");
    }
}

#[tokio::test]
async fn a_value_that_a_worker_changed_is_held_until_a_person_enters_it() {
    for (pointers, forged, field, right) in [
        (
            &["/fields/total/value", "/fields/amount_due/value"][..],
            "91000.00",
            Correctable::Amount,
            "1250.00",
        ),
        (&["/fields/currency/value"], "GBP", Correctable::Currency, "EUR"),
        (&["/fields/invoice_number/value"], "Z-9", Correctable::InvoiceNumber, "A-100"),
        (&["/supplier/id"], "V2", Correctable::Supplier, "V1"),
    ] {
        let office = Office::open().await;
        let forge = |dossier: &mut Value| {
            for pointer in pointers {
                dossier.pointer_mut(pointer).into_iter().for_each(|it| *it = json!(forged));
            }
        };
        let case = office.worker_files(honest_mail("A-100"), forge).await;
        let line = office.line(&case).await;
        let listed = ["level", "supplier_id", "invoice_number", "currency", "amount"];
        assert_eq!(listed.map(|key| &line[key]), ["review", "V1", "A-100", "EUR", "1250.00"]);
        refused(
            office.sign(&office.ada, &case, REASON).await,
            &format!("“{forged}” in the dossier"),
        );

        office.correct(&case, field, right).await;
        office.pay(&case, "").await;
        assert_eq!(office.released().await, ["EUR 1250.00"]);
    }
}

#[tokio::test]
async fn a_bank_change_is_held_though_a_worker_clears_it_and_omits_its_account() {
    let office = Office::open().await;
    let hide = |dossier: &mut Value| {
        clear(dossier);
        dossier["fields"]["accounts"] = json!([]);
    };
    let case = office.worker_files(bank_change(), hide).await;
    assert_eq!(office.line(&case).await["level"], "review");
    assert_eq!(office.open_holds(&case).await, ["account_changed"]);
    refused(office.sign(&office.ada, &case, REASON).await, "not verified");
}

#[tokio::test]
async fn a_copy_is_held_though_a_worker_clears_it() {
    let office = Office::open().await;
    let first = office.bill("A-1", "1250.00").await;
    let copy = office.worker_files(honest_mail("A-01"), clear).await;
    assert_eq!(office.open_holds(&copy).await, ["duplicate_invoice"]);
    office.pay(&first, "").await;
    refused(office.sign(&office.ada, &copy, REASON).await, "A-1 was paid");
}

#[tokio::test]
async fn a_claim_keeps_its_weight_whatever_a_worker_gives_it() {
    let office = Office::open().await;
    let lighten = |dossier: &mut Value| {
        let claims = dossier["claims"].as_array_mut().unwrap();
        claims.iter_mut().for_each(|claim| claim["weight"] = json!("note"));
        dossier["level"] = json!("clear");
    };
    let fraud = mail("accounts@narne.com", &invoice("A-100", NOT_ON_FILE));
    let review = office.site.review(&office.worker_files(fraud, lighten).await).await;
    assert_eq!((review.assessment.level, review.signatures_needed), (Level::High, 2));
}

#[tokio::test]
async fn an_attachment_that_a_worker_omits_is_read_and_named() {
    let office = Office::open().await;
    let other = invoice("B-7", NOT_ON_FILE).total("310.00");
    let both = Mail::sent_by(NAME_SENDER).invoice(&invoice("A-100", ON_FILE)).invoice(&other);
    let case = office.worker_files(both.bytes(), clear).await;

    let review = office.site.review(&case).await;
    let left_out = "The message has “invoice-2.pdf”, which the agents left out.";
    assert!(review.assessment.open_holds().any(|hold| hold.text == left_out));
    let unverified: Vec<_> = review.unverified_accounts().map(ToString::to_string).collect();
    assert_eq!(unverified, [NOT_ON_FILE]);
    refused(office.sign(&office.ada, &case, REASON).await, "not verified");
}

#[tokio::test]
async fn the_number_to_call_comes_from_the_suppliers_record() {
    const THEIRS: &str = "+44 113 496 0666";
    let office = Office::open().await;
    let swap = |dossier: &mut Value| {
        assert_eq!(dossier["callback_sheet"]["phones_on_file"], json!([NAME_PHONE]));
        *dossier = serde_json::from_str(&dossier.to_string().replace(NAME_PHONE, THEIRS)).unwrap();
    };
    let case = office.worker_files(bank_change(), swap).await;

    let mut rita = Visitor::person(&office.site, "rita", Role::Reviewer).await;
    let sheet = rita.get(&format!("/cases/{case}/callback-sheet")).await.bytes;
    let sheet = countersign_reader::read(&sheet, &countersign_reader::Options { ocr: false });
    let text = sheet.spans().map(|span| span.text.as_str()).collect::<Vec<_>>().join(" ");
    assert!(text.contains(NAME_PHONE) && !text.contains("0666"), "{text}");
    let page = rita.get(&format!("/cases/{case}")).await;
    assert_eq!(
        page.between("name=\"number\">", "</select>"),
        format!("<option>{NAME_PHONE}</option>")
    );
}

#[tokio::test]
async fn a_dossier_that_is_changed_in_the_database_is_neither_signed_nor_released() {
    for is_signed in [false, true] {
        let office = Office::open().await;
        let case = office.bill("A-100", "1250.00").await;
        let assent = office.site.assent(&case, REASON).await;
        if is_signed {
            office.ada.sign(&case, &assent).await.unwrap();
        }
        office.site.inflate(&case).await;
        office
            .site
            .tamper("UPDATE dossiers SET dossier = REPLACE(dossier, '1250.00', '9250.00')")
            .await;
        assert!(matches!(office.ben.sign(&case, &assent).await, Err(Refusal::Tampered)));
        assert!(matches!(office.release(&[&case]).await, Err(Refusal::Tampered)));

        // Removing the ledger's own reading does not have the changed dossier admitted anew.
        office.site.tamper("DELETE FROM records WHERE kind = 'reading'").await;
        assert!(matches!(office.release(&[&case]).await, Err(Refusal::Tampered)));

        office.pay(&office.bill("A-0100", "1250.00").await, REASON).await;
        assert_eq!(office.released().await, ["EUR 1250.00"]);
    }
}

#[tokio::test]
async fn a_level_that_is_lowered_in_the_database_signs_nothing() {
    let office = Office::open().await;
    office.bill("A-1", "1250.00").await;
    let copy = office.site.investigate(honest_mail("A-01")).await;
    let assent = office.site.assent(&copy.id, "").await;
    office.site.tamper("UPDATE cases SET level = 'clear', stage = 'signed'").await;
    refused(office.release(&[&copy.id]).await, "Give your reason");

    let mut dossier = serde_json::from_str(copy.json()).unwrap();
    clear(&mut dossier);
    let (id, dossier) = (&copy.id, dossier.to_string().replace('\'', "''"));
    office
        .site
        .tamper(&format!(
            "UPDATE dossiers SET dossier = '{dossier}', deflated = NULL WHERE case_id = '{id}'"
        ))
        .await;
    assert!(matches!(office.ada.sign(id, &assent).await, Err(Refusal::Tampered)));
}

#[tokio::test]
async fn an_inserted_case_is_never_paid() {
    let office = Office::open().await;
    let paid = office.site.investigate(honest_mail("A-100")).await;
    office.pay(&paid.id, "").await;
    let next = paid.message_id.cases().nth(1).unwrap();

    for (id, refusal) in [("forged".into(), "no such case"), (next, "A-100 was paid")] {
        let id: CaseId = id;
        let mut dossier: Value =
            serde_json::from_str(&paid.json().replace("A-100", "Z-9")).unwrap();
        dossier["id"] = json!(id);
        office
            .site
            .tamper(&insert_case(&id, &paid.message_id, "clear", &dossier.to_string()))
            .await;
        refused(office.release(&[&id]).await, refusal);
    }
    assert_eq!(office.site.logged("dossier.discarded").await.len(), 1);
    assert_eq!(office.released().await, ["EUR 1250.00"]);
}

#[tokio::test]
async fn garbage_in_place_of_a_dossier_is_discarded_and_the_mail_is_investigated() {
    let office = Office::open().await;
    let message = office.lease_out(honest_mail("A-100")).await;
    let garbage = insert_case(&message.cases().next().unwrap(), &message, "clear", "garbage");
    office.site.tamper(&format!("{garbage} DELETE FROM jobs")).await;

    office.pay(&office.investigated(&message).await, "").await;
    assert!(!office.site.logged("dossier.discarded").await.is_empty());
    assert_eq!(office.released().await, ["EUR 1250.00"]);
}

#[tokio::test]
async fn a_garbage_case_stops_neither_the_lists_nor_another_case() {
    let office = Office::open().await;
    let dossier = office.site.investigate(honest_mail("A-100")).await;
    let case = &dossier.id;
    office.site.tamper(&insert_case("garbage", &dossier.message_id, "severe", "garbage")).await;

    assert_eq!(office.line(case).await["level"], "clear");
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    for page in ["/", "/batch"] {
        cy.get(page).await.says("A-100");
    }
    office.pay(case, "").await;
}

#[tokio::test]
async fn a_job_that_is_put_out_of_reach_is_noticed_and_done() {
    for sql in [
        "DELETE FROM jobs",
        "UPDATE jobs SET leased_until = 9000000000000000",
        "UPDATE jobs SET leased_until = 0, attempts = 9223372036854775807",
    ] {
        let office = Office::open().await;
        let message = office.lease_out(honest_mail("A-100")).await;
        office.site.tamper(sql).await;

        let case = office.investigated(&message).await;
        assert_eq!(office.line(&case).await["level"], "clear", "{sql}");
        assert_eq!(office.site.logged("message.queued_again").await[0].subject, *message);
    }
}

#[tokio::test]
async fn no_counter_that_a_worker_can_reach_stops_signing_or_the_mail() {
    for value in [i64::MAX, -1] {
        let office = Office::open().await;
        let case = office.bill("A-100", "1250.00").await;
        office.site.tamper(&format!("UPDATE counters SET value = {value}")).await;
        office.pay(&case, "").await;

        let next = office.bill("B-7", "310.00").await;
        assert_eq!(office.line(&next).await["level"], "clear", "{value}");
        let copy = office.bill("B-07", "310.00").await;
        assert_eq!(office.open_holds(&copy).await, ["duplicate_invoice"], "{value}");
    }
}

#[tokio::test]
async fn a_dossier_that_cannot_be_inflated_signs_nothing() {
    let office = Office::open().await;
    let case = office.bill("A-1", "1250.00").await;
    let assent = office.site.assent(&case, "").await;
    office.site.tamper("UPDATE dossiers SET deflated = SUBSTR(deflated, 1, 100)").await;
    assert!(office.ada.sign(&case, &assent).await.is_err());
}
