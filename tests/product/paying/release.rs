use countersign_domain::id::CaseId;
use countersign_ledger::{Rail, cases::Correction, people::Role};
use countersign_rails::payment_file;
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec};

use super::{file_of, payment_of, refused, release, sign, signed, signed_with_reason};
use crate::support::{
    Invoice, NAME_PHONE, NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, VENDORS, confirmed_on,
    honest_mail, invoice, mail,
};

fn only_line(file: &str) -> (String, String) {
    let read = payment_file::read(file.as_bytes(), &Default::default()).unwrap();
    assert_eq!(read.problems, []);
    let [line] = read.lines.try_into().unwrap();
    (line.account.unwrap().to_string(), line.amount.unwrap().to_string())
}

#[tokio::test]
async fn a_signed_invoice_becomes_a_file_and_a_double_click_the_same_file() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    let case = signed(&site, &approver, honest_mail("INV-1")).await;

    let (first, again) = tokio::join!(
        release(&approver, &case, Rail::Pain001),
        release(&approver, &case, Rail::Pain001)
    );
    let (first, again) = (first.unwrap(), again.unwrap());
    assert_eq!(
        (&first.id, file_of(&site, &first).await),
        (&again.id, file_of(&site, &again).await)
    );
    assert_eq!(only_line(&file_of(&site, &first).await), (ON_FILE.into(), "1250.00".into()));
    assert_eq!(site.logged("payment.released").await.len(), 1);

    refused(release(&approver, &case, Rail::External).await, "released in run");
    refused(
        approver
            .correct(&site.seen(&case).await, Correction::InvoiceNumber("INV-2".into()), "Again")
            .await,
        "released",
    );
}

#[tokio::test]
async fn an_invoice_is_released_once_however_its_number_is_spelt() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    let a = signed(&site, &approver, honest_mail("INV-0042")).await;
    let b = signed_with_reason(&site, &approver, honest_mail("inv/42")).await;
    let (a, b) =
        tokio::join!(release(&approver, &a, Rail::Pain001), release(&approver, &b, Rail::Pain001));
    assert!(a.is_ok() != b.is_ok());
    refused(a.and(b), "was paid on");
}

#[tokio::test]
async fn a_rail_that_cannot_carry_a_payment_releases_nothing() {
    let nacha = "[payments.nacha]\ncompany_name = 'Harbourline'\ncompany_id = '1234567890'\nrouting_number = '123456780'";
    let site = Site::start(nacha).await;
    let approver = site.person("app", Role::Approver).await;
    let euros = signed(&site, &approver, honest_mail("INV-1")).await;
    refused(release(&approver, &euros, Rail::Nacha).await, "cannot be paid this way");
    assert!(
        payment_of(&site, &euros).await.is_none()
            && site.logged("payment.released").await.is_empty()
    );

    let account = "aba:123456780:9481056132";
    let dollars = Invoice::of("Quillon Labs Inc.").currency("USD").account(account);
    let dollars = signed(&site, &approver, mail("ar@quillon.example", &dollars)).await;
    let run = release(&approver, &dollars, Rail::Nacha).await.unwrap();
    assert_eq!(only_line(&file_of(&site, &run).await), (account.into(), "1250.00".into()));
}

#[tokio::test]
async fn whoever_changed_an_account_cannot_release_money_to_it() {
    let site = Site::start("").await;
    let (admin, second) =
        (site.person("admin", Role::Administrator).await, site.person("app", Role::Approver).await);
    let case = site.investigate(mail(NAME_SENDER, &invoice("INV-1", NOT_ON_FILE))).await.id.clone();
    let change =
        admin.call_back_case(&site.seen(&case).await, &confirmed_on(NAME_PHONE)).await.unwrap();
    second.second_change(&change.id, None).await.unwrap();
    sign(&site, &second, &case).await.unwrap();

    refused(release(&admin, &case, Rail::Pain001).await, "Whoever changed an account");
    let run = release(&second, &case, Rail::Pain001).await.unwrap();
    assert_eq!(only_line(&file_of(&site, &run).await).0, NOT_ON_FILE);
}

#[tokio::test]
async fn an_account_that_was_replaced_after_the_signature_is_not_paid() {
    let site = Site::start("").await;
    let (reviewer, approver) =
        (site.person("rev", Role::Reviewer).await, site.person("app", Role::Approver).await);
    let case = signed(&site, &approver, honest_mail("INV-1")).await;
    let change = site.import(&VENDORS.replace(ON_FILE, NOT_ON_FILE)).await.changes.remove(0);
    reviewer.call_back(&change.id, None, &confirmed_on(NAME_PHONE)).await.unwrap();
    approver.second_change(&change.id, None).await.unwrap();
    refused(release(&approver, &case, Rail::Pain001).await, "not verified");
}

/// An edit that would redirect or inflate a payment.
#[derive(Clone, Copy)]
enum Tampering {
    Account,
    Reading,
    Dossier,
}

/// Each with the words of its refusal.
const TAMPERINGS: [(Tampering, &str); 3] = [
    (Tampering::Account, "installation's key"),
    (Tampering::Reading, "installation's key"),
    (Tampering::Dossier, "changed in the database"),
];

/// A stored block in front gives any inflater the dictionary (RFC 1951, 3.2.4).
fn inflate_reading(deflated: &[u8]) -> Vec<u8> {
    let dictionary = include_bytes!("../../../crates/store/dictionaries/reading.txt");
    let length = dictionary.len() as u16;
    let (length, complement) = (length.to_le_bytes(), (!length).to_le_bytes());
    let stream = [&[0][..], &length, &complement, dictionary, deflated].concat();
    decompress_to_vec(&stream).unwrap().split_off(dictionary.len())
}

