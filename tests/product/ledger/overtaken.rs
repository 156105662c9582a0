//! What arrives after a bill can say that it is paid, replaced or part of another.

use countersign_domain::id::CaseId;
use countersign_ledger::cases::Decision;

use super::{Office, REASON, refused};
use crate::support::{Invoice, Mail, NAME_LTD, NAME_SENDER, ON_FILE, invoice, mail};

/// A bill of lines of text, for wordings that the builder has no place for.
fn typed(title: &str, lines: &str) -> Vec<u8> {
    let text = format!(
        "{NAME_LTD}\n\n{title}\n\nBill to: Harbourline Foods Ltd\n{lines}\nIBAN: {ON_FILE}\n"
    );
    Mail::sent_by(NAME_SENDER).attach("bill.txt", text).bytes()
}

impl Office {
    pub(super) async fn signed(&self, number: &str, total: &str) -> CaseId {
        let case = self.bill(number, total).await;
        self.sign(&self.ada, &case, "").await.unwrap();
        case
    }
}

#[tokio::test]
async fn a_receipt_under_its_own_number_or_a_note_of_thanks_holds_the_invoice() {
    let office = Office::open().await;
    let (first, second) =
        (office.signed("FH-903", "295.00").await, office.signed("PC-61", "780.00").await);
    let lines = "Receipt number: R-6000\nDate: 18 March 2026\nPayment for invoice FH-903    EUR 295.00\nAmount paid    EUR 295.00\nPaid by Visa";
    let receipt = office.receive(typed("RECEIPT", lines)).await;
    let thanks = Mail::sent_by(NAME_SENDER)
        .subject("Your card")
        .body("Invoice PC-61 was paid by card today. Thank you.");
    office.receive(thanks.bytes()).await;
    for case in [&first, &second] {
        refused(office.release(&[case]).await, "says that this invoice is paid");
    }
    office.reject(&receipt).await;
    assert_eq!(office.line(&first).await["stage"], "signed");
}

#[tokio::test]
async fn the_suppliers_replacement_holds_the_first_invoice_and_a_strangers_does_not() {
    let office = Office::open().await;
    let (replaced, restated) =
        (office.signed("YO-1", "4000.00").await, office.signed("IL-30", "930.00").await);
    office.receive(mail("someone@gmail.com", &invoice("IL-30", ON_FILE).total("1.00"))).await;
    assert_eq!(office.line(&restated).await["stage"], "signed");

    let successor = invoice("YO-2", ON_FILE)
        .total("3600.00")
        .remark("This invoice cancels and replaces invoice YO-1.");
    let successor = office.receive_from_name(&successor).await;
    office.sign(&office.ada, &successor, REASON).await.unwrap();
    refused(office.release(&[&successor, &replaced]).await, "replaces this one");
    let corrected = office.bill_of("2026-03-20", "IL-30", "730.00").await;
    refused(office.release(&[&restated]).await, "for another amount or company");
    office
        .ada
        .decide_case(&(&corrected).into(), Decision::NothingToPay, "Sent in error")
        .await
        .unwrap();
    office.release(&[&restated]).await.unwrap();
}

#[tokio::test]
async fn a_mail_that_replaces_or_cancels_an_invoice_holds_it_if_it_is_the_suppliers() {
    let office = Office::open().await;
    let (replaced, cancelled) =
        (office.signed("IV-1009", "1702.07").await, office.signed("SF-1012", "930.00").await);
    let cover = Mail::sent_by(NAME_SENDER).body("Here is IV-1060, which replaces invoice IV-1009.");
    let pdf = invoice("IV-1060", ON_FILE).total("1652.00").pdf();
    let successor = office.receive(cover.attach("invoice.pdf", pdf).bytes()).await;
    assert_eq!(office.open_holds(&successor).await, ["reissued_invoice"]);
    refused(office.release(&[&replaced]).await, "replaces this one");

    let letter = |from| Mail::sent_by(from).body("Invoice SF-1012 has been cancelled.").bytes();
    office.receive(letter("someone@gmail.com")).await;
    assert_eq!(office.line(&cancelled).await["stage"], "signed");
    office.receive(letter(NAME_SENDER)).await;
    refused(office.release(&[&cancelled]).await, "is cancelled or replaced");
}

#[tokio::test]
async fn the_invoice_for_a_pro_forma_is_owed_once_the_pro_forma_is_dropped() {
    let office = Office::open().await;
    let lines = "Pro forma number: PF-31\nDate: 10 March 2026\nGoods    EUR 1,500.00\nTotal    EUR 1,500.00";
    let advance = office.receive(typed("PRO FORMA INVOICE", lines)).await;
    let last = invoice("A-100", ON_FILE).total("1500.00").remark("For pro forma PF-31.");
    let last = office.receive_from_name(&last).await;
    assert_eq!(office.payable(&last).await, "settled 0");
    office
        .ada
        .decide_case(&(&advance).into(), Decision::NothingToPay, "The invoice came")
        .await
        .unwrap();
    assert_eq!(office.payable(&last).await, "owed 1500.00");
    assert_eq!(office.line(&last).await["stage"], "open");
}

#[tokio::test]
async fn arrears_and_an_instalments_own_bill_are_held() {
    let office = Office::open().await;
    let lines = "Invoice number: JC-12\nDate: 15 March 2026\nBalance brought forward    EUR 480.00\nCleaning    EUR 520.00\nTotal amount due    EUR 1,000.00";
    let with_arrears = office.receive(typed("INVOICE", lines)).await;
    assert_eq!(office.open_holds(&with_arrears).await, ["arrears_included"]);

    let plan = "Payable in two instalments: EUR 750.00 by 30/04/2026 and EUR 500.00 by 31/05/2026.";
    office.receive_from_name(&invoice("HR-700", ON_FILE).without_due_date().remark(plan)).await;
    let part = invoice("K-41", ON_FILE).total("500.00").remark("Instalment 2 of invoice HR-700");
    let part = office.receive_from_name(&part).await;
    refused(office.sign(&office.ada, &part, "").await, "has an instalment of this amount");
}

#[tokio::test]
async fn a_failed_debit_is_held_and_a_refunded_credit_waits() {
    let office = Office::open().await;
    let refunded = Invoice::of(NAME_LTD).credit_note().number("CN-7").total("70.00");
    office.receive_from_name(&refunded.remark("This amount has been refunded to your card.")).await;
    let run = office.pay(&office.bill("A-100", "1000.00").await, "").await;
    assert_eq!(office.transfers(&run).await[0].0, "1000.00");

    office.set_terms("payment_method", "direct_debit").await;
    let rows = [
        (
            "B-222",
            "390.00",
            "Your direct debit was returned unpaid. Please pay by bank transfer.",
            "open",
        ),
        (
            "C-3303",
            "410.00",
            "If a direct debit is returned, please pay by bank transfer.",
            "closed",
        ),
    ];
    for (number, total, words, stage) in rows {
        let case =
            office.receive_from_name(&invoice(number, ON_FILE).total(total).remark(words)).await;
        assert_eq!(office.line(&case).await["stage"], stage, "{words}");
    }
}
