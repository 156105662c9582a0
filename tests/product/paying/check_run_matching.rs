//! Which bills a line of the ERP's run is taken to pay.

use countersign_ledger::{
    Human, Rail,
    cases::{Correctable, Correction, Decision},
    check_run::Question,
    people::Role,
};

use super::{
    bank_files::OURS,
    check_run::{passes, report, table},
    release, sign, signed_with_reason,
};
use crate::support::{
    Invoice, Mail, NAME_LTD, NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, invoice, mail,
};

fn bill(number: &str, total: &str) -> Vec<u8> {
    mail(NAME_SENDER, &invoice(number, ON_FILE).total(total))
}

/// With these invoices signed, and these rows of number, total and status in the ERP's history.
async fn owing(bills: &[(&str, &str)], history: &[&str]) -> (Site, Human) {
    let site = Site::start("").await;
    let rows = history.iter().map(|row| format!("V1,2026-03-01,EUR,{row}\n"));
    let rows: String = rows.collect();
    site.import_history(&format!(
        "vendor_id,issue_date,currency,invoice_number,total,status\n{rows}"
    ))
    .await;
    let ada = site.person("ada", Role::Approver).await;
    for (number, total) in bills {
        signed_with_reason(&site, &ada, bill(number, total)).await;
    }
    (site, ada)
}

/// For each line of an amount and a reference, the bills that it pays or else why it fails.
async fn findings(site: &Site, lines: &[(&str, &str)]) -> Vec<String> {
    let lines: Vec<_> = lines.iter().map(|(amount, told)| (ON_FILE, *amount, *told)).collect();
    let lines = report(site, &table(&lines), &Question::default()).await.lines.into_iter();
    lines.map(|line| if line.passed { line.invoices.join("+") } else { line.detail }).collect()
}

#[tokio::test]
async fn a_line_that_names_a_rejected_paid_or_unknown_invoice_takes_no_other() {
    let (site, ada) =
        owing(&[("R-12", "900.00")], &["R-10,900.00,paid", "R-11,900.00,unpaid"]).await;
    let forged = site.investigate(bill("R-11", "900.00")).await.id.clone();
    ada.decide_case(&(&forged).into(), Decision::Rejected, "Forged").await.unwrap();
    assert_eq!(
        findings(&site, &["R-11", "R-10", "R-13", "", "R-12"].map(|told| ("900.00", told))).await,
        [
            "Invoice R-11 is not approved for payment: ada rejected it.",
            "Invoice R-10 is paid already, according to the ERP’s history.",
            "We have no invoice R-13 of Name Tools Ltd.",
            "It names no invoice, and has the amount of R-11, which is not approved for payment. Put the invoice’s number in its reference.",
            "R-12",
        ]
    );
}

#[tokio::test]
async fn the_second_line_for_an_invoice_fails_however_it_is_written() {
    let (site, _) = owing(&[("RW-2026-12", "480.00"), ("RW-2026-31", "480.00")], &[]).await;
    for told in ["Rg.RW-2026-12", "/INV/RW-2026-12 1.12.2026", "Invoice RW 2026 12"] {
        let found = findings(&site, &[("480.00", told); 2]).await;
        assert_eq!(found, ["RW-2026-12", "RW-2026-12 is in row 2 of this file already."]);
    }
}

#[tokio::test]
async fn a_year_is_not_an_invoice() {
    let (site, _) = owing(&[("2027", "480.00")], &["2026,480.00,paid"]).await;
    let lines =
        [("480.00", "Invoice 2026 of 15 Jan 2027"), ("480.00", "Invoice 2027 of 15 Dec 2026")];
    assert_eq!(
        passes(&site, &table(&lines.map(|(sum, told)| (ON_FILE, sum, told)))).await,
        [false, true]
    );
}

#[tokio::test]
async fn a_line_may_sum_invoices_and_never_takes_one_that_another_line_names() {
    let bills = [("MS-42001", "100.00"), ("MS-42002", "250.00"), ("MS-42003", "470.00")];
    let (site, _) = owing(&bills, &[]).await;
    assert_eq!(findings(&site, &[("350.00", "MS-42001/MS-42002")]).await, ["MS-42001+MS-42002"]);
    assert_eq!(findings(&site, &[("820.00", "HARB01")]).await, ["MS-42001+MS-42002+MS-42003"]);
    assert_eq!(
        findings(&site, &[("100.00", "HARB01"), ("100.00", "MS-42001"), ("470.00", "MS-42002")])
            .await,
        [
            "It names no invoice, and nothing that is owed to Name Tools Ltd comes to its amount.",
            "MS-42001",
            "Its amount is not what is owed: MS-42002 is for EUR 250.00.",
        ]
    );
}