async fn tamper_with(site: &Site, case: &CaseId, tampering: Tampering) {
    let replace = |table, column, from, to| {
        format!("UPDATE {table} SET {column} = REPLACE({column}, '{from}', '{to}')")
    };
    let edit = match tampering {
        Tampering::Account => replace("supplier_versions", "body", ON_FILE, NOT_ON_FILE),
        Tampering::Reading => {
            let mut reader = site.app.store.read().await.unwrap();
            let stored = sqlx::query_scalar("SELECT deflated FROM records WHERE kind = 'reading'");
            let stored: Vec<u8> = stored.fetch_one(reader.connection()).await.unwrap();
            let json = String::from_utf8(inflate_reading(&stored)).unwrap();
            assert!(json.contains("1250.00"));
            let forged = compress_to_vec(json.replace("1250.00", "9250.00").as_bytes(), 1);
            let forged = match site.location.postgres {
                Some(_) => format!("DECODE('{}', 'hex')", hex::encode(forged)),
                None => format!("x'{}'", hex::encode(forged)),
            };
            format!("UPDATE records SET deflated = {forged} WHERE kind = 'reading'")
        }
        Tampering::Dossier => {
            site.inflate(case).await;
            replace("dossiers", "dossier", "1250.00", "9250.00")
        }
    };
    site.tamper(&edit).await;
}

#[tokio::test]
async fn the_database_alone_cannot_redirect_or_inflate_a_signed_payment() {
    for (tampering, because) in TAMPERINGS {
        let site = Site::start("").await;
        let approver = site.person("app", Role::Approver).await;
        let case = signed(&site, &approver, honest_mail("INV-1")).await;
        tamper_with(&site, &case, tampering).await;
        refused(release(&approver, &case, Rail::Pain001).await, because);
        assert!(payment_of(&site, &case).await.is_none());
    }
}

#[tokio::test]
async fn what_was_changed_in_the_database_is_neither_shown_nor_signed() {
    for (tampering, because) in TAMPERINGS {
        let site = Site::start("").await;
        let approver = site.person("app", Role::Approver).await;
        let case = site.investigate(honest_mail("INV-1")).await.id.clone();
        let assent = site.assent(&case, "").await;
        tamper_with(&site, &case, tampering).await;

        refused(site.app.ledger.review(&case).await, because);
        refused(approver.sign(&case, &assent).await, because);
        refused(release(&approver, &case, Rail::Pain001).await, because);
        assert!(site.logged("case.signed").await.is_empty());
        assert!(payment_of(&site, &case).await.is_none());
    }
}

#[tokio::test]
async fn a_line_in_the_queue_that_was_changed_before_the_signature_decides_nothing() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    let case = site.investigate(honest_mail("INV-1")).await.id.clone();
    site.tamper("UPDATE cases SET stage = 'signed', amount = '9250.00', supplier_id = 'V2'").await;

    refused(release(&approver, &case, Rail::Pain001).await, "0 of the 1");
    sign(&site, &approver, &case).await.unwrap();
    let run = release(&approver, &case, Rail::Pain001).await.unwrap();
    assert_eq!(only_line(&file_of(&site, &run).await), (ON_FILE.into(), "1250.00".into()));
}

#[tokio::test]
async fn nothing_is_paid_if_its_audit_entry_cannot_be_written() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    let case = signed(&site, &approver, honest_mail("INV-1")).await;
    site.tamper("UPDATE audit_head SET seq = seq - 1").await;
    refused(release(&approver, &case, Rail::Pain001).await, "end of the audit log");
    assert!(payment_of(&site, &case).await.is_none());
}

#[tokio::test]
async fn a_returned_payment_is_paid_anew_only_with_a_second_person_and_a_new_signature() {
    let site = Site::start("").await;
    let (first, second) =
        (site.person("one", Role::Approver).await, site.person("two", Role::Approver).await);
    let case = signed(&site, &first, honest_mail("INV-1")).await;
    let run = release(&first, &case, Rail::Pain001).await.unwrap();

    let request = first.report_returned(&run.id, &case, "Account closed.").await.unwrap().unwrap();
    refused(first.second_request(&request.id).await, "second person");
    second.second_request(&request.id).await.unwrap();
    refused(release(&first, &case, Rail::Pain001).await, "0 of the 1");
    sign(&site, &first, &case).await.unwrap();
    assert_ne!(release(&first, &case, Rail::Pain001).await.unwrap().id, run.id);
}

#[tokio::test]
async fn a_restored_store_releases_nothing_until_it_is_reconciled() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    let case = signed(&site, &approver, honest_mail("INV-1")).await;
    site.operator.freeze().await.unwrap();

    refused(release(&approver, &case, Rail::Pain001).await, "restored from a backup");
    approver.reconcile_restore("Compared with the statement to date.").await.unwrap();
    release(&approver, &case, Rail::Pain001).await.unwrap();
}

#[tokio::test]
async fn a_payment_outside_sepa_to_a_supplier_with_no_address_is_warned_of() {
    let site = Site::start("").await;
    let approver = site.person("app", Role::Approver).await;
    let dollars = mail("ar@quillon.example", &Invoice::of("Quillon Labs Inc.").currency("USD"));
    let mut warnings = Vec::new();
    for original in [honest_mail("INV-1"), dollars] {
        let case = signed(&site, &approver, original).await;
        warnings.extend(site.review(&case).await.pain001_warning(site.app.ledger.settings()));
    }
    let [warning] = warnings.try_into().unwrap();
    assert!(warning.contains("no address for Quillon Labs Inc."), "{warning}");
}
