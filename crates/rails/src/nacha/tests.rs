use super::*;
use crate::testing::{AMERICAN, DUTCH, batch, nacha, transfer};

fn written(batch: &Batch) -> Vec<String> {
    String::from_utf8(nacha().write(batch).unwrap()).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn every_field_is_in_its_place() {
    let bare = Transfer { invoice_number: None, ..transfer(AMERICAN, "0.5", "USD") };
    let records = written(&batch([transfer(AMERICAN, "120", "USD"), bare]));
    let expected = [
        "1|01| 987654320|1234567890|270104|0900|A|094|10|1|FIRST EXAMPLE BANK     |QUILLON INC            |RUN-17  ",
        "5|220|QUILLON INC     |                    |1234567890|CCD|PAYMENT   |      |270105|   |1|98765432|0000001",
        "6|22|12345678|0|55501234         |0000012000|INV-4711       |BRINDLE TOOLS         |  |1|987654320000001",
        &format!("7|05|{:80}|0001|0000001", "RMR*IV*INV-4711\\"),
        "6|22|12345678|0|55501234         |0000000050|PAY-2          |BRINDLE TOOLS         |  |0|987654320000002",
        &format!(
            "8|220|000003|0024691356|000000000000|000000012050|1234567890|{:25}|98765432|0000001",
            ""
        ),
        &format!("9|000001|000001|00000003|0024691356|000000000000|000000012050|{:39}", ""),
    ];
    assert_eq!(records[..7], expected.map(|record| record.replace('|', "")));
    assert_eq!(records[7..], vec!["9".repeat(RECORD_LENGTH); 3]);
}

#[test]
fn no_text_can_change_a_records_length() {
    let wild = "Žluťoučký\r\n株式会社*\\ ".repeat(20);
    let transfer = Transfer {
        payee: wild.clone(),
        invoice_number: Some(wild.clone()),
        payment_reference: Some(wild.clone()),
        ..transfer(AMERICAN, "99999999.99", "USD")
    };
    // Three entries with addenda fill one block exactly.
    let records = written(&Batch { message_id: wild, ..batch(vec![transfer; 3]) });
    assert_eq!(records.len(), RECORDS_IN_A_BLOCK);
    assert!(records.iter().all(|record| record.is_ascii() && record.len() == RECORD_LENGTH));
}

#[test]
fn files_of_one_day_differ_in_their_modifier() {
    let nth = |earlier_today| Batch { earlier_today, ..batch([transfer(AMERICAN, "1", "USD")]) };
    assert_eq!(&written(&nth(1))[0][33..34], "B");
    assert!(nacha().write(&nth(36)).is_err());
}

#[test]
fn what_ach_cannot_carry_is_refused_with_the_reason() {
    for (transfer, reason) in [
        (transfer(DUTCH, "1", "USD"), "only a US account"),
        (transfer(AMERICAN, "1", "EUR"), "only US dollars"),
        (transfer(AMERICAN, "100000000", "USD"), "at most 99,999,999.99"),
        (transfer("aba:123456781:55501234", "1", "USD"), "check digits"),
        (transfer("aba:123456780:123456789012345678", "1", "USD"), "at most 17"),
    ] {
        let refusal = nacha().carries(&transfer).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
    assert!(Nacha { routing_number: "98765432".into(), ..nacha() }.check().is_err());
}