#[tokio::test]
async fn a_credit_note_comes_off_once() {
    let (site, _) =
        owing(&[("A-101", "900.00"), ("A-102", "640.00")], &["CN-8,-15.00,unpaid"]).await;
    let note =
        "Name Tools Ltd\nCredit note\nCredit note number: CN-7\nDate: 2026-11-02\nTotal: EUR 40.00";
    site.investigate(Mail::sent_by(NAME_SENDER).subject("Credit note CN-7").body(note).bytes())
        .await;
    assert_eq!(
        findings(&site, &[("860.00", "A-101 CN-7"), ("600.00", "A-102 CN-7"), ("625.00", "A-102")])
            .await,
        ["A-101+CN-7", "CN-7 is in row 2 of this file already.", "A-102+CN-8"]
    );
}

#[tokio::test]
async fn a_bill_that_the_erp_lists_as_unpaid_passes_until_it_is_paid_or_has_a_case() {
    let history = ["B-1,70.00,unpaid", "B-2,80.00,unpaid", "B-2,80.00,paid", "B-3,90.00,unpaid"];
    let (site, _) = owing(&[], &history).await;
    site.investigate(bill("B-3", "90.00")).await;
    let lines = [("70.00", "B-1"), ("70.00", "B-1"), ("80.00", "B-2"), ("90.00", "B-3")];
    let file = table(&lines.map(|(sum, told)| (ON_FILE, sum, told)));
    assert_eq!(passes(&site, &file).await, [true, false, false, false]);
}

#[tokio::test]
async fn a_bill_that_the_erp_has_under_two_suppliers_is_paid_once() {
    let site = Site::start("").await;
    site.import_history(
        "vendor_id,vendor_name,issue_date,currency,invoice_number,total,status
V1,Name Tools Ltd,2026-03-01,USD,B-1001,70.00,unpaid
V2,Quillon Labs Inc.,2026-03-03,USD,B-1001,70.00,paid
V1,Name Tools Ltd,2026-03-01,USD,B-1002,80.00,unpaid
V2,Quillon Labs Inc.,2026-03-01,USD,B-1002,80.00,unpaid
V1,Name Tools Ltd,2026-03-01,USD,B-1003,90.00,unpaid
V2,Quillon Labs Inc.,2026-03-01,USD,B-1003,95.00,paid
V1,Name Tools Ltd,2026-03-01,USD,B-1004,60.00,unpaid
V2,Quillon Labs Inc.,2025-03-01,USD,B-1004,60.00,paid",
    )
    .await;
    let file = format!(
        "payee,iban,routing_number,account_number,currency,amount,reference
Name Tools Ltd,{ON_FILE},,,USD,70.00,B-1001
Name Tools Ltd,{ON_FILE},,,USD,80.00,B-1002
Quillon Labs Inc.,,123456780,9481056132,USD,80.00,B-1002
Name Tools Ltd,{ON_FILE},,,USD,90.00,B-1003
Name Tools Ltd,{ON_FILE},,,USD,60.00,B-1004"
    );
    let lines = report(&site, &file, &Question::default()).await.lines.into_iter();
    assert_eq!(
        Vec::from_iter(lines.map(|it| if it.passed { it.invoices.join("+") } else { it.detail })),
        [
            "B-1001 has the number and total of invoice B-1001 of 2026-03-03 from Quillon Labs Inc., which is paid already. If they are one invoice, take this line out and cancel its booking. If not, send the invoice to Countersign’s inbox and have it signed.",
            "B-1002",
            "B-1002 has the number and total of invoice B-1002 of 2026-03-01 from Name Tools Ltd, which row 3 of this file pays. If they are one invoice, take this line out and cancel its booking. If not, send the invoice to Countersign’s inbox and have it signed.",
            "B-1003",
            "B-1004",
        ]
    );
}

#[tokio::test]
async fn a_booked_bill_fails_while_the_suppliers_cancellation_stands() {
    let (site, ada) = owing(&[], &["C-410,900.00,unpaid"]).await;
    let letter = |from| Mail::sent_by(from).body("Invoice C-410 has been cancelled.").bytes();
    let finding = async || findings(&site, &[("900.00", "C-410")]).await.concat();
    site.investigate(letter("someone@gmail.com")).await;
    assert_eq!(finding().await, "C-410");

    let case = site.investigate(letter(NAME_SENDER)).await.id.clone();
    assert!(finding().await.starts_with("Invoice C-410 is cancelled or replaced"));
    ada.decide_case(&(&case).into(), Decision::Rejected, "Not theirs").await.unwrap();
    assert_eq!(finding().await, "C-410");
}

#[tokio::test]
async fn a_bills_own_booking_does_not_hide_a_copy_that_is_paid() {
    for paid in ["V2,B-1001", "V1,B-1001-A"] {
        let site = Site::start("").await;
        site.import_history(&format!(
            "vendor_id,invoice_number,issue_date,currency,total,status
V1,B-1001,2026-11-02,EUR,70.00,unpaid
{paid},2026-11-02,EUR,70.00,paid"
        ))
        .await;
        let booked = invoice("B-1001", ON_FILE).total("70.00").date("2026-11-02");
        let case = site.investigate(mail(NAME_SENDER, &booked)).await.id.clone();
        let assessment = site.app.ledger.review(&case).await.unwrap().assessment;
        assert!(assessment.reason.ends_with("is already paid."), "{}", assessment.reason);
        let fates =
            assessment.holds.iter().filter_map(|hold| Some(hold.text.rsplit_once(", which ")?.1));
        assert_eq!(
            Vec::from_iter(fates),
            ["is already paid.", "is in the ERP, not paid yet."],
            "{paid}"
        );
    }
}

