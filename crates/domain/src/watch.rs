//! What we remember of a fraud that people have confirmed.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    account::Account,
    host::Address,
    id::{CaseId, SupplierId, WatchId},
    prelude::*,
    supplier::{Contacts, Supplier},
};

/// Its supplier and mailboxes are watched until a person ends that. Its accounts and domains stay
/// known for good.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watch {
    pub id: WatchId,
    pub since: Timestamp,
    pub cause: Cause,
    /// `None` where the change came from an import or the supplier's page.
    pub case: Option<CaseId>,
    pub supplier_name: Option<String>,
    pub traces: Traces,
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    DeniedCallback,
    Fraud,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    pub by: String,
    pub at: Timestamp,
    pub reason: String,
}

/// What two cases of one fraud may have in common.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traces {
    pub supplier_id: Option<SupplierId>,
    pub mailboxes: Vec<String>,
    /// Those that are not on the supplier's file.
    pub accounts: Vec<Account>,
    /// Those of the mailboxes, unless they are the supplier's or anyone can write from them.
    pub domains: Vec<String>,
}

impl Cause {
    /// Completes "On that day".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::DeniedCallback => "the supplier denied a change to its details",
            Self::Fraud => "a case was rejected as fraud",
        }
    }
}

impl Traces {
    pub fn of(supplier: Option<&Supplier>, addresses: &[String], shown: &[Account]) -> Self {
        let addresses: Vec<_> = addresses.iter().filter_map(|it| Address::parse(it)).collect();
        let contacts = supplier.map(Contacts::of).unwrap_or_default();
        let hosts = addresses.iter().map(|address| &address.host);
        let strange = hosts.filter(|host| !host.is_shared() && !contacts.owns(host));
        let is_unverified = |account: &&Account| !supplier.is_some_and(|it| it.holds(account));
        let mut traces = Self {
            supplier_id: supplier.map(|supplier| supplier.id.clone()),
            mailboxes: addresses.iter().map(Address::mailbox).collect(),
            accounts: shown.iter().filter(is_unverified).cloned().collect(),
            domains: strange.map(|host| host.registrable().to_owned()).collect(),
        };
        traces.mailboxes.dedup();
        traces.domains.dedup();
        traces
    }

    /// What the store files a watch under.
    pub fn keys(&self) -> Vec<String> {
        let supplier = self.supplier_id.iter().map(|id| format!("supplier:{id}"));
        let mailboxes = self.mailboxes.iter().map(|mailbox| format!("mailbox:{mailbox}"));
        let accounts = self.accounts.iter().map(|account| format!("account:{}", account.key()));
        let domains = self.domains.iter().map(|domain| format!("domain:{domain}"));
        supplier.chain(mailboxes).chain(accounts).chain(domains).collect()
    }
}
