//! What goes back to the ERP, and to the payee.

use countersign_ledger::{
    people::Role,
    suppliers::{Detail, Edit},
};

use crate::{
    console::Visitor,
    ledger::Office,
    support::{NOT_ON_FILE, ON_FILE, invoice},
};

#[tokio::test]
async fn what_was_approved_paid_and_verified_is_exported_in_each_systems_columns() {
    let office = Office::open().await;
    let (paid, returned) =
        (office.bill("A-100", "100.00").await, office.bill("B-27", "270.00").await);
    let signed = office.bill("C-3900", "39.00").await;
    office.bill("D-4", "44.00").await;
    let run = office.pay(&paid, "").await;
    office.take_back(&office.pay(&returned, "").await, &returned).await;
    office.correct(&signed, countersign_ledger::cases::Correctable::InvoiceNumber, "=1+1").await;
    office.sign(&office.ben, &signed, "").await.unwrap();
    let edits = vec![Edit::Add(Detail::Account(NOT_ON_FILE.parse().unwrap()))];
    office.verify(&office.ben.request_change(&"V1".into(), edits).await.unwrap()).await;

    let (mut vic, today) = (
        Visitor::person(&office.site, "vic", Role::Viewer).await,
        office.site.app.store.clock().today(),
    );
    let mut rows = async |kind: &str, more: &str| {
        let file = vic
            .get(&format!(
                "/exports/{kind}?from={today}&to={}&account=4000&adviser=&{more}",
                run.execution_date
            ))
            .await;
        Vec::from_iter(file.text.lines().map(str::to_owned))
    };
    assert_eq!(
        rows("bills", "target=xero").await[1..],
        [
            "Name Tools Ltd,A-100,16/03/2026,15/04/2026,Signed by ada,1,100.00,4000,,,EUR",
            "Name Tools Ltd,'=1+1,16/03/2026,15/04/2026,Signed by ben,1,39.00,4000,,,EUR",
        ]
    );
    let day = run.execution_date.strftime("%m/%d/%Y");
    let payments = rows("payments", "target=quickbooks&month_first=true").await;
    assert_eq!(
        payments,
        ["Date,Description,Amount".into(), format!("{day},Name Tools Ltd A-100 (EUR),-100.00")]
    );
    assert_eq!(
        rows("changes", "target=csv").await[1],
        format!("V1,Name Tools Ltd,{NOT_ON_FILE},Name Tools Ltd,{today},ben,ada")
    );
    assert!(rows("bills", "target=datev").await.concat().contains("DATEV needs your adviser"));
}

#[tokio::test]
async fn a_remittance_advice_names_each_invoice_that_a_run_pays_to_one_payee() {
    let office = Office::open().await;
    let first = office.bill("A-100", "100.00").await;
    let second = office.receive_from_name(&invoice("B-27", ON_FILE).total("270.00")).await;
    for case in [&first, &second] {
        office.sign(&office.ada, case, "").await.unwrap();
    }
    let run = office.release(&[&first, &second]).await.unwrap();
    let pdf =
        office.site.app.ledger.remittance_advice(&run.id, &format!("{}-2", run.id)).await.unwrap();
    let message = countersign_reader::read(&pdf, &countersign_reader::Options { ocr: false });
    let text: Vec<_> = message.documents[0].spans.iter().map(|span| span.text.as_str()).collect();
    for line in ["Invoice A-100", "Invoice B-27", "EUR 370.00", "Ending in 4321"] {
        assert!(text.contains(&line), "{line} is not in {text:?}");
    }
}
