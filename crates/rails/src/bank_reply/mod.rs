//! Reads what a bank sends back: statements (camt.053), notifications (camt.054), status reports
//! (pain.002), and NACHA returns and notifications of change.

mod camt;
mod nacha;
mod pain002;
mod reason;
#[cfg(test)]
mod tests;

use countersign_domain::account::Account;
use jiff::civil::Date;
use rust_decimal::Decimal;

pub use self::reason::{Cause, Reason};
use crate::{Unreadable, payment_file, xml};

/// Each takes a few look-ups, and all of a file's are made under one lock.
const MOST_ITEMS: usize = 10_000;

#[derive(Debug, PartialEq, Eq)]
pub struct Reply {
    pub format: &'static str,
    /// What the bank says of single transfers comes before what it says of the rest of their file.
    pub items: Vec<Item>,
    /// How many entries are about no transfer of ours, such as money received, fees and salaries.
    pub passed_over: usize,
}

/// One thing that the bank says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub about: Reference,
    pub news: News,
}

/// All that the bank gives to tell which transfers it means. Any part may be missing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reference {
    pub scope: Scope,
    /// Of the payment file.
    pub message_id: Option<String>,
    /// Of the block in that file.
    pub block_id: Option<String>,
    pub end_to_end_id: Option<String>,
    pub payee: Option<String>,
    pub account: Option<Account>,
    /// Where the bank gives no IBAN, and perhaps no bank code.
    pub account_number: Option<String>,
    /// As it was ordered, where the bank also gives what it came to in another currency.
    pub amount: Option<Decimal>,
    pub currency: Option<String>,
    pub remittance: Option<String>,
    /// The day on which it was booked.
    pub day: Option<Date>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Transfer,
    /// One booking for a whole block, or for a transfer in it that has this amount.
    Batch,
    /// The transfers of the block, or else of the file, that no earlier item is about. `count` is
    /// how many the bank says that those are.
    Rest { count: Option<usize> },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum News {
    /// The bank has the order, and has not refused it.
    Accepted,
    /// The money has left our account.
    Booked,
    Refused(Reason),
    /// The money left, and came back.
    Returned(Reason),
    /// Verification of Payee.
    NameCheck(NameCheck),
    /// The payee's bank asks for other details next time. `account` is set if it gives a new one.
    Correction {
        what: String,
        account: Option<Account>,
    },
    /// A status that we do not know.
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NameCheck {
    Match,
    /// With the name that the payee's bank has.
    Close(Option<String>),
    NoMatch,
    NotPossible,
}

pub fn read(file: &[u8]) -> Result<Reply, Unreadable> {
    let text = countersign_erp::decode(file);
    let reply = if text.trim_start().starts_with('<') {
        let document = xml::parse(text.trim_start())?;
        let root = document.root();
        camt::read(root).transpose()?.or_else(|| pain002::read(root))
    } else {
        payment_file::nacha::is_one(&text).then(|| nacha::read(&text)).transpose()?
    };
    let unknown = "this is not a camt.053, camt.054, pain.002 or NACHA return file";
    let reply = reply.ok_or_else(|| Unreadable(unknown.into()))?;
    if reply.items.len() > MOST_ITEMS {
        let why = format!("it has more than {MOST_ITEMS} transfers; export a shorter period");
        return Err(Unreadable(why));
    }
    Ok(reply)
}
