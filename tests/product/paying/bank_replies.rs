//! What a file from the bank does to the payments of a run.

use countersign_ledger::{
    Rail,
    bank_replies::{BankReply, Urgency},
    human::Release,
    people::Role,
    suppliers::Change,
};
use countersign_store::records::Listing;

use super::{
    bank_files::{OURS, SECOND, Sent, because, debit, entry, listed, returned, statement, upload},
    check_run::passes,
    file_of, refused, release, signed,
};
use crate::{
    console::Visitor,
    support::{Invoice, NAME_LTD, NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, invoice, mail},
};

fn urgencies(reply: &BankReply) -> Vec<Urgency> {
    reply.remarks.iter().map(|remark| remark.urgency).collect()
}

#[tokio::test]
async fn a_statement_books_our_payments_and_reports_a_transfer_to_an_unknown_account() {
    let mut sent = Sent::new("").await;
    let file = statement(&[
        debit(&sent.ids[0], ON_FILE, "1250.00"),
        debit("ERP-9", SECOND, "310.00"),
        debit("SWEEP", OURS, "5000.00"),
        debit("NOTPROVIDED", NOT_ON_FILE, "48000.00"),
    ]);
    let reply = sent.upload(&file).await;
    assert_eq!(urgencies(&reply), [Urgency::Alarm, Urgency::Aside, Urgency::Aside, Urgency::Fine]);
    assert_eq!(reply.remarks[0].account, NOT_ON_FILE.parse().ok());
    sent.run_page().await.says("Booked on 2 Mar 2099").says("No word from the bank");
    assert!(sent.site.logged("bank.replied").await[0].detail.get().contains(NOT_ON_FILE));

    let own_file = file_of(&sent.site, &sent.run).await;
    assert_eq!(passes(&sent.site, &own_file).await, [false, true]);
    refused(sent.ada.report_refused_run(&sent.run.id, "Refused.").await, "has booked");
}

#[tokio::test]
async fn a_batch_with_no_details_books_its_block_only_if_it_adds_up() {
    let mut sent = Sent::new("").await;
    let file = file_of(&sent.site, &sent.run).await;
    let block = file.split("<PmtInfId>").nth(1).unwrap().split('<').next().unwrap();
    let batch = format!("<Btch><PmtInfId>{block}</PmtInfId><NbOfTxs>2</NbOfTxs></Btch>");

    let reply = sent.upload(&statement(&[entry("DBIT", "9560.00", &batch)])).await;
    assert_eq!(urgencies(&reply), [Urgency::Alarm]);
    sent.run_page().await.lacks("Booked on");
    sent.upload(&statement(&[entry("DBIT", "1560.00", &batch)])).await;
    sent.run_page().await.says("Booked on").lacks("No word from the bank");
}

#[tokio::test]
async fn a_payment_that_was_changed_on_its_way_is_not_booked() {
    let mut sent = Sent::new("").await;
    let entries =
        [debit(&sent.ids[0], NOT_ON_FILE, "1250.00"), debit(&sent.ids[1], SECOND, "9310.00")];
    let reply = sent.upload(&statement(&entries)).await;
    assert_eq!(urgencies(&reply), [Urgency::Alarm; 2]);
    assert!(
        reply.remarks[0].text.contains(NOT_ON_FILE) && reply.remarks[1].text.contains("9310.00")
    );
    sent.run_page().await.lacks("Booked on");
}

#[tokio::test]
async fn a_return_opens_its_case_only_once_a_second_person_confirms() {
    let mut sent = Sent::new("").await;
    let back = returned("NOTPROVIDED", SECOND, "310.00", "MS02");
    sent.upload(&statement(std::slice::from_ref(&back))).await;
    // The next day's statement says it again.
    sent.upload(&statement(&[debit(&sent.ids[1], SECOND, "310.00"), back])).await;
    assert_eq!(sent.released().await, [true, true]);
    sent.run_page().await.says("Reported as not paid").says("The payee refused it (MS02)");

    let [report] = sent.reports().await.try_into().unwrap();
    refused(sent.ada.second_request(&report.id).await, "second person");
    sent.ben.second_request(&report.id).await.unwrap();
    assert_eq!(sent.released().await, [true, false]);
}

