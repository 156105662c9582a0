//! NACHA files of CCD credits: US dollar payments between businesses.

#[cfg(test)]
mod tests;

use countersign_domain::account::{Account, Scheme};
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::{Batch, Refusal, Transfer, text, transfer::require};

pub(crate) const RECORD_LENGTH: usize = 94;
/// A hash keeps the last ten digits of its sum.
pub(crate) const HASH_MODULUS: u64 = 10_000_000_000;
const RECORDS_IN_A_BLOCK: usize = 10;
const MAX_ENTRY_CENTS: u64 = 9_999_999_999;
const MAX_FILE_CENTS: u64 = 999_999_999_999;
/// With an addenda record each, as many as a batch's six-digit count holds.
const MAX_ENTRIES: usize = 499_999;
const MAX_ACCOUNT: usize = 17;
const MAX_ADDENDA: usize = 80;
/// The longest invoice number or reference in a remittance segment.
const MAX_REFERENCE: usize = 30;
const FILE_ID_MODIFIERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const CREDITS_ONLY: &str = "220";
const CHECKING_CREDIT: &str = "22";
const BATCH_NUMBER: &str = "0000001";

/// What our bank gave us for ACH origination, as the configuration holds it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nacha {
    pub company_name: String,
    /// Ten characters; often `1` and the EIN.
    pub company_id: String,
    /// Our bank's.
    pub routing_number: String,
    #[serde(default)]
    pub bank_name: String,
    /// The file header's "immediate origin", where the bank wants another than `company_id`.
    pub origin: Option<String>,
    /// Ends lines with CR LF in place of LF.
    #[serde(default)]
    pub crlf: bool,
}

/// A transfer that has passed every check.
struct Entry<'a> {
    routing_number: &'a str,
    account_number: &'a str,
    cents: u64,
    id: String,
    payee: String,
    addenda: Option<String>,
}

impl Nacha {
    /// Whether a bank would take our own details.
    pub fn check(&self) -> Result<(), Refusal> {
        let ours = Account::numbered(Scheme::Aba, &self.routing_number, "0000");
        let valid = self.routing_number.len() == 9 && ours.is_some_and(|it| it.checks_out());
        require(valid, "routing_number must be nine digits, with a right check digit")?;
        let is_id = |id: &String| {
            (1..=10).contains(&id.len())
                && id.bytes().all(|it| it.is_ascii_alphanumeric() || it == b' ')
        };
        require(is_id(&self.company_id), "company_id must be at most ten letters or digits")?;
        require(self.origin.iter().all(is_id), "origin must be at most ten letters or digits")?;
        require(!text::nacha(&self.company_name, 16).is_empty(), "company_name is empty")
    }

    pub fn carries(&self, transfer: &Transfer) -> Result<(), Refusal> {
        Entry::new(transfer).map(drop)
    }

    /// The file, in ASCII: one batch, with no offsetting debit.
    pub fn write(&self, batch: &Batch) -> Result<Vec<u8>, Refusal> {
        self.check()?;
        let entries = batch.prepare(Entry::new)?;
        let cents: u64 = entries.iter().map(|entry| entry.cents).sum();
        let fits = entries.len() <= MAX_ENTRIES && cents <= MAX_FILE_CENTS;
        require(fits, "this is more than one NACHA file holds; release it in parts")?;
        let hash = entries.iter().map(Entry::hash).sum::<u64>() % HASH_MODULUS;
        let (company, bank) = (&self.company_id, self.bank_id());

        let mut records = vec![self.file_header(batch)?, self.batch_header(batch)];
        let details = (1..).zip(&entries).flat_map(|(number, entry)| entry.records(bank, number));
        let details: Vec<_> = details.collect();
        let (count, totals) = (details.len(), format!("{hash:010}{:012}{cents:012}", 0));
        records.extend(details);
        records.push(format!(
            "8{CREDITS_ONLY}{count:06}{totals}{company:<10}{:25}{bank}{BATCH_NUMBER}",
            ""
        ));
        let blocks = (records.len() + 1).div_ceil(RECORDS_IN_A_BLOCK);
        records.push(format!("9{:06}{blocks:06}{count:08}{totals}{:39}", 1, ""));
        records.resize(blocks * RECORDS_IN_A_BLOCK, "9".repeat(RECORD_LENGTH));

        let line_end = if self.crlf { "\r\n" } else { "\n" };
        Ok((records.join(line_end) + line_end).into_bytes())
    }