#[tokio::test]
async fn an_account_must_be_verified_for_the_lines_own_payee() {
    let (site, _) = owing(&[("A-101", "900.00")], &[]).await;
    for (payee, account, is_verified) in [
        ("NAME TOOLS LIMITED", ON_FILE, true),
        ("NAME TOO", ON_FILE, true),
        ("Name Tls (Leeds)", ON_FILE, true),
        ("Tern Studio", ON_FILE, false),
        ("QUILLON LA", ON_FILE, false),
        ("Name Tools Ltd", NOT_ON_FILE, false),
    ] {
        let file =
            |amount| format!("payee,iban,amount,reference\n{payee},{account},{amount},A-101");
        assert_eq!(passes(&site, &file("900.00")).await, [is_verified], "{payee}");
        let accounts_only = Question { accounts_only: true, sender: None };
        assert_eq!(
            report(&site, &file("5.00"), &accounts_only).await.passed(),
            is_verified,
            "{payee}"
        );
    }
}

#[tokio::test]
async fn a_credit_that_our_own_run_took_is_not_taken_again() {
    let (site, ada) = owing(&[("A-102", "640.00")], &["CN-7,-40.00,unpaid"]).await;
    let note = Invoice::of(NAME_LTD).credit_note().number("CN-7").total("40.00");
    site.investigate(mail(NAME_SENDER, &note)).await;
    let netted = [("600.00", "A-102 CN-7")];
    assert_eq!(findings(&site, &netted).await, ["A-102+CN-7"]);

    let other = signed_with_reason(&site, &ada, bill("A-101", "900.00")).await;
    release(&ada, &other, Rail::Pain001).await.unwrap();
    assert_eq!(findings(&site, &netted).await, ["Credit note CN-7 was rejected, or is used up."]);
}

#[tokio::test]
async fn last_months_cheque_does_not_put_this_months_rent_in_doubt() {
    let (site, ada) = owing(&[("R-12", "900.00")], &[]).await;
    let earlier = site.investigate(bill("R-11", "900.00")).await.id.clone();
    let file = table(&[(ON_FILE, "900.00", "HARB01")]);
    assert_eq!(passes(&site, &file).await, [false]);
    ada.decide_case(&(&earlier).into(), Decision::PaidOutside, "Cheque 41").await.unwrap();
    assert_eq!(passes(&site, &file).await, [true]);
}

#[tokio::test]
async fn an_invoice_is_paid_from_the_account_of_the_company_that_owes_it() {
    let sisters = "NL91ABNA0417164300";
    let tables = format!(
        "[[companies]]\nid = 'nl'\nname = 'Harbourline Vis B.V.'\naccounts = ['{sisters}']"
    );
    let site = Site::start(&tables).await;
    let ada = site.person("ada", Role::Approver).await;
    let case = site.investigate(bill("A-101", "900.00")).await.id.clone();
    let company = Correction::parse(Correctable::Company, "main").unwrap();
    ada.correct(&(&case).into(), company, "It is addressed to us.").await.unwrap();
    sign(&site, &ada, &case).await.unwrap();
    let file = |payer: &str| {
        format!(
            "<Document><PmtInf><DbtrAcct><Id><IBAN>{payer}</IBAN></Id></DbtrAcct><CdtTrfTxInf>\
             <Amt><InstdAmt Ccy='EUR'>900.00</InstdAmt></Amt><CdtrAcct><Id><IBAN>{ON_FILE}</IBAN></Id></CdtrAcct>\
             <RmtInf><Ustrd>A-101</Ustrd></RmtInf></CdtTrfTxInf></PmtInf></Document>"
        )
    };
    assert_eq!(passes(&site, &file(OURS)).await, [true]);
    let line = report(&site, &file(sisters), &Question::default()).await.lines.remove(0);
    assert!(!line.passed && line.detail.contains("leaves the account of Harbourline Vis"));
}

#[tokio::test]
async fn a_discount_comes_off_only_while_it_holds() {
    let (site, ada) = owing(&[], &[]).await;
    let today = site.app.store.clock().today().to_string();
    let offer = invoice("A-101", ON_FILE).total("900.00").date(&today).without_due_date();
    let offer = offer.remark("Terms: 2/10 net 30");
    signed_with_reason(&site, &ada, mail(NAME_SENDER, &offer)).await;
    let file = table(&[(ON_FILE, "882.00", "A-101")]);
    assert_eq!(passes(&site, &file).await, [true]);
    site.app.store.clock().advance(jiff::SignedDuration::from_hours(11 * 24));
    assert_eq!(passes(&site, &file).await, [false]);
}