#[tokio::test]
async fn a_lone_approver_still_confirms_a_file_by_hand() {
    let people = "[people]\nsingle_approver = true\nrequire_totp = false\ncooling_off_hours = 0";
    let sent = Sent::new(people).await;
    sent.upload(&sent.status("", &listed(&sent.ids[0], "RJCT", &because("AM04")))).await;
    assert_eq!(sent.released().await, [true, true]);
    sent.ada.second_request(&sent.reports().await[0].id).await.unwrap();
    assert_eq!(sent.released().await, [false, true]);
}

#[tokio::test]
async fn the_same_file_twice_changes_nothing() {
    let sent = Sent::new("").await;
    let file =
        sent.status("<GrpSts>ACTC</GrpSts>", &listed(&sent.ids[0], "RJCT", &because("AM04")));
    assert_eq!(urgencies(&sent.upload(&file).await), [Urgency::Attention, Urgency::Fine]);
    sent.ben.decline_request(&sent.reports().await[0].id).await.unwrap();

    assert_eq!(upload(&sent.ben, &file).await.by, "ada");
    assert!(sent.reports().await.is_empty());
    assert_eq!(sent.site.logged("bank.replied").await.len(), 1);
}

#[tokio::test]
async fn a_refused_file_is_one_request_unless_it_is_refused_as_a_repeat() {
    let sent = Sent::new("").await;
    let refusal = |code| sent.status(&format!("<GrpSts>RJCT</GrpSts>{}", because(code)), "");
    assert!(sent.upload(&refusal("DU01")).await.remarks[0].text.contains("may have been paid"));
    assert!(sent.reports().await.is_empty());

    sent.upload(&refusal("FF01")).await;
    let [report] = sent.reports().await.try_into().unwrap();
    sent.ben.second_request(&report.id).await.unwrap();
    assert_eq!(sent.released().await, [false, false]);
}

#[tokio::test]
async fn a_booking_outweighs_a_refusal_whichever_comes_first() {
    let sent = Sent::new("").await;
    let refusal = |id: &str| sent.status("", &listed(id, "RJCT", &because("AM04")));
    sent.upload(&refusal(&sent.ids[0])).await;
    let [report] = sent.reports().await.try_into().unwrap();
    let booked = [debit(&sent.ids[0], ON_FILE, "1250.00"), debit(&sent.ids[1], SECOND, "310.00")];
    assert_eq!(urgencies(&sent.upload(&statement(&booked)).await), [Urgency::Alarm, Urgency::Fine]);
    refused(sent.ben.second_request(&report.id).await, "booked since");

    sent.upload(&refusal(&sent.ids[1])).await;
    assert!(sent.reports().await.is_empty());
}

#[tokio::test]
async fn nacha_replies_find_their_payment_and_a_new_account_waits_for_a_callback() {
    let nacha = "[payments.nacha]\ncompany_name = 'Harbourline'\ncompany_id = '1234567890'\nrouting_number = '987654320'";
    let site = Site::start(nacha).await;
    let ada = site.person("ada", Role::Approver).await;
    let mut runs = Vec::new();
    for (number, date) in [("Q-101", "2026-09-01"), ("Q-102", "2026-10-01")] {
        let bill = Invoice::of("Quillon Labs Inc.").number(number).date(date).currency("USD");
        let case = signed(&site, &ada, mail("ar@quillon.example", &bill)).await;
        runs.push(release(&ada, &case, Rail::Nacha).await.unwrap().id);
    }
    let reply = |cents: u32, code: &str, data: &str| {
        let entry =
            format!("621987654320{:<17}{cents:010}{:<15}QUILLON LABS INC.", "9481056132", "Q-101");
        format!("101{:31}094\n{entry}\n{code}987654320000001      12345678{data}\n9000001\n", "")
    };

    let taken = upload(&ada, &reply(125_000, "799R23", "")).await;
    assert_eq!(taken.remarks[0].run_id.as_ref(), Some(&runs[0]));

    upload(&ada, &reply(0, "798C01", "5550001")).await;
    let mut reader = site.app.store.read().await.unwrap();
    let [change] = reader.list::<Change>(Listing::about("V2")).await.unwrap().try_into().unwrap();
    let new = "aba:123456780:5550001".parse().unwrap();
    assert!(change.is_open() && change.new_accounts().eq([&new]));
    assert!(!reader.supplier(&"V2".into()).await.unwrap().unwrap().holds(&new));
}

