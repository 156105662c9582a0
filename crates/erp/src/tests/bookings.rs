//! The DATEV format, field by field.

use countersign_domain::money::Money;
use jiff::civil::date;

use super::*;
use crate::bookings::{ApprovedBill, Bookings, Choices, Creditor, Target, VerifiedChange};

fn creditor(id: &str) -> Creditor {
    let record = Supplier { name: "Kältetechnik \"Żuk\"; Söhne".into(), ..Supplier::default() };
    Creditor { record, erp_ids: vec!["V1".into(), id.into()] }
}

fn bill(id: &str, year: i16) -> ApprovedBill {
    ApprovedBill {
        creditor: creditor(id),
        case_id: "case".into(),
        number: "RE 2026.17/B".into(),
        issue_date: date(year, 3, 7),
        due_date: None,
        money: Money { amount: "1190.5".parse().unwrap(), currency: "EUR".parse().unwrap() },
        tax: None,
        order_number: None,
        signers: Vec::new(),
    }
}

fn written(bookings: Bookings) -> Result<Vec<u8>, String> {
    let (account, adviser, client) = (Some("4980".into()), Some(1001), Some(7));
    let choices = Choices { target: Target::Datev, account, adviser, client, ..Choices::default() };
    let period = date(2026, 3, 1)..=date(2026, 3, 31);
    let file = bookings.write(&choices, &period, "2026-04-01T08:00:00Z".parse().unwrap());
    file.map(|(_, bytes)| bytes).map_err(|why| why.to_string())
}

fn fields(file: &[u8]) -> Vec<Vec<String>> {
    let text = encoding_rs::WINDOWS_1252.decode(file).0;
    let mut reader = csv::ReaderBuilder::new();
    let rows =
        reader.delimiter(b';').has_headers(false).flexible(true).from_reader(text.as_bytes());
    rows.into_records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

#[test]
fn a_datev_booking_has_each_value_in_its_place() {
    let rows = fields(&written(Bookings::Bills(vec![bill("70001", 2026)])).unwrap());
    assert_eq!(rows.iter().map(Vec::len).collect::<Vec<_>>(), [31, 125, 125]);
    assert_eq!(rows[0][10..16], ["1001", "7", "20260101", "4", "20260307", "20260307"]);
    assert_eq!(rows[0][21], "EUR");
    assert_eq!(
        rows[2][..14].join("|"),
        "1190,50|H|EUR||||70001|4980||0703|RE202617/B|||Kältetechnik \"?uk\"; Söhne"
    );
}

#[test]
fn what_datev_could_only_misbook_is_refused() {
    assert!(
        written(Bookings::Bills(vec![bill("S-1", 2026)]))
            .unwrap_err()
            .contains("no creditor number")
    );
    assert!(
        written(Bookings::Bills(vec![bill("70001", 2025)]))
            .unwrap_err()
            .contains("one financial year")
    );
}

#[test]
fn a_verified_german_account_goes_to_datev_as_its_iban() {
    let change = VerifiedChange {
        creditor: creditor("70001"),
        account: "blz:37040044:532013000".parse().unwrap(),
        day: date(2026, 3, 7),
        called_by: None,
        approved_by: "ada".into(),
    };
    let rows = fields(&written(Bookings::Changes(vec![change])).unwrap());
    assert_eq!(rows.iter().map(Vec::len).collect::<Vec<_>>(), [31, 254, 254]);
    assert_eq!(
        [&rows[2][0], &rows[2][43], &rows[2][44]],
        ["70001", "DE", "DE89370400440532013000"]
    );
}
