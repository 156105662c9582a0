//! Where orders are loaded, an invoice is held against the one that it names.

use countersign_domain::id::CaseId;
use countersign_ledger::erp::Taken;

use super::{Office, refused, rule};
use crate::support::{ON_FILE, invoice};

impl Office {
    async fn import_orders(&self, rows: &str) -> u64 {
        let file = format!("order_number,vendor_id,currency,total\n{rows}");
        let export = countersign_erp::read_orders(file.as_bytes(), &Default::default()).unwrap();
        let (orders, main) = (countersign_erp::Extract::Orders(export), "main".into());
        let taken = self.site.operator.import(&orders, &main, false).await.unwrap();
        let Taken::Rows { new_or_changed, .. } = taken else { panic!("{taken:?}") };
        new_or_changed
    }

    pub(super) async fn bill_under(&self, order: &str, number: &str, total: &str) -> CaseId {
        self.receive_from_name(&invoice(number, ON_FILE).total(total).order(order)).await
    }
}

#[tokio::test]
async fn an_order_must_be_known_and_this_suppliers() {
    let office = Office::open().await;
    let before = office.bill_under("PO-9001", "A-100", "100.00").await;
    assert_eq!(office.line(&before).await["level"], "clear");
    assert_eq!(office.import_orders("PO-4400,V1,EUR,1000\nPO-4401,V2,EUR,1000\n").await, 2);
    assert_eq!(office.line(&before).await["signals"][0], "order_unknown");

    let theirs = office.bill_under("PO-4401", "B-222", "200.00").await;
    assert_eq!(office.open_holds(&theirs).await, ["another_suppliers_order"]);
    let (ours, none) = (
        office.bill_under("4400", "C-3303", "300.00").await,
        office.bill_under("", "D-4", "400.00").await,
    );
    for (case, is_matched) in [(&ours, true), (&none, false)] {
        let line = office.line(case).await;
        assert_eq!(
            (&line["level"], &line["payable"]["order_matched"]),
            (&"clear".into(), &is_matched.into())
        );
    }
}

#[tokio::test]
async fn a_hold_for_an_exceeded_order_ends_when_the_order_has_room() {
    let office = Office::open().await;
    office.import_orders("PO-4400,V1,EUR,1000\n").await;
    let first = office.bill_under("PO-4400", "A-100", "700.00").await;
    let second = office.bill_under("PO-4400", "B-222", "400.00").await;
    assert_eq!(office.site.review(&second).await.dossier.raising_signals(), ["order_exceeded"]);
    refused(office.sign(&office.ada, &second, "").await, "its invoices come to 1100.00 EUR");

    assert_eq!(office.import_orders("PO-4400,V1,EUR,1000\n").await, 0);
    assert_eq!(office.import_orders("PO-4400,V1,EUR,1100\n").await, 1);
    assert!(office.open_holds(&second).await.is_empty());
    office.import_orders("PO-4400,V1,EUR,1000\n").await;
    office.reject(&first).await;
    office.pay(&second, "").await;

    office.ben.reopen_case(&(&first).into(), "It is owed after all").await.unwrap();
    assert_eq!(office.open_holds(&first).await, ["order_exceeded"]);
}

#[tokio::test]
async fn policy_knows_the_company_the_order_and_the_usual_amount() {
    let office = Office::open().await;
    office.import_orders("PO-4400,V1,EUR,5000\n").await;
    office.pay(&office.bill_under("", "A-100", "100.00").await, "").await;
    let when =
        "company == 'main' && !order_matched && usual_amount > 0 && amount > 2.0 * usual_amount";
    office.enforce(&rule("Unusual and not ordered", when, "hold = true")).await;

    office.sign(&office.ada, &office.bill_under("", "B-222", "190.00").await, "").await.unwrap();
    office
        .sign(&office.ada, &office.bill_under("PO-4400", "C-3303", "310.00").await, "")
        .await
        .unwrap();
    let unordered = office.bill_under("", "D-4", "320.00").await;
    refused(office.sign(&office.ada, &unordered, "").await, "Unusual and not ordered");
}