#[tokio::test]
async fn a_reviewer_uploads_in_the_console_and_a_viewer_cannot() {
    let sent = Sent::new("").await;
    let file = statement(&[debit("NOTPROVIDED", NOT_ON_FILE, "48000.00")]);
    let parts = [("file", file.as_bytes())];
    let mut viewer = Visitor::person(&sent.site, "val", Role::Viewer).await;
    assert_eq!(viewer.upload("/bank-replies", &parts).await.status, 403);

    let mut rob = Visitor::person(&sent.site, "rob", Role::Reviewer).await;
    let address = rob.upload("/bank-replies", &parts).await.header("location").to_owned();
    rob.get(&address).await.says("upload.dat").says("48,000.00").says("Find out who made");
    assert_eq!(viewer.get(&address).await.status, 403);
    rob.upload("/bank-replies", &parts).await;
    rob.get("/bank-replies").await.says("uploaded before").says("1 urgent");
    let other = rob.upload("/bank-replies", &[("file", b"<Invoice/>")]).await;
    assert_eq!(other.says("upload.dat cannot be read").status, 400);
}

#[tokio::test]
async fn a_transfer_for_several_invoices_is_booked_net_and_comes_back_whole() {
    let site = Site::start("").await;
    let (ada, ben) =
        (site.person("ada", Role::Approver).await, site.person("ben", Role::Approver).await);
    let note = Invoice::of(NAME_LTD).credit_note().number("CN-7").total("40.00");
    site.investigate(mail(NAME_SENDER, &note)).await;
    let mut cases = Vec::new();
    for (number, total) in [("A-101", "900.00"), ("B-222", "640.00")] {
        cases.push(
            signed(&site, &ada, mail(NAME_SENDER, &invoice(number, ON_FILE).total(total))).await,
        );
    }
    let together = Release { combine: true, ..Release::by(Rail::Pain001) };
    let run = ada.release(&Vec::from_iter(cases.iter().map(Into::into)), &together).await.unwrap();
    let file = file_of(&site, &run).await;
    assert_eq!(passes(&site, &file).await, [true]);

    let id = file.split("<EndToEndId>").nth(1).unwrap().split('<').next().unwrap();
    let reply = upload(&ada, &statement(&[debit(id, ON_FILE, "1500.00")])).await;
    assert_eq!(urgencies(&reply), [Urgency::Fine]);
    upload(&ada, &statement(&[returned(id, ON_FILE, "1500.00", "MS02")])).await;
    let asked = ben.report_returned(&run.id, &cases[1], "It came back.").await.unwrap().unwrap();
    ben.second_request(&asked.id).await.unwrap();
    for case in &cases {
        assert_eq!(site.review(case).await.casework.run_id, None);
    }
}

#[tokio::test]
async fn a_statement_shows_up_a_second_debit_and_holds_a_bill_that_was_paid_by_hand() {
    let sent = Sent::new("").await;
    let by_hand = mail(NAME_SENDER, &invoice("WU-7", ON_FILE).total("222.00"));
    let by_hand = signed(&sent.site, &sent.ada, by_hand).await;
    let file = statement(&[
        debit(&sent.ids[1], SECOND, "310.00"),
        debit("NOTPROVIDED", SECOND, "310.00"),
        debit("NOTPROVIDED", ON_FILE, "222.00"),
    ]);
    let reply = sent.upload(&file).await;
    assert_eq!(urgencies(&reply), [Urgency::Alarm, Urgency::Attention, Urgency::Fine]);
    refused(release(&sent.ada, &by_hand, Rail::Pain001).await, "may have paid this invoice");
}
