//! Reads NACHA returns and notifications of change. Each is a copy of our entry, with an addenda
//! record that says what is wrong.

use countersign_domain::account::{Account, Scheme};

use super::{Item, News, Reason, Reference, Reply};
use crate::{
    Unreadable,
    fixed_width::{Field, Record, hundredths, records},
    nacha::RECORD_LENGTH,
    payment_file::nacha::{ACCOUNT_NUMBER, CENTS, DIRECTION, ID, PAYEE, TYPE},
};

const KIND: Field = 1..=3;
const RETURN: &str = "799";
const CHANGE: &str = "798";
const CODE: Field = 4..=6;
/// The payee's routing number without its check digit. The entry itself now has ours.
const PAYEES_BANK: Field = 28..=35;
const REMARK: Field = 36..=79;
const CORRECTED: Field = 36..=64;
/// With these codes banks dispute a return between themselves.
const DISPUTES: [&str; 2] = ["R6", "R7"];

pub(super) fn read(text: &str) -> Result<Reply, Unreadable> {
    let mut reply = Reply { format: "NACHA returns", items: Vec::new(), passed_over: 0 };
    let (records, mut entry) = (records(text, RECORD_LENGTH), None);
    for record in &records {
        match (record.text(KIND).as_str(), entry) {
            (RETURN | CHANGE, Some(entry)) => match item(entry, record) {
                Some(item) => reply.items.push(item),
                None => reply.passed_over += 1,
            },
            _ if record.number(TYPE) == Some(6) => entry = Some(record),
            _ => {}
        }
    }
    if reply.items.is_empty() && reply.passed_over == 0 {
        return Err(Unreadable("this NACHA file has no returns or notifications of change".into()));
    }
    if records.last().and_then(|last| last.number(TYPE)) != Some(9) {
        return Err(Unreadable("it is cut short; download it from the bank again".into()));
    }
    Ok(reply)
}

/// `None` for a debit, which is no payment of ours.
fn item(entry: &Record, addenda: &Record) -> Option<Item> {
    entry.number(DIRECTION).filter(|digit| *digit < 5)?;
    let (code, number) = (addenda.text(CODE), entry.text(ACCOUNT_NUMBER));
    let bank = routing_number(&addenda.text(PAYEES_BANK)).unwrap_or_default();
    let news = if addenda.text(KIND) == CHANGE {
        correction(&code, addenda, &bank, &number)
    } else if DISPUTES.iter().any(|start| code.starts_with(start)) {
        News::Other(code)
    } else {
        News::Returned(Reason { code: Some(code), remark: addenda.filled(REMARK) })
    };
    let about = Reference {
        payee: entry.filled(PAYEE),
        account: Account::numbered(Scheme::Aba, &bank, &number),
        account_number: Some(number),
        amount: entry.number(CENTS).filter(|cents| *cents > 0).map(hundredths),
        currency: Some("USD".into()),
        remittance: entry.filled(ID),
        ..Reference::default()
    };
    Some(Item { about, news })
}

fn correction(code: &str, addenda: &Record, bank: &str, number: &str) -> News {
    let (new_bank, new_number) = match code {
        "C01" | "C06" => (bank.to_owned(), addenda.text(36..=52)),
        "C02" => (addenda.text(36..=44), number.to_owned()),
        "C03" => (addenda.text(36..=44), addenda.text(48..=64)),
        "C07" => (addenda.text(36..=44), addenda.text(45..=61)),
        _ => Default::default(),
    };
    News::Correction {
        what: format!("{code} {}", addenda.text(CORRECTED)),
        account: Account::numbered(Scheme::Aba, &new_bank, &new_number).filter(Account::checks_out),
    }
}

fn routing_number(bank_id: &str) -> Option<String> {
    let is_right = |bank: &String| {
        Account::numbered(Scheme::Aba, bank, "000").is_some_and(|it| it.checks_out())
    };
    (0..10).map(|check_digit| format!("{bank_id}{check_digit}")).find(is_right)
}
