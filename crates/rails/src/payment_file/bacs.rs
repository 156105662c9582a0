//! Reads Bacs Standard 18. Banks differ in which labels they want around the payments, so none is
//! required, and the totals are checked where a trailer gives them.

use std::mem;

use countersign_domain::account::{Account, Scheme};

use super::{Debit, Line, PaymentFile, Position};
use crate::fixed_width::{Field, Record, hundredths, records};

/// With the optional date. A label has 80 characters, and a plain payment 100.
const LONGEST_RECORD: usize = 106;
const LABELS: [&str; 6] = ["VOL1", "HDR1", "HDR2", "UHL1", "EOF1", "EOF2"];
const TRAILER: &str = "UTL1";
const CREDIT_CODES: [&str; 3] = ["99", "Z4", "Z5"];
const DEBIT_CODES: [&str; 4] = ["01", "17", "18", "19"];

const LABEL: Field = 1..=4;
/// Each a sort code and an account number.
const DESTINATION: [Field; 2] = [1..=6, 7..=14];
const ORIGIN: [Field; 2] = [18..=23, 24..=31];
const CODE: Field = 16..=17;
const PENCE: Field = 36..=46;
const REFERENCE: Field = 65..=82;
const PAYEE: Field = 83..=100;
/// In the trailer: the total, and the count.
const DEBITS: [Field; 2] = [5..=17, 31..=37];
const CREDITS: [Field; 2] = [18..=30, 38..=44];

pub(super) fn is_one(text: &str) -> bool {
    let first = Record(text.trim_start().chars().take(LONGEST_RECORD).collect());
    let is_payment = account(&first, DESTINATION).is_some()
        && account(&first, ORIGIN).is_some()
        && first.number(PENCE).is_some();
    is_payment || LABELS.contains(&first.text(LABEL).as_str())
}

pub(super) fn read(text: &str) -> PaymentFile {
    let mut file = PaymentFile::new("Bacs Standard 18");
    let (mut debits, mut credits) = (Tally::default(), Tally::default());
    let mut is_past_trailer = false;
    for (number, record) in (1..).zip(records(text, LONGEST_RECORD)) {
        let (at, label, code) = (Position::Record(number), record.text(LABEL), record.text(CODE));
        if label == TRAILER {
            mem::take(&mut debits).check(&record, DEBITS, "debits", at, &mut file);
            mem::take(&mut credits).check(&record, CREDITS, "credits", at, &mut file);
            is_past_trailer = true;
        } else if LABELS.contains(&label.as_str()) {
            // A label may begin a further set of payments.
        } else if CREDIT_CODES.contains(&code.as_str()) {
            credits.add(&record);
            credit(&record, at, &mut file);
        } else if DEBIT_CODES.contains(&code.as_str()) {
            debits.add(&record);
            debit(&record, at, &mut file);
        } else {
            file.report(at, "is neither a Bacs payment nor a label");
        }
    }
    if is_past_trailer && credits.count > 0 {
        file.report(Position::File, "has payments after its last trailer, so it was added to");
    }
    file
}

fn credit(record: &Record, position: Position, file: &mut PaymentFile) {
    let no_account = "the sort code and account number are not 6 and 8 digits";
    let pence = record.number(PENCE).ok_or("the amount is not a number");
    let line = Line {
        payee: record.filled(PAYEE),
        account: file.keep(position, account(record, DESTINATION).ok_or(no_account)),
        amount: file.keep(position, pence).map(hundredths),
        currency: Some("GBP".into()),
        reference: record.filled(REFERENCE),
        payer: account(record, ORIGIN),
        ..Line::at(position)
    };
    file.lines.push(line);
}

fn debit(record: &Record, position: Position, file: &mut PaymentFile) {
    let debited = account(record, DESTINATION);
    if let Some(pence) = file.keep(position, record.number(PENCE).ok_or("has no amount")) {
        file.offsets.push(Debit {
            position,
            is_at_senders_bank: debited.is_some() && debited == account(record, ORIGIN),
            account: debited,
            amount: hundredths(pence),
            currency: "GBP",
        });
    }
}

fn account(record: &Record, [sort_code, number]: [Field; 2]) -> Option<Account> {
    record.number(sort_code.clone()).and(record.number(number.clone()))?;
    Account::numbered(Scheme::SortCode, &record.text(sort_code), &record.text(number))
}

#[derive(Default)]
struct Tally {
    count: u64,
    pence: u64,
}

impl Tally {
    fn add(&mut self, record: &Record) {
        self.count += 1;
        self.pence = self.pence.saturating_add(record.number(PENCE).unwrap_or(0));
    }

    fn check(
        &self,
        trailer: &Record,
        fields: [Field; 2],
        of: &str,
        at: Position,
        file: &mut PaymentFile,
    ) {
        let [pence, count] = fields.map(|field| trailer.number(field));
        let total = format!("the total of {of}");
        file.compare(at, &total, pence.map(hundredths), hundredths(self.pence));
        file.compare(at, &format!("the number of {of}"), count, self.count);
    }
}
