//! When a run leaves, and how its invoices are put into transfers.

use countersign_ledger::{Rail, cases::Correctable, human::Release};
use jiff::civil::date;

use super::{Office, REASON, refused, transfer};

#[test]
fn a_file_is_for_the_next_banking_day_and_paypal_for_today() {
    let (thursday, saturday, monday) = (date(2026, 12, 31), date(2027, 1, 2), date(2027, 1, 4));
    assert_eq!(Rail::Nacha.execution_date(None, thursday).unwrap(), monday);
    assert_eq!(Rail::Pain001.execution_date(Some(saturday), thursday).unwrap(), monday);
    assert_eq!(Rail::Pain001.execution_date(Some(thursday), thursday).unwrap(), thursday);
    assert_eq!(Rail::PayPal.execution_date(None, saturday).unwrap(), saturday);
    refused(Rail::PayPal.execution_date(Some(monday), thursday), "pays at once");
    refused(Rail::Pain001.execution_date(Some(date(2126, 1, 4)), thursday), "Check its year");
}

#[tokio::test]
async fn invoices_to_one_account_can_go_as_one_transfer_that_names_them_all() {
    let office = Office::open().await;
    let long = ["W".repeat(28), "X".repeat(28), "Y".repeat(28), "Z".repeat(28)].map(|it| it + "-1");
    let numbers = ["A-100", &long[0], &long[1], &long[2], &long[3]];
    let mut cases = Vec::new();
    for (number, total) in numbers.into_iter().zip(["100.00", "20.00", "3.00", "0.40", "0.05"]) {
        let case = office.bill(&format!("N-{total}"), total).await;
        office.correct(&case, Correctable::InvoiceNumber, number).await;
        office.sign(&office.ada, &case, REASON).await.unwrap();
        cases.push((&case).into());
    }
    let together = Release { combine: true, ..Release::by(Rail::Pain001) };
    let run = office.ada.release(&cases, &together).await.unwrap();
    let all_that_fit = numbers[..4].join(" and ");
    assert_eq!(
        office.transfers(&run).await,
        [transfer("123.40", &all_that_fit), transfer("0.05", numbers[4])]
    );
}
