//! Reads a NACHA file's entries, and adds up its control records again.

use std::mem;

use countersign_domain::account::{Account, Scheme};

use super::{Debit, Line, PaymentFile, Position};
use crate::{
    fixed_width::{Field, Record, hundredths, records},
    nacha::{HASH_MODULUS, RECORD_LENGTH},
};

pub(crate) const TYPE: Field = 1..=1;
const RECORD_SIZE: Field = 35..=37;
const ENTRY_CLASS: Field = 51..=53;
const SENDERS_BANK: Field = 80..=87;
/// The second digit of the transaction code: up to 4 a credit, and from 5 a debit.
pub(crate) const DIRECTION: Field = 3..=3;
const BANK_ID: Field = 4..=11;
const ROUTING_NUMBER: Field = 4..=12;
pub(crate) const ACCOUNT_NUMBER: Field = 13..=29;
pub(crate) const CENTS: Field = 30..=39;
pub(crate) const ID: Field = 40..=54;
pub(crate) const PAYEE: Field = 55..=76;
const CTX_PAYEE: Field = 59..=74;
/// These classes have the name first and the id second.
const NAME_FIRST: [&str; 2] = ["CIE", "MTE"];
const PAYMENT_INFORMATION: Field = 4..=83;
const BATCH_COUNT: Field = 2..=7;
/// The count, the hash, the debits and the credits.
const BATCH_TOTALS: [Field; 4] = [5..=10, 11..=20, 21..=32, 33..=44];
const FILE_TOTALS: [Field; 4] = [14..=21, 22..=31, 32..=43, 44..=55];

pub(crate) fn is_one(text: &str) -> bool {
    let header = Record(text.trim_start().chars().take(RECORD_LENGTH).collect());
    header.number(TYPE) == Some(1) && header.text(RECORD_SIZE) == "094"
}

pub(super) fn read(text: &str) -> PaymentFile {
    let mut reader = Reader::default();
    let mut file = PaymentFile::new("NACHA");
    for (number, record) in (1..).zip(records(text, RECORD_LENGTH)) {
        reader.take(&record, Position::Record(number), &mut file);
    }
    if !reader.closed || reader.batch.count > 0 {
        file.report(
            Position::File,
            "does not end with its control records, so it was cut or added to",
        );
    }
    file
}

#[derive(Default)]
struct Totals {
    count: u64,
    hash: u64,
    debits: u64,
    credits: u64,
}

impl Totals {
    fn add(&mut self, more: &Self) {
        self.count += more.count;
        self.hash = (self.hash + more.hash) % HASH_MODULUS;
        self.debits = self.debits.saturating_add(more.debits);
        self.credits = self.credits.saturating_add(more.credits);
    }

    fn check(&self, control: &Record, fields: [Field; 4], at: Position, file: &mut PaymentFile) {
        let [count, hash, debits, credits] = fields.map(|field| control.number(field));
        file.compare(at, "the number of entries and addenda", count, self.count);
        file.compare(at, "the hash of the routing numbers", hash, self.hash);
        file.compare(at, "the total of debits", debits.map(hundredths), hundredths(self.debits));
        file.compare(at, "the total of credits", credits.map(hundredths), hundredths(self.credits));
    }
}

#[derive(Default)]
struct Reader {
    /// That of the open batch, such as `CCD`.
    class: String,
    senders_bank: Option<u64>,
    batch: Totals,
    whole: Totals,
    batches: u64,
    /// Whether addenda belong to the last line, rather than to a debit.
    after_credit: bool,
    closed: bool,
}

impl Reader {
    fn take(&mut self, record: &Record, at: Position, file: &mut PaymentFile) {
        match record.number(TYPE) {
            Some(1) => self.closed = false,
            Some(5) => {
                self.class = record.text(ENTRY_CLASS);
                self.senders_bank = record.number(SENDERS_BANK);
            }
            Some(6) => self.entry(record, at, file),
            Some(7) => self.addenda(record, file),
            Some(8) => {
                let batch = mem::take(&mut self.batch);
                batch.check(record, BATCH_TOTALS, at, file);
                self.whole.add(&batch);
                (self.batches, self.closed) = (self.batches + 1, false);
            }
            Some(9) if record.0.iter().all(|digit| *digit == '9') => {}
            Some(9) => {
                let batches = mem::take(&mut self.batches);
                file.compare(at, "the number of batches", record.number(BATCH_COUNT), batches);
                mem::take(&mut self.whole).check(record, FILE_TOTALS, at, file);
                self.closed = true;
            }
            _ => file.report(at, "is not a NACHA record; the line before it may be too long"),
        }
    }

    fn entry(&mut self, record: &Record, position: Position, file: &mut PaymentFile) {
        let cents = file.keep(position, record.number(CENTS).ok_or("the amount is not a number"));
        let direction =
            file.keep(position, record.number(DIRECTION).ok_or("has no transaction code"));
        let (is_debit, counted) = (direction >= Some(5), cents.unwrap_or(0));
        let (debits, credits) = if is_debit { (counted, 0) } else { (0, counted) };
        self.batch.add(&Totals {
            count: 1,
            hash: record.number(BANK_ID).unwrap_or(0),
            debits,
            credits,
        });
        self.after_credit = !is_debit;
        if is_debit {
            return file.offsets.push(Debit {
                position,
                account: self.account(record).ok(),
                amount: hundredths(debits),
                currency: "USD",
                is_at_senders_bank: record
                    .number(BANK_ID)
                    .is_some_and(|it| Some(it) == self.senders_bank),
            });
        }
        let (payee, id) = match self.class.as_str() {
            "CTX" => (CTX_PAYEE, ID),
            class if NAME_FIRST.contains(&class) => (ID, PAYEE),
            _ => (PAYEE, ID),
        };
        let line = Line {
            payee: record.filled(payee),
            account: file.keep(position, self.account(record)),
            amount: cents.map(hundredths),
            currency: Some("USD".into()),
            end_to_end_id: record.filled(id),
            ..Line::at(position)
        };
        file.lines.push(line);
    }

    fn account(&self, record: &Record) -> Result<Account, &'static str> {
        if self.class == "IAT" {
            return Err("is an international (IAT) entry, whose account we cannot read");
        }
        Account::numbered(Scheme::Aba, &record.text(ROUTING_NUMBER), &record.text(ACCOUNT_NUMBER))
            .ok_or("the routing and account numbers do not make an account")
    }

    fn addenda(&mut self, record: &Record, file: &mut PaymentFile) {
        self.batch.count += 1;
        let Some(line) = file.lines.last_mut().filter(|_| self.after_credit) else { return };
        let information = record.text(PAYMENT_INFORMATION);
        for told in information.split(['\\', '~']).filter_map(segment_value) {
            let reference = line.reference.get_or_insert_default();
            reference.extend([if reference.is_empty() { "" } else { " " }, told]);
        }
    }
}

/// The number in an ANSI X12 remittance or reference segment; any other text as it is.
fn segment_value(segment: &str) -> Option<&str> {
    let is_reference = segment.starts_with("RMR*") || segment.starts_with("REF*");
    let value = if is_reference { segment.split('*').nth(2)? } else { segment };
    Some(value.trim()).filter(|value| !value.is_empty())
}