    /// The routing number without its check digit.
    fn bank_id(&self) -> &str {
        &self.routing_number[..8]
    }

    fn file_header(&self, batch: &Batch) -> Result<String, Refusal> {
        let too_many = || Refusal("a bank takes at most 36 NACHA files in a day".into());
        let modifier = FILE_ID_MODIFIERS.chars().nth(batch.earlier_today).ok_or_else(too_many)?;
        let created = TimeZone::UTC.to_datetime(batch.created).strftime("%y%m%d%H%M");
        let (destination, origin) =
            (&self.routing_number, self.origin.as_ref().unwrap_or(&self.company_id));
        let [bank, company] =
            [&self.bank_name, &self.company_name].map(|name| text::nacha(name, 23));
        let id = text::nacha(&batch.message_id, usize::MAX);
        let reference = &id[id.len().saturating_sub(8)..];
        Ok(format!(
            "101 {destination}{origin:>10}{created}{modifier}094101{bank:<23}{company:<23}{reference:<8}"
        ))
    }

    fn batch_header(&self, batch: &Batch) -> String {
        let (name, id) = (text::nacha(&self.company_name, 16), &self.company_id);
        let (effective, bank) = (batch.execution_date.strftime("%y%m%d"), self.bank_id());
        format!(
            "5{CREDITS_ONLY}{name:<16}{blank:20}{id:<10}CCDPAYMENT   {blank:6}{effective}   1{bank}{BATCH_NUMBER}",
            blank = "",
        )
    }
}

impl<'a> Entry<'a> {
    fn new(transfer: &'a Transfer) -> Result<Self, Refusal> {
        let Account::Numbered { scheme: Scheme::Aba, bank, number } = &transfer.account else {
            return Err(Refusal("ACH pays only a US account with a routing number".into()));
        };
        let currency = &transfer.currency;
        require(currency == "USD", format!("ACH pays only US dollars, and this is in {currency}"))?;
        transfer.check_digits()?;
        let too_long = format!("ACH takes account numbers of at most {MAX_ACCOUNT} characters");
        require(number.len() <= MAX_ACCOUNT, too_long)?;
        let cents = u64::try_from(transfer.exact_amount()?.mantissa()).unwrap_or(u64::MAX);
        require(cents <= MAX_ENTRY_CENTS, "one ACH payment is at most 99,999,999.99 USD")?;
        let payee = text::nacha(&transfer.payee, 22);
        require(!payee.is_empty(), "the name has no letters that a bank accepts")?;
        let id =
            text::nacha(transfer.invoice_number.as_ref().unwrap_or(&transfer.end_to_end_id), 15);
        Ok(Self {
            routing_number: bank,
            account_number: number,
            cents,
            id,
            payee,
            addenda: addenda(transfer),
        })
    }

    fn hash(&self) -> u64 {
        self.routing_number.parse::<u64>().map_or(0, |number| number / 10)
    }

    fn records(&self, our_bank: &str, sequence: usize) -> impl Iterator<Item = String> {
        let Self { routing_number, account_number, cents, id, payee, addenda } = self;
        let flag = u8::from(addenda.is_some());
        let entry = format!(
            "6{CHECKING_CREDIT}{routing_number}{account_number:<MAX_ACCOUNT$}{cents:010}{id:<15}{payee:<22}  {flag}{our_bank}{sequence:07}"
        );
        let addenda =
            addenda.as_ref().map(|text| format!("705{text:<MAX_ADDENDA$}0001{sequence:07}"));
        [entry].into_iter().chain(addenda)
    }
}

/// The invoice number and the payee's reference as ANSI X12 segments, which is how a CCD addenda
/// record is read. Both at their longest fit its 80 characters, and a note gets what is left.
fn addenda(transfer: &Transfer) -> Option<String> {
    let parts = [("RMR*IV", &transfer.invoice_number), ("REF*ZZ", &transfer.payment_reference)];
    let segments = parts.into_iter().filter_map(|(tag, value)| {
        let value = text::nacha(value.as_deref()?, MAX_REFERENCE);
        (!value.is_empty()).then(|| format!("{tag}*{value}\\"))
    });
    let mut addenda: String = segments.collect();
    let room = MAX_ADDENDA.saturating_sub(addenda.len() + "NTE**\\".len());
    let note = transfer.note.iter().map(|note| text::nacha(note, room));
    addenda.extend(note.filter(|note| !note.is_empty()).map(|note| format!("NTE**{note}\\")));
    Some(addenda).filter(|text| !text.is_empty())
}
