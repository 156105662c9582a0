//! The bank's answer to what we sent. Anyone could have written the file, so it can put news on
//! record and place a hold, but whatever would let money move again is only asked for.

mod accounts;
mod lookup;
mod transfers;

use std::collections::BTreeSet;

use countersign_domain::{account::Account, digest::sha256, id::RunId};
use countersign_rails::{
    bank_reply,
    bank_reply::{Item, News, Reference, Reply, Scope},
};
use countersign_store::{audit::Event, records::Attested};
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::lookup::Lookup;
use crate::{
    ledger::Writer,
    payments::Outgoing,
    people::User,
    refusal::{Refusal, Result},
};

const NOT_AS_SENT: &str = "The bank has booked this under a file of ours, yet it matches nothing in that file. Compare the two in the bank’s own site now.";

/// A file from the bank that has been read, which takes no store.
pub struct Upload {
    name: String,
    pub(crate) sha256: String,
    reply: Reply,
}

impl Upload {
    pub fn read(name: &str, file: &[u8]) -> Result<Self> {
        let unreadable = |why| Refusal::Invalid(format!("{name} cannot be read: {why}."));
        let reply = bank_reply::read(file).map_err(unreadable)?;
        Ok(Self { name: name.to_owned(), sha256: sha256(file), reply })
    }
}

/// What came of one file. The file itself is not kept: most of a statement is none of our business.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BankReply {
    /// The file's SHA-256.
    pub id: String,
    pub name: String,
    pub format: String,
    pub by: String,
    pub at: Timestamp,
    /// The gravest first.
    pub remarks: Vec<Remark>,
    /// How many entries are about no transfer of ours.
    pub passed_over: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remark {
    pub urgency: Urgency,
    pub text: String,
    pub payee: Option<String>,
    pub account: Option<Account>,
    pub amount: Option<Decimal>,
    pub currency: Option<String>,
    /// The invoices' numbers, or else the bank's own reference.
    pub reference: Option<String>,
    pub run_id: Option<RunId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Urgency {
    /// Money may have gone, or be about to go, where it should not.
    Alarm,
    /// Someone has to do something.
    Attention,
    /// It is no payment that was released here, or nothing follows from it.
    Aside,
    Fine,
}

impl BankReply {
    pub fn count(&self, urgency: Urgency) -> usize {
        self.remarks.iter().filter(|remark| remark.urgency == urgency).count()
    }
}

impl Attested for BankReply {
    const KIND: &'static str = "bank_reply";

    fn id(&self) -> String {
        self.id.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }
}

/// How grave one item of a file is, and what a person is told of it.
type Finding = (Urgency, String);

/// One file being taken in.
struct Intake<'a> {
    writer: &'a mut Writer,
    by: &'a User,
    reply_id: &'a str,
    name: &'a str,
    /// Those that did not arrive, each with the bank's reason.
    unpaid: Vec<(Outgoing, String)>,
    /// The transfers that this file has shown as booked.
    booked: BTreeSet<String>,
    /// The account numbers on file, once an entry has given one without its bank.
    numbers_on_file: Option<Vec<String>>,
}

pub(crate) async fn take(writer: &mut Writer, upload: Upload, by: &User) -> Result<BankReply> {
    let Upload { name, sha256: id, reply: Reply { format, mut items, passed_over } } = upload;
    // A statement may show the payment and its return, in either order.
    items.sort_by_key(|item| !matches!(item.news, News::Returned(_)));
    let (mut lookup, mut remarks) = (Lookup::default(), Vec::new());
    let mut intake = Intake {
        writer,
        by,
        reply_id: &id,
        name: &name,
        unpaid: Vec::new(),
        booked: BTreeSet::new(),
        numbers_on_file: None,
    };
    for Item { about, news } in &items {
        let found = lookup.transfers(intake.writer, about).await?;
        for transfer in found.iter().flatten() {
            remarks.push(Remark::on(transfer, intake.of_transfer(transfer, about, news).await?));
        }
        if found.is_none() {
            let finding = match news {
                News::Booked if lookup.is_of_a_run(intake.writer, about).await? => {
                    (Urgency::Alarm, NOT_AS_SENT.into())
                }
                _ => intake.of_another(about, news).await?,
            };
            // A report on the ERP's file says the same of each payment, its block and the whole.
            let is_echo = matches!(about.scope, Scope::Rest { .. }) && finding.0 == Urgency::Aside;
            if !is_echo || remarks.is_empty() {
                remarks.push(Remark::as_given(about, finding));
            }
        }
    }
    intake.ask_to_reopen().await?;

    remarks.sort_by_key(|remark| remark.urgency);
    let (format, at) = (format.to_owned(), writer.now());
    let reply = BankReply { id, name, format, by: by.name.clone(), at, remarks, passed_over };
    writer.put(&reply).await?;
    let alarms = reply.remarks.iter().filter(|remark| remark.urgency == Urgency::Alarm);
    let detail =
        json!({ "file": reply.name, "format": reply.format, "alarms": Vec::from_iter(alarms) });
    writer.audit(Event::new(by.actor(), "bank.replied", &reply.id, detail));
    Ok(reply)
}

impl Remark {
    fn on(transfer: &Outgoing, (urgency, text): Finding) -> Self {
        Self {
            urgency,
            text,
            payee: Some(transfer.payee.clone()),
            account: Some(transfer.account.clone()),
            amount: Some(transfer.money.amount),
            currency: Some(transfer.money.currency.to_string()),
            reference: Some(transfer.invoice_numbers().join(", ")),
            run_id: Some(transfer.run_id.clone()),
        }
    }

    fn as_given(about: &Reference, (urgency, text): Finding) -> Self {
        let Reference { payee, account, amount, currency, .. } = about.clone();
        let ids = [&about.remittance, &about.end_to_end_id, &about.block_id, &about.message_id];
        let reference = ids.into_iter().flatten().next().cloned();
        Self { urgency, text, payee, account, amount, currency, reference, run_id: None }
    }
}
